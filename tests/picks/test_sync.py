from datetime import date, timedelta

import pytest

from brundage.config.loading import load_settings
from brundage.picks.following import followed_curators
from brundage.store.channels import spent
from tests.support.fake_curators import (
    FakeBlueskyTimelines,
    FakeDailyPapers,
    FakeFeed,
    FakeMastodonTimelines,
    FakeXTimelines,
    json_reply,
)
from tests.support.loopback import Reply
from tests.support.picks import link, recorded
from tests.support.rows import all_rows

TODAY = date(2026, 3, 3)
NETWORKS = {"mastodon": FakeMastodonTimelines, "bluesky": FakeBlueskyTimelines, "x": FakeXTimelines}
MORE_THAN_A_PAGE = {FakeMastodonTimelines: 45, FakeBlueskyTimelines: 105, FakeXTimelines: 30}


def sync(bot, name="me", expect=0):
    return bot.run("picks", "sync", name, expect=expect)


def ids(*numbers):
    return {link(number).rpartition("/")[2] for number in numbers}


def following(fake_class, bot):
    with fake_class() as fake:
        fake.follow(bot)
        yield fake


@pytest.fixture(params=NETWORKS)
def network(request, bot):
    yield from following(NETWORKS[request.param], bot)


@pytest.fixture
def mastodon(bot):
    yield from following(FakeMastodonTimelines, bot)


@pytest.fixture
def bluesky(bot):
    yield from following(FakeBlueskyTimelines, bot)


@pytest.fixture
def x(bot):
    yield from following(FakeXTimelines, bot)


@pytest.fixture
def feed(bot):
    yield from following(FakeFeed, bot)


def post_pages(network):
    numbers = range(1, MORE_THAN_A_PAGE[type(network)] + 1)
    for number in numbers:
        network.post(link(number))
    return numbers


def test_every_page_is_read_and_then_only_what_is_new(bot, network):
    assert sync(bot).out == "me: 0 new picks.\n"
    numbers = post_pages(network)
    network.post("https://example.org/lunch")
    sync(bot)
    assert recorded(bot) == dict.fromkeys(ids(*numbers), "2026-03-02")
    bot.run("picks", "remove", "me", link(numbers[-1]))
    network.post(link(500))
    assert sync(bot).out == "me: 1 new pick.\n"


def test_a_rate_limit_is_waited_out_and_nothing_is_missed(bot, network):
    numbers, respond = post_pages(network), network.respond
    limit = network.rate_limit(bot.clock.now() + timedelta(minutes=10))
    later_page = {"max_id", "cursor", "until_id"}
    network.respond = lambda path, query: limit if later_page & set(query) else respond(path, query)
    assert "rate limited until" in sync(bot, expect=1).err
    assert 0 < len(recorded(bot)) < len(numbers)

    network.respond, asked = respond, len(network.requests)
    network.post(link(500))
    sync(bot, expect=1)
    assert len(network.requests) == asked
    bot.clock.advance(days=1, seconds=1)
    sync(bot)
    assert set(recorded(bot)) == ids(*numbers, 500)


def test_a_page_that_is_empty_by_mistake_is_asked_for_again(bot, network):
    numbers, newest = post_pages(network), network.newest
    pages = []

    def once_then_nothing(*arguments, **options):
        pages.append(newest(*arguments, **options))
        return pages[0] if len(pages) == 1 else []

    network.newest = once_then_nothing
    sync(bot)
    assert 0 < len(recorded(bot)) < len(numbers)
    network.newest = newest
    sync(bot)
    assert set(recorded(bot)) == ids(*numbers)


def test_a_deleted_account_is_named_and_its_picks_stay(bot, network):
    network.post(link(1))
    sync(bot)
    del network.posts["reader"]
    (line,) = (line for line in sync(bot, expect=1).err.splitlines() if line.startswith("error"))
    assert "reader" in line
    assert "deleted" in line
    assert set(recorded(bot)) == ids(1)


@pytest.mark.parametrize(
    "fault",
    [None, Reply("<html>Oops</html>"), Reply("", 503), json_reply({"data": 5}), json_reply([1])],
    ids=["hang-up", "html", "503", "object", "list"],
)
def test_a_bad_reply_loses_nothing(bot, network, fault):
    network.post(link(1))
    sync(bot)
    network.post(link(2))
    respond = network.respond
    network.respond = lambda path, query: respond(path, query) if "acct" in query else fault
    sync(bot, expect=1)
    network.respond = respond
    sync(bot)
    assert set(recorded(bot)) == ids(1, 2)


def test_the_first_sync_is_bounded(bot, network):
    numbers = post_pages(network)
    bot.configure(curators={"me": {"first_sync_posts": 10}})
    sync(bot)
    sync(bot)
    assert len(recorded(bot)) == len(numbers) - 5


