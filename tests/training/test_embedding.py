"""The embedding that training learns from words, and from who writes with whom."""

import random
from dataclasses import replace

import numpy as np
import pytest

from brundage.scoring.bylines import Bylines
from brundage_training.embedding import learn_embedding
from brundage_training.matrices import Features
from tests.support.curated import DAYS
from tests.support.papers import WORDS, generate_papers

PAPERS, GROUPS = 6000, 400


@pytest.fixture(scope="module")
def papers():
    """Each group has its own names, and a few words that it likes."""
    rng = random.Random(0)
    habits = [rng.sample(WORDS[500:1500], 8) for _ in range(GROUPS)]
    return [
        replace(
            paper,
            abstract=" ".join([*paper.abstract.split()[:25], *rng.sample(habits[n % GROUPS], 3)]),
            authors=(f"{WORDS[n % GROUPS]} Senior", f"{WORDS[n % GROUPS]} Junior"),
        )
        for n, paper in enumerate(generate_papers(DAYS[:15], PAPERS // 15))
    ]


def embeddings_of(papers):
    return learn_embedding(Features.of(papers, ["text"]), Bylines.of(papers)).of_papers


def coauthors_beyond_strangers(embeddings):
    coauthored, strangers = (
        (embeddings[:-step] * embeddings[step:]).sum(1) for step in (GROUPS, 1)
    )
    return (coauthored.mean() - strangers.mean()) / strangers.std()


@pytest.mark.slow
def test_papers_of_one_group_lie_closer_than_their_words_alone_put_them(papers):
    nameless = [replace(paper, authors=()) for paper in papers]
    assert coauthors_beyond_strangers(embeddings_of(papers)) > 1.2 * coauthors_beyond_strangers(
        embeddings_of(nameless)
    )


@pytest.mark.slow
def test_papers_that_all_say_the_same_still_get_embeddings(papers):
    first = next(generate_papers(DAYS[:1], 1))
    alike = [replace(paper, title=first.title, abstract=first.abstract) for paper in papers]
    assert np.isfinite(embeddings_of(alike)).all()


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_papers_that_nearly_all_have_no_words_still_get_embeddings(papers):
    wordless = [replace(paper, title="?", abstract="") for paper in papers]
    wordy = [replace(paper, abstract=" ".join(WORDS[:150])) for paper in wordless[:5]]
    assert embeddings_of([*wordy, *wordless[5:]])[:5].any()
