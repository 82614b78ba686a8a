import random
import sys
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit
from sklearn.metrics import average_precision_score

from brundage.scoring.batch import Batch
from brundage.scoring.card import Card
from brundage.scoring.cnn.network import Network, weight_shapes
from brundage.scoring.cnn.scorer import CnnScorer, read_scorer
from brundage.scoring.model_file import Model, read_model, write_model
from brundage.scoring.scorer import probability
from brundage_training.cnn.layers import KerasNetwork
from brundage_training.cnn.lexicon import learn_lexicon
from tests.support.curated import (
    EARLIER_DAYS,
    LATER_DAYS,
    papers_of,
    scores_of,
    store_days,
    train,
)
from tests.support.papers import make_paper

PAPERS = [
    replace(paper, authors=(*paper.authors, f"Known Name{'abc'[number % 3]}"))
    for number, paper in enumerate(papers_of(LATER_DAYS[:2]))
]


@pytest.fixture(scope="module")
def scorer():
    """Random weights use every path of the network, as trained ones need not."""
    lexicon, rng = learn_lexicon(PAPERS, use_authors=True), np.random.default_rng(0)
    shapes = weight_shapes(lexicon).items()
    weights = {name: rng.normal(0, 0.12, shape).astype(np.float32) for name, shape in shapes}
    return CnnScorer(lexicon, Network(weights), 0.8, -0.5)


def file_of(scorer):
    day, now = PAPERS[0].day, datetime(2026, 3, 3, tzinfo=UTC)
    facts = {"first_day": day, "last_day": day, "papers": 80, "picks": 8, "uses_authors": True}
    return write_model(Model(Card(curator="me", kind="cnn", trained_at=now, **facts), scorer))


def test_a_score_survives_the_model_file_and_any_batch(scorer):
    read = read_model(file_of(scorer), "It").scorer

    alone = [read.scores(Batch([paper]))[0] for paper in PAPERS]

    assert scorer.scores(Batch(PAPERS)) == pytest.approx(alone, abs=1e-5)
    assert np.std(alone) > 0.01
    assert len(read.scores(Batch([]))) == 0


def test_an_influence_is_what_the_score_loses_without_the_feature(scorer):
    paper = PAPERS[0]
    influences = scorer.influences(Batch(PAPERS), 0)
    word = next(found for found in influences if found.field == "text")
    author = next(found for found in influences if found.feature == paper.authors[-1])

    def blanked(text):
        unknown = "q" * len(word.feature)
        return " ".join(
            unknown if w.lower() == word.feature.lower() else w for w in text.rstrip(".").split()
        )

    without_word = replace(paper, title=blanked(paper.title), abstract=blanked(paper.abstract))
    without_author = replace(paper, authors=(*paper.authors[:-1], "Some Stranger"))
    whole, *rest = logit(scorer.scores(Batch([paper, without_word, without_author])))
    assert [word.weight, author.weight] == pytest.approx(whole - np.array(rest), abs=1e-4)


@given(st.text(), st.text(), st.lists(st.text(), max_size=30), st.integers(0, 400))
def test_any_text_can_be_scored_and_explained(scorer, title, abstract, authors, repeats):
    paper = make_paper(title=title, abstract=f"{abstract} " * repeats, authors=tuple(authors))

    assert 0 < scorer.scores(Batch([paper]))[0] < 1
    assert all(np.isfinite(found.weight) for found in scorer.influences(Batch([paper]), 0))


@given(st.data())
def test_arrays_that_do_not_fit_together_are_refused(scorer, data):
    arrays = scorer.arrays()
    name = data.draw(st.sampled_from(sorted(arrays)))
    whole = arrays.pop(name)
    damage = data.draw(st.sampled_from([None, whole[:-1], whole[None], whole.astype(np.int16)]))
    if damage is not None and damage.tobytes() != whole.tobytes():
        arrays[name] = damage

    with pytest.raises((KeyError, ValueError)):
        read_scorer(arrays)


def test_a_cnn_is_scored_without_keras(bot, scorer, tmp_path, later_file):
    (tmp_path / "a.model").write_bytes(file_of(scorer))
    bot.run("models", "import", "me", tmp_path / "a.model")

    result = bot.spawn("score", "me", later_file, env={"PYTHONPROFILEIMPORTTIME": "1"})

    imported = {line.split("|")[-1].strip() for line in result.err.splitlines()}
    assert "brundage.scoring.cnn.network" in imported
    assert imported.isdisjoint({"keras", "jax", "sklearn"})


def test_without_the_extra_the_error_names_it_and_the_old_model_stays(trained, monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)

    result = trained.run("train", "me", "--kind", "cnn", expect=2)

    assert "[cnn]" in result.err
    assert trained.run("models", "show", "me", "--json").objects[0]["kind"] == "logistic"


@pytest.mark.slow
@pytest.mark.usefixtures("keras_installed")
def test_keras_and_the_bot_give_the_same_scores(scorer):
    keras = KerasNetwork(scorer.lexicon, scorer.network.weights["vectors/embeddings"])
    keras.restore(scorer.network)
    batch = Batch([*PAPERS, make_paper(title="", abstract=""), make_paper(abstract="llm " * 999)])

    theirs = probability(scorer.slope * keras.margins(scorer.lexicon.encode(batch)) + scorer.offset)

    assert np.abs(scorer.scores(batch) - theirs).max() < 1e-4


@pytest.mark.slow
@pytest.mark.usefixtures("keras_installed")
def test_six_picks_give_a_calibrated_model_that_is_no_constant(bot, later_file):
    papers = store_days(bot, EARLIER_DAYS[:5], picks=False)
    picks = random.Random(0).sample([p.id for p in papers if p.categories == ("cs.CL",)], 6)
    bot.run("picks", "add", "me", "--no-fetch", *picks)
    bot.configure(training={"use_authors": False})

    assert "too few picks to validate" in train(bot, kind="cnn").out

    scores, later = scores_of(bot, "me", later_file), papers_of(LATER_DAYS)
    on_subject = [paper.categories == ("cs.CL",) for paper in later]
    assert average_precision_score(on_subject, [scores[paper.id] for paper in later]) > 0.8
    assert 1 / 3 < np.mean([*scores.values()]) / (6 / len(papers)) < 3
