import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.posting import connect


@pytest.fixture
def arxiv(bot):
    with FakeArxiv(bot.clock) as fake:
        fake.serve(bot)
        yield fake


def test_good_set_up_passes_without_posting(bot, arxiv, network):
    lines = bot.run("doctor").out.splitlines()
    assert {line.split()[0] for line in lines} == {"ok"}
    assert any("channel net: @bot" in line for line in lines)
    assert network.posts == []


def test_every_failure_is_named(bot, mastodon):
    mastodon.revoked = True
    bot.configure(feeds={"main": {"model": "nobody"}})
    result = bot.run("doctor", expect=1)
    failed = [line[8:].split(":")[0] for line in result.out.splitlines() if "FAILED" in line]
    assert failed == ["arXiv", "feed main", "channel net"]


def test_channel_that_no_feed_uses_gets_a_warning(bot, arxiv, mastodon):
    bot.configure(feeds={"main": {"channels": ["console"]}})
    assert "warning channel net: no feed posts to it" in bot.run("doctor").out


def test_x_bill_is_forecast(bot, arxiv, x):
    assert "about $4.83 a month, against a cap of $10.00" in bot.run("doctor").out
    connect(bot, net={"links": True})
    assert "warning channel net: full threads will cost about $63.35" in bot.run("doctor").out


def test_x_bill_covers_every_channel_of_the_app(bot, arxiv, x):
    connect(bot, net={}, twin=x.settings)
    assert "about $9.66 a month" in bot.run("doctor").out
