import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest

from brundage.domain import Pick
from brundage.errors import BrundageError
from brundage.models import replace
from brundage.models.due import retrain_is_due, run_name
from brundage.models.registry import load_model
from brundage.models.retrain import retrain
from brundage.scoring.batch import Batch
from brundage.scoring.shipped import DEFAULT_MODEL, shipped_card
from brundage.store import models as stored
from brundage.store.picks import save_picks
from brundage.store.state import runs
from brundage_training.examples import Examples
from brundage_training.trial import Trial, hold_trial, trial_days
from tests.support.papers import generate_papers, make_paper, weekdays

# The first Monday that the shipped model has not seen.
_UNSEEN = shipped_card(DEFAULT_MODEL).last_day + timedelta(7)
MONDAY = _UNSEEN - timedelta(_UNSEEN.weekday())
PAPERS = list(generate_papers(weekdays(MONDAY, 60), 20))


def about(category):
    return lambda papers: [paper for paper in papers if paper.categories == (category,)]


class Life:
    """A bot, and a curator who picks each paper `delay` days after its listing."""

    def __init__(self, bot, curator="ada"):
        self.bot, self.curator, self.monday = bot, curator, MONDAY
        bot.configure(feeds={"main": {"model": curator}})

    def weeks(self, number, taste, delay=0):
        first, self.monday = self.monday, self.monday + timedelta(weeks=number)
        papers = [paper for paper in PAPERS if first <= paper.day < self.monday]
        picks = [Pick(paper.id, paper.day + timedelta(delay)) for paper in taste(papers)]
        self.bot.store(papers)
        self.bot.clock.time = datetime.combine(self.monday, time(3), UTC)
        with self.bot.context() as context, context.db.write() as tx:
            save_picks(tx, self.curator, [p for p in picks if p.picked_on < self.monday])
        return self

    def trained(self, *options):
        self.bot.run("train", self.curator, "--no-fetch", *(options or ("--prior", "none")))
        return self

    def changes_taste(self, **how):
        return self.weeks(1, about("cs.CV")).trained().weeks(4, about("cs.AI"), **how)

    @property
    def is_due(self):
        with self.bot.context() as context:
            return retrain_is_due(context)

    @property
    def model(self):
        with self.bot.context() as context:
            return load_model(context, self.curator)

    @property
    def last_run(self):
        with self.bot.context() as context, context.db.read() as tx:
            return runs(tx).get(run_name(self.curator))

    def turn(self):
        with self.bot.context() as context:
            return [turn.ending for turn in retrain(context)]


def test_a_new_taste_is_learnt_and_the_outcome_recorded(any_bot):
    life = Life(any_bot).changes_taste()
    assert life.is_due
    assert life.turn() == ["replaced"]
    later = Batch(PAPERS[-100:])
    best = np.argsort(-life.model.scorer.scores(later))[:10]
    assert {later.papers[row].categories for row in best} == {("cs.AI",)}
    assert life.last_run.succeeded
    assert life.last_run.detail.startswith("Version 2 is now in use")
    assert not life.is_due


def test_the_model_put_in_use_has_not_seen_its_trial_and_unjudged_days_are_no_part_of_it(bot):
    life = Life(bot).changes_taste(delay=5)
    life.turn()
    first, last = map(date.fromisoformat, life.last_run.detail.rstrip(".").split()[-3::2])
    assert life.model.card.last_day < first
    assert last <= life.monday - timedelta(6)


def test_a_worse_model_is_not_even_stored(bot):
    life = Life(bot).weeks(1, about("cs.CV")).trained()
    life.weeks(4, about("cs.AI")).weeks(2, about("cs.CV"))
    assert life.turn() == ["kept"]
    with bot.context() as context, context.db.read() as tx:
        assert [found.version for found in stored.versions(tx, "ada")] == [1]


def test_a_turn_comes_weekly_and_only_with_new_picks(bot):
    life = Life(bot).changes_taste()
    life.turn()
    bot.clock.advance(days=30)
    assert not life.is_due
    life.weeks(1, about("cs.AI"))
    assert life.is_due
    bot.clock.advance(days=-1)
    assert not life.is_due


@pytest.mark.parametrize(
    "settings", [{"retraining": {"enabled": False}}, {"feeds": {"main": {"model": DEFAULT_MODEL}}}]
)
def test_nothing_is_due_when_turned_off_or_when_no_feed_uses_the_model(bot, settings):
    life = Life(bot).changes_taste()
    bot.configure(**settings)
    assert not life.is_due


