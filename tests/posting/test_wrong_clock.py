"""A clock that was ahead leaves times in the future, and none may silence a channel."""

from contextlib import contextmanager

import pytest

from brundage.posting.accounts import MonthlyBudget
from brundage.posting.due import posts_are_due
from brundage.store.channels import mark_restored
from tests.support.editions import DAY, daily_edition, queue
from tests.support.fake_network import json_reply
from tests.support.posting import WHOLE, connect, send, starts, states


@contextmanager
def ahead(bot, days=365):
    bot.clock.advance(days=days)
    yield
    bot.clock.advance(days=-days)


def is_due(bot):
    with bot.context() as context:
        return posts_are_due(context, last_pass=bot.clock.now())


@pytest.mark.parametrize("days", [0.5, 365])
def test_wait_that_began_in_the_future_is_over(bot, mastodon, days):
    mastodon.faults.extend([None, json_reply({}, 429, Retry_After=60)])
    with ahead(bot, days):
        queue(bot)
        send(bot, expect=1)
    assert is_due(bot)
    send(bot)
    assert starts(*mastodon.threads()) == WHOLE


def test_posts_that_the_jump_expired_go_out(any_bot):
    queue(any_bot)
    with ahead(any_bot):
        assert "expired" in send(any_bot, expect=1).err
    assert is_due(any_bot)
    send(any_bot)
    assert states(any_bot) == ["sent"] * 4


def test_posts_queued_in_the_future_expire_in_time(bot, mastodon):
    mastodon.revoked = True
    with ahead(bot):
        queue(bot)
    send(bot, expect=1)
    bot.clock.advance(days=2)
    assert "expired" in send(bot, expect=1).err


def test_restore_in_the_future_does_not_hold_every_mail(bot, mailboxes):
    connect(bot, mail=mailboxes.settings("a"))
    with ahead(bot), bot.context() as context, context.db.write() as tx:
        mark_restored(tx, bot.clock.now())
    send(bot)
    bot.clock.advance(days=1)
    queue(bot, daily_edition(day=DAY.replace(day=4)))
    send(bot)
    assert mailboxes.counts == {"a": 1}


def test_money_spent_in_the_future_counts_now_and_not_then(any_bot, x):
    connect(any_bot, net=x.settings)
    with any_bot.context() as context:
        MonthlyBudget(context, "net", 10).charge(1)
        with ahead(any_bot):
            MonthlyBudget(context, "net", 10).charge(9)
        queue(any_bot)
        assert "spending cap" in send(any_bot, expect=1).err
        with ahead(any_bot):
            assert MonthlyBudget(context, "net", 10).spent() == 0


def test_login_refused_in_the_future_is_tried_again(bot, bluesky):
    bluesky.revoked = True
    with ahead(bot):
        queue(bot)
        for _ in range(4):
            send(bot, expect=1)
    bluesky.revoked = False
    send(bot)
    assert len(bluesky.posts) == 4


def test_clock_that_is_behind_ages_no_post(bot, mastodon):
    mastodon.revoked = True
    queue(bot)
    with ahead(bot, -3000):
        send(bot, expect=1)
    mastodon.revoked = False
    send(bot)
    assert len(mastodon.posts) == 4
