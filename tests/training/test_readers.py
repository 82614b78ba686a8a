"""Votes, narrow subjects, thumbs and libraries: what sets one curator apart from another."""

import random
from dataclasses import replace
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from brundage.domain import Reference
from brundage.scoring.batch import Batch
from brundage.store.references import save_references
from brundage_training.trial import hold_trial
from tests.support.curated import DAYS, EARLIER_DAYS, LATER_DAYS, is_picked, papers_of, scores_of
from tests.support.examples import auc, examples_of, trained
from tests.support.papers import generate_papers, write_papers

EARLIER, LATER = papers_of(EARLIER_DAYS), papers_of(LATER_DAYS)


def is_listed(paper):
    return paper.categories[0] in ("cs.CL", "cs.CV")


def is_a_hit(paper):
    return paper.categories[0] == "cs.CV"


def votes(paper):
    return 40 if is_a_hit(paper) else 1


@pytest.fixture(scope="module")
def voted():
    return trained(examples_of(EARLIER, is_listed, votes=votes))


def test_training_leans_to_the_well_voted_and_scores_stay_chances_of_a_pick(voted):
    assert auc(voted, [paper for paper in LATER if is_listed(paper)], is_a_hit) > 0.9
    rate = np.mean([is_listed(paper) for paper in LATER])
    assert voted.scorer.scores(Batch(LATER)).mean() == pytest.approx(rate, abs=0.05)


def test_a_trial_is_won_by_the_model_that_finds_the_well_voted():
    def finder_of(category):
        return SimpleNamespace(
            scores=lambda batch: np.array(
                [p.categories[0] == category for p in batch.papers], float
            )
        )

    for best, other, votes_of in (
        ("cs.CV", "cs.CL", votes),
        ("cs.CL", "cs.CV", lambda p: 41 - votes(p)),
    ):
        later = examples_of(LATER, is_listed, votes=votes_of)
        trial = hold_trial(finder_of(other), finder_of(best), later)
        assert trial.new > 1.5 * trial.old


def test_a_pick_whose_votes_are_unknown_counts_as_an_average_one():
    examples = examples_of(EARLIER, is_listed, votes=lambda p: 9 if is_a_hit(p) else None)
    assert examples.emphasis == pytest.approx(examples.liked.astype(float))


def test_a_narrow_subject_is_found_by_its_rare_word():
    def is_on_it(paper):
        return random.Random(paper.id).random() < 0.02

    def written(papers):
        return [
            replace(p, title=f"Zeolite sieves: zeolite {p.title}") if is_on_it(p) else p
            for p in papers
        ]

    model = trained(examples_of(written(generate_papers(EARLIER_DAYS, 50)), is_on_it))
    assert auc(model, written(generate_papers(LATER_DAYS, 50, seed=2)), is_on_it) > 0.99


def test_rejections_push_their_like_down_and_leave_the_subject_up():
    def marked(papers):
        surveys = (random.Random(paper.id).random() < 0.3 for paper in papers)
        return [
            replace(paper, title=f"A survey: {paper.title}") if is_survey else paper
            for paper, is_survey in zip(papers, surveys, strict=True)
        ]

    earlier, later = marked(EARLIER), marked(LATER)
    near = [paper for paper in earlier if is_a_hit(paper)]
    liked = [paper for paper in near if "survey" not in paper.title][::4]
    rejected = [paper for paper in near if "survey" in paper.title]
    before, after = (trained(examples_of(earlier, liked.__contains__, r)) for r in ((), rejected))
    on_subject = [paper for paper in later if is_a_hit(paper)]
    wanted = [auc(m, on_subject, lambda p: "survey" not in p.title) for m in (before, after)]
    assert wanted[1] > wanted[0]
    assert auc(after, later, is_a_hit) > 0.9


def test_no_gain_is_put_down_to_authors_never_having_been_picked():
    def in_teams(papers):
        return [replace(p, authors=(f"Ann {p.categories[0]}",)) for p in papers]

    earlier = in_teams(EARLIER)
    picks = [paper for paper in earlier if is_a_hit(paper)][::4]
    scorer = trained(examples_of(earlier, picks.__contains__)).scorer
    off_topic = Batch([paper for paper in in_teams(LATER) if not is_a_hit(paper)][:20])
    found = [one for row in range(20) for one in scorer.influences(off_topic, row)]
    unpicked = [one.weight for one in found if "never picked" in one.feature]
    assert unpicked
    assert max(unpicked) < 0


def test_rare_picks_learn_from_the_days_between_them_too():
    papers = list(generate_papers(DAYS, 40))
    bursts = {*papers[:240:20], *papers[-240::20]}
    examples = examples_of(papers, bursts.__contains__)
    assert len(examples) == len(papers)
    assert examples.sample_weight.sum() < 0.7 * len(papers)


def test_the_latest_papers_are_not_learnt_as_passed_over_before_they_are_scored():
    days = [date(2027, 1, 1) - timedelta(back) for back in range(40, -1, -1)]
    papers = list(generate_papers(days, 40))
    examples = examples_of(papers, set(papers[:400:40]).__contains__)
    assert days[-12] < examples.papers[-1].day < days[-7]


def test_works_that_are_not_on_arxiv_teach_their_subject_and_not_their_lack_of_a_category(bot):
    works = [paper for paper in EARLIER if is_picked(paper)][::5]
    bot.store([paper for paper in EARLIER if paper not in works])
    references = [
        Reference("", title=work.title, abstract=work.abstract, authors="\n".join(work.authors))
        for work in works
    ]
    with bot.context() as context, context.db.write() as tx:
        save_references(tx, "me", references)
    bot.run("train", "me", "--prior", "none", "--no-fetch")

    def mean_score(papers):
        scores = scores_of(bot, "me", write_papers(bot.folder / "later.jsonl", papers))
        return np.mean(list(scores.values()))

    others = [paper for paper in LATER if not is_picked(paper)]
    bare = [replace(paper, categories=(), comments="") for paper in others]
    assert mean_score(filter(is_picked, LATER)) > 3 * max(mean_score(others), mean_score(bare))
