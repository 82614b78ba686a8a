import pytest

from tests.posting.helpers import FAKES, connect
from tests.support.servers import pds, snac  # noqa: F401


@pytest.fixture(params=FAKES)
def network(request, bot):
    """The bot's one channel, `net`: the test runs once for each network."""
    yield from _connected(bot, request.param)


@pytest.fixture
def x(bot):
    yield from _connected(bot, "x")


@pytest.fixture
def mastodon(bot):
    yield from _connected(bot, "mastodon")


@pytest.fixture
def bluesky(bot):
    yield from _connected(bot, "bluesky")


def _connected(bot, kind):
    with FAKES[kind](bot.clock) as fake:
        connect(bot, net=fake.settings)
        yield fake
