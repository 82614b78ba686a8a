"""What release 0.1.0 stored opens whole. `write.py` says how the files were made."""

import gzip
import json
from datetime import date, timedelta
from pathlib import Path

import psycopg
import pytest
from scipy.stats import spearmanr

from brundage.domain import DailyEdition
from brundage.store.editions import find_editions
from tests.support.curated import scores_of
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.fake_mastodon import FakeMastodon
from tests.support.papers import generate_papers, weekdays, write_papers

HERE = Path(__file__).parent
FACTS = json.loads((HERE / "facts.json").read_text(encoding="utf-8"))
PAPERS = list(generate_papers(weekdays(date(2026, 2, 9), 19), 14))
LAST_DAY, NEXT_DAY = date(2026, 3, 4), date(2026, 3, 5)


def put_database_in_place(bot):
    if url := bot.config.get("database", {}).get("url"):
        with psycopg.connect(url) as connection:
            connection.execute(gzip.decompress((HERE / "postgres.sql.gz").read_bytes()))
    else:
        (bot.folder / "data").mkdir()
        file = gzip.decompress((HERE / "sqlite.db.gz").read_bytes())
        (bot.folder / "data" / "brundage.db").write_bytes(file)


def restore_backup(bot):
    bot.run("restore", HERE / "backup.zip")


def with_fields_of(stored, found):
    """Later releases may add fields."""
    return [{name: each[name] for name in stored[0]} for each in found]


def without_own_ids(posts):
    """Postgres, written by a run of its own, numbers posts otherwise, and mail ids are random."""
    return [
        post | {"id": None, "remote_id": post["channel"] == "fedi" and post["remote_id"]}
        for post in posts
    ]


def assert_everything_is_there(bot):
    picks = bot.run("picks", "list", "me", "--json").objects
    assert with_fields_of(FACTS["picks"], picks) == FACTS["picks"]
    posts = bot.run("outbox", "list", "--all", "--json").objects
    posts = with_fields_of(FACTS["posts"], posts)
    assert without_own_ids(posts) == without_own_ids(FACTS["posts"])
    with bot.context() as context, context.db.read() as tx:
        editions = sorted(find_editions(tx), key=lambda stored: stored.id)
    assert [(each.id, each.edition.feed, str(each.edition.day)) for each in editions] == [
        (each["id"], each["feed"], each["day"]) for each in FACTS["editions"]
    ]
    assert [
        {"edition_id": stored.id, "paper_id": entry.paper.id, "verdict": entry.verdict}
        for stored in editions
        if isinstance(stored.edition, DailyEdition)
        for entry in stored.edition.entries
    ] == FACTS["entries"]

    site = bot.folder / "site"
    bot.run("site", site)
    assert [page for page in FACTS["pages"] if not (site / page).exists()] == []
    assert "Mamba" in (site / "buzzwords" / "2025-11-03.html").read_text(encoding="utf-8")
    turned_down, awaiting_approval = "2026-03-02.html", "2026-03-04.html"
    for page in (turned_down, awaiting_approval):
        assert not (site / "feeds" / "checked" / page).exists()


@pytest.mark.parametrize("open_it", [put_database_in_place, restore_backup])
def test_a_database_or_backup_opens_whole_and_nothing_is_posted_again(any_bot, mailboxes, open_it):
    bot = any_bot
    bot.clock.time = announced_at(LAST_DAY) + timedelta(hours=8)
    open_it(bot)
    with FakeArxiv(bot.clock, PAPERS) as arxiv, FakeMastodon(bot.clock) as mastodon:
        arxiv.serve(bot)
        bot.configure(**FACTS["config"])
        bot.configure(channels={"fedi": mastodon.settings, "mail": mailboxes.settings("reader")})
        assert_everything_is_there(bot)

        bot.run("daily")
        bot.run("weekly", "--date", "2025-11-03")
        assert (mastodon.texts, mailboxes.mails) == ([], [])

        bot.clock.time = announced_at(NEXT_DAY) + timedelta(hours=8)
        chosen = {line["id"] for line in bot.run("daily", "--json").objects}
        assert chosen <= {paper.id for paper in PAPERS if paper.day == NEXT_DAY}
        assert (len(mastodon.texts), len(mailboxes.mails)) == (4, 1)


def test_feeds_and_channels_renamed_in_the_upgrade_repeat_nothing(bot, mailboxes):
    bot.clock.time = announced_at(LAST_DAY) + timedelta(hours=8)
    put_database_in_place(bot)
    with FakeArxiv(bot.clock, PAPERS) as arxiv, FakeMastodon(bot.clock) as mastodon:
        arxiv.serve(bot)
        mail = FACTS["config"]["channels"]["mail"] | mailboxes.settings("reader")
        bot.configure(
            feeds={"renamed": {"channels": ["social", "lab"]}},
            channels={"social": mastodon.settings, "lab": mail},
        )
        bot.run("daily")
        assert (mastodon.texts, mailboxes.mails) == ([], [])


def test_a_model_file_opens_and_ranks_as_it_did(any_bot):
    any_bot.run("models", "import", "me", HERE / "me.model")
    papers = [paper for paper in PAPERS if paper.id in FACTS["scores"]]
    scores = scores_of(any_bot, "me", write_papers(any_bot.folder / "papers.jsonl", papers))
    # Not to the digit: 0.1.0 also read a paper's position in its listing.
    assert scores == pytest.approx(FACTS["scores"], abs=0.1)
    before = [FACTS["scores"][paper_id] for paper_id in scores]
    assert spearmanr(before, list(scores.values())).statistic > 0.9
