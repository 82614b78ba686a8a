"""What is particular to one network."""

import shutil
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler

import pytest

from brundage.posting.accounts import MonthlyBudget
from brundage.posting.channels.http import Failure, classify
from brundage.store.channels import mark_restored
from tests.support.editions import DAY, chart, daily_edition, queue, weekly_edition
from tests.support.fake_network import json_reply
from tests.support.fake_x import FakeX, problem
from tests.support.papers import make_paper
from tests.support.posting import WHOLE, connect, reconfigure, reinstalled, send, starts, states

NOW = datetime(2026, 3, 3, tzinfo=UTC)


def next_day(bot, number=4):
    bot.clock.advance(days=1)
    queue(bot, daily_edition(day=DAY.replace(day=number)))


def booked(bot):
    with bot.context() as context:
        return MonthlyBudget(context, "net", 0).spent()


def test_mastodon_opens_in_public_and_replies_unlisted(bot, mastodon):
    queue(bot)
    send(bot)
    assert [post.sent["visibility"] for post in mastodon.posts] == ["public"] + ["unlisted"] * 3


@pytest.mark.parametrize(("limit", "is_cut"), [(150, True), (2000, False)])
def test_mastodon_posts_fit_the_servers_own_limit(bot, mastodon, limit, is_cut):
    mastodon.limit = limit
    queue(bot, daily_edition([make_paper(title="long " * 150)]))
    send(bot)
    assert ["…" in text for text in mastodon.texts] == [is_cut, is_cut]


def test_mastodon_keeps_its_idempotency_key_across_attempts(bot, mastodon):
    mastodon.faults.append("dropped")
    queue(bot)
    send(bot, expect=1)
    send(bot)
    keys = [each.headers["Idempotency-Key"] for each in mastodon.requests if each.method == "POST"]
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


def test_mastodon_waits_for_the_chart_to_be_processed(bot, mastodon):
    mastodon.processing_polls = 3
    queue(bot, weekly_edition(), chart())
    send(bot)
    assert mastodon.posts[0].alt_texts


def test_server_that_hangs_up_unannounced_gets_a_new_connection(bot, mastodon, monkeypatch):
    def answer_once(handler):
        handler.handle_one_request()
        handler.rfile.read(1)

    monkeypatch.setattr(BaseHTTPRequestHandler, "protocol_version", "HTTP/1.1")
    monkeypatch.setattr(BaseHTTPRequestHandler, "handle", answer_once)
    queue(bot)
    send(bot)
    assert starts(*mastodon.threads()) == WHOLE


def test_x_books_what_x_bills(bot, x):
    x.faults.extend([None, "lost reply", problem(400, "Invalid Request", "No.")])
    queue(bot, weekly_edition(), chart())
    send(bot, expect=1)
    connect(bot, net={"links": True})
    queue(bot)
    send(bot)
    assert booked(bot) == pytest.approx(x.billed)
    assert x.billed == pytest.approx(0.01 + 0.005 + 0.005 + 2 * 0.015 + 4 * 0.2)


def test_x_stops_at_the_cap_until_next_month(bot, x):
    connect(bot, net={"monthly_cap": 0.05})
    bot.configure(outbox={"max_age_hours": 1000})
    queue(bot)
    assert "spending cap of $0.05" in send(bot, expect=1).err
    assert len(x.posts) == 2
    assert x.billed <= 0.05
    bot.clock.advance(days=30)
    send(bot)
    assert starts(*x.threads()) == WHOLE


@pytest.mark.parametrize(("api_key", "shared"), [(None, True), ("another-app", False)])
def test_x_channels_of_one_app_share_the_cap(any_bot, api_key, shared):
    with FakeX(any_bot.clock) as x:
        twin = x.settings | {"api_key": api_key or x.settings["api_key"]}
        any_bot.configure(channels={"twin": twin})
        connect(any_bot, net=x.settings)
        with any_bot.context() as context:
            MonthlyBudget(context, "twin", 10).charge(9.995)
        queue(any_bot)
        assert ("spending cap" in send(any_bot, expect=None).err) == shared
        assert len(x.posts) == (0 if shared else 4)


def test_x_channel_keeps_its_count_under_a_new_name(bot, x):
    with bot.context() as context:
        MonthlyBudget(context, "net", 10).charge(10)
    del bot.config["channels"]
    connect(bot, renamed=x.settings)
    queue(bot)
    assert "spending cap" in send(bot, expect=1).err


def test_x_posts_made_since_a_backup_are_booked_once_after_the_restore(bot, x):
    connect(bot, net={"links": True, "read_price": 0, "user_read_price": 0})
    queue(bot)
    send(bot)
    shutil.copytree(bot.folder / "data", bot.folder / "again/data")
    next_day(bot)
    send(bot)
    restored = reinstalled(bot)
    with restored.context() as context, context.db.write() as tx:
        mark_restored(tx, bot.clock.now())
    for edition in (daily_edition(day=DAY.replace(day=4)), weekly_edition()):
        bot.clock.advance(minutes=1)
        queue(restored, edition)
        send(restored)
    assert len(x.posts) == 11
    assert booked(restored) == pytest.approx(0.015 + 10 * 0.2)


def test_x_account_that_cannot_be_looked_up_is_known_by_its_token(bot, x):
    x.me = x.not_found
    x.faults.extend([None, "lost reply"])
    queue(bot)
    send(bot)
    assert starts(*x.threads()) == WHOLE


