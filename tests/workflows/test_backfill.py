from datetime import date
from itertools import pairwise

import pytest

from brundage.store.papers import papers_between
from tests.support.fake_arxiv import FakeArxiv
from tests.support.loopback import Reply
from tests.support.papers import generate_papers, weekdays

PAPERS = list(generate_papers(weekdays(date(2026, 2, 16), 10), 20))
BACKFILL = ("backfill", "--since", "2026-02-16")


@pytest.fixture
def arxiv(any_bot):
    with FakeArxiv(any_bot.clock, PAPERS, page_size=15) as arxiv:
        arxiv.serve(any_bot)
        yield arxiv


def stored(bot):
    with bot.context() as context, context.db.read() as tx:
        return list(papers_between(tx))


def fail_after(arxiv, pages):
    arxiv.oai_faults.extend([lambda reply: reply] * pages + [Reply(status=503)] * 3)


def test_backfill_stores_each_paper_under_its_day_and_causes_no_post(any_bot, arxiv):
    assert "200 added" in any_bot.run(*BACKFILL).out
    assert "0 added, 0 updated" in any_bot.run(*BACKFILL).out
    assert stored(any_bot) == PAPERS
    assert any_bot.run("daily", "--no-poll").out == ""


def test_backfill_resumes_at_the_page_where_it_stopped(any_bot, arxiv):
    fail_after(arxiv, 6)
    assert "resumes from here" in any_bot.run(*BACKFILL, expect=1).err
    failed = arxiv.requests.pop().query
    arxiv.requests.clear()
    any_bot.run(*BACKFILL)
    assert arxiv.requests[0].query == failed
    assert stored(any_bot) == PAPERS


def test_a_token_that_expired_overnight_loses_nothing(any_bot, arxiv):
    fail_after(arxiv, 2)
    any_bot.run(*BACKFILL, expect=1)
    any_bot.clock.advance(days=1)
    any_bot.run(*BACKFILL)
    assert stored(any_bot) == PAPERS


def test_requests_are_three_seconds_apart_even_across_commands(any_bot, arxiv):
    any_bot.configure(arxiv={"request_interval": 3})
    any_bot.run(*BACKFILL)
    any_bot.run("daily")
    gaps = [(b - a).total_seconds() for a, b in pairwise(arxiv.request_times)]
    assert min(gaps) == 3
