"""Dropping the abstracts and comments of old papers, and giving their space back.

Every paper keeps its row, since the counts of words and of each day's papers are made from them.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date

from sqlalchemy import delete, select, union, update

from brundage.domain import Paper
from brundage.store.database import Database, Transaction, in_chunks, lock_until_commit
from brundage.store.journal import without_wal
from brundage.store.papers import get_papers, ids_of_day, pruned_through, remember_pruned_through
from brundage.store.tables.editions import entries
from brundage.store.tables.papers import arrivals, papers
from brundage.store.tables.picks import picks
from brundage.store.tables.reading import rankings

# Of each day, for models to compare picks with. A year's retraining reads about as many.
SAMPLE_SIZE = 40
# With the usual 4 kB, two papers fill a page and a sixth of the file is gaps.
_PAGE_BYTES = 16_384


def prune_papers(tx: Transaction, last: date, also_needed: Collection[str]) -> int:
    """Prune the days up to `last`, and count the papers that lost their abstract."""
    lock_until_commit(tx, "papers")
    needed = {
        *also_needed,
        *tx.scalars(union(select(picks.c.paper_id), select(entries.c.paper_id))),
    }
    query = select(papers.c.day, papers.c.id, papers.c.abstract != "").where(papers.c.day <= last)
    days: dict[date, dict[str, bool]] = defaultdict(dict)
    for day, paper_id, has_abstract in tx.execute(query):
        days[day][paper_id] = has_abstract
    unneeded = []
    for has_abstracts in days.values():
        others = has_abstracts.keys() - _in_sampling_order(has_abstracts)[:SAMPLE_SIZE]
        unneeded += [key for key in others if has_abstracts[key] and key not in needed]
    for ids in in_chunks(sorted(unneeded)):
        tx.execute(update(papers).where(papers.c.id.in_(ids)).values(abstract="", comments=""))
    tx.execute(delete(arrivals).where(arrivals.c.day <= last))
    tx.execute(delete(rankings).where(rankings.c.day <= last))
    remember_pruned_through(tx, last)
    return len(unneeded)


def sample_of_day(tx: Transaction, day: date, most: int) -> list[Paper]:
    """Papers to learn from, the same every time. Of a pruned day only its sample is typical."""
    ids = _in_sampling_order(ids_of_day(tx, day))[:most]
    found = get_papers(tx, ids)
    drawn = [found[paper_id] for paper_id in ids if paper_id in found]
    if day > pruned_through(tx) or all(paper.abstract for paper in drawn):
        return drawn
    return drawn[:SAMPLE_SIZE]


def give_space_back(db: Database) -> None:
    # SQLite changes the size of its pages only while it has no write-ahead log.
    with without_wal(db), db.explaining_failures(), db.engine.connect() as connection:
        if db.file:
            connection.exec_driver_sql(f"PRAGMA page_size = {_PAGE_BYTES}")
            connection.exec_driver_sql("VACUUM")
            # The log stays if another process has the file open.
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM (FULL, SKIP_LOCKED) papers, arrivals, rankings")


def _in_sampling_order(ids: Iterable[str]) -> list[str]:
    return sorted(ids, key=lambda paper_id: zlib.crc32(paper_id.encode()))
