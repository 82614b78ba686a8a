from datetime import UTC, datetime

import pytest

from brundage_training.kinds import train_model
from brundage_training.recipe import Recipe
from tests.models.examples import examples_of
from tests.support.curated import EARLIER_DAYS, papers_of


@pytest.fixture(scope="session")
def blend():
    examples = examples_of(papers_of(EARLIER_DAYS))
    return train_model("me", examples, Recipe("blend"), datetime(2026, 3, 1, tzinfo=UTC))
