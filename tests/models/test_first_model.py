from datetime import date

from brundage.store.models import versions
from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_zotero import FakeZotero
from tests.support.papers import generate_papers, weekdays

PAPERS = list(generate_papers(weekdays(date(2026, 2, 23), 7), 40))
LIKED = [paper for paper in PAPERS[:200] if paper.categories == ("cs.CL",)]


def versions_stored(bot):
    with bot.context() as context, context.db.read() as tx:
        return len(versions(tx, "me"))


def test_a_zotero_library_gives_a_first_edition_and_then_steers_with_no_other_command(bot):
    bot.configure(feeds={"main": {"model": "me", "papers_a_day": 1}})
    with FakeArxiv(bot.clock, PAPERS) as arxiv, FakeZotero() as zotero:
        arxiv.serve(bot)
        zotero.follow(bot)
        for paper in LIKED[1:]:
            zotero.add_paper(paper)
        (chosen,) = bot.run("daily", "--json").objects
        assert {paper.id: paper for paper in PAPERS}[chosen["id"]].categories == ("cs.CL",)
        bot.run("picks", "sync")
        bot.run("daily")
        assert versions_stored(bot) == 1
        zotero.add_paper(LIKED[0])
        bot.run("picks", "sync")
        bot.run("daily")
    assert versions_stored(bot) == 2
