"""What holds on every network."""

import subprocess
import sys
import threading

import pytest

from brundage.posting.deliver import deliver
from brundage.posting.due import posts_are_due
from tests.support.editions import DAY, chart, daily_edition, papers_of, queue, weekly_edition
from tests.support.fake_mastodon import FakeMastodon
from tests.support.fake_network import json_reply
from tests.support.papers import make_paper
from tests.support.postgres import free_port
from tests.support.posting import WHOLE, connect, send, starts, states


def is_due(bot):
    with bot.context() as context:
        return posts_are_due(context, last_pass=bot.clock.now())


def test_console_prints_a_thread_once(any_bot):
    assert queue(any_bot)
    assert not queue(any_bot)
    assert send(any_bot).out.count("    https://arxiv.org/abs/") == 3
    assert send(any_bot).out == ""
    assert states(any_bot) == ["sent"] * 4


def test_console_loads_no_network_library(bot):
    queue(bot)
    command = [sys.executable, "-X", "importtime", *bot.command("outbox", "send")[1:]]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "brundage.posting.deliver" in imported
    assert not any(name in imported for name in ("tweepy", "atproto", "requests", "smtplib"))


def test_chart_goes_on_the_opening_post_with_its_alt_text(bot, network):
    queue(bot, weekly_edition(), chart())
    send(bot)
    assert [post.alt_texts for post in network.posts] == [[chart().alt_text], [], []]


def test_lost_reply_is_looked_up_in_the_same_run(bot, network):
    network.honours_keys = network.refuses_duplicates = False
    network.faults.extend(["lost reply", "500 after", "garbled"])
    queue(bot)
    send(bot)
    assert [starts(thread) for thread in network.threads()] == [WHOLE]


def test_next_run_resumes_at_once_after_a_server_error(bot, network):
    network.faults.extend([None, None, "500"])
    queue(bot)
    assert "answered 500" in send(bot, expect=1).err
    assert is_due(bot)
    send(bot)
    assert [starts(thread) for thread in network.threads()] == [WHOLE]


def test_rejected_post_does_not_end_the_thread_and_can_be_retried(bot, network):
    network.faults.extend([None, json_reply({"error": "Invalid", "title": "Invalid"}, 400)])
    queue(bot)
    assert "post 2 was rejected" in send(bot, expect=1).err
    assert starts(*network.threads()) == ["arXiv", "2/3", "3/3"]
    assert "Invalid" in bot.run("outbox", "list").out
    bot.run("outbox", "retry", 2)
    assert starts(*network.threads()) == ["arXiv", "2/3", "3/3", "1/3"]


def test_rate_limit_is_waited_out_without_blocking(bot, network):
    network.faults.extend([None, "429"])
    queue(bot)
    assert "rate limited until 2026-03-03 12:15:00" in send(bot, expect=1).err
    bot.clock.advance(minutes=14)
    send(bot, expect=1)
    assert not is_due(bot)
    assert network.requests_while_limited == 0
    bot.clock.advance(minutes=1)
    send(bot)
    assert starts(*network.threads()) == WHOLE


def test_revoked_token_pauses_the_channel_and_leaks_nothing(bot, network):
    bot.configure(log={"level": "debug"})
    queue(bot)
    network.faults.extend([None, lambda: setattr(network, "revoked", True)])
    runs = [send(bot, expect=1), send(bot, expect=1), bot.run("outbox", "list")]
    assert "paused" in runs[0].err
    assert "Channel net is paused: the credentials were refused" in runs[2].out
    assert not is_due(bot)
    runs += [bot.run(command, expect=None) for command in ("doctor", "status")]
    shown = "".join(run.out + run.err for run in runs)
    public = ("kind", "url", "handle")
    secrets = [value for key, value in network.settings.items() if key not in public]
    assert "***" in shown
    assert not any(secret in shown for secret in secrets + getattr(network, "issued_tokens", []))
    network.revoked = False
    send(bot)
    assert starts(*network.threads()) == WHOLE
    assert "paused" not in bot.run("outbox", "list").out


def test_unreadable_account_holds_the_post_for_the_operator(bot, network):
    network.faults.extend([lambda: setattr(network, "readable", False), "dropped"])
    queue(bot)
    for _ in range(2):
        assert "post 2 is held" in send(bot, expect=1).err
    assert states(bot) == ["sent", "held", "pending", "pending"]
    assert not is_due(bot)
    bot.run("outbox", "retry", 2)
    assert starts(*network.threads()) == WHOLE


