"""Counting the weeks that changed, and rolling weeks up into years."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date

from brundage.context import Context
from brundage.progress import progress
from brundage.store import terms
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.papers import pruned_through
from brundage.store.terms import Field, StaleWeek, TallyRow
from brundage.text.weeks import weeks_before
from brundage.trends.history import WEEKS_READ
from brundage.trends.index import BLOCK_SIZE, Block, Text
from brundage.trends.names import names_as_text
from brundage.trends.subjects import in_topic
from brundage.trends.tally import Tally


def catch_up(context: Context, field: Field, first: date, last: date) -> None:
    """Make the counts of these days exact."""
    with context.db.read() as tx:
        stale = terms.stale_weeks(tx, field, first, last)
    recount(context, field, stale)


def catch_up_names(context: Context, week: date) -> None:
    """Count the names of a week exactly, and of the weeks of its history that have grown.

    Every poll revises a few abstracts of most past weeks, and reading them all again is slow.
    """
    with context.db.read() as tx:
        stale = terms.stale_weeks(tx, "names", weeks_before(week, WEEKS_READ - 1), week)
        pruned = pruned_through(tx)
    grown = [each for each in stale if each.week == week or each.has_grown]
    # Counts that were made before a week's abstracts were dropped cannot be made again.
    recount(
        context, "names", [each for each in grown if each.week > pruned or not each.counted_papers]
    )


def blocks_between(tx: Transaction, field: Field, first: date, last: date) -> Iterator[Block]:
    """Stream the blocks of the weeks that hold any of these days, oldest first."""
    return (Block(**row) for row in terms.block_rows(tx, field, first, last))


def tally_between(context: Context, field: Field, first: date, last: date, topic: str) -> Tally:
    """The tally of some days of one year. That of a whole year is kept for the next time."""
    year = first.year
    whole_year = (first, last) == (date(year, 1, 1), date(year, 12, 31))
    with context.db.read() as tx:
        checksum = terms.year_checksum(tx, field, year)
        if whole_year and (kept := terms.get_tally(tx, field, year, topic, checksum)):
            return Tally.unpack(*kept)
        tally = Tally.of(
            (block, block.between(first, last) & in_topic(topic, block))
            for block in blocks_between(tx, field, first, last)
        )
    if whole_year:
        with context.db.write() as tx:
            terms.save_tally(tx, field, year, topic, checksum, TallyRow(*tally.pack()))
    return tally


def recount(context: Context, field: Field, weeks: Sequence[StaleWeek]) -> None:
    task = (
        "Counting the names in abstracts" if field == "names" else f"Counting the words of {field}s"
    )
    with progress(task, sum(week.papers for week in weeks)) as advance:
        for stale in weeks:
            # The revision was read first, so a paper stored meanwhile leaves the week stale.
            with context.db.read() as tx:
                parts = terms.texts_of_week(tx, field, stale.week, BLOCK_SIZE)
                blocks = [asdict(_block(field, stale.week, texts)) for texts in parts]
            with context.db.write() as tx:
                lock_until_commit(tx, "term counts")
                terms.save_week(tx, field, stale, blocks)
            advance(stale.papers)


def _block(field: Field, week: date, texts: Sequence[Text]) -> Block:
    if field == "names":
        return Block.of(week, texts, names_as_text)
    return Block.of(week, texts)
