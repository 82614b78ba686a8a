"""What thumbs do to the next edition, for each kind of feed."""

from datetime import date, timedelta
from statistics import fmean

import pytest

from brundage.editions.judge import Judges
from brundage.models.registry import load_card
from brundage.picks.thumbs import give_thumbs
from brundage.scoring.batch import Batch
from brundage.store.editions import find_editions
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, papers_of, store_days, train
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.papers import make_paper
from tests.support.reader import chosen_ids
from tests.support.service import Service

DAY = LATER_DAYS[0]
ROBOTS = [
    make_paper(f"2602.9000{n}", date(2026, 2, 2), title=title, abstract=f"{title} for robots.")
    for n, title in enumerate(
        [
            "Humanoid Locomotion by Reinforcement Learning",
            "Agile Quadruped Locomotion on Rough Terrain",
            "Learning Bipedal Gaits and Legged Locomotion",
            "Dexterous Grasping with Tactile Sensors",
            "Tactile Sensing for Dexterous In-Hand Manipulation",
        ]
    )
]


def scores(bot, feed, papers):
    with bot.context() as context:
        return Judges(context).of(feed).scorer.scores(Batch(papers)).tolist()


def version(bot):
    with bot.context() as context:
        return Judges(context).of("main").model_version


@pytest.fixture
def own(bot):
    store_days(bot, EARLIER_DAYS[-6:])
    store_days(bot, [DAY], picks=False)
    train(bot)
    bot.configure(feeds={"main": {"model": "me", "papers_a_day": 3}})
    return bot


def test_a_paper_marked_not_this_is_out_at_once(own):
    best = chosen_ids(own, DAY, "--dry-run")[0]
    own.run("picks", "add", "me", best, "--not-this", "--no-fetch")
    assert best not in chosen_ids(own, DAY)


def test_an_own_model_learns_once_from_new_thumbs_before_the_next_edition(own):
    vision = [paper for paper in papers_of([DAY]) if paper.categories == ("cs.CV",)]
    unseen = [paper for paper in papers_of(LATER_DAYS[1:3]) if paper.categories == ("cs.CV",)]
    before = fmean(scores(own, "main", unseen))
    own.run("thumb", "main", "more", *(paper.id for paper in vision))
    chosen_ids(own, DAY, "--dry-run")
    chosen_ids(own, DAY)
    assert version(own) == 2
    assert fmean(scores(own, "main", unseen)) > 1.5 * before


@pytest.mark.parametrize(("broken_off", "final_version"), [(2, 2), (3, 1)])
def test_learning_that_breaks_off_is_tried_again_but_not_for_ever(
    own, monkeypatch, broken_off, final_version
):
    def out_of_memory(*_):
        raise OSError("killed")

    own.run("thumb", "main", "less", papers_of([DAY])[0].id)
    with monkeypatch.context() as patch:
        patch.setattr("brundage.models.train.train_model", out_of_memory)
        for _ in range(broken_off):
            own.run("daily", "--no-poll", "--date", DAY, expect=1)
    assert chosen_ids(own, DAY)
    assert version(own) == final_version


def test_learning_from_thumbs_reads_no_more_papers_than_retraining(own):
    store_days(own, EARLIER_DAYS)
    own.configure(retraining={"most_papers": 500})
    own.run("thumb", "main", "less", papers_of([DAY])[0].id)
    chosen_ids(own, DAY)
    with own.context() as context:
        assert 400 < load_card(context, "me").papers <= 500


def test_the_service_learns_from_thumbs_too(own):
    own.configure(feeds={"main": {"weekly": False}}, retraining={"enabled": False})
    own.clock.time = announced_at(DAY) + timedelta(hours=4)
    own.run("thumb", "main", "less", papers_of([DAY])[0].id)
    with FakeArxiv(own.clock, papers_of([DAY])) as arxiv:
        arxiv.serve(own)
        with Service(own) as service:
            service.tick()
    with own.context() as context, context.db.read() as tx:
        assert [stored.edition.model_version for stored in find_editions(tx)] == [2]


def test_an_edition_goes_out_when_learning_fails(own):
    with_few_picks = [line["id"] for line in own.run("picks", "list", "me", "--json").objects][1:]
    own.run("thumb", "main", "undo", *with_few_picks)
    result = own.run("daily", "--no-poll", "--date", DAY, "--json")
    assert "did not learn from the new thumbs" in result.err
    assert len(result.objects) == 3


def test_thumbs_change_no_other_feed_with_the_same_model(own):
    own.configure(feeds={"lab": {"model": "me", "papers_a_day": 3}})
    before = chosen_ids(own, DAY, "--dry-run", "--feed", "lab")
    own.run("thumb", "main", "less", before[0])
    assert before[0] not in chosen_ids(own, DAY, "--feed", "main")
    assert chosen_ids(own, DAY, "--feed", "lab") == before
    assert version(own) == 1


@pytest.mark.parametrize("feed", [{}, {"topic": {"keywords": ["robot"]}}], ids=["shipped", "topic"])
@pytest.mark.parametrize(("thumb", "sign"), [("more", 1), ("less", -1)])
def test_a_shipped_model_and_a_topic_follow_thumbs(bot, feed, thumb, sign):
    def lead_of_walking():
        walking, grasping = scores(bot, "main", ROBOTS[2:4])
        return walking / grasping

    bot.configure(feeds={"main": feed})
    bot.store(ROBOTS)
    before = lead_of_walking()
    bot.run("thumb", "main", thumb, ROBOTS[0].id, ROBOTS[1].id)
    assert sign * (lead_of_walking() / before - 1) > 0.1
    bot.run("thumb", "main", "undo", ROBOTS[0].id, ROBOTS[1].id)
    assert lead_of_walking() == before
    assert "daily-papers" not in bot.run("picks", "list").out


def test_a_thumb_needs_a_stored_paper(bot):
    assert (
        "No paper 2601.00001 is stored"
        in bot.run("thumb", "main", "more", "2601.00001", expect=2).err
    )


def test_a_thumb_given_while_the_poll_waits_counts_in_its_edition(own):
    own.clock.time = announced_at(DAY) + timedelta(hours=1)
    best = chosen_ids(own, DAY, "--dry-run")[0]

    def reject_meanwhile(reply):
        with own.context() as context:
            give_thumbs(context, "main", [best], liked=False)
        return reply

    with FakeArxiv(own.clock, papers_of([DAY])) as arxiv:
        arxiv.serve(own)
        arxiv.oai_faults.append(reject_meanwhile)
        chosen = [line["id"] for line in own.run("daily", "--json").objects]
    assert len(chosen) == 3
    assert best not in chosen
    assert version(own) == 2