def test_the_bots_own_account_is_refused(bot, network):
    network.post(link(1), "bot")
    network.give_channel(bot)
    network.follow(bot, "bot")
    assert "own posts" in sync(bot, expect=1).err
    assert not recorded(bot)


def test_the_bots_own_account_is_known_by_its_did_too(bot, bluesky):
    bluesky.give_channel(bot)
    bot.configure(curators={"me": {"bluesky": ["did:plc:bot"]}})
    assert "own posts" in sync(bot, expect=1).err


def test_boosts_count_unless_they_are_of_the_bot_or_private(bot, mastodon):
    mastodon.give_channel(bot)
    mastodon.boost(mastodon.post(link(1), "bot"))
    mastodon.boost(mastodon.post(link(2), "bother"))
    mastodon.post(link(3), visibility="private")
    mastodon.post(link(4), visibility="direct")
    sync(bot)
    assert set(recorded(bot)) == ids(2)


def test_the_bots_token_goes_to_its_own_server_alone(bot, mastodon):
    with FakeMastodonTimelines() as home:
        home.give_channel(bot)
        sync(bot)
    assert not any("Authorization" in request.headers for request in mastodon.requests)


def test_a_link_card_counts(bot, bluesky):
    card = {"uri": link(1), "title": "A paper", "description": "Better than arXiv:2301.99999"}
    bluesky.post("", facets=[], embed={"$type": "app.bsky.embed.external", "external": card})
    sync(bot)
    assert set(recorded(bot)) == ids(1)


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_on_x_long_posts_count_and_reposts_do_not(bot, x, word):
    note = {"text": "Long", "entities": {"urls": [{"expanded_url": link(1)}]}}
    x.post("", **{f"note_{word}": note})
    x.post(link(2), **{f"referenced_{word}s": [{"type": "retweeted", "id": "7"}]})
    sync(bot)
    assert set(recorded(bot)) == ids(1)


def test_on_x_an_empty_page_need_not_be_the_last(bot, x):
    sync(bot)
    x.post(link(1))
    x.fail_in(1, json_reply({"meta": {"result_count": 0, "next_token": "older"}}))
    assert sync(bot).out == "me: 1 new pick.\n"


def test_reading_x_stops_short_of_the_cap_and_goes_on_next_month(bot, x):
    numbers = post_pages(x)
    bot.configure(channels={"x": {"monthly_cap": 0.32}})
    assert "monthly_cap" in sync(bot, expect=1).err
    with bot.context() as context, context.db.read() as tx:
        assert spent(tx, "x", "2026-03") == pytest.approx(x.dollars)
    assert 0 < x.dollars <= 0.32 * 0.8
    bot.clock.advance(days=31)
    sync(bot)
    assert set(recorded(bot)) == ids(*numbers)


def test_a_feed_is_read_page_by_page_and_again_after_a_failure(bot, feed):
    for number in range(1, 26):
        feed.post(link(number), "Better than arXiv:2301.99999")
    feed.post("https://example.org/week", f'<a href="{link(26)}">One</a>, arXiv:2602.00027')
    feed.fail_in(2, Reply("", 429, {"Retry-After": 60}))
    assert "rate limited until 2026-03-03 12:01" in sync(bot, expect=1).err
    bot.clock.advance(minutes=2)
    sync(bot)
    assert set(recorded(bot)) == ids(*range(1, 28))
    asked = len(feed.requests)
    feed.post(link(28))
    assert sync(bot).out == "me: 1 new pick.\n"
    assert len(feed.requests) == asked + 1


def test_a_post_dated_in_the_future_is_picked_today(bot, feed):
    item = f"<item><link>{link(1)}</link><pubDate>Wed, 01 Mar 2062 10:00:00 GMT</pubDate></item>"
    feed.fail_in(1, Reply(f'<rss version="2.0"><channel>{item}</channel></rss>'))
    sync(bot)
    assert recorded(bot) == {"2602.00001": str(TODAY)}


def test_rss_is_read_too(bot, feed):
    item = f"<item><link>{link(1)}</link><pubDate>Sun, 01 Mar 2026 10:00:00 GMT</pubDate></item>"
    feed.fail_in(1, Reply(f'<rss version="2.0"><channel>{item}</channel></rss>'))
    sync(bot)
    assert recorded(bot) == {"2602.00001": "2026-03-01"}


@pytest.mark.parametrize(
    "path", ["/rss/secret:hush/u:me", "/hushhush.xml", "/feed;hush", "/feed?hush"]
)
def test_no_part_of_a_feeds_path_is_shown_or_stored(bot, feed, path):
    bot.configure(curators={"me": {"feeds": [feed.url + path]}}, log={"level": "debug"})
    feed.fail_in(1, Reply("", 500, {"No header": "a library warns of this"}))
    said = sync(bot, expect=1).err
    assert f"Feed 1 at {feed.url.removeprefix('http://')}: " in said
    assert "hush" not in said + str(all_rows(bot))


