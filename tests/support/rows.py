"""A database's contents for comparing, and some to compare."""

import json
from datetime import UTC, date, datetime

from sqlalchemy import JSON, Text, cast, select

from brundage.domain import DailyEdition, Entry, Pick, Verdict
from brundage.store.editions import add_edition
from brundage.store.models import add_version
from brundage.store.picks import save_picks
from brundage.store.state import remember
from brundage.store.tables import whole_schema
from tests.support.papers import generate_papers, make_paper, weekdays


def all_rows(bot):
    """Each table's rows, with JSON's null told from SQL's, but for the note of a restore."""
    rows = {}
    with bot.context() as context, context.db.read() as tx:
        for name, table in whole_schema().tables.items():
            nulls = [cast(c, Text).is_(None) for c in table.c if isinstance(c.type, JSON)]
            found = tx.execute(select(table, *nulls))
            kept = (row for row in found if row[0] != "outbox.restored_at")
            rows[name] = sorted(json.dumps(list(row), default=repr) for row in kept)
    return rows


def an_edition(paper, feed="main"):
    entry = Entry(paper, 0.1 + 0.2, Verdict.PASSED, "a reason")
    return DailyEdition(feed, paper.day, paper.day, 1, "daily-papers", None, (entry,))


def fill(bot, papers_a_day=20):
    """Awkward values of every type of column."""
    odd = make_paper("2601.99999", title="Ünï\u2028cödé 😀 \\N \t 'a' \"b\" %s", authors=())
    bot.store([*generate_papers(weekdays(date(2026, 1, 5), 3), papers_a_day), odd])
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "me", [Pick(odd.id), Pick("cs/0101001", date(1999, 1, 1), liked=False)])
        add_edition(tx, an_edition(odd), datetime(2026, 3, 3, 4, 5, 6, 789, tzinfo=UTC))
        add_version(tx, "me", {"notes": ["é"]}, bytes(range(256)) * 4)
        values = [None, 0, 1772539200.1234567, "7", True, {"b": [None], "a": 2**60}]
        for number, value in enumerate(values):
            remember(tx, f"value {number}", value)
