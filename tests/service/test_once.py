from datetime import timedelta

from tests.support.loopback import Reply


def once(bot, expect=0):
    return bot.run("serve", "--once", expect=expect)


def test_it_does_what_is_due_and_nothing_twice(bot, arxiv, mastodon, inbox):
    once(bot)
    assert (len(mastodon.posts), inbox.heartbeats) == (4, 1)
    requests = len(arxiv.requests)
    once(bot)
    assert (len(mastodon.posts), len(arxiv.requests)) == (4, requests)
    bot.clock.advance(days=1)
    once(bot)
    assert len(mastodon.posts) == 8


def test_it_fails_for_as_long_as_arxiv_does_and_alerts_once(bot, arxiv, inbox):
    arxiv.oai_down = arxiv.search_down = Reply("Rate exceeded", 429)
    once(bot, expect=1)
    assert "429" in once(bot, expect=1).err
    arxiv.oai_down = arxiv.search_down = None
    bot.clock.advance(hours=1)
    once(bot)
    assert inbox.titles == ["trouble with arXiv", "the trouble with arXiv is over"]


def test_posts_that_are_left_fail_the_run_and_go_out_in_the_next(bot, arxiv, mastodon):
    mastodon.revoked = True
    assert "access token is invalid" in once(bot, expect=1).err
    mastodon.revoked = False
    bot.clock.advance(minutes=15)
    once(bot)
    assert len(mastodon.posts) == 4


def test_no_job_is_overdue_until_a_daily_run_is_missed(bot, arxiv):
    once(bot)
    bot.clock.time += timedelta(hours=23)
    bot.run("status", "--check")
    bot.clock.time += timedelta(hours=5)
    assert "overdue" in bot.run("status", "--check", expect=1).out
