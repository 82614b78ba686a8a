"""Lists that once gave picks they do not hold, or missed some that they do."""

import json
import subprocess
import sys

import pytest

from tests.support.needs import shared_file
from tests.support.papers import make_paper
from tests.support.picks import recorded

A, B = "2401.00010", "2401.00020"
TITLE = "LampNet: Sparse Lanterns for Erdős Graphs"
ITEM = {"itemType": "preprint", "title": "Kernels", "archiveID": f"arXiv:{A}"}


def add(bot, path, expect=0):
    return bot.run("picks", "add", "me", path, "--no-fetch", expect=expect)


def judgements(bot):
    return {row["id"]: row["liked"] for row in bot.run("picks", "list", "me", "--json").objects}


@pytest.mark.parametrize(
    ("name", "numbers", "status"),
    [
        ("awesome-titles.md", [11, 12, 13], 0),
        ("braced-accents.bib", [21, 22, 23], 0),
        ("mendeley-stray-id.bib", [], 0),
        ("endnote.xml", [], 2),
        ("zotero.rdf", [], 2),
        ("scholar.enw", [], 2),
    ],
)
def test_the_hard_cases(bot, name, numbers, status):
    bot.run("import", shared_file("hard-cases/stored.jsonl"))
    said = add(bot, shared_file(f"hard-cases/{name}"), status).err
    assert sorted(recorded(bot)) == [f"2401.000{number}" for number in numbers]
    assert numbers or "another work's" in said or "Export the list as BibTeX" in said


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("WAHR", "FALSCH"),
        ("VRAI", "FAUX"),
        ("👍🏽", "👎🏽"),
        ("✔️", "❌"),
        ("1,0", "0,0"),
        ("", "Nein"),
    ],
)
def test_liked_is_read_in_a_spreadsheets_own_words(bot, write, yes, no):
    add(bot, write("a.csv", f"id;Liked?\n{A};{yes}\n{B};{no}\n"))
    assert judgements(bot) == {A: True, B: False}


def test_a_column_of_rejections_is_refused_by_name(bot, write):
    file = write("a.csv", f"id,Disliked\n{A},yes\n")
    assert "`disliked`" in bot.run("picks", "add", "me", file, "--no-fetch", expect=2).err


def test_in_a_column_of_ticks_an_empty_cell_is_no_pick(bot, write):
    said = add(bot, write("a.csv", f"id,liked\n{A},x\n{B},\n")).err
    assert "1 row with no mark" in said
    assert judgements(bot) == {A: True}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"Title\tLink\tLiked\nPiers\t{A}\tWAHR\nDocks\t{B}\tFALSCH\n"),
        ("a", f"liked,id\nyes,{A}\nno,{B}\n"),
        (
            "a.csv",
            "Item Type,Url,Date Added,Liked\n"
            f"preprint,arxiv.org/abs/{A},,yes\npreprint,arxiv.org/abs/{B},,no\n",
        ),
        ("a.csv", f"id,is_liked\n{A},true\n{B},false\n"),
        ("a.md", f"# Read\n\n| id | liked |\n|---|:-:|\n| {A} | 👍 |\n| {B} | 👎 |\n"),
    ],
)
def test_a_table_is_known_by_its_header_whatever_the_file_is_called(bot, write, name, text):
    add(bot, write(name, text))
    assert judgements(bot) == {A: True, B: False}


