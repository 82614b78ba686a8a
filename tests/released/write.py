"""How the files in this folder were made. Never rewrite them with later code.

Run it from a checkout of the release (0.1.0 is commit 81fc1cd), with a folder to write to.
The papers are generated.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from tests.support.bot import Bot
from tests.support.curated import is_picked
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.fake_mastodon import FakeMastodon
from tests.support.papers import generate_papers, weekdays, write_papers
from tests.support.postgres import free_port, running_postgres
from tests.support.titles import Titles, week

PAPERS = list(generate_papers(weekdays(date(2026, 2, 9), 18), 14))
LIVE_DAYS = weekdays(date(2026, 3, 2), 3)


def live_three_days(bot, arxiv, mastodon, mail_port):
    """Picks, a model, a week's buzzwords, three days of posts, and an edition turned down."""
    earlier = [paper for paper in PAPERS if paper.day < LIVE_DAYS[0]]
    bot.store([*earlier, *Titles().ordinary(range(10), 60).plant("Mamba", {9: 20}).papers])
    picks = bot.folder / "picks.csv"
    picks.write_text("id,date\n" + "".join(f"{p.id},{p.day}\n" for p in earlier if is_picked(p)))
    bot.run("picks", "add", "me", picks, "--no-fetch")
    rejected = next(paper for paper in earlier if not is_picked(paper))
    bot.run("picks", "add", "me", rejected.id, "--not-this", "--no-fetch")
    # A small prior, since a model file holds its prior whole.
    bot.run("picks", "add", "other", picks, "--no-fetch")
    bot.run("train", "other", "--prior", "none", "--kind", "logistic", "--no-fetch")
    bot.run("train", "me", "--prior", "other", "--no-fetch")
    arxiv.serve(bot)
    mail = {"kind": "email", "url": f"smtp://127.0.0.1:{mail_port}"}
    bot.configure(
        channels={
            "fedi": mastodon.settings,
            "mail": mail | {"sender": "bot@example.org", "recipients": ["reader@example.org"]},
        },
        feeds={
            "main": {"channels": ["fedi"], "max_papers": 3},
            "mine": {"channels": ["mail"], "max_papers": 3, "model": "me"},
            "checked": {"max_papers": 3, "review": True, "weekly": False, "on_site": True},
        },
    )
    bot.run("weekly", "--date", week(9))
    for day in LIVE_DAYS:
        bot.clock.time = announced_at(day) + timedelta(hours=1)
        bot.run("daily")
        if day == LIVE_DAYS[0]:
            (waiting, *_) = bot.run("outbox", "list", "--json").objects
            bot.run("outbox", "drop", "--edition", waiting["edition"])
        elif day == LIVE_DAYS[1]:
            bot.run("outbox", "approve")


def facts_of(bot):
    scored = write_papers(bot.folder / "papers.jsonl", PAPERS[-42:])
    rows = (line.split(",") for line in bot.run("score", "me", scored).out.splitlines()[1:])
    bot.run("site", bot.folder / "site")
    pages = (bot.folder / "site").rglob("*.html")
    return {
        "config": {name: bot.config[name] for name in ("channels", "feeds")},
        "picks": bot.run("picks", "list", "me", "--json").objects,
        "posts": bot.run("outbox", "list", "--all", "--json").objects,
        "scores": {paper_id: float(score) for paper_id, score in rows},
        "pages": sorted(str(page.relative_to(bot.folder / "site")) for page in pages),
    }


def installation(folder, database_url=None):
    bot, mail = Bot(folder, database_url), Controller(Sink(), "127.0.0.1", free_port())
    bot.clock.time = announced_at(date(2026, 2, 27))
    mail.start()
    with FakeArxiv(bot.clock, PAPERS) as arxiv, FakeMastodon(bot.clock) as mastodon:
        live_three_days(bot, arxiv, mastodon, mail.port)
    mail.stop()
    return bot


def main(target):
    with tempfile.TemporaryDirectory() as folder, running_postgres() as postgres:
        bot = installation(Path(folder, "sqlite"))
        bot.run("backup", target / "backup.zip")
        bot.run("models", "export", "me", target / "me.model")
        facts = facts_of(bot)
        with closing(sqlite3.connect(bot.folder / "data" / "brundage.db")) as db:
            db.row_factory = sqlite3.Row
            query = "SELECT feed, kind, day, id FROM editions ORDER BY id"
            facts["editions"] = list(map(dict, db.execute(query)))
            query = "SELECT edition_id, paper_id, verdict FROM entries ORDER BY 1, position"
            facts["entries"] = list(map(dict, db.execute(query)))
        file = (bot.folder / "data" / "brundage.db").read_bytes()
        (target / "sqlite.db.gz").write_bytes(gzip.compress(file))
        (target / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n")

        url = postgres.new_database()
        installation(Path(folder, "postgres"), url)
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", url])
        # Lines that start with a backslash are for psql alone.
        lines = [line for line in dump.splitlines() if not line.startswith(b"\\")]
        (target / "postgres.sql.gz").write_bytes(gzip.compress(b"\n".join(lines)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
