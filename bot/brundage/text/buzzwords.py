"""The phrases about buzzwords that the thread, the chart and the site share."""

from datetime import date

from brundage.domain import Buzzword, CountedIn, TermState, WeeklyEdition

STATE_NAMES = {
    TermState.NEW: "New",
    TermState.CLIMBING: "Still climbing",
    TermState.COOLED: "Cooled",
    TermState.STEADY: "Steady",
}
_LEAST_CHANGE_AS_A_MULTIPLE = 1.0


def figures(buzzword: Buzzword) -> str:
    """`9 titles this week, usually 3`, or `90 abstracts in 4 weeks, share up 40% since 2 Feb`."""
    return f"{tally(buzzword)} {period(buzzword)}, {comparison(buzzword)}"


def tally(buzzword: Buzzword) -> str:
    unit = str(buzzword.counted_in)
    return f"{buzzword.count:,} {unit.removesuffix('s') if buzzword.count == 1 else unit}"


def period(buzzword: Buzzword) -> str:
    return "this week" if buzzword.weeks == 1 else f"in {buzzword.weeks} weeks"


def comparison(buzzword: Buzzword) -> str:
    change, day = buzzword.change, buzzword.last_listed
    if change is None or day is None:
        return f"usually {usual(buzzword)}"
    since = f"since {day.day} {day:%b}"
    if change >= _LEAST_CHANGE_AS_A_MULTIPLE:
        return f"share up {_rounded(1 + change)}-fold {since}"
    return f"share {'up' if change >= 0 else 'down'} {abs(change):.0%} {since}"


def usual(buzzword: Buzzword) -> str:
    return _rounded(buzzword.usual)


def what_was_read(edition: WeeklyEdition) -> str:
    """`1,912 new papers in cs.CV, cs.LG`."""
    text = f"{edition.papers_read:,} new papers"
    if edition.categories:
        text += f" in {', '.join(edition.categories)}"
    elif edition.main_categories:
        text += f", mainly in {', '.join(edition.main_categories)}"
    if edition.never_categories:
        text += f", none in {', '.join(edition.never_categories)}"
    return text


def what_usual_means(edition: WeeklyEdition) -> str:
    """A sentence. Usual counts go back a year, or as far as the stored papers do."""
    since = edition.usual_since
    if since is None or since <= _a_year_before(edition.day):
        return "“Usually”: at a term’s share of the year before."
    return f"“Usually”: at a term’s earlier share, since {since:%b %Y}."


def where_counted(edition: WeeklyEdition) -> str:
    """`titles`, `abstracts` or `titles and abstracts`."""
    used = {buzzword.counted_in for buzzword in edition.buzzwords} or {CountedIn.TITLES}
    return " and ".join(field for field in CountedIn if field in used)


def _a_year_before(day: date) -> date:
    return date.fromordinal(max(1, day.toordinal() - 364))


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}".removesuffix(".0")
