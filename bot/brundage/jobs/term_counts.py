"""Keep the term counts up to date with the papers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from brundage.jobs.context import Context
from brundage.progress import progress
from brundage.store import terms
from brundage.store.database import Transaction, take_turns
from brundage.store.terms import Field, StaleWeek
from brundage.trends.index import Block, Mask
from brundage.trends.subjects import TOPICS, names_in
from brundage.trends.tally import Tally

_NEW_PAPERS_WORTH_A_RECOUNT = 20
_NEW_PAPERS_WORTH_A_ROLL_UP = 30_000
_NEW_PAPERS_WORTH_ALL_ROLL_UPS = 300_000


def refresh_term_counts(context: Context) -> None:
    """Count what has just been stored.

    Each poll revises a paper or two in hundreds of old weeks. Those weeks wait for `catch_up`,
    which whoever reads them calls first.
    """
    with context.db.read() as tx:
        stale = terms.stale_weeks(tx, "title", date.min, date.max)
    grown = [week for week in stale if _growth(week) >= _NEW_PAPERS_WORTH_A_RECOUNT]
    _recount(context, "title", grown)

    years: Counter[int] = Counter()
    for week in grown:
        years[week.week.year] += _growth(week)
    whole_archive = years.total() >= _NEW_PAPERS_WORTH_ALL_ROLL_UPS
    bulk = [year for year in years if whole_archive or years[year] >= _NEW_PAPERS_WORTH_A_ROLL_UP]
    with progress("Rolling up years", len(bulk)) as advance:
        for year in bulk:
            for topic in ("", *TOPICS):
                tally_between(context, "title", date(year, 1, 1), date(year, 12, 31), topic)
            advance(1)


def catch_up(context: Context, field: Field, first: date, last: date) -> None:
    """Make the counts of these days exact."""
    with context.db.read() as tx:
        stale = terms.stale_weeks(tx, field, first, last)
    _recount(context, field, stale)


def chosen_titles(
    tx: Transaction, field: Field, first: date, last: date, topic: str
) -> Iterator[tuple[Block, Mask]]:
    """Blocks, each with those of its titles that lie in these days and in the topic, if any."""
    for block in terms.blocks_between(tx, field, first, last):
        chosen = block.between(first, last)
        if topic:
            chosen &= block.listed(lambda listing: topic in names_in(listing))
        yield block, chosen


def tally_between(context: Context, field: Field, first: date, last: date, topic: str) -> Tally:
    """The tally of some days of one year. That of a whole year is kept for the next time."""
    year = first.year
    whole_year = (first, last) == (date(year, 1, 1), date(year, 12, 31))
    with context.db.read() as tx:
        checksum = terms.year_checksum(tx, field, year)
        if whole_year and (kept := terms.get_tally(tx, field, year, topic, checksum)):
            return kept
        tally = Tally.of(chosen_titles(tx, field, first, last, topic))
    if whole_year:
        with context.db.write() as tx:
            terms.save_tally(tx, field, year, topic, checksum, tally)
    return tally


def _growth(week: StaleWeek) -> int:
    return abs(week.papers - week.counted_papers)


def _recount(context: Context, field: Field, weeks: Sequence[StaleWeek]) -> None:
    with progress(f"Counting the words of {field}s", sum(week.papers for week in weeks)) as advance:
        for stale in weeks:
            # The revision was read first, so a paper stored meanwhile leaves the week stale.
            with context.db.read() as tx:
                parts = terms.texts_of_week(tx, field, stale.week)
                blocks = [Block.of(stale.week, texts) for texts in parts]
            with context.db.write() as tx:
                take_turns(tx, "term counts")
                terms.save_week(tx, field, stale, blocks)
            advance(stale.papers)
