"""A mail that waits belongs to its recipient, whichever channel the config moves them to."""

from dataclasses import replace

import pytest

from brundage.posting.deliver import deliver
from brundage.posting.renames import register_accounts
from tests.support.editions import queue, weekly_edition
from tests.support.posting import reconfigure, send, states


def arrange(bot, mailboxes, channels):
    """Each letter is a mailbox. The channel `apart` belongs to another feed."""
    feeds = {"main": {"channels": [name for name in channels if name != "apart"]}}
    if "apart" in channels:
        feeds["other"] = {"channels": ["apart"]}
    reconfigure(bot, feeds, **{name: mailboxes.settings(*each) for name, each in channels.items()})


@pytest.mark.parametrize(
    ("before", "after", "readers"),
    [
        ({"lab": "ab"}, {"lab": "a", "more": "b"}, "ab"),
        ({"lab": "ab"}, {"lab": "b", "more": "a"}, "ab"),
        ({"lab": "ab", "more": "c"}, {"lab": "a", "more": "bc"}, "abc"),
        ({"lab": "ab", "more": "cd"}, {"lab": "abc", "more": "d"}, "abcd"),
        ({"lab": "ab", "more": "cd"}, {"lab": "ad", "more": "cb"}, "abcd"),
        ({"lab": "a", "more": "b"}, {"lab": "ab"}, "ab"),
        ({"lab": "ab", "more": "bc"}, {"lab": "a", "more": "bc"}, "abc"),
        ({"lab": "ab", "more": "bc"}, {"lab": "ab", "more": "c"}, "abc"),
        ({"lab": "ab", "apart": "c"}, {"lab": "a", "apart": "bc"}, "ab"),
        ({"lab": "ab"}, {"lab": "a"}, "a"),
        ({"lab": "ab"}, {"lab": "az"}, "az"),
    ],
)
def test_each_recipient_gets_the_mail_once(bot, mailboxes, before, after, readers):
    arrange(bot, mailboxes, before)
    mailboxes.full = {"b"}
    queue(bot)
    send(bot, expect=1)
    arrange(bot, mailboxes, after)
    mailboxes.full = set()
    send(bot)
    arrange(bot, mailboxes, before)
    send(bot)
    assert mailboxes.counts == dict.fromkeys(readers, 1)


def test_a_mail_that_may_be_out_is_still_held_after_a_move(any_bot, mailboxes):
    arrange(any_bot, mailboxes, {"lab": "ab"})
    mailboxes.answers.append("hang up")
    queue(any_bot)
    send(any_bot, expect=1)
    arrange(any_bot, mailboxes, {"lab": "a", "more": "b"})
    send(any_bot, expect=1)
    assert (states(any_bot), mailboxes.counts) == (["held", "held"], {"a": 1, "b": 1})


def test_a_worker_with_the_old_config_closes_no_mail_that_has_moved(bot, mailboxes):
    """The new worker starts while the old one is in mid-pass, as during a deployment."""
    arrange(bot, mailboxes, {"lab": "ab", "more": "c"})
    mailboxes.full = {"b"}
    queue(bot)
    send(bot, expect=1)
    queue(bot, weekly_edition())
    mailboxes.full = set()

    def new_worker_starts():
        arrange(bot, mailboxes, {"lab": "a", "more": "bc"})
        with bot.context() as new, new.db.write() as tx:
            register_accounts(tx, new.settings)

    with bot.context() as old:
        deliver(replace(old, before_sending=new_worker_starts))
    send(bot)
    assert mailboxes.counts == dict.fromkeys("abc", 2)
