"""What release 0.1.0 stored opens whole. `write.py` says how the files were made."""

import gzip
import json
from datetime import date, timedelta
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import psycopg
import pytest

from brundage.domain import DailyEdition
from brundage.scoring.card import MANIFEST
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


def scores_by(bot, file):
    bot.run("models", "import", "me", file)
    papers = [paper for paper in PAPERS if paper.id in FACTS["scores"]]
    return scores_of(bot, "me", write_papers(bot.folder / "papers.jsonl", papers))


def test_a_model_file_opens_and_scores_as_it_did(any_bot):
    assert scores_by(any_bot, HERE / "me.model") == pytest.approx(FACTS["scores"], rel=1e-4)


def test_a_model_that_read_the_position_in_the_listing_now_ignores_it(bot):
    """Such a network has two more inputs, before the last 15, which are the authors' history."""
    with ZipFile(HERE / "me.model") as old, ZipFile(bot.folder / "me.model", "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(parts[MANIFEST])
        for name in ("network.direct", "network.hidden"):
            layout = manifest["arrays"][name]
            weights = np.frombuffer(parts[name], layout["dtype"]).reshape(layout["shape"])
            weights = np.insert(weights, [-15, -15], 9, axis=0)
            parts[name], layout["shape"] = weights.tobytes(), weights.shape
        for name, content in (parts | {MANIFEST: json.dumps(manifest)}).items():
            new.writestr(name, content)
    assert scores_by(bot, bot.folder / "me.model") == pytest.approx(FACTS["scores"], rel=1e-4)
