"""Fixtures: a bot with a model of its own."""

import shutil
from datetime import UTC, datetime
from importlib.util import find_spec

import pytest

from brundage_training.kinds import train_model
from brundage_training.recipe import Recipe
from tests.support.bot import Bot
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, papers_of, store_days, train
from tests.support.examples import examples_of
from tests.support.papers import write_papers


@pytest.fixture(scope="session")
def trained_data(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("trained"))
    store_days(bot, EARLIER_DAYS)
    train(bot)
    return bot.folder / "data"


@pytest.fixture
def trained(bot, trained_data):
    """A bot whose feed follows `me`, a model of the earlier days. No later day is stored."""
    bot.configure(feeds={"main": {"model": "me"}})
    shutil.copytree(trained_data, bot.folder / "data")
    return bot


@pytest.fixture
def later_file(tmp_path):
    return write_papers(tmp_path / "later.jsonl", papers_of(LATER_DAYS))


@pytest.fixture
def keras_installed():
    if not find_spec("keras"):
        pytest.skip("the extra cnn is not installed")


@pytest.fixture(scope="session")
def blend():
    examples = examples_of(papers_of(EARLIER_DAYS))
    return train_model("me", examples, Recipe("blend"), datetime(2026, 3, 1, tzinfo=UTC))
