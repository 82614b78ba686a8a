"""The words and subjects that grew most, worked out ahead so that the site only reads them."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import date

from brundage.context import Context
from brundage.errors import InputError
from brundage.store.papers import papers_per_day
from brundage.store.state import forget, recall, remember
from brundage.text.subject_names import SUBJECT_NAMES
from brundage.trends.question import Of, Per, Question
from brundage.trends.study import Study

_KEY, _KEY_IN_RELEASE_0_1 = "trends.growth", "trends.long_view"
_CURVES = 6
_MOST_YEARS_BY_MONTH = 5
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
    """`compared` names the first and last period with enough papers. The greatest gain is first."""

    periods: list[str]
    partial: list[bool]
    compared: tuple[str, str]
    words: list[Grown]
    subjects: list[Grown]


def growth(context: Context) -> Growth | None:
    with context.db.read() as tx:
        kept = (recall(tx, _KEY) or {}).get("growth")
    if not kept:
        return None
    words, subjects = ([Grown(**row) for row in kept[name]] for name in ("words", "subjects"))
    return Growth(kept["periods"], kept["partial"], tuple(kept["compared"]), words, subjects)


def refresh_growth(context: Context, *, if_old: bool = False) -> None:
    """It takes a pass over the whole archive, so it waits until much has changed."""
    with context.db.read() as tx:
        days, kept = papers_per_day(tx), recall(tx, _KEY)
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
        remember(tx, _KEY, value)
        forget(tx, _KEY_IN_RELEASE_0_1)


def _work_out(context: Context, days: dict[date, int]) -> Growth | None:
    from brundage.trends.answer import study
    from brundage.trends.periods import without_strays

    first, last = without_strays(days)
    per = Per.MONTH if last.year - first.year < _MOST_YEARS_BY_MONTH else Per.YEAR
    since = first.replace(day=1) if per is Per.MONTH else first.replace(month=1, day=1)
    question = Question(per=per, first=since, top=_CURVES)
    words, subjects = study(context, question), study(context, replace(question, of=Of.SUBJECTS))
    compared = next((row.compared for row in (*words.rows, *subjects.rows)), None)
    if not compared:
        return None
    periods = [period.label for period in words.periods]
    partial = [period.partial for period in words.periods]
    columns = periods.index(compared[0]), periods.index(compared[1])
    return Growth(periods, partial, compared, _grown(words, *columns), _grown(subjects, *columns))


def _grown(study: Study, start: int, end: int) -> list[Grown]:
    grown = []
    for row in study.rows:
        shares = study.shares(row)
        code = row.name if study.question.of is Of.SUBJECTS else ""
        name = SUBJECT_NAMES.get(code, row.name)
        grown.append(Grown(name, code, shares, shares[start], shares[end]))
    return grown
