from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.errors import ArxivError, ArxivGarbled
from brundage.papers.arxiv.client import open_arxiv
from brundage.papers.arxiv.oai import parse_page, set_name
from brundage.papers.arxiv.schedule import earliest_listing_day, estimate_days
from brundage.papers.arxiv.search import parse_results
from tests.support.clock import FakeClock
from tests.support.fake_arxiv import FakeArxiv
from tests.support.loopback import Reply, Request
from tests.support.needs import shared_file
from tests.support.papers import generate_papers, make_paper


def test_a_real_oai_page_is_read():
    page = parse_page(shared_file("arxiv-responses/oai-arxivraw-2-records.xml").read_bytes())
    first = page.submissions[0]
    assert (first.paper.id, first.paper.categories) == ("2609.27532", ("cs.LG", "cs.CL"))
    assert first.submitted == datetime(2026, 9, 23, 8, 26, 30, tzinfo=UTC)
    assert len(first.paper.authors) == 10
    assert page.next_token == "tok123"


def test_real_search_replies_are_read_through_the_arxiv_package(bot):
    def reply(name, status=200):
        return Reply(shared_file(f"arxiv-responses/{name}.xml").read_bytes(), status)

    with FakeArxiv(bot.clock) as arxiv:
        arxiv.serve(bot)
        arxiv.search_faults += [reply("search-100-entries"), *[reply("search-empty")] * 2]
        arxiv.search_faults += [reply("search-error-400", 400), reply("search-error-400")]
        with bot.context() as context:
            search = open_arxiv(context).search
            found = search.submitted_between(["cs.SE"], date(2000, 1, 1), date(2026, 1, 1), 100)
            assert len(found) == 100
            assert (found[0].id, found[0].categories) == ("2202.12139", ("cs.SE", "cs.LG"))
            assert search.look_up(["2601.99999"]) == []
            for _ in range(2):
                with pytest.raises(ArxivGarbled):
                    search.look_up(["2601.99999"])


def test_a_total_that_is_too_low_does_not_end_the_search(bot):
    with FakeArxiv(bot.clock, generate_papers([date(2026, 3, 3)], 520)) as arxiv:
        arxiv.serve(bot)
        arxiv.search_faults.append(lambda reply: Reply(reply.body.replace(">520<", ">7<")))
        with bot.context() as context:
            search = open_arxiv(context).search
            assert len(search.submitted_since(["cs"], datetime(2026, 1, 1, tzinfo=UTC))) == 520


def test_set_names_follow_arxiv_s_groups():
    assert [set_name(name) for name in ("cs.AI", "cs", "hep-th", "astro-ph.CO")] == [
        "cs:cs:AI",
        "cs",
        "physics:hep-th",
        "physics:astro-ph:CO",
    ]


@pytest.mark.parametrize(
    ("submitted", "listed"),
    [
        ("2026-03-02T13:59-05:00", "2026-03-03"),
        ("2026-03-02T14:00-05:00", "2026-03-04"),
        ("2026-03-05T15:00-05:00", "2026-03-09"),
        ("2026-03-06T15:00-05:00", "2026-03-10"),
        ("2026-03-08T09:00-04:00", "2026-03-10"),
        ("2026-07-06T18:30+00:00", "2026-07-08"),
    ],
)
def test_the_listing_follows_the_eastern_cutoff(submitted, listed):
    assert str(earliest_listing_day(datetime.fromisoformat(submitted))) == listed


def test_a_held_paper_is_dated_by_its_position_among_the_ids():
    def morning(month, day):
        return datetime(2026, month, day, 12, tzinfo=UTC)

    days = estimate_days(
        {"2603.00010": morning(3, 2), "2603.00011": morning(2, 5), "2603.00012": morning(3, 3)}
    )
    assert [day.day for day in days.values()] == [3, 4, 4]


@pytest.mark.parametrize(
    ("submitted", "listed"),
    [
        ("03-02T08 03-02T18 02-05T12 03-02T12 03-03T12", [3, 3, 4, 4, 4]),
        ("03-02T08 02-05T12 03-02T12 03-02T18 03-03T12", [3, 3, 3, 3, 4]),
        ("03-02T18 02-05T12 03-02T12 03-02T08 03-03T12", [3, 3, 3, 3, 4]),
    ],
    ids=["held ones open a listing", "held amid a listing", "a listing in no order"],
)
def test_a_hold_of_one_day_is_told_from_the_listing_before(submitted, listed):
    times = (datetime.fromisoformat(f"2026-{at}:00Z") for at in submitted.split())
    days = estimate_days({f"2603.{number:05}": at for number, at in enumerate(times, 1)})
    assert [day.day for day in days.values()] == listed


def true_reply(path):
    arxiv = FakeArxiv(FakeClock(), [make_paper()])
    query = {"metadataPrefix": "arXivRaw", "set": "cs", "from": "2026-01-01"}
    return arxiv.answer(Request("GET", path, query, None, b"")).body.encode()


READERS = {"/oai": parse_page, "/api/query": lambda content: parse_results(content, 10)}


@pytest.mark.parametrize("path", READERS)
@given(data=st.data())
def test_a_cut_off_reply_is_never_taken_for_a_whole_one(path, data):
    whole = true_reply(path)
    with pytest.raises(ArxivGarbled):
        READERS[path](whole[: data.draw(st.integers(0, len(whole) - 1))])


@pytest.mark.parametrize("path", READERS)
@given(data=st.data(), noise=st.binary(max_size=4) | st.integers(0, 9999).map(lambda n: b"%d" % n))
def test_a_damaged_reply_is_read_or_refused_in_words(path, data, noise):
    whole = true_reply(path)
    at = data.draw(st.integers(0, len(whole)))
    try:
        outcome = READERS[path](whole[:at] + noise + whole[at + len(noise) :])
    except ArxivError as error:
        outcome = str(error)
    assert outcome


def test_entities_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter22")
    doctype = f'?>\n<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    page = parse_page(true_reply("/oai").replace(b"?>\n", doctype).replace(b"Study", b"&e;"))
    assert "hunter22" not in repr(page)
