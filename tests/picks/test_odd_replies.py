"""Whatever Zotero or Daily Papers answers, a sync names the problem and invents nothing."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.picks.accounts.base import SyncError
from brundage.picks.accounts.zotero import ZoteroLibrary
from brundage.picks.sync import read_accounts
from brundage.store.picks import picks_of
from tests.support.fake_curators import FakeDailyPapers
from tests.support.fake_network import json_reply
from tests.support.fake_zotero import FakeZotero
from tests.support.fuzzing import Interference, examples, json_values, odd_replies, texts_of
from tests.support.picks import link

pytestmark = pytest.mark.hypothesis

PAPER = "2602.00001"
PERSON = ["creatorType", "name", "firstName", "lastName"]
FIELDS = ["itemType", "title", "creators", "abstractNote", "url", "extra", "date", "dateAdded"]
SAYINGS = ["author", "note", link(1), "Reed, Jr.", "2026-03-02T09:30:00Z", "0000-00-00", "{\\"]
items = st.dictionaries(
    st.sampled_from(FIELDS), json_values(PERSON, *SAYINGS) | texts_of(*SAYINGS, most=3)
)
zotero_replies = odd_replies(
    json_values(["data", "key", "name", "userID", "parentCollection"]),
    *("Backoff", "Link", "Total-Results", "Last-Modified-Version"),
)


def synced(context):
    """The problems of a sync, and the picks after it."""
    context.clock.advance(days=2)  # Past any pause that an earlier reply asked for.
    problems = read_accounts(context, "me", context.settings.curators["me"])
    with context.db.read() as tx:
        return problems, {pick.paper_id for pick in picks_of(tx, "me")}


def test_an_odd_zotero_item_costs_no_other(bot):
    @examples(quick=15, fuzz=1000)
    @given(st.lists(items, min_size=1, max_size=5))
    def check(odd_items):
        zotero.items.clear()
        zotero.add("A Paper", url=link(1))
        for item in odd_items:
            zotero.change(zotero.add(""), **item)
        problems, picks = synced(context)
        assert (problems, PAPER in picks) == ([], True)

    with FakeZotero() as zotero:
        zotero.follow(bot)
        with bot.context() as context:
            check()


@pytest.mark.slow
def test_a_failed_reading_of_zotero_removes_nothing(bot):
    @examples(quick=15, fuzz=1000)
    @given(st.integers(1, 4), zotero_replies)
    def check(number, reply):
        zotero.version += 1
        interference.start({})
        assert synced(context) == ([], {PAPER})
        zotero.version += 1
        interference.start({number: reply})
        problems, picks = synced(context)
        assert picks == {PAPER} or not problems
        interference.start({number: reply})
        with suppress(SyncError):
            ZoteroLibrary(context.settings.curators["me"], bot.clock).check()

    with FakeZotero() as zotero:
        zotero.follow(bot, zotero_collection="To read")
        zotero.add("A Paper", url=link(1), collections=[zotero.add_collection("To read")])
        interference = Interference(zotero)
        with bot.context() as context:
            check()


def test_daily_papers_gives_only_picks_that_it_named(bot):
    papers = json_values(["paper", "id", "upvotes"], PAPER)
    listed = st.fixed_dictionaries({"id": st.just(PAPER) | papers, "upvotes": papers})

    @examples(quick=15, fuzz=1000)
    @given(st.integers(1, 4), odd_replies(papers) | st.lists(listed).map(json_reply))
    def check(number, reply):
        interference.start({number: reply})
        problems, picks = synced(context)
        assert picks <= {PAPER}
        interference.start({})
        assert synced(context)[0] == [], problems

    with FakeDailyPapers(bot.clock, {}) as hub:
        curator = {"daily_papers": True, "daily_papers_url": hub.url, "first_sync_days": 3}
        bot.configure(curators={"me": curator})
        interference = Interference(hub)
        with bot.context() as context:
            check()
