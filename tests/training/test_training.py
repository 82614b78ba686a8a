"""What a trained model learns, and what it must not."""

import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from brundage.domain import Paper
from brundage.scoring.batch import Batch
from brundage.scoring.bylines import Bylines
from brundage.scoring.with_encoder import WIDTH
from brundage.scoring.with_prior import given_encoder
from brundage_training.author_history import author_history
from brundage_training.recipe import Prior
from brundage_training.validation import calibration, later_days
from tests.support.curated import DAYS, EARLIER_DAYS, LATER_DAYS, is_picked, papers_of
from tests.support.examples import auc, examples_of, trained
from tests.support.papers import generate_papers

EARLIER, LATER = papers_of(EARLIER_DAYS), papers_of(LATER_DAYS)


def by_lot(paper, seed="lot"):
    return random.Random(f"{seed} {paper.id}").random() < 0.2


def in_teams(papers):
    """Each paper is by one of 60 teams, whatever its subject."""
    teams = (random.Random(paper.id).randrange(60) for paper in papers)
    names = ("".join(chr(ord("a") + int(digit)) for digit in f"{team:02}") for team in teams)
    return [
        replace(paper, authors=(f"Ann {name}", f"Bo {name}"))
        for paper, name in zip(papers, names, strict=True)
    ]


@pytest.mark.parametrize("kind", ["blend", "logistic"])
@pytest.mark.parametrize("most_papers", [10_000, 400])
def test_a_taste_is_learnt_and_scores_are_probabilities(kind, most_papers):
    model = trained(examples_of(EARLIER, most_papers=most_papers), kind)
    assert auc(model, LATER) > 0.85
    rate = np.mean([is_picked(paper) for paper in LATER])
    assert model.scorer.scores(Batch(LATER)).mean() == pytest.approx(rate, abs=0.05)


@pytest.mark.slow
def test_shuffled_labels_score_at_chance():
    def figures(seed):
        picked = partial(by_lot, seed=seed)
        model = trained(examples_of(in_teams(EARLIER), picked))
        claimed = model.card.validation
        return auc(model, in_teams(LATER), picked), claimed.average_precision / claimed.chance

    later_auc, claimed_lift = np.mean([figures(seed) for seed in range(4)], 0)
    assert later_auc == pytest.approx(0.5, abs=0.06)
    assert claimed_lift < 1.3


def test_authors_are_learnt_unless_they_are_turned_off():
    def by_a_favourite(paper):
        return paper.authors[0].startswith("Ann a")

    examples, later = examples_of(in_teams(EARLIER), by_a_favourite), in_teams(LATER)
    assert auc(trained(examples), later, by_a_favourite) > 0.95
    blind = trained(examples, use_authors=False)
    assert (
        blind.scorer.scores(Batch(later)) == blind.scorer.scores(Batch(in_other_hands(later)))
    ).all()


def in_other_hands(papers):
    return [replace(paper, authors=("Cy Other", "Di Other")) for paper in papers]


def test_the_author_history_knows_nothing_of_the_papers_own_day_or_later():
    examples = examples_of(in_teams(EARLIER))
    day = examples.days == EARLIER_DAYS[10].toordinal()
    liked = examples.liked.copy()
    unknown = examples.days >= EARLIER_DAYS[10].toordinal()
    liked[unknown] = np.roll(liked[unknown], 7)
    bylines, margins = Bylines.of(examples.where(day).papers), np.zeros(len(examples))
    before, after = (
        author_history(one, Bylines.of(one.papers), margins).measures(bylines)
        for one in (examples, replace(examples, liked=liked))
    )
    assert before.any()
    assert (before == after).all()


def test_with_few_picks_the_card_says_that_nothing_was_validated():
    picks = [paper for paper in EARLIER if paper.categories == ("cs.CL",)][::6]
    model = trained(examples_of(EARLIER, picks.__contains__))
    assert model.card.validation is None
    assert "too few picks" in model.card.notes[-1]
    assert auc(model, LATER) > 0.75


