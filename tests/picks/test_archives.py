import gzip
import json
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.support.fake_curators import FakeFeed
from tests.support.picks import recorded

SAMPLES = Path(__file__).parent / "samples"
PUBLIC = {"2401.00010": "2024-02-15", "2401.00020": "2024-03-01"}
MEGABYTE = 2**20


def add(bot, path, expect=0):
    return bot.run("picks", "add", "me", path, "--no-fetch", expect=expect)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("unpacked", [False, True])
def test_an_x_archive_gives_its_public_posts_alone(bot, tmp_path, unpacked):
    private = 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "arXiv:2301.99999"}}]'
    members = {
        "data/tweets.js": (SAMPLES / "tweets.js").read_bytes(),
        "data/tweets-part1.js": private.replace("2301.99999", "2401.00030"),
        "data/direct-messages.js": private,
        "data/deleted-tweets.js": private,
        "data/twitter-circle-tweet.js": private,
    }
    path = zipped(tmp_path / "twitter.zip", members)
    if unpacked:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path := tmp_path / "twitter")
    add(bot, path)
    assert recorded(bot) == PUBLIC | {"2401.00030": None}


def test_a_long_posts_links_count_only_if_the_post_is_public(bot, tmp_path):
    post = {"created_at": "Thu Feb 15 10:20:31 +0000 2024", "full_text": "At length…"}
    notes = [
        {"createdAt": created, "core": {"urls": [{"expandedUrl": f"https://arxiv.org/abs/{key}"}]}}
        for created, key in (
            ("2024-02-15T10:20:30.000Z", "2401.00010"),
            ("2024-02-15T10:20:30.000Z", "2401.00020"),
            ("2024-02-16T08:00:00.000Z", "2301.99999"),
        )
    ]
    members = {
        "data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': post}])}",
        "data/note-tweet.js": "window.YTD.note_tweet.part0 = "
        + json.dumps([{"noteTweet": note} for note in notes]),
    }
    add(bot, zipped(tmp_path / "twitter.zip", members))
    assert recorded(bot) == dict.fromkeys(PUBLIC, "2024-02-15")


def test_direct_messages_are_refused_even_when_named(bot, write):
    path = write("direct-messages.js", 'window.YTD.direct_messages.part0 = [{"text": "x"}]')
    assert "Give tweets.js" in add(bot, path, expect=2).err


def test_an_older_mastodon_archive_is_a_tar(bot, tmp_path):
    with tarfile.open(tmp_path / "archive.tar.gz", "w:gz") as archive:
        archive.add(SAMPLES / "outbox.json", "outbox.json")
    add(bot, tmp_path / "archive.tar.gz")
    assert recorded(bot) == PUBLIC


def test_compressed_bombs_are_refused(bot, tmp_path, write):
    bomb = b" " * 17 * MEGABYTE
    for path in (
        zipped(tmp_path / "a.zip", {"outbox.json": bomb}),
        write("a.tgz", gzip.compress(bomb)),
    ):
        assert "over its limit of 16 MB" in add(bot, path, expect=2).err


@pytest.mark.parametrize(("name", "megabytes"), [("a.bib", 128), ("a.enex", 2048)])
def test_a_file_past_the_limit_is_refused_unread(bot, write, name, megabytes):
    path = write(name, "\n")
    with path.open("ab") as file:
        file.truncate(megabytes * MEGABYTE + 1)
    assert f"limit of {megabytes:,} MB" in add(bot, path, expect=2).err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "[" * 100_000, "nesting"),
        ("a.js", "window.YTD.tweets.part0 = " + "[" * 100_000, "nested"),
        ("a.enex", "<en-export>" + "<a>" * 100_000, "nested"),
        ("a.txt", "\n" * 2_000_001, "lines"),
        ("a.pdf", "%PDF-1.7", "not a text file"),
        ("a.zip", "PK\x03\x04 cut short", "not a whole zip"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_no_reading_list_gets_one_clear_line(bot, write, name, content, cause):
    (line,) = add(bot, write(name, content), expect=2).err.splitlines()
    assert name in line
    assert cause in line


def test_a_workbook_is_told_to_be_saved_as_csv(bot, tmp_path):
    path = zipped(tmp_path / "list.xlsx", {"xl/workbook.xml": "<workbook/>"})
    assert "as CSV" in add(bot, path, expect=2).err


@pytest.mark.parametrize(
    "doctype",
    [
        'SYSTEM "{url}/export.dtd"',
        '[<!ENTITY e SYSTEM "{url}/entity">]',
        '[<!ENTITY e SYSTEM "{file}">]',
        '[<!ENTITY % p SYSTEM "{url}/entity"> %p;]',
        '[<!ENTITY d "arXiv:2301.99999"><!ENTITY e "&d; &d;">]',
    ],
)
def test_xml_entities_fetch_and_expand_nothing(bot, write, doctype):
    with FakeFeed() as server:
        doctype = doctype.format(url=server.url, file=write("other", "arXiv:2301.99999").as_uri())
        note = "<en-export><note><title>&e;</title></note></en-export>"
        result = add(bot, write("a.enex", f"<!DOCTYPE en-export {doctype}>{note}"), expect=None)
    assert result.status == (2 if "ENTITY" in doctype else 0)
    assert not server.requests
    assert not recorded(bot)
