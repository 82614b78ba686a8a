import pytest

from tests.support.bot import Bot
from tests.support.fake_bluesky import FakeBluesky
from tests.support.fake_mastodon import FakeMastodon
from tests.support.fake_x import FakeX
from tests.support.mail import Mailboxes

FAKES = {"x": FakeX, "mastodon": FakeMastodon, "bluesky": FakeBluesky}


def connect(bot, **channels):
    bot.configure(channels=channels, feeds={"main": {"channels": list(channels)}})


def reconfigure(bot, feeds, **channels):
    """Replace all feeds and channels. `feeds` gives the settings of each."""
    bot.config.pop("feeds", None)
    bot.config.pop("channels", None)
    bot.configure(channels=channels, feeds=feeds)


def send(bot, expect=0):
    return bot.run("outbox", "send", expect=expect)


def states(bot):
    return [post["state"] for post in bot.run("outbox", "list", "--all", "--json").objects]


def everything_shown(bot, log_format="text"):
    """What delivering, and each command that reports on it, prints at the most talkative level."""
    bot.configure(log={"level": "debug", "format": log_format})
    commands = ("outbox send", "outbox list --all --json", "doctor", "status", "status --json")
    runs = [bot.run(*command.split(), expect=None) for command in commands]
    return "".join(run.out + run.err for run in runs)


def starts(texts):
    """The first word of each post: its number in the thread, or arXiv for the opening."""
    return [text.split()[0] for text in texts]


def reinstalled(bot):
    """The same config with an empty database."""
    fresh = Bot(bot.folder / "again", clock=bot.clock)
    fresh.configure(**{name: table for name, table in bot.config.items() if name != "database"})
    return fresh


WHOLE = ["arXiv", "1/3", "2/3", "3/3"]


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


@pytest.fixture
def mailboxes():
    with Mailboxes() as server:
        yield server


def _connected(bot, kind):
    with FAKES[kind](bot.clock) as fake:
        connect(bot, net=fake.settings)
        yield fake
