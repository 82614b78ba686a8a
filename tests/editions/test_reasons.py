from dataclasses import replace

import pytest

from brundage.config.feeds import FeedSettings
from brundage.domain import Entry, Verdict
from brundage.editions.reasons import Reason, Saved, reason_for
from brundage.scoring.scorer import Influence
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, is_picked, papers_of
from tests.support.fake_mastodon import FakeMastodon
from tests.support.papers import make_paper

ENTRY = Entry(make_paper(title="Humanoid Locomotion on Ice"), 0.9, Verdict.PASSED)
SAVED = Saved(make_paper(title="Walking"), "which you saved")
CLOSE, BY_AUTHORS = "Close to “Walking”, which you saved.", "By authors of 6 earlier picks."


@pytest.mark.parametrize(
    ("authors", "words", "other", "reason"),
    [
        (2, 0.2, 0, Reason(BY_AUTHORS)),
        (2, 1.5, 0, Reason(BY_AUTHORS, f"{BY_AUTHORS} {CLOSE}")),
        (0.1, 3, 0, Reason("", CLOSE)),
        (-2, -1, 0, Reason()),
        (0.5, 0.5, 3, Reason()),
    ],
)
def test_only_the_largest_causes_are_given(authors, words, other, reason):
    influences = [Influence("authors", "", authors, picks=6), Influence("traits", "", other)]
    influences += [Influence("text", "a word", words / 10)] * 10
    assert reason_for(ENTRY, FeedSettings(), influences, SAVED) == reason


def test_a_topic_is_named_only_if_the_paper_says_so():
    def reason(*keywords):
        return reason_for(ENTRY, FeedSettings(topic={"keywords": keywords}), [], None).private

    assert (
        reason("robot", "humanoid", "humanoid locomotion") == "On your topic: humanoid locomotion."
    )
    assert reason("robot", "locomotion humanoid") == ""


def test_a_rule_is_the_reason_of_a_paper_that_it_posts():
    feed = FeedSettings(always_authors=["Ada Reed", "First Author"])
    reason = reason_for(replace(ENTRY, verdict=Verdict.ALWAYS), feed, [], SAVED)
    assert reason.private == "By First Author, whom you follow."


@pytest.mark.parametrize("audience", ["private", "site", "network"])
def test_a_saved_paper_is_named_only_in_a_private_feed(trained, audience):
    saved = [p for p in papers_of(EARLIER_DAYS) if is_picked(p) and p.categories == ("cs.CL",)][-1]
    sequel = replace(saved, id="2603.00001", day=LATER_DAYS[0], title="A Sequel")
    trained.store([sequel])
    with FakeMastodon(trained.clock) as mastodon:
        feed = {
            "site": {"on_site": True},
            "network": {"channels": ["console", "net"], "on_site": False},
        }
        trained.configure(
            channels={"net": mastodon.settings}, feeds={"main": feed.get(audience, {})}
        )
        thread = trained.run("daily", "--no-poll", "--date", sequel.day).out
    assert "A Sequel" in thread
    assert saved.title not in "".join(mastodon.texts)
    assert (f"Close to “{saved.title}”, which you saved." in thread) == (audience == "private")
    [explained] = trained.run("explain", sequel.id, "--json").objects
    assert explained["reason"] in thread
