"""`train` and `score`."""

import pytest

from brundage.models.registry import load_card
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.models import versions
from tests.support.curated import DAYS, EARLIER_DAYS, is_picked, papers_of, scores_of, store_days
from tests.support.needs import shared_records
from tests.support.papers import paper_from_record, write_papers

LAST = papers_of(DAYS[-2:])


def train(bot, *options, name="me", expect=0):
    return bot.run("train", name, "--no-fetch", *options, expect=expect)


def test_train_then_score(any_bot, tmp_path):
    store_days(any_bot, EARLIER_DAYS)
    assert "Version 1 of me" in train(any_bot).out
    scores = scores_of(any_bot, "me", write_papers(tmp_path / "new.jsonl.gz", LAST))
    assert list(scores) == [paper.id for paper in LAST]
    assert sum(map(is_picked, sorted(LAST, key=lambda paper: -scores[paper.id])[:5])) >= 3


def test_old_versions_are_dropped(any_bot):
    any_bot.configure(training={"keep_versions": 2})
    store_days(any_bot, EARLIER_DAYS[:5])
    for _ in range(3):
        train(any_bot, "--kind", "logistic")
    with any_bot.context() as context, context.db.read() as tx:
        assert [(v.version, v.active) for v in versions(tx)] == [(2, False), (3, True)]


def test_an_interrupted_training_leaves_the_old_model_in_use(bot, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    store_days(bot, EARLIER_DAYS[:5])
    train(bot, "--kind", "logistic")
    monkeypatch.setattr("brundage.store.models.drop_old_versions", interrupt)
    assert train(bot, "--prior", "none", expect=None).status != 0
    with bot.context() as context:
        assert load_card(context, "me").kind == "logistic"


@pytest.mark.parametrize(
    ("options", "name", "message"),
    [
        ((), "nobody", "No curator is named nobody. The curators are: few, me"),
        ((), "few", "few has 1 pick"),
        (("--kind", "forest"), "me", "The kinds are: blend, logistic, cnn"),
        (("--prior", "nobody"), "me", "No model is named nobody"),
        (("--prior", "few"), "me", "Run `brundage train few`"),
        (("--kind", "logistic", "--prior", "daily-papers"), "me", "takes no prior"),
    ],
)
def test_what_cannot_be_trained_says_what_to_do(bot, options, name, message):
    papers = store_days(bot, EARLIER_DAYS[:5])
    bot.run("picks", "add", "few", papers[0].id, "--no-fetch")
    assert message in train(bot, *options, name=name, expect=2).err


def test_without_authors_no_prior_brings_them_back(bot):
    bot.configure(training={"use_authors": False})
    store_days(bot, EARLIER_DAYS[:5])
    assert "daily-papers" not in train(bot).out
    assert "use_authors" in train(bot, "--prior", "daily-papers", expect=2).err


def test_score_reports_a_bad_record_and_scores_the_rest(bot, tmp_path):
    file = write_papers(tmp_path / "new.jsonl", LAST[:2])
    file.write_text(file.read_text() + "{\n")
    result = bot.run("score", "daily-papers", file, expect=2)
    assert len(result.out.splitlines()) == 3
    assert "line 3" in result.err


def test_scoring_imports_no_heavy_library(bot, tmp_path):
    file = write_papers(tmp_path / "new.jsonl", LAST)
    imports = bot.spawn("score", "daily-papers", file, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert loaded.isdisjoint({"scipy", "sklearn", "keras", "onnxruntime", "brundage_training"})


@pytest.mark.slow
@pytest.mark.parametrize("model", SHIPPED_NAMES)
def test_a_shipped_model_gives_a_real_day_a_sensible_thread(bot, model):
    records = (one for one in shared_records("papers-2026.jsonl.gz") if one["date"] == "2026-03-04")
    bot.store(map(paper_from_record, records))
    day = ("--no-poll", "--date", "2026-03-04")
    chosen = bot.run("daily", *day, "--model", model, "--json").objects
    assert 3 <= len(chosen) <= 10
    assert min(paper["score"] for paper in chosen) >= 0.5


def test_priors_do_not_pile_up_without_end(bot):
    store_days(bot, EARLIER_DAYS[:3])
    for prior in ("none", "me", "me", "me"):
        train(bot, "--prior", prior)
    assert "already holds 3 priors" in train(bot, "--prior", "me", expect=2).err
