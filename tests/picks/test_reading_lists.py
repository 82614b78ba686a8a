import codecs
import csv
import io
import json
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.errors import InputError
from brundage.picks.reading_lists.files import read_list
from brundage.text.ids import canonical_id
from tests.support.needs import shared_file

SAMPLES = Path(__file__).parent / "samples"
A, B, C, D, E, F = (f"2401.000{n}0" for n in range(1, 7))
FEB_15, MAR_1 = date(2024, 2, 15), date(2024, 3, 1)
EXPECTED = {
    "bookmarks.html": {A: FEB_15, B: None},
    "chrome.json": {A: FEB_15, B: None},
    "firefox.json": {A: FEB_15, B: None},
    "library.bib": dict.fromkeys([A, B, D, E, F, "math/0309136"]) | {C: FEB_15},
    "library.json": {A: FEB_15, B: None},
    "library.ris": {A: FEB_15, B: None, C: None, "hep-th/9901001": None},
    "notes.enex": {A: FEB_15, B: MAR_1, C: MAR_1},
    "notes.md": dict.fromkeys([B, C, D, "hep-th/9901001"]) | {A: FEB_15},
    "outbox.json": {A: FEB_15, B: MAR_1},
    "sheet.csv": {A: FEB_15, "0704.0100": MAR_1, "hep-th/9901001": date(2024, 3, 22)},
    "tweets.js": {A: FEB_15, B: MAR_1},
    "zotero.csv": {A: FEB_15, B: MAR_1, C: date(2024, 3, 2)},
}
RESAVED = {
    "as it is": lambda text: text.encode(),
    "Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "Notepad as Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Notepad as ANSI": lambda text: text.encode("cp1252", "replace"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: ("\n" + text.replace("\n", " \n") + "\n\n").encode(),
}


def papers_in(path, **options):
    found = read_list(path, **options)
    assert not found.problems
    return {r.paper_id: r.picked_on for r in reversed(found.references) if r.paper_id}


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_gives_its_papers_and_dates_and_no_others(write, name, resave):
    path = write(name.upper(), RESAVED[resave]((SAMPLES / name).read_text("utf-8")))
    assert papers_in(path) == EXPECTED[name]


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - {"sheet.csv"}))
def test_a_format_is_known_by_its_content(write, name):
    assert papers_in(write("export.txt", (SAMPLES / name).read_bytes())) == EXPECTED[name]


@pytest.mark.parametrize("resave", RESAVED)
def test_real_exports_give_exactly_their_ids(bot, write, resave):
    for name, ids in json.loads(shared_file("reading-lists/expected.json").read_text()).items():
        text = shared_file(f"reading-lists/{name}").read_text("utf-8-sig")
        path = write(name, RESAVED[resave](text))
        found = bot.run("picks", "add", "me", path, "--dry-run", "--json").objects
        assert sorted(row["id"] for row in found) == sorted(ids), name


@pytest.mark.parametrize("name", ["brundage", "daily-papers", "dair-ai", "rosinality"])
def test_real_curators_files_give_a_dated_pick_for_every_row(name):
    path = shared_file(f"picks/{name}.csv")
    references = read_list(path).references
    assert len(references) >= len(path.read_text().splitlines()) - 1
    assert all(entry.paper_id and entry.picked_on for entry in references)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", None])
