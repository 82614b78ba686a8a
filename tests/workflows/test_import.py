import gzip
import json
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.domain import Paper
from brundage.errors import InputError
from brundage.papers.files import BadRecord, read_papers
from brundage.store.papers import papers_between, papers_per_day
from tests.support.papers import generate_papers, make_paper, weekdays, write_papers

KAGGLE = {
    "id": "0704.0001",
    "title": "Diphoton production\n  at colliders",
    "abstract": "  A fully differential\ncalculation.\n",
    "authors": "C. Bal\\'azs, E. L. Berger Jr",
    "authors_parsed": [["Balázs", "C.", ""], ["Berger", "E. L.", "Jr", "An Institute"]],
    "categories": "hep-ph hep-ex",
    "comments": None,
    "versions": [{"version": "v1", "created": "Mon, 2 Apr 2007 19:18:42 GMT"}],
    "update_date": "2008-11-26",
}
BARE = {"id": "2603.00001", "date": "2026-03-03", "title": "Bare"}


def stored(bot):
    with bot.context() as context, context.db.read() as tx:
        return list(papers_between(tx))


def write_records(bot, *records):
    path = bot.folder / "records.jsonl"
    path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in records))
    return path


def test_import_stores_every_field_can_be_repeated_and_posts_nothing(any_bot):
    papers = list(generate_papers(weekdays(date(2026, 3, 2), 3), 30))
    file = write_papers(any_bot.folder / "papers.jsonl.gz", papers)
    assert "90 added" in any_bot.run("import", file).out
    assert "0 added, 0 updated, 90 already stored" in any_bot.run("import", file).out
    assert stored(any_bot) == papers
    assert any_bot.run("daily", "--no-poll").out == ""


def test_kaggle_s_zipped_snapshot_is_dated_by_its_first_version(any_bot):
    with zipfile.ZipFile(file := any_bot.folder / "archive.zip", "w") as archive:
        archive.writestr("arxiv-metadata-oai-snapshot.json", json.dumps(KAGGLE))
    any_bot.run("import", file)
    assert stored(any_bot) == [
        Paper(
            "0704.0001",
            date(2007, 4, 4),  # Submitted after Monday's cutoff, announced on Tuesday evening.
            "Diphoton production at colliders",
            "A fully differential calculation.",
            ("C. Balázs", "E. L. Berger Jr"),
            ("hep-ph", "hep-ex"),
        )
    ]


@pytest.mark.parametrize("order", [1, -1], ids=["sparse last", "sparse first"])
def test_a_sparser_record_never_erases_a_fuller_one(any_bot, order):
    full = make_paper(categories=("cs.LG", "cs.AI"), comments="9 pages")
    files = [
        write_papers(any_bot.folder / "full.jsonl", [full]),
        write_records(any_bot, BARE | {"categories": ["cs.LG"]}),
    ]
    any_bot.run("import", *files[::order])
    assert stored(any_bot) == [full]


def test_a_stated_day_replaces_an_estimate_and_is_never_replaced_by_one(any_bot):
    stated = {"id": KAGGLE["id"], "date": "2007-04-07", "title": "Diphoton"}
    for record in (KAGGLE, stated, KAGGLE):
        any_bot.run("import", write_records(any_bot, record))
    with any_bot.context() as context, context.db.read() as tx:
        assert papers_per_day(tx) == {date(2007, 4, 7): 1}


def test_bad_records_are_named_by_line_and_the_good_ones_stored(any_bot):
    file = write_records(
        any_bot,
        BARE,
        "{cut off",
        BARE | {"id": 2603.1},
        BARE | {"date": "03/04/2026"},
        BARE | {"title": " "},
        BARE | {"id": "2603.00002v2", "title": "Nul\x00 inside"},
    )
    errors = any_bot.run("import", file, expect=2).err
    for expected in ("2: not JSON", "3: the id should be text", "4: the date", "5: the title"):
        assert f"line {expected}" in errors
    assert [paper.title for paper in stored(any_bot)] == ["Bare", "Nul inside"]


def test_a_file_as_people_save_it_reads_like_a_clean_one(bot):
    record = {"ID": "arXiv:2603.00001", "Date": "3 March 2026", "Title": "T", "Authors": "A, B"}
    (file := bot.folder / "saved.JSONL").write_bytes(f"\ufeff{json.dumps(record)}\r\n\r\n".encode())
    bot.run("import", file)
    assert stored(bot) == [Paper("2603.00001", date(2026, 3, 3), "T", authors=("A", "B"))]


def test_an_unreadable_file_is_named_and_what_came_before_is_kept(bot):
    file = write_papers(bot.folder / "cut.jsonl.gz", generate_papers([date(2026, 3, 2)], 200))
    file.write_bytes(file.read_bytes()[:-3000])
    errors = bot.run("import", bot.folder / "absent.jsonl", file, expect=2).err
    assert "absent.jsonl: No such file" in errors
    assert "cut.jsonl.gz after line" in errors
    assert len(stored(bot)) > 150


@pytest.mark.parametrize(
    ("filler", "expected"),
    [(b"a", "over 1 MB"), (b"\n", "times its size"), (b"x\n", "bad lines in a row")],
)
def test_compressed_bombs_are_refused(bot, filler, expected):
    (file := bot.folder / "bomb.gz").write_bytes(gzip.compress(filler * 2**22) * 64)
    assert expected in bot.run("import", file, expect=2).err


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=12) | st.just("Mon, 2 Apr 9999 19:18:42 GMT"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("created"), inner),
    max_leaves=5,
)


@given(
    st.sampled_from([BARE, KAGGLE]),
    st.dictionaries(st.sampled_from([*KAGGLE, "date"]), JSON, max_size=2),
)
def test_any_record_is_a_paper_or_a_named_problem(tmp_path, base, changes):
    (file := tmp_path / "one.jsonl").write_text(json.dumps(base | changes))
    (outcome,) = read_papers(file)
    assert outcome.problem if isinstance(outcome, BadRecord) else outcome.title


@given(st.binary(max_size=200), st.sampled_from([".jsonl", ".gz", ".zip"]))
def test_random_bytes_are_never_a_paper(tmp_path, content, suffix):
    (file := tmp_path / f"noise{suffix}").write_bytes(content)
    try:
        outcomes = list(read_papers(file))
    except InputError:
        outcomes = []
    assert all(isinstance(outcome, BadRecord) for outcome in outcomes)


def test_an_empty_file_is_pointed_out(bot):
    (file := bot.folder / "export.jsonl").touch()
    assert "export.jsonl is empty" in bot.run("import", file).err
