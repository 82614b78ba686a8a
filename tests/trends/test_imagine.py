import re
from datetime import date
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.trends.imagine.corpus import Corpus, punctuated, sentences_of, tokens_of
from brundage.trends.imagine.lstm import WINDOW, Lstm
from brundage.trends.imagine.markov import markov_perplexity
from brundage.workflows.demo.history import invented_history
from tests.support.papers import make_paper

PAPERS = list(islice(invented_history(date(2026, 3, 3)), 400))
REAL = {paper.title.lower() for paper in PAPERS}


@pytest.fixture
def stocked(bot):
    bot.store(PAPERS)
    return bot


def imagined(bot, *arguments):
    return bot.run("imagine", "--seed", 1, *arguments).out.splitlines()


def runs_of(size, text):
    tokens = tokens_of(text.lower())
    return {tuple(tokens[start : start + size]) for start in range(len(tokens) - size + 1)}


def test_titles_are_new_and_follow_the_chain(stocked):
    titles = imagined(stocked, "--count", 40)
    assert len(set(titles)) == 40
    assert REAL.isdisjoint(title.lower() for title in titles)
    known = set().union(*(runs_of(4, title) for title in REAL))
    assert all(runs_of(4, title) <= known for title in titles)


def test_a_seed_repeats_itself(stocked):
    assert imagined(stocked) == imagined(stocked) != imagined(stocked, "--seed", 2)


@pytest.mark.parametrize("phrase", ["Rethinking tree search", "Zebras and"])
def test_it_goes_on_from_a_phrase(stocked, phrase):
    titles = imagined(stocked, phrase)
    assert len(titles) == 5
    assert all(title.startswith(phrase) and title != phrase for title in titles)


def test_it_stops_after_words_or_sentences(stocked):
    assert {len(text.split()) for text in imagined(stocked, "--words", 20)} == {20}
    assert {text.count(".") for text in imagined(stocked, "--sentences", 3)} == {3}


def test_it_would_rather_fail_than_repeat_a_real_title(bot):
    assert "No titles are stored" in bot.run("imagine", expect=2).err
    bot.store([make_paper(title=r"Attention Is \emph{All} You Need")])
    assert "lower --order" in bot.run("imagine", expect=2).err


def test_it_learns_from_wrapped_prose(bot, tmp_path):
    file = tmp_path / "story.txt"
    file.write_text(
        "The cat sat on the mat, and\r\nslept. The dog sat on the\r\nstep, and barked.", "utf-8-sig"
    )
    assert set(imagined(bot, "--file", file, "--order", 2, "--count", 2)) <= {
        f"The {who} sat on the {where}, and {what}."
        for who in ("cat", "dog")
        for where in ("mat", "step")
        for what in ("slept", "barked")
    } - {"The cat sat on the mat, and slept.", "The dog sat on the step, and barked."}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no words"), (b"\xff\xfeA\x00", "not UTF-8"), (b"a " * (11 << 20), "larger than 20 MB")],
    ids=["empty", "utf-16", "huge"],
)
def test_a_bad_file_names_its_cause(bot, tmp_path, content, cause):
    (tmp_path / "text").write_bytes(content)
    assert cause in bot.run("imagine", "--file", tmp_path / "text", expect=2).err


def test_punctuation_is_restored():
    title = 'Is "GPT-3.5" (Really) 10% Better? A Study: Don\'t Ask, R&D!'
    assert punctuated(tokens_of(title)) == title
    assert punctuated(tokens_of("graphs ) and ( trees ,")) == "Graphs and trees"


@given(st.text())
def test_any_text_can_be_learnt_and_written(text):
    sentences = sentences_of(text)
    corpus = Corpus.of(sentences)
    assert np.count_nonzero(corpus.tokens) == sum(len(tokens_of(each)) for each in sentences)
    assert not re.search(r"[\x00-\x1f]|  ", punctuated([word for word in corpus.words if word]))


def test_the_smoothed_chains_probabilities_sum_to_one():
    corpus = Corpus.of(["a b c", "a b d", "b c a a"])
    size = len(corpus.words)
    chances = [
        1 / markov_perplexity(corpus.tokens, np.array([0, token]), size, 3) for token in range(size)
    ]
    assert sum(chances) == pytest.approx(1)


@pytest.mark.slow
def test_the_forward_pass_agrees_with_keras():
    pytest.importorskip("jax", reason="the cnn extra is not installed")
    from brundage_training.keras_setup import import_keras
    from brundage_training.next_word import next_word_network

    keras, random = import_keras("This test"), np.random.default_rng(0)
    network = next_word_network(keras, WINDOW, 30)
    network.set_weights([random.normal(0, 0.3, each.shape) for each in network.get_weights()])
    windows = random.integers(30, size=(4, WINDOW))
    kept = Lstm.from_bytes(Lstm(["word"] * 30, network.get_weights()).to_bytes())
    expected = np.asarray(keras.ops.log_softmax(network(windows)))
    assert kept.log_probabilities(windows) == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_the_lstm_is_trained_once_and_then_needs_no_keras(stocked):
    pytest.importorskip("jax", reason="the cnn extra is not installed")
    first = stocked.run("imagine", "--kind", "lstm", "--seed", 1)
    lstm, markov = map(int, re.search(r"LSTM (\d+), .* chain (\d+)", first.err).groups())
    assert lstm < 2 * markov < 20
    assert REAL.isdisjoint(first.out.lower().splitlines())

    imports = {"PYTHONPROFILEIMPORTTIME": "1"}
    again = stocked.spawn("imagine", "--kind", "lstm", "--seed", 1, env=imports)
    assert again.out == first.out
    assert "keras" not in again.err
