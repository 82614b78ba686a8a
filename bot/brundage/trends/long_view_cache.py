"""The site's long-run charts, worked out ahead so that writing the site only has to read them."""

from contextlib import suppress
from dataclasses import asdict
from datetime import date

from brundage.context import Context
from brundage.errors import InputError
from brundage.store.papers import papers_per_day
from brundage.store.state import recall, remember
from brundage.trends.long_view import LongView
from brundage.trends.question import By, Of, Per, Question

_KEY = "trends.long_view"
_CURVES = 6
_MOST_YEARS_BY_MONTH = 5
_GROWTH_WORTH_A_NEW_VIEW = 1.25
_DAYS_UNTIL_OLD = 28


def long_view(context: Context) -> LongView | None:
    with context.db.read() as tx:
        kept = recall(tx, _KEY)
    return LongView(**kept["view"]) if kept and kept["view"] else None


def refresh_long_view(context: Context, *, if_old: bool = False) -> None:
    """It takes a pass over the whole archive, so it waits until much has changed."""
    with context.db.read() as tx:
        days, kept = papers_per_day(tx), recall(tx, _KEY)
    if not days:
        return
    papers, latest = sum(days.values()), max(days)
    if kept and papers < _GROWTH_WORTH_A_NEW_VIEW * kept["papers"]:
        age = (latest - date.fromisoformat(kept["latest"])).days
        if not (if_old and age >= _DAYS_UNTIL_OLD):
            return
    view = _work_out(context, days)
    with context.db.write() as tx:
        remember(tx, _KEY, {"papers": papers, "latest": str(latest), "view": view and asdict(view)})


def _work_out(context: Context, days: dict[date, int]) -> LongView | None:
    from brundage.trends.answer import study
    from brundage.trends.periods import without_strays

    first, last = without_strays(days)
    per = Per.MONTH if last.year - first.year < _MOST_YEARS_BY_MONTH else Per.YEAR
    if (first.year, first.month) == (last.year, last.month):
        return None
    since = first.replace(day=1) if per is Per.MONTH else first.replace(month=1, day=1)
    subjects = study(context, Question((), Of.SUBJECTS, By.TOTAL, per, first=since, top=_CURVES))
    words: dict[str, list[float]] = {}
    with suppress(InputError):  # There may be too little to compare yet.
        grown = study(context, Question(first=first.replace(month=1, day=1), top=_CURVES))
        if grown.rows and grown.periods != subjects.periods:
            names = tuple(row.name for row in grown.rows)
            grown = study(context, Question(names, per=per, first=since))
        words = {row.name: grown.shares(row) for row in grown.rows}
    return LongView(
        [period.label for period in subjects.periods],
        [period.partial for period in subjects.periods],
        words,
        {row.name: subjects.shares(row) for row in subjects.rows},
    )
