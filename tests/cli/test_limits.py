"""Files past each stated limit, given to real processes under a cap on memory and time."""

import gzip
import json
import resource
import subprocess
import zipfile

import pytest

from brundage.scoring.card import MANIFEST
from tests.support.bot import Result, checked

pytestmark = pytest.mark.slow

MEGABYTE = 2**20
MOST_MEMORY, MOST_CPU_SECONDS = 1024 * MEGABYTE, 20
DEEP = b"[" * 200_000

IMPORT, SCORE = ("import",), ("score", "daily-papers")
PICKS, MODEL = ("picks", "add", "me", "--no-fetch"), ("models", "import", "me")
RESTORE, IMAGINE = ("restore",), ("imagine", "--file")


def holding(content):
    return lambda path: path.write_bytes(content)


def gzipped(filler):
    """Two gigabytes in two megabytes."""
    return lambda path: path.write_bytes(gzip.compress(filler * MEGABYTE) * 2048)


def zipped(member):
    def write(path):
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open(member, "w") as file,
        ):
            for _ in range(MOST_MEMORY // MEGABYTE):
                file.write(b" " * MEGABYTE)

    return write


def sparse(megabytes):
    def write(path):
        with path.open("wb") as file:
            file.truncate(megabytes * MEGABYTE)

    return write


def paper(**fields):
    record = {"id": "2603.00001", "date": "2026-03-03", "title": "A Title"}
    return holding(json.dumps(record | fields).encode())


def laughing_note():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<?xml version="1.0"?><!DOCTYPE en-export [<!ENTITY e0 "ha">{levels}]>'
    return holding(f"{doctype}<en-export><note><title>&e12;</title></note></en-export>".encode())


CASES = [
    (IMPORT, "one-line.jsonl.gz", gzipped(b"a")),
    (IMPORT, "blank-lines.jsonl.gz", gzipped(b"\n")),
    (IMPORT, "papers.zip", zipped("papers.json")),
    (IMPORT, "deep.jsonl", holding(DEEP)),
    (IMPORT, "long-title.jsonl", paper(title="$\\frac{" * 50_000)),
    (IMPORT, "many-authors.jsonl", paper(authors=["A"] * 100_000)),
    (SCORE, "one-line.jsonl.gz", gzipped(b"a")),
    (PICKS, "huge.bib", sparse(4096)),
    (PICKS, "archive.zip", zipped("data/tweets.js")),
    (PICKS, "archive.tar.gz", gzipped(b"a")),
    (PICKS, "deep.json", holding(DEEP)),
    (PICKS, "tweets.js", holding(b"window.YTD.tweets.part0 = " + DEEP)),
    (PICKS, "notes.enex", laughing_note()),
    (PICKS, "many-lines.txt", holding(b"x\n" * 5_000_000)),
    (MODEL, "huge.model", sparse(4096)),
    (MODEL, "bomb.model", zipped(MANIFEST)),
    (RESTORE, "huge.zip", sparse(2048)),
    (RESTORE, "bomb.zip", zipped("manifest.json")),
    (IMAGINE, "huge.txt", sparse(4096)),
]


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


@pytest.mark.parametrize(
    ("command", "name", "write"), CASES, ids=[f"{command[0]} {name}" for command, name, _ in CASES]
)
def test_a_file_past_a_limit_is_refused_by_name_within_the_caps(bot, command, name, write):
    write(file := bot.folder / name)
    done = subprocess.run(
        bot.command(*command, file), capture_output=True, text=True, preexec_fn=cap
    )
    file.unlink()
    assert name in checked(Result(done.returncode, done.stdout, done.stderr), expect=2).err