def test_held_post_settles_itself_when_the_account_can_be_read_again(bot, network):
    network.faults.extend([lambda: setattr(network, "readable", False), "lost reply"])
    queue(bot)
    assert "post 2 is held" in send(bot, expect=1).err
    network.readable = True
    send(bot)
    assert starts(*network.threads()) == WHOLE


def test_unreachable_server_holds_nothing(bot, network):
    connect(bot, net={"url": f"http://127.0.0.1:{free_port()}"})
    queue(bot)
    assert "cannot reach the server" in send(bot, expect=1).err
    assert states(bot) == ["pending"] * 4


def test_answer_that_never_comes_times_out(bot, network):
    over = threading.Event()
    connect(bot, net={"timeout": 1})
    network.faults.append(lambda: over.wait(60))
    queue(bot)
    try:
        assert "timed out" in send(bot, expect=1).err
    finally:
        over.set()


def test_old_posts_expire_visibly_instead_of_flooding(bot, mastodon):
    queue(bot)
    bot.clock.advance(days=2)
    queue(bot, daily_edition(day=DAY.replace(day=5)))
    assert "4 posts expired" in send(bot, expect=1).err
    assert states(bot) == ["expired"] * 4 + ["sent"] * 4
    send(bot)
    bot.run("outbox", "retry", "--edition", 1)
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE, WHOLE]


@pytest.mark.parametrize(
    ("weekday", "hours", "days_later", "state"),
    [
        ("Friday", 36, 3, "sent"),
        ("Friday", 36, 4, "expired"),
        ("Thursday", 36, 4, "expired"),
        ("Saturday", 36, 2, "sent"),
        ("Saturday", 2, 1, "expired"),
    ],
)
def test_weekend_does_not_age_a_post(bot, weekday, hours, days_later, state):
    bot.configure(outbox={"max_age_hours": hours})
    while f"{bot.clock.now():%A}" != weekday:
        bot.clock.advance(days=1)
    queue(bot)
    bot.clock.advance(days=days_later)
    send(bot, expect=None)
    assert states(bot) == [state] * 4


def test_hanging_channel_holds_up_no_other(bot, x):
    finished, waited = threading.Event(), []
    with FakeMastodon(bot.clock) as hanging:
        connect(bot, a=hanging.settings, net=x.settings)
        hanging.faults.append(lambda: waited.append(finished.wait(30)))
        x.faults.extend([None, None, None, finished.set])
        queue(bot)
        send(bot)
    assert waited == [True]


def test_request_to_stop_finishes_the_post_in_flight(bot, mastodon):
    mastodon.faults.extend([None, bot.clock.stopping.set])
    queue(bot)
    with bot.context() as context:
        assert deliver(context).sent == 2
    assert states(bot) == ["sent", "sent", "pending", "pending"]


def test_post_dropped_during_delivery_stays_in(any_bot):
    with FakeMastodon(any_bot.clock) as fake:
        connect(any_bot, net=fake.settings)
        fake.faults.append(lambda: any_bot.spawn("outbox", "drop", 3) and None)
        queue(any_bot)
        send(any_bot)
    assert starts(*fake.threads()) == ["arXiv", "1/3", "3/3"]


def test_paper_withdrawn_meanwhile_is_skipped(bot, mastodon):
    queue(bot)
    bot.store([make_paper(papers_of()[1].id, withdrawn=True)])
    send(bot)
    assert starts(*mastodon.threads()) == ["arXiv", "1/3", "3/3"]


@pytest.mark.parametrize("kind", ["x", "mastodon"])
def test_thread_goes_on_above_a_deleted_post(bot, kind, request):
    fake = request.getfixturevalue(kind)
    fake.faults.extend([None, None, lambda: fake.posts.pop() and None])
    queue(bot)
    send(bot)
    assert starts(*fake.threads()) == ["arXiv", "2/3", "3/3"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["retry", 1], "Post 1 was sent"),
        (["drop", 99], "There is no post 99"),
        (["drop"], "Name posts"),
        (["retry", "--channel", "nowhere"], "No channel is named nowhere"),
    ],
)
def test_bad_requests_change_nothing(bot, arguments, complaint):
    queue(bot)
    send(bot)
    assert complaint in bot.run("outbox", *arguments, expect=2).err
    assert states(bot) == ["sent"] * 4


def test_mistyped_names_do_not_read_as_an_empty_outbox(bot):
    queue(bot)
    assert "No channel is named fdi" in bot.run("outbox", "list", "--channel", "fdi", expect=2).err
    assert "no edition 7" in bot.run("outbox", "drop", "--edition", 7, expect=2).err