def test_what_a_clock_that_was_ahead_stored_does_not_stop_a_sync(bot, feed):
    feed.fail_in(1, Reply("", 429))
    bot.clock.advance(days=365)
    bot.run("picks", "add", "me", link(2), "--no-fetch")
    sync(bot, expect=1)
    bot.clock.advance(days=-365)
    feed.post(link(1))
    sync(bot)
    assert recorded(bot).keys() == ids(1, 2)
    assert max(recorded(bot).values()) == str(TODAY)


def test_one_dead_feed_holds_up_no_other_and_keeps_its_key(bot, feed):
    feed.post(link(1))
    bot.configure(curators={"me": {"feeds": [f"{feed.url}/gone?key=hush", f"{feed.url}/feed"]}})
    problems = sync(bot, expect=1).err
    assert "Feed 1 at" in problems
    assert "hush" not in problems
    assert set(recorded(bot)) == ids(1)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("<html>Hi</html>", "not an RSS or Atom"), (" " * 2**25, "limit of 16 MB")],
    ids=["page", "huge"],
)
def test_what_is_no_feed_is_refused(bot, feed, body, cause):
    feed.fail_in(1, Reply(body))
    assert cause in sync(bot, expect=1).err


def test_the_bots_own_atom_feed_is_refused(bot, feed):
    feed.head = "<generator>brundage</generator>"
    feed.post(link(1))
    assert "own posts" in sync(bot, expect=1).err
    assert not recorded(bot)


def test_the_bots_posts_in_a_feed_are_left_out(bot, feed):
    with FakeMastodonTimelines() as home:
        home.give_channel(bot)
        feed.post(f"{home.url}/@bot/1", link(1))
        feed.post(f"{home.url}/@reader/2", link(2))
        sync(bot)
    assert set(recorded(bot)) == ids(2)


def test_a_sync_never_overrules_not_this(bot, feed):
    bot.run("picks", "add", "me", link(1), "--not-this", "--no-fetch")
    feed.post(link(1))
    sync(bot)
    assert "[not this]" in bot.run("picks", "list", "me").out


def test_the_default_curator_follows_daily_papers_and_resumes(any_bot):
    yesterday, busy = TODAY - timedelta(1), sorted(ids(*range(1, 61)))
    days = {TODAY - timedelta(30): ["2601.00001"], TODAY - timedelta(20): busy, yesterday: []}
    with FakeDailyPapers(any_bot.clock, days) as hub:
        hub.serve(any_bot)
        hub.fail_in(11, Reply("", 429))
        assert "rate limited" in any_bot.run("picks", "sync", expect=1).err
        any_bot.clock.advance(hours=1)
        any_bot.run("picks", "sync")
        assert hub.requests[11].query["date"] == "2026-02-11"
        assert recorded(any_bot, "daily-papers") == dict.fromkeys(busy, "2026-02-11")

        days[yesterday].append("2603.00001")
        hub.fail_in(4, json_reply({"error": "That day has not begun"}, 400))
        assert any_bot.run("picks", "sync").out == "daily-papers: 1 new pick.\n"


def test_the_hubs_own_client_asks_and_reads_as_we_do(bot, monkeypatch):
    from huggingface_hub import HfApi, constants

    # Otherwise the client also calls huggingface.co, whatever its endpoint.
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    with FakeDailyPapers(bot.clock, {TODAY: ["2603.00001"]}) as hub:
        hub.serve(bot)
        bot.configure(curators={"daily-papers": {"first_sync_days": 1}})
        sync(bot, "daily-papers")
        theirs = HfApi(endpoint=hub.url).list_daily_papers(date=str(TODAY), p=0, token=False)
        assert [paper.id for paper in theirs] == list(recorded(bot, "daily-papers"))
    first, last = hub.requests[0], hub.requests[-1]
    assert (first.path, first.query) == (last.path, last.query)


@pytest.mark.parametrize(
    ("config", "followed"),
    [
        ("", ["daily-papers"]),
        ("curators.daily-papers.daily_papers = false", []),
        ("feeds.main.model = 'me'", []),
        ("feeds.main.model = 'me'\ncurators.me.daily_papers = true", ["me"]),
    ],
)
def test_daily_papers_is_followed_only_where_it_is_wanted(write, config, followed):
    assert list(followed_curators(load_settings(write("config.toml", config), {}))) == followed


def test_a_misspelt_account_is_a_config_error(bot):
    bot.configure(curators={"me": {"mastodon": ["reader"]}})
    assert "@name@example.social" in sync(bot, expect=2).err