def test_a_few_picks_are_waited_out(bot):
    life = Life(bot).weeks(1, about("cs.CV")).trained().weeks(2, lambda papers: papers[::50])
    assert life.turn() == ["waiting"]
    assert life.model.version == 1


def test_a_roll_back_stands_until_the_operator_asks_again(bot):
    life = Life(bot).changes_taste()
    life.turn()
    bot.run("models", "rollback", "ada")
    assert life.weeks(1, about("cs.AI")).turn() == ["held"]
    assert "brundage retrain ada" in bot.run("retrain").out
    assert life.model.version == 1
    assert "Version 3 is now in use" in bot.run("retrain", "ada").out


def test_a_version_put_in_use_during_training_stays(bot, monkeypatch):
    life = Life(bot).changes_taste()

    def trial_while_the_operator_trains(*arguments):
        life.trained("--kind", "logistic")
        return hold_trial(*arguments)

    monkeypatch.setattr(replace, "hold_trial", trial_while_the_operator_trains)
    assert life.turn() == ["held"]
    assert life.model.version == 2


@pytest.mark.parametrize("options", [("--kind", "logistic"), ("--prior", "brundage-2017")])
def test_the_operators_kind_and_prior_are_kept(bot, options):
    life = Life(bot).weeks(1, about("cs.CV")).trained(*options)
    first = life.model.card
    assert life.weeks(4, about("cs.AI")).turn() == ["replaced"]
    assert (life.model.card.kind, life.model.card.prior) == (first.kind, first.prior)


def test_a_dry_run_stores_nothing(bot):
    life = Life(bot).changes_taste()
    assert "would be put in use" in bot.run("retrain", "--dry-run").out
    assert (life.model.version, life.last_run, life.is_due) == (1, None, True)


@pytest.mark.slow
def test_picks_that_teach_nothing_never_displace_the_shipped_model(bot):
    life, rng = Life(bot, DEFAULT_MODEL), np.random.default_rng(0)
    endings = set()
    for _ in range(6):
        endings.update(
            life.weeks(1, lambda papers: [p for p in papers if rng.random() < 0.3]).turn()
        )
    assert endings == {"waiting", "kept"}
    assert life.model.version is None


def test_a_clearly_better_model_does_displace_the_shipped_one(bot):
    life = Life(bot, DEFAULT_MODEL).weeks(6, about("cs.LG"))
    assert life.turn() == ["replaced"]
    assert life.model.card.first_day >= MONDAY


def test_with_authors_turned_off_the_shipped_models_liking_for_names_is_not_carried_on(bot):
    bot.configure(training={"use_authors": False})
    life = Life(bot, DEFAULT_MODEL).weeks(6, about("cs.LG"))
    assert life.turn() == ["replaced"]
    assert (life.model.card.uses_authors, life.model.card.prior) == (False, None)


def test_a_failure_is_recorded_and_tried_again(bot, monkeypatch):
    life = Life(bot).changes_taste()
    monkeypatch.setattr(replace, "NO_PRIOR", "vanished")
    with pytest.raises(BrundageError, match="No model is named vanished"):
        life.turn()
    assert (life.last_run.outcome, life.model.version, life.is_due) == ("failed", 1, True)


def test_the_command_says_what_is_missing(bot):
    assert "picks sync" in bot.run("retrain").out
    assert "No model is named nobody" in bot.run("retrain", "nobody", expect=2).err


def test_a_lead_within_the_noise_or_on_few_picks_is_no_clear_win():
    assert Trial(200, old=0.40, new=0.41, noise=0.01).is_won
    assert not Trial(200, old=0.40, new=0.41, noise=0.01).is_clearly_won
    assert not Trial(12, old=0.2, new=0.9, noise=0.01).is_clearly_won
    assert Trial(200, old=0.40, new=0.45, noise=0.01).is_clearly_won


def test_the_trial_of_a_slow_curator_reaches_back_but_never_into_seen_days():
    days = [MONDAY + timedelta(3 * step) for step in range(40)]
    ones = np.ones(len(days))
    examples = Examples([make_paper(day=day) for day in days], ones > 0, ones, ones < 0)
    assert trial_days(examples, seen_until=days[9]) == (days[20], days[-1])
    assert trial_days(examples, seen_until=days[29]) == (days[30], days[-1])
    assert trial_days(examples, seen_until=days[30]) is None


def test_asking_whether_it_is_due_loads_no_numpy():
    code = "import sys, brundage.models.due; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
