"""Keep the term counts up to date as papers are stored."""

from datetime import date

from brundage.context import Context
from brundage.progress import progress
from brundage.store.terms import stale_weeks
from brundage.trends.growth import refresh_growth
from brundage.trends.recount import catch_up_names, recount, tally_between
from brundage.trends.subjects import TOPICS

_NEW_PAPERS_WORTH_A_RECOUNT = 20
_NEW_PAPERS_WORTH_ROLLING_UP = 300_000


def refresh_term_counts(context: Context) -> None:
    """Count what has just been stored.

    Each poll revises a paper or two in hundreds of old weeks. Those weeks wait for `catch_up`,
    which whoever reads them calls first.
    """
    with context.db.read() as tx:
        stale = stale_weeks(tx, "title", date.min, date.max)
    grown = [week for week in stale if week.growth >= _NEW_PAPERS_WORTH_A_RECOUNT]
    recount(context, "title", grown)
    if grown:
        catch_up_names(context, grown[-1].week)
    if sum(week.growth for week in grown) >= _NEW_PAPERS_WORTH_ROLLING_UP:
        _roll_up(context, sorted({week.week.year for week in grown}))
    refresh_growth(context)


def _roll_up(context: Context, years: list[int]) -> None:
    """Now, as part of a long job, so that the first `trends` need not."""
    with progress("Rolling up years", len(years)) as advance:
        for year in years:
            for topic in ("", *TOPICS):
                tally_between(context, "title", date(year, 1, 1), date(year, 12, 31), topic)
            advance(1)
