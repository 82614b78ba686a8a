"""Four weeks of `daily`, with a holiday, an outage, a late paper and every kind of refusal."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, takewhile

import pytest

from tests.support.fake_arxiv import cutoff_for
from tests.support.loopback import Reply
from tests.support.needs import shared_records
from tests.support.papers import generate_papers, paper_from_record, weekdays

pytestmark = pytest.mark.slow

DAYS = weekdays(date(2026, 1, 8), 22)
FIRST_RUN = date(2026, 1, 12)
HOLIDAY = date(2026, 1, 20)
OUTAGE = weekdays(date(2026, 1, 26), 3)
FAULTS = {
    date(2026, 1, 14): Reply("Rate exceeded.", 429),
    date(2026, 1, 16): Reply(status=406),
    date(2026, 1, 22): Reply(status=503),
    date(2026, 2, 2): Reply("<html><body>Down for maintenance</body></html>"),
    date(2026, 2, 3): lambda reply: Reply(reply.body[: len(reply.body) // 2]),
}
EMPTY_PAGE = date(2026, 2, 5)


def real_papers():
    papers = map(paper_from_record, shared_records("papers-2026.jsonl.gz"))
    return [p for p in takewhile(lambda p: p.day <= DAYS[-1], papers) if p.day >= DAYS[0]]


def generated_papers():
    return list(generate_papers([day for day in DAYS if day != HOLIDAY], 25))


def submission_times(papers):
    """As on arXiv: a listing opens with its held papers, and the rest come up to the cutoff."""
    times = {}
    for day, group in groupby(sorted(papers, key=lambda paper: paper.id), lambda paper: paper.day):
        listing = [paper.id for paper in group]
        for position, paper_id in enumerate(listing):
            times[paper_id] = cutoff_for(day) - timedelta(hours=23) * (1 - position / len(listing))
        if day >= FIRST_RUN and HOLIDAY + timedelta(1) != day:
            day_before = day - timedelta(3 if day.weekday() == 0 else 1)
            times[listing[0]] -= timedelta(days=9)
            times[listing[1]] = cutoff_for(day_before) - timedelta(hours=12)
    return times


@pytest.mark.parametrize(
    "source", [generated_papers, pytest.param(real_papers, marks=pytest.mark.slow)]
)
def test_every_paper_is_stored_and_every_day_covered_once(empty_world, source):
    world, arxiv, papers = empty_world, empty_world.arxiv, source()
    row = next(row for row, paper in enumerate(papers) if paper.day == date(2026, 1, 23))
    late = papers[row] = replace(papers[row], title="Held in Moderation")
    deferred = [paper for paper in papers if paper.day == HOLIDAY + timedelta(1)][:10]
    submitted = submission_times(papers)
    submitted |= {paper.id: cutoff_for(HOLIDAY) - timedelta(hours=1) for paper in deferred}
    submitted[late.id] = datetime(2025, 12, 30, tzinfo=UTC)
    for paper in papers:
        arxiv.add(paper, submitted[paper.id])
    world.bot.configure(feeds={"main": {"always_keywords": [late.title]}})

    chosen = []
    for day in DAYS[DAYS.index(FIRST_RUN) :]:
        if day in OUTAGE:
            continue
        fault = arxiv.oai_reply("<ListRecords/>") if day == EMPTY_PAGE else FAULTS.get(day)
        arxiv.oai_down = arxiv.search_down = fault
        result = world.daily(day, expect=1 if fault else 0)
        assert bool(result.objects) == (not fault and day != HOLIDAY)
        assert ("No announcement" in result.err) == (day == HOLIDAY)
        chosen += [line["id"] for line in result.objects]

    assert {p.id: p.day for p in world.papers.values()} == {p.id: p.day for p in papers}
    editions = world.editions
    due = Counter(paper.day for paper in papers if paper.day >= FIRST_RUN)
    assert {sum(e.first_day <= day <= e.day for e in editions) for day in due} == {1}
    assert sum(edition.papers_read for edition in editions) == due.total()
    assert len(chosen) == len(set(chosen))
    assert late.id in chosen
    assert all(3 <= len(edition.chosen) <= 10 for edition in editions)
