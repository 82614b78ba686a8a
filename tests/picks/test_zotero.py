import time
from datetime import timedelta

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_curators import json_reply
from tests.support.fake_zotero import KEY, USER, FakeZotero
from tests.support.loopback import Reply
from tests.support.papers import make_paper
from tests.support.picks import link, recorded
from tests.support.rows import all_rows

A, B, C = (f"2602.0000{number}" for number in (1, 2, 3))


@pytest.fixture
def zotero(bot):
    with FakeZotero() as fake:
        fake.follow(bot)
        yield fake


def sync(bot, expect=0):
    return bot.run("picks", "sync", "me", expect=expect)


def fill(zotero, number=120):
    return [zotero.add("A Paper", url=link(n)) for n in range(1, number + 1)]


def test_a_library_is_mirrored(any_bot):
    by_title = make_paper(B, title="Counting Pebbles with Shallow Networks")
    elsewhere = make_paper(title="Maintenance of Wooden Piers")
    with FakeZotero() as zotero, FakeArxiv(any_bot.clock, [make_paper(A), by_title]) as arxiv:
        zotero.follow(any_bot)
        arxiv.serve(any_bot)
        keys = [zotero.add_paper(make_paper(A))]
        keys += [zotero.add_paper(paper, linked=False) for paper in (by_title, elsewhere)]
        zotero.add("", itemType="note", note=f"<p>Compare {link(3)}</p>")
        zotero.add("How to Bake Bread at Home", itemType="webpage")
        assert (
            sync(any_bot).out
            == "me: 2 new picks. The model also learns from 1 work not on arXiv.\n"
        )
        assert recorded(any_bot) == {A: "2026-03-02", B: "2026-03-02"}
        assert "Wooden Piers" in any_bot.run("picks", "list", "me").out
        assert not any("bread" in str(request.query) for request in arxiv.requests)

        asked = len(arxiv.requests)
        zotero.change(keys[0], deleted=1)
        assert sync(any_bot).out.startswith("me: 0 new picks, 1 removed.")
        assert (list(recorded(any_bot)), len(arxiv.requests)) == ([B], asked)
        for key in keys:
            zotero.change(key, deleted=1)
        sync(any_bot)
    assert "has no picks" in any_bot.run("picks", "list", "me", expect=2).err
    assert KEY not in str(all_rows(any_bot)) + str([r.path for r in zotero.requests])


def test_every_page_is_read_but_only_after_a_change(bot, zotero):
    fill(zotero, 230)
    sync(bot)
    assert len(recorded(bot)) == 230
    asked = len(zotero.requests)
    sync(bot)
    assert len(zotero.requests) == asked + 2


def test_zotero_never_overrules_or_removes_the_readers_own_judgement(bot, zotero):
    bot.run("picks", "add", "me", A, "--not-this", "--no-fetch")
    keys = fill(zotero, 3)
    sync(bot)
    bot.run("picks", "add", "me", B, "--no-fetch")
    for key in keys:
        zotero.change(key, deleted=1)
    sync(bot)
    judged = {row["id"]: row["liked"] for row in bot.run("picks", "list", "me", "--json").objects}
    assert judged == {A: False, B: True}


def test_a_collection_includes_those_inside_it(bot, zotero):
    outer = zotero.add_collection("Robots")
    inner, other = zotero.add_collection("Legs", outer), zotero.add_collection("Teaching")
    for key, collection in zip(fill(zotero, 3), (outer, inner, other), strict=True):
        zotero.change(key, collections=[collection])
    for name, expected in (("robots", {A, B}), (other, {C})):
        zotero.follow(bot, zotero_collection=name)
        sync(bot)
        assert recorded(bot).keys() == expected
    zotero.follow(bot, zotero_collection="Robot")
    assert "It has: Legs, Robots, Teaching" in sync(bot, expect=1).err
    assert recorded(bot).keys() == {C}


def test_a_short_backoff_is_waited_out(bot, zotero):
    fill(zotero)
    zotero.backoff, start = 30, bot.clock.now()
    sync(bot)
    assert len(recorded(bot)) == 120
    assert bot.clock.now() - start >= timedelta(seconds=60)


def test_a_backoff_longer_than_the_timeout_is_no_timeout(bot, zotero, monkeypatch):
    fill(zotero, 1)
    zotero.follow(bot, timeout=1)
    zotero.fail_in(1, json_reply({"userID": USER}, Backoff=30))
    advance = bot.clock.sleep

    def sleep(seconds):
        time.sleep(1.1 if seconds == 30 else 0)
        advance(seconds)

    monkeypatch.setattr(bot.clock, "sleep", sleep)
    sync(bot)
    assert len(recorded(bot)) == 1


def test_a_page_that_is_refused_for_a_moment_is_asked_for_again(bot, zotero):
    fill(zotero)
    zotero.fail_in(4, Reply("", 429, {"Retry-After": 5}))
    sync(bot)
    assert len(recorded(bot)) == 120


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ({}, "ok      curator me: the Zotero library can be read"),
        ({"zotero_key": "revoked"}, "FAILED  curator me: Zotero refuses the key"),
        ({"zotero_collection": "Robots"}, "FAILED  curator me: it has no collection"),
    ],
)
def test_doctor_tries_the_key_and_the_collection(bot, zotero, settings, line):
    zotero.follow(bot, **settings)
    with FakeArxiv(bot.clock, [make_paper(A)]) as arxiv:
        arxiv.serve(bot)
        assert line in bot.run("doctor", expect=None).out


@pytest.mark.parametrize("refused", [False, True])
def test_a_long_pause_is_kept_across_syncs(bot, zotero, refused):
    fill(zotero)
    if refused:
        zotero.fail_in(4, Reply("", 429, {"Retry-After": 3600}))
    else:
        zotero.backoff = 3600
    assert "rate limited until" in sync(bot, expect=1).err
    zotero.backoff, asked = None, len(zotero.requests)
    sync(bot, expect=1)
    assert len(zotero.requests) == asked
    bot.clock.advance(hours=1, seconds=1)
    sync(bot)
    assert len(recorded(bot)) == 120


def test_an_edit_between_two_pages_loses_nothing(bot, zotero):
    keys, respond = fill(zotero), zotero.respond

    def edit_once(path, query):
        if "start" in query and "note" not in zotero.items[keys[0]]:
            zotero.change(keys[0], note="edited")
        return respond(path, query)

    zotero.respond = edit_once
    sync(bot)
    assert len(recorded(bot)) == 120


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Invalid key", 403), "refuses the key"),
        (Reply("", 500), "HTTP 500"),
        (Reply("<html>", headers={"Content-Type": "text/html"}), "something other than"),
        (json_reply([], **{"Total-Results": 120}), "only part"),
        (json_reply({}), "something other than"),
        (None, "cannot be reached"),
    ],
)
def test_a_failed_page_removes_nothing(bot, zotero, reply, cause):
    keys = fill(zotero)
    sync(bot)
    zotero.change(keys[0], title="Renamed")
    zotero.fail_in(4, reply)
    assert cause in sync(bot, expect=1).err
    assert len(recorded(bot)) == 120