@pytest.mark.parametrize("value", ["maybe", "3", "🤷"])
def test_a_judgement_that_is_not_understood_is_refused_by_name(bot, write, value):
    said = add(bot, write("a.csv", f"id,liked\n{A},yes\n{B},{value}\n"), expect=2).err
    assert f"line 3: {value!r} under `liked`" in said
    assert judgements(bot) == {A: True}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "<xml><records><record><notes>arXiv:@</notes></record></records></xml>"),
        ("a", '<?xml version="1.0"?><modsCollection><abstract>On arXiv:@</abstract>'),
        ("a.txt", "%0 Journal Article\n%A Reed, Ada\n%T Piers\n%X We extend arXiv:@"),
        ("a.txt", "PMID- 123\nTI  - Piers\nAB  - We extend arXiv:@"),
        ("a.txt", "FN Clarivate\nVR 1.0\nPT J\nAU Reed, A\nCR Stone B, 2024, arXiv:@"),
        ("a.txt", '{"title": "Piers", "abstract": "On arXiv:@"}\n{"title": "Docks"}'),
        ("a.txt", "<!-- Export -->\n<records><record><notes>arXiv:@</notes></record></records>"),
        ("a.cff", "title: Piers\nreferences:\n  - url: https://arxiv.org/abs/@"),
        ("a.txt", '[[paper]]\ntitle = "Piers"\ncites = ["arXiv:@"]'),
        ("a.tex", "\\section{Piers}\nUnlike arXiv:@, we build in wood."),
        ("a.txt", "% Draft\n\\documentclass{article}\nUnlike arXiv:@, we build in wood."),
        ("a.yaml", "- title: Piers\n  abstract: On arXiv:@"),
        ("a.json", '[{"paper": {"cites": "arXiv:@"}}]'),
        ("a.json", '[{"url": "arxiv.org/abs/@", "liked": false}]'),
    ],
)
def test_a_structure_that_is_not_understood_is_refused(bot, write, name, text):
    assert name in add(bot, write(name, text.replace("@", A)), 2).err
    assert not recorded(bot)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"title,url,notes\nKernels,arxiv.org/abs/{A},\nPiers,,see also arXiv:{B}"),
        ("a.json", json.dumps({"items": [ITEM, {"itemType": "note", "note": f"arXiv:{B}"}]})),
        ("a.md", f"Papers that I read, liked, and kept\n\nKernels, arXiv:{A}, twice"),
        ("a.txt", f"id\tabstract\n{A}\tWe extend arXiv:{B}"),
        ("a.json", json.dumps([{"key": "K", "data": ITEM}])),
        ("a.md", f'<div align="center">Awesome</div>\n\n-\xa0arXiv\xa0preprint\xa0{A}'),
        ("a.bib", f"@misc{{a,\n\xa0\xa0eprint\xa0=\xa0{{{A}}}}}"),
        (
            "a.bib",
            f"@string{{ax = {{arXiv}}}}\n{'@misc{b, title={B}}' * 5000}\n"
            f"@misc{{a, journal = ax, volume = {{{A}}}}}",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_only_the_entrys_own_paper_is_found(bot, write, name, text):
    add(bot, write(name, text))
    assert list(recorded(bot)) == [A]


@pytest.mark.parametrize("prose", ["From Ada:\n\n", "Nothing here is a paper.\n" * 500], ids=len)
@pytest.mark.parametrize(
    "entry",
    [
        "@misc{a,\n  eprint = {OWN},\n  abstract = {We {extend}\n\narXiv:CITED}\n}",
        "```bibtex\n@misc{a, abstract = {A \\} as in\narXiv:CITED}, eprint = {OWN}}\n```",
        "  @Article {\n  a,\n  url = {arxiv.org/abs/OWN},\n  annote = {arXiv:CITED}}",
    ],
)
def test_bibtex_among_notes_is_read_as_bibtex(bot, write, prose, entry):
    entry = entry.replace("OWN", A).replace("CITED", B)
    add(bot, write("a.md", f"{prose}{entry}\n@ada {{see arXiv:2401.00030}}\n"))
    assert sorted(recorded(bot)) == [A, "2401.00030"]


def test_broken_bibtex_among_notes_is_reported_with_its_line(bot, write):
    text = f"From Ada:\n@misc{{b, abstract = {{On arXiv:{B}\n@misc{{a, eprint = {{{A}}}}}\n"
    assert "line 2" in add(bot, write("a.txt", f"{text}arXiv:2401.00030"), expect=2).err
    assert sorted(recorded(bot)) == [A, "2401.00030"]


@pytest.mark.parametrize(
    "line",
    [
        "* **{}** (2024), A. Reed et al. [[pdf]](https://example.org/a_b.pdf)",
        "- **LampNet**: Sparse Lanterns for Erdos Graphs [[Paper](https://example.org)]",
        '1. Ada Reed, Bo Stone. "{}." In Proceedings of the Harbour Congress, 2024.',
        "- [ICLR 2024] [{}](https://example.org) ![Stars](https://example.org/badge.svg)",
        "| 2024 | {} | Ada Reed, Bo Stone | [code](https://example.org) |",
        "- {}. *Harbour Congress 2024*",
        "- {}, NeurIPS 2024",
        "- :star: {} (CVPR'24)",
        "- `CVPR'24` _{}_ - a short note on what it does",
        '<li><a href="https://example.org">{}</a></li>',
        "Reed, A., & Stone, B. (2024). {}. Journal of Harbours, 3(1), 1–9.",
    ],
)
def test_a_title_is_found_among_a_lines_other_parts(bot, write, line):
    bot.store([make_paper(A, title=r"LampNet: Sparse Lanterns for Erd\H{o}s Graphs")])
    add(bot, write("a.md", line.format(TITLE)))
    assert list(recorded(bot)) == [A]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "opening", "repeated"),
    [
        ("a.csv", "id,date\n", "ab,"),
        ("a.csv", 'id,date\n"😀', "a" * 99 + "\n"),
        ("a.csv", "id,date\n", "ab," * 300 + "\n"),
        ("a.json", "[", "{},"),
        ("a.json", "[[", "[],"),
        ("a.bib", "", "@a{"),
        ("a.ris", "TY  - JOUR\n", "AU  - ab\n"),
    ],
    ids=lambda value: ascii(value[:6]),
)
def test_a_large_malformed_file_needs_little_memory(bot, write, name, opening, repeated):
    path = write(name, opening + repeated * (60_000_000 // len(repeated)))
    cap = 'ulimit -v 1000000; exec "$@"' if sys.platform == "linux" else 'exec "$@"'
    command = bot.command("picks", "add", "me", path, "--dry-run")
    done = subprocess.run(["sh", "-c", cap, "sh", *command], capture_output=True, text=True)
    path.unlink()
    assert "Traceback" not in done.stderr
    assert name in done.stderr or "0 papers found" in done.stdout