def test_a_spreadsheet_may_save_zoteros_file_its_own_way(write, separator, spelling):
    header, *rows = csv.reader((SAMPLES / "zotero.csv").read_text("utf-8").splitlines())
    for row in rows:
        day = date.fromisoformat(row[8][:10])
        row[8] = day.strftime(spelling) if spelling else (day - date(1899, 12, 30)).days
    table = [["My library"], [], [name.upper() for name in header], rows[0], [""] * 12, *rows[1:]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(row[::-1] for row in table)
    assert papers_in(write("saved.csv", text.getvalue())) == EXPECTED["zotero.csv"]


def test_ids_get_back_the_zeros_that_a_spreadsheet_dropped(write):
    path = write("ids.csv", "id;note\n2401,0001;a\n704.01;b\n17;a row number\n")
    assert list(papers_in(path)) == ["0704.0100", A]


def test_a_csv_file_needs_no_header(write):
    path = write("list.csv", f"{A},2024-02-15,40000\narxiv.org/abs/{B},,\n")
    assert papers_in(path) == {A: FEB_15, B: None}


def test_an_ambiguous_date_is_never_guessed(write):
    path = write("list.csv", f"id,date\n{A},01/03/2024\n")
    assert papers_in(path) == {A: None}
    assert "--day-first" in read_list(path).warnings[0]
    assert papers_in(path, day_first=True) == {A: MAR_1}
    assert papers_in(path, day_first=False) == {A: date(2024, 1, 3)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bib", f"@misc{{a,\n title = {{T}}\n eprint = {{{A}}}\n}}"),
        ("a.bib", f"@misc{{a,\n title = {{T}}, % good\n eprint = {{{A}}},\n}}"),
        ("a.bib", f'@misc(a,\n eprint = "{A}"\n)'),
        ("a.json", f'// mine\n[{{"URL": "arxiv.org/abs/{A}",}},]'),
        ("a.ris", f"TY - JOUR\nUR - arxiv.org/abs/{A}"),
        ("a.ris", f"TY  - BOOK\nUR  - x\nER  - \n\ufeffTY  - JOUR\nUR  - arxiv.org/abs/{A}"),
        ("a.ris", f"TY  - JOUR\nC1  - eprint: arXiv:{A}"),
        ("a.bib", f"@misc{{a, note = {{Submitted to arXiv:{A}}}}}"),
        ("a.bib", f"@misc{{a, howpublished = {{arXiv}}, number = {{{A}}}}}"),
        ("a.enex", f"<en-export><note><title>[{A}] Ker\x0bnels</title></note></en-export>"),
        ("a.html", f'<A HREF="file:///papers/{A}v2.pdf">Kernels</A>'),
        ("2024_02.js", f'Grailbird.data.tweets_2024_02 =\n[{{"text": "arxiv.org\\/abs\\/{A}"}}]'),
    ],
)
def test_hand_edits_and_older_dialects_are_read(write, name, text):
    assert list(papers_in(write(name, text))) == [A]


@pytest.mark.parametrize("seam", ["\n\ufeff", ""])
def test_ris_files_may_be_joined(write, seam):
    records = (f"TY  - JOUR\nUR  - arxiv.org/abs/{key}\nER  - " for key in (A, B))
    assert papers_in(write("a.ris", seam.join(records))).keys() == {A, B}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ris", f"TY  - JOUR\nN1  - <p>Nicer proofs in https://arxiv.org/abs/{A}</p>"),
        ("a.ris", f"TY  - JOUR\nN1  - References: Author, A., Kernels, arXiv:{A}; Author, B."),
        ("a.bib", f"@misc{{a, note = {{Extended version of arXiv:{A}}}}}"),
        ("a.html", f'<A HREF="https://example.org/">A rebuttal to arXiv: {A}</A>'),
        ("a.csv", f"url,excerpt\nhttps://example.org/,On arXiv:{A}"),
    ],
)
def test_a_paper_that_an_entry_only_cites_is_no_pick(write, name, text):
    assert papers_in(write(name, text)) == {}


def test_a_conferences_span_of_days_is_no_date(write):
    path = write("a.ris", f"TY  - CONF\nUR  - arxiv.org/abs/{A}\nY2  - 7-12 June 2015")
    assert papers_in(path) == {A: None}


@pytest.mark.parametrize(
    ("name", "text", "location"),
    [
        ("a.txt", f"{A}\n2413.00001\n", "line 2"),
        ("a.csv", f"link\n{A}\narxiv.org/abs/2401.001\n", "line 3"),
        ("a.csv", f'id,title\n{A},"Open\n{B},Next\n', "line 2"),
        ("a.bib", f"@misc{{b, title = {{Open,\n}}\n@misc{{a, eprint = {{{A}}}}}", "line 1"),
        ("a.js", f'window.YTD.tweets.part0 = [{{"text": "arXiv:{A}"}}, {{"te', "entry 2"),
        ("a.enex", f"<en-export><note><title>arXiv:{A}</title></note>\n<note>", "line 2"),
    ],
)
def test_a_broken_entry_is_named_and_the_others_are_kept(write, name, text, location):
    found = read_list(write(name, text))
    assert [entry.paper_id for entry in found.references] == [A]
    assert f"{name}, {location}:" in found.problems[0]


_SCRAPS = st.sampled_from(
    [*'{}[]"<>,;=@\\\n\0', "null", "1e999", "&x;", "TY  - ", "\ufeff", "9" * 30]
)


@pytest.mark.parametrize("name", EXPECTED)
@given(
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 60), _SCRAPS | st.text()), max_size=6)
)
def test_a_damaged_file_gives_valid_ids_or_a_clear_error(tmp_path, name, edits):
    text = (SAMPLES / name).read_text("utf-8")
    for where, removed, added in edits:
        start = int(where * len(text))
        text = text[:start] + added + text[start + removed :]
    path = tmp_path / name
    path.write_bytes(text.encode())
    with suppress(InputError):
        ids = filter(None, (entry.paper_id for entry in read_list(path).references))
        assert all(canonical_id(paper_id) == paper_id for paper_id in ids)
