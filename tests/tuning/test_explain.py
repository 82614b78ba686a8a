from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.curated import EARLIER_DAYS, LATER_DAYS, papers_of, store_days, train
from tests.support.fake_arxiv import FakeArxiv, announced_at

DAY = LATER_DAYS[0]


def explained(bot, reference, *options):
    (found,) = bot.run("explain", reference, "--json", *options).objects
    return found


def told(bot, reference):
    return " ".join(bot.run("explain", reference).out.split())


def daily(bot, *options):
    chosen = bot.run("daily", "--no-poll", "--json", "--date", DAY, *options).objects
    return {entry["id"]: entry["score"] for entry in chosen}


def test_what_would_happen_is_what_then_happens(any_bot):
    any_bot.configure(feeds={"main": {"model": "me", "threshold": 0.2, "max_papers": 4}})
    store_days(any_bot, EARLIER_DAYS)
    train(any_bot)
    papers = store_days(any_bot, [DAY])[::4]
    before = [explained(any_bot, paper.id) for paper in papers]

    chosen = daily(any_bot)

    for would, paper in zip(before, papers, strict=True):
        did = explained(any_bot, paper.id)
        assert (would["edition"], did["edition"]) == (None, str(DAY))
        assert (did["verdict"], did["score"]) == (would["verdict"], pytest.approx(would["score"]))
        assert did["chosen"] == (paper.id in chosen)
        assert did["sent_to"] == (["console"] if did["chosen"] else [])
    assert len({found["verdict"] for found in before}) > 1


def test_an_edition_is_explained_by_its_own_model_and_rule(trained):
    store_days(trained, [DAY])
    best, score = next(iter(daily(trained).items()))
    influences = explained(trained, best)["influences"]
    store_days(trained, LATER_DAYS)
    train(trained)
    trained.configure(feeds={"main": {"threshold": 1}})

    found = explained(trained, f"https://arxiv.org/pdf/{best}v2")

    assert (found["verdict"], found["score"], found["version"]) == ("passed", score, 1)
    assert found["influences"] == influences != []
    assert "threshold of that time" in found["rule"]
    assert explained(trained, best, "--model", "me")["version"] == 2


def test_a_version_that_is_gone_has_a_stand_in(trained):
    trained.configure(training={"keep_versions": 2})
    store_days(trained, [DAY])
    best = next(iter(daily(trained)))
    train(trained)
    train(trained)

    assert "version 1 of me, which is no longer kept, so version 3" in told(trained, best)


def test_the_keyword_the_author_and_the_look_alike_are_named(trained):
    papers = {paper.id: paper for paper in store_days(trained, [DAY])}
    best, second, *_ = (papers.pop(key) for key in daily(trained, "--dry-run"))
    favourite, withdrawn, *_ = papers.values()
    trained.store([replace(best, id="2602.09999"), replace(withdrawn, withdrawn=True)])
    rules = {"never_keywords": ["nothing", second.title], "always_authors": favourite.authors[:1]}
    trained.configure(feeds={"main": rules})

    assert f'"{second.title}" in never_keywords' in told(trained, second.id)
    assert f'"{favourite.authors[0]}" in always_authors' in told(trained, favourite.id)
    assert f"too like {best.id}" in told(trained, "2602.09999")
    assert "withdrawn" in told(trained, withdrawn.id)


def test_an_edition_in_review_is_not_called_posted(trained):
    trained.configure(feeds={"main": {"review": True}})
    store_days(trained, [DAY])
    best = next(iter(daily(trained)))

    assert explained(trained, best)["sent_to"] == []
    assert "waiting for `brundage outbox approve`" in told(trained, best)


def test_a_paper_stored_after_the_edition_is_not_said_to_have_lost(trained):
    papers = {paper.id: paper for paper in store_days(trained, [DAY])}
    best = papers[next(iter(daily(trained)))]
    trained.store([replace(best, id="2602.09999")])

    assert "did not read it" in told(trained, "2602.09999")


def test_a_polled_day_is_due_and_then_only_its_arrivals_were_read(trained):
    papers = papers_of([DAY])
    weak = next(paper for paper in papers if paper.categories == ("cs.CV",))
    trained.clock.time = announced_at(DAY) + timedelta(hours=1)
    with FakeArxiv(trained.clock, papers_of([EARLIER_DAYS[-1], DAY])) as arxiv:
        arxiv.serve(trained)
        trained.run("daily", "--dry-run")
        assert "next `brundage daily` will read it" in told(trained, weak.id)
        trained.run("daily")
    trained.store([replace(weak, id="2602.09999")])

    assert f"left out of the edition of {DAY}" in told(trained, weak.id)
    assert "did not read it" in told(trained, "2602.09999")


def test_every_feed_that_can_answer_does(trained):
    topic = {"topic": {"keywords": ["segmentation"]}}
    trained.configure(feeds={"new": {"model": "untrained"}, "vision": topic})
    store_days(trained, [DAY])
    best = next(iter(daily(trained, "--feed", "vision")))

    result = trained.run("explain", best, "--json")

    main, vision = result.objects
    assert (main["edition"], vision["edition"], vision["model"]) == (None, str(DAY), "topic")
    assert "segmentation" in vision["reason"]
    assert "No model is named untrained" in result.err
    assert "from the feed's topic" in told(trained, best)


@pytest.mark.parametrize(
    ("reference", "said"),
    [("2602.00001", "is not stored"), ("attention", "does not name one"), ("", "does not name")],
)
def test_mistakes_are_named(bot, reference, said):
    assert said in bot.run("explain", reference, expect=2).err