@pytest.mark.slow
def test_a_prior_is_taken_only_where_it_helps(blend):
    prior = Prior("wise", blend.scorer, blend.card, insisted=False)
    few = [paper for paper in LATER if is_picked(paper)][::8]
    helped = trained(examples_of(LATER, few.__contains__), prior=prior)
    assert helped.card.prior == "wise"
    assert helped.scorer.influences(Batch(few), 0)

    contrary = examples_of(EARLIER, lambda paper: paper.categories == ("cs.CV",))
    assert trained(contrary, prior=prior).card.prior is None
    assert trained(contrary, prior=replace(prior, insisted=True)).card.prior == "wise"


class TestEncoder:
    PAPERS = tuple(generate_papers(DAYS, 90, seed=5))

    @staticmethod
    def encode(papers):
        """It sees what no word shows: the lot."""
        vectors = np.stack(
            [np.random.default_rng(int(p.id[5:])).normal(0.4 * by_lot(p), 1, WIDTH) for p in papers]
        )
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    @staticmethod
    def picked(paper):
        return by_lot(paper) and paper.categories[0] in ("cs.CV", "cs.LG")

    def test_it_is_kept_where_it_pays_and_can_be_done_without(self):
        model = trained(examples_of(self.PAPERS[:2250], self.picked), encode=self.encode)
        later = self.PAPERS[2250:]
        reading = replace(model, scorer=given_encoder(model.scorer, self.encode))
        lacking = replace(model, scorer=given_encoder(model.scorer, lambda _: None))
        assert auc(reading, later, self.picked) > auc(lacking, later, self.picked) + 0.05 > 0.65

    @pytest.mark.slow
    def test_it_is_dropped_where_enough_later_picks_speak_against_it(self):
        examples = examples_of(self.PAPERS, by_lot)
        turn = examples.where(later_days(examples)).papers[0].day

        def fickle(papers):
            return self.encode(papers) * [[1 if paper.day < turn else -1] for paper in papers]

        model = trained(examples, encode=fickle)
        assert model.card.validation.picks >= 100
        assert model.card.notes == ("The sentence encoder did not help.",)

    def test_in_a_large_store_it_reads_only_the_best(self, monkeypatch):
        monkeypatch.setattr("brundage_training.encoder._MANY_PAPERS", 2000)
        model = trained(examples_of(self.PAPERS[:2400], self.picked), encode=self.encode)
        assert model.card.notes == ("A sentence encoder reads the best 50% of papers again.",)

    def test_training_says_when_it_cannot_be_had(self):
        model = trained(examples_of(self.PAPERS[:2250], self.picked), encode=lambda _: None)
        assert model.card.notes == ("The sentence encoder could not be loaded.",)


@pytest.mark.parametrize("kind", ["blend", "logistic"])
@pytest.mark.parametrize("title", ["{}", "The same words"])
def test_ten_bare_titles_of_one_day_give_a_model(kind, title):
    papers = [Paper(f"2601.0000{n}", DAYS[0], title.format(n)) for n in range(10)]
    model = trained(examples_of(papers, papers[:5].__contains__), kind)
    assert model.scorer.scores(Batch(papers)) == pytest.approx(0.5, abs=0.2)


def test_a_style_of_writing_is_learnt_and_explained():
    def written(papers):
        return [replace(p, abstract=p.abstract + (";" if by_lot(p) else "")) for p in papers]

    model = trained(examples_of(written(EARLIER), by_lot))
    later = written(LATER)
    assert auc(model, later, by_lot) > 0.9
    liked = Batch([next(filter(by_lot, later))])
    assert model.scorer.influences(liked, 0)[0].feature == "uses a semicolon"


def test_margins_that_differ_only_by_rounding_are_calibrated_to_the_base_rate():
    liked = np.arange(10) < 5
    slope, offset = calibration(0.3 + 1e-16 * liked, liked, np.ones(10))
    assert abs(slope) < 20
    assert slope * 0.3 + offset == pytest.approx(0, abs=0.01)
