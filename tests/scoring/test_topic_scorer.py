import random
from dataclasses import replace
from datetime import date
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.topics import KEYWORDS, measure_all
from brundage.config.topics import TopicSettings
from brundage.scoring.batch import Batch
from brundage.scoring.topic_seeds import make_topic, steered_from
from brundage.scoring.topic_space import read_space, shipped_space
from make.topic_vectors import rebuild
from tests.support.needs import shared_records
from tests.support.papers import (
    SUBJECTS,
    generate_papers,
    make_paper,
    paper_from_record,
    weekdays,
    write_papers,
)

words = st.sampled_from(
    ["robot", "Robots", "the", "of", "zyx", "C++", "é", "量子", "$x$", "3D", "-"]
)
texts = st.lists(words, max_size=8).map(" ".join) | st.text(max_size=20)
papers = st.builds(make_paper, title=texts, abstract=texts)
keywords = st.lists(texts.filter(lambda text: any(map(str.isalnum, text))), max_size=3)


@given(keywords, texts, st.lists(papers, max_size=4), st.lists(papers, max_size=4))
def test_any_topic_scores_any_papers_as_it_would_one_by_one(keywords, sentence, examples, day):
    settings = TopicSettings(keywords=keywords or ["robot"])
    topic = make_topic(shipped_space(), settings.keywords, sentence, examples)
    for scorer in (topic, steered_from(topic, day[:1])):
        scores = scorer.scores(Batch(day))
        assert ((scores >= 0) & (scores <= 1)).all()
        assert scores == pytest.approx([scorer.scores(Batch([one]))[0] for one in day], abs=1e-5)
        for row in range(len(day)):
            assert np.isfinite([found.weight for found in scorer.influences(Batch(day), row)]).all()


def test_influences_are_words_of_their_own_paper():
    day = list(generate_papers([date(2026, 3, 3)], 40))
    topic = make_topic(shipped_space(), ["language model", "reasoning"], "", day[:2])
    best = np.argsort(-topic.scores(batch := Batch(day)))[:4].tolist()
    for row in best:
        terms = [found.feature for found in topic.influences(batch, row)]
        text = f"{day[row].title}. {day[row].abstract}".lower()
        assert terms
        assert all(term.lower() in text for term in terms)


def test_a_sentence_alone_finds_its_topic_and_nothing_off_it():
    records = [r for r in shared_records("papers-2026.jsonl.gz") if r["date"][:9] == "2026-03-0"]
    batch = Batch([paper_from_record(record) for record in records])
    on_topic = np.array(["cs.RO" in record["categories"] for record in records])

    def passing(sentence):
        return make_topic(shipped_space(), [], sentence, []).scores(batch) >= 0.5

    robots = passing("I am interested in papers about how robots learn to walk and handle objects")
    assert on_topic[robots].mean() > 0.8
    assert robots[on_topic].mean() > 0.05
    assert not passing("I am interested in papers about baking sourdough bread at home").any()


@pytest.mark.slow
def test_learnt_vectors_join_the_words_of_a_subject(tmp_path):
    rng = random.Random(0)
    written = [
        replace(paper, authors=(f"{paper.categories[0]} {rng.choice('abcdefghijklmnopqrst')}",))
        for paper in generate_papers(weekdays(date(2026, 3, 2), 5), 200)
    ]
    rebuild([write_papers(tmp_path / "papers.jsonl", written)], tmp_path / "space.npz")
    topic = make_topic(read_space(tmp_path / "space.npz"), ["kernel"], "", [])
    titles = {name: " ".join(subject.split()[1:]) for name, subject in SUBJECTS.items()}
    scores = topic.scores(Batch([make_paper(title=t, abstract="") for t in titles.values()]))
    assert [name for name, score in zip(titles, scores, strict=True) if score > 0.5] == ["cs.LG"]


@pytest.mark.slow
def test_topics_are_twice_as_precise_as_a_keyword_filter_on_hidden_categories(bot):
    rows = measure_all(bot, KEYWORDS, draws=2).values()
    assert fmean(row["topic"] for row in rows) > 2 * fmean(row["filter"] for row in rows)
