"""The sentence encoder itself, and the commands that score with it."""

import socket
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from brundage.domain import Paper
from brundage.models.encoder import REPOSITORY, REVISION, Encoder
from brundage.models.registry import save_model
from brundage.scoring.with_encoder import WIDTH, WithEncoder
from tests.support.curated import DAYS, scores_of
from tests.support.papers import generate_papers, write_papers

PAPERS = list(generate_papers(DAYS[-1:], 150, seed=3))


@pytest.fixture
def reading_bot(bot, blend):
    """Its model `me` would have the encoder read every paper."""
    scorer = WithEncoder(blend.scorer, np.eye(2, WIDTH), np.ones(2), 0, -100, 1, 0)
    bot.configure(training={"use_encoder": True})
    with bot.context() as context:
        save_model(context, "me", replace(blend, scorer=scorer))
    return bot


def test_a_folder_without_the_encoder_gives_nothing_and_is_named(tmp_path, caplog):
    assert Encoder(tmp_path)(PAPERS) is None
    assert f"from {tmp_path}" in caplog.text


@pytest.mark.parametrize("silent", [False, True])
@pytest.mark.slow
def test_a_hub_out_of_reach_costs_one_try_and_one_warning(reading_bot, tmp_path, silent):
    file = write_papers(tmp_path / "new.jsonl", PAPERS[:3])
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if silent:
            hub.listen()
        url = f"http://127.0.0.1:{hub.getsockname()[1]}"
        env = {"HF_ENDPOINT": url, "HF_HUB_CACHE": str(tmp_path / "hub")}
        result = reading_bot.spawn("score", "me", file, env=env)
    (warning,) = result.err.splitlines()
    assert "without the sentence encoder" in warning
    assert len(result.out.splitlines()) == 4


def test_a_feed_judges_even_the_worst_of_a_long_day_as_score_does(
    reading_bot, tmp_path, monkeypatch
):
    file = write_papers(tmp_path / "new.jsonl", PAPERS)
    monkeypatch.setattr(Encoder, "__call__", lambda _, papers: np.zeros((len(papers), WIDTH)))
    before = scores_of(reading_bot, "me", file)
    worst = min(before, key=before.get)

    def nearest_for_the_worst(_, papers):
        return np.outer([paper.id == worst for paper in papers], np.eye(2, WIDTH).sum(0))

    monkeypatch.setattr(Encoder, "__call__", nearest_for_the_worst)
    score = scores_of(reading_bot, "me", file)[worst]
    assert score > 2 * before[worst]
    reading_bot.store(PAPERS)
    (finding,) = reading_bot.run("explain", worst, "--model", "me", "--json").objects
    assert finding["score"] == pytest.approx(score, rel=1e-3)


@pytest.mark.slow
def test_the_real_encoder_finds_the_same_meaning_in_other_words():
    cached = try_to_load_from_cache(REPOSITORY, "tokenizer.json", revision=REVISION)
    if not isinstance(cached, str):
        pytest.skip(f"{REPOSITORY} has not been downloaded")
    titles = (
        "Teaching robots to walk",
        "Legged machine locomotion",
        "Tax law in Peru",
        "a " * 9999,
    )
    papers = [Paper(f"2601.0000{n}", DAYS[0], title) for n, title in enumerate(titles)]
    vectors = Encoder(Path(cached).parent)(papers)
    assert vectors.shape == (4, WIDTH)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    assert np.array_equal(Encoder(Path(cached).parent)(papers[1:2])[0], vectors[1])
