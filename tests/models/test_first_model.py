from datetime import date

import pytest

from brundage.store.models import versions
from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_zotero import FakeZotero
from tests.support.papers import generate_papers, weekdays
from tests.support.picks import bibtex

PAPERS = list(generate_papers(weekdays(date(2026, 2, 23), 7), 40))
LIKED = [paper for paper in PAPERS[:200] if paper.categories == ("cs.CL",)]


def versions_stored(bot):
    with bot.context() as context, context.db.read() as tx:
        return len(versions(tx, "me"))


@pytest.mark.slow
def test_a_zotero_library_gives_a_first_edition_and_then_steers_with_no_other_command(bot):
    bot.configure(feeds={"main": {"model": "me", "papers_a_day": 1}})
    with FakeArxiv(bot.clock, PAPERS) as arxiv, FakeZotero() as zotero:
        arxiv.serve(bot)
        zotero.follow(bot)
        assert "will be trained" in bot.run("doctor").out
        assert "no papers yet" in bot.run("daily", expect=2).err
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


def test_works_that_are_not_on_arxiv_teach_and_are_never_shown(bot, tmp_path):
    bot.configure(feeds={"main": {"model": "me", "papers_a_day": 1, "on_site": True}})
    (library := tmp_path / "library.bib").write_text(bibtex(LIKED[::2], abstracts=True))
    with FakeArxiv(bot.clock, [paper for paper in PAPERS if paper not in LIKED[::2]]) as arxiv:
        arxiv.serve(bot)
        assert "0 papers found" in bot.run("picks", "add", "me", library).out
        daily = bot.run("daily", "--json")
    assert {paper.id: paper for paper in PAPERS}[daily.objects[0]["id"]].categories == ("cs.CL",)
    bot.run("site", tmp_path / "site")
    pages = [page.read_text(errors="ignore") for page in tmp_path.glob("site/**/*.*")]
    assert any(daily.objects[0]["id"] in page for page in pages)
    assert not any(work.title in text for work in LIKED[::2] for text in [daily.err, *pages])