def test_x_pauses_on_an_empty_balance(bot, x):
    x.has_credit = False
    queue(bot)
    assert "paused: the X balance is empty" in send(bot, expect=1).err
    assert booked(bot) == 0


@pytest.mark.parametrize("posts_before", [0, 2])
def test_x_names_its_own_spending_cap(bot, x, posts_before):
    x.faults.extend([None] * posts_before + [lambda: setattr(x, "at_spend_cap", True)])
    x.at_spend_cap = not posts_before
    queue(bot)
    for shown in (send(bot, expect=1).err, bot.run("doctor", expect=None).out):
        assert "spending cap at X" in shown
        assert "new tokens" not in shown
    x.at_spend_cap = False
    x.faults.clear()
    send(bot)
    assert starts(*x.threads()) == WHOLE


def test_x_thread_is_found_under_the_new_field_names(bot, x):
    x.says_post = True
    x.faults.extend([None, None, "500"])
    queue(bot)
    send(bot, expect=1)
    queue(fresh := reinstalled(bot))
    send(fresh)
    assert [starts(thread) for thread in x.threads()] == [WHOLE]


def test_x_account_is_known_to_be_unused_by_the_new_field_name(bot, x):
    x.says_post, x.readable = True, False
    queue(bot)
    send(bot)
    assert len(x.posts) == 4


def test_x_that_refuses_replies_is_offered_another_layout(bot, x):
    x.refuses_replies = True
    queue(bot)
    assert 'layout = "separate"' in send(bot, expect=1).err
    next_day(bot)
    send(bot, expect=1)
    connect(bot, net={"layout": "separate"})
    send(bot)
    assert starts(x.texts) == ["arXiv", "arXiv", *WHOLE[1:], *WHOLE[1:]]
    assert not any(post.parent_id for post in x.posts)


def test_x_duplicate_that_the_timeline_does_not_show_yet_is_held(bot, x):
    lagging = json_reply({"meta": {"result_count": 0}})
    x.faults.append("lost reply")
    x.read_faults.extend([None, lagging, lagging, lagging])
    queue(bot)
    send(bot, expect=1)
    send(bot, expect=1)
    assert states(bot)[0] == "held"
    send(bot)
    assert starts(*x.threads()) == WHOLE


def test_x_errors_in_a_200_are_not_an_empty_timeline(bot, x):
    x.faults.append("lost reply")
    x.read_faults.extend([None, json_reply({"errors": [{"title": "Authorization Error"}]})])
    queue(bot)
    assert "post 1 is held" in send(bot, expect=1).err


def test_bluesky_login_is_kept_and_refreshed(bot, bluesky):
    bluesky.token_life = 60
    queue(bot)
    send(bot)
    next_day(bot)
    send(bot)
    bot.run("doctor", expect=None)
    assert (bluesky.logins, len(bluesky.posts)) == (1, 8)


def test_bluesky_logs_in_again_when_its_session_has_died(bot, bluesky):
    queue(bot)
    send(bot)
    bluesky.live_tokens.clear()
    next_day(bot)
    send(bot)
    assert (bluesky.logins, len(bluesky.posts)) == (2, 8)


def test_bluesky_does_not_use_up_its_logins_on_a_wrong_password(bot, bluesky):
    connect(bot, net={"password": "wrong-password"})
    queue(bot)
    for _ in range(5):
        assert "credentials were refused" in send(bot, expect=1).err
    assert bluesky.logins == 3
    connect(bot, net=bluesky.settings)
    send(bot)


@pytest.mark.parametrize("trouble", ["password", "session"])
def test_bluesky_logs_in_a_few_times_a_day_at_most(bot, bluesky, trouble):
    bluesky.revoked = trouble == "password"
    bluesky.refusal = lambda request: (
        None if "createSession" in request.path else json_reply({"error": "AccountTakedown"}, 400)
    )
    queue(bot)
    for hour in range(24):
        if hour in (6, 12):
            reconfigure(bot, {"main": {"channels": [f"n{hour}"]}}, **{f"n{hour}": bluesky.settings})
        send(bot, expect=1)
        bot.clock.advance(hours=1)
    assert 3 < bluesky.logins <= 6


def test_bluesky_makes_the_templates_tags_live_and_not_the_papers(bot, bluesky):
    connect(bot, net={"templates": {"paper": "{title} {link} #ML"}})
    queue(bot, daily_edition([make_paper(title="Über #SAT at https://example.org")]))
    send(bot)
    post = bluesky.posts[1]
    spans = [facet["index"] for facet in post.sent["facets"]]
    live = [post.text.encode()[span["byteStart"] : span["byteEnd"]] for span in spans]
    assert live == [b"https://arxiv.org/abs/2603.00001", b"#ML"]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 60),
        ({"retry-after": "7"}, 7),
        ({"retry-after": "Tue, 03 Mar 2026 00:02:00 GMT"}, 120),
        ({"x-ratelimit-reset": "soon"}, 60),
        ({"ratelimit-reset": "9" * 30}, 60),
        ({"ratelimit-reset": str(int(NOW.timestamp()) + 10**7)}, 86_400),
        (
            {
                "x-rate-limit-reset": str(int(NOW.timestamp()) + 900),
                "x-user-limit-24hour-remaining": "0",
                "x-user-limit-24hour-reset": str(int(NOW.timestamp()) + 5000),
            },
            5000,
        ),
    ],
)
def test_rate_limit_headers(headers, seconds):
    error = classify(Failure("", 429, headers), NOW, posting=True, remedy="")
    assert error.until == NOW + timedelta(seconds=seconds)
