"""The words and subjects that grew most, worked out ahead so that the site only reads them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from brundage.config.audience import categories_to_show
from brundage.context import Context
from brundage.errors import InputError
from brundage.store.database import Transaction
from brundage.store.papers import papers_per_day
from brundage.store.state import forget, recall, remember
from brundage.text.subject_names import SUBJECT_NAMES
from brundage.trends.question import Of, Per, Question

if TYPE_CHECKING:  # It needs NumPy, which writing the site does not.
    from brundage.trends.study import Study

_KEY, _KEY_IN_RELEASE_0_1 = "trends.growth", "trends.long_view"
_CURVES = 6
# The largest subjects gain the most share by barely moving.
_LEAST_GROWTH, _RANKED = 1.25, 2 * _CURVES
_MOST_YEARS_BY_MONTH = 5
_DAYS_IN_TWO_YEARS = 720
_GROWTH_WORTH_A_REFRESH = 1.25
_DAYS_UNTIL_OLD = 28


@dataclass(frozen=True)
class Grown:
    """Its share of papers in each period, and in the two that are compared. A word has no code."""

    name: str
    code: str
    shares: list[float]
    before: float
    after: float


@dataclass(frozen=True)
class Growth:
    """`compared` names two years, or months if there are too few. The greatest gain is first."""

    periods: list[str]
    partial: list[bool]
    compared: tuple[str, str]
    words: list[Grown]
    subjects: list[Grown]


def growth(context: Context) -> Growth | None:
    with context.db.read() as tx:
        is_just_upgraded = recall(tx, _KEY_IN_RELEASE_0_1)
    if is_just_upgraded:
        refresh_growth(context)
    with context.db.read() as tx:
        kept = _kept(context, tx).get("growth")
    if not kept:
        return None
    words, subjects = ([Grown(**row) for row in kept[name]] for name in ("words", "subjects"))
    return Growth(kept["periods"], kept["partial"], tuple(kept["compared"]), words, subjects)


def refresh_growth(context: Context, *, if_old: bool = False) -> None:
    """It takes a pass over the whole archive, so it waits until much has changed."""
    with context.db.read() as tx:
        days, kept = papers_per_day(tx), _kept(context, tx)
    if not days:
        return
    papers, latest = sum(days.values()), max(days)
    if kept and papers < _GROWTH_WORTH_A_REFRESH * kept["papers"]:
        age = (latest - date.fromisoformat(kept["latest"])).days
        if not (if_old and age >= _DAYS_UNTIL_OLD):
            return
    found = None
    with suppress(InputError):  # There may be too little to compare yet.
        found = _work_out(context, days)
    with context.db.write() as tx:
        value = {"papers": papers, "latest": str(latest), "growth": found and asdict(found)}
        remember(tx, _KEY, value | {"topic": _topic(context)})
        forget(tx, _KEY_IN_RELEASE_0_1)


def _topic(context: Context) -> str:
    return " ".join(categories_to_show(context.settings))


def _kept(context: Context, tx: Transaction) -> dict[str, Any]:
    """What was worked out for other categories may show a field that is now private."""
    kept: dict[str, Any] = recall(tx, _KEY) or {}
    return kept if kept.get("topic", "") == _topic(context) else {}


def _work_out(context: Context, days: dict[date, int]) -> Growth | None:
    from brundage.trends.answer import study
    from brundage.trends.periods import without_strays

    first, last = without_strays(days)
    per = Per.MONTH if last.year - first.year < _MOST_YEARS_BY_MONTH else Per.YEAR
    since = first.replace(day=1) if per is Per.MONTH else first.replace(month=1, day=1)
    # Whole years are compared where there are two, since they have no seasons.
    by_year = (last - first).days >= _DAYS_IN_TWO_YEARS
    scope = Question(per=per, topic=_topic(context), first=since)
    ranking = replace(scope, per=Per.YEAR if by_year else Per.MONTH, top=_RANKED)
    grown: dict[Of, list[Grown]] = {Of.WORDS: [], Of.SUBJECTS: []}
    found = None
    for of, rows in grown.items():
        ranked = curves = study(context, replace(ranking, of=of))
        if not ranked.rows or not (compared := ranked.rows[0].compared):
            continue
        if ranked.per is not per:
            names = tuple(row.name for row in ranked.rows)
            curves = study(context, replace(scope, names=names, of=of))
        gains = _grown(ranked, curves, compared)
        rows.extend([row for row in gains if row.after >= _LEAST_GROWTH * row.before][:_CURVES])
        periods = [period.label for period in curves.periods]
        partial = [period.partial for period in curves.periods]
        found = Growth(periods, partial, compared, grown[Of.WORDS], grown[Of.SUBJECTS])
    return found


def _grown(ranked: "Study", curves: "Study", compared: tuple[str, str]) -> Iterator[Grown]:
    start, end = map([period.label for period in ranked.periods].index, compared)
    for row, curve in zip(ranked.rows, curves.rows, strict=True):
        code = row.name if ranked.question.of is Of.SUBJECTS else ""
        shares = ranked.shares(row)
        name = SUBJECT_NAMES.get(code, row.name)
        yield Grown(name, code, curves.shares(curve), shares[start], shares[end])
