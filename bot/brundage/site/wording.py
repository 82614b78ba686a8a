"""Dates, scores and verdicts in readers' words."""

from collections.abc import Sequence
from datetime import date

from brundage.domain import Buzzword, Entry, Verdict
from brundage.text.cleaning import counted
from brundage.text.tex import readable

_MOST_AUTHORS = 8
# The lowest score of each band, and what it means from a curator's model and from a topic.
_BANDS = (
    (0.75, "A very likely pick", "Very close to the topic"),
    (0.5, "A likely pick", "Close to the topic"),
    (0.25, "A possible pick", "Near the topic"),
    (0.0, "A long shot", "Far from the topic"),
)
_VERDICTS = {
    Verdict.PASSED: "It scored above the bar.",
    Verdict.ALWAYS: "It has a keyword or an author that this feed always takes.",
    Verdict.FILLED_IN: "Under the bar, but among the day’s best.",
    Verdict.ADDED: "Added by the editor.",
    Verdict.BELOW_THRESHOLD: "It scored under the bar.",
    Verdict.NO_ROOM: "Good enough, but the list was full.",
    Verdict.TOO_SIMILAR: "Much like one of the day’s picks.",
}
_SHIPPED_CURATORS = {
    "daily-papers": "the Hugging Face Daily Papers community",
    "brundage-2017": "Miles Brundage",
}


def curator_name(name: str) -> str:
    return _SHIPPED_CURATORS.get(name, f"the curator “{name}”")


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def full_date(day: date) -> str:
    return f"{day:%A} {long_date(day)}"


def month_name(day: date) -> str:
    return f"{day:%B %Y}"


def period_name(label: str) -> str:
    """`2021-03` as `Mar 2021`. A year stays as it is."""
    return f"{date.fromisoformat(f'{label}-01'):%b %Y}" if "-" in label else label


def byline(authors: Sequence[str]) -> str:
    """A collaboration may have thousands of authors."""
    shown = authors if len(authors) <= _MOST_AUTHORS else authors[: _MOST_AUTHORS - 2]
    names = [readable(name) for name in shown]
    if len(shown) < len(authors):
        names.append(counted(len(authors) - len(shown), "other"))
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def percent(share: float) -> str:
    decimals = 0 if share == 0 or share >= 0.0995 else 1 if share >= 0.00995 else 2
    return f"{share:.{decimals}%}"


def score_band(score: float, by_topic: bool) -> str:
    shown = round(score, 2)
    _, of_model, of_topic = next((band for band in _BANDS if shown >= band[0]), _BANDS[-1])
    return of_topic if by_topic else of_model


def score_meaning(score: float, by_topic: bool) -> str:
    if by_topic:
        return f"{score * 100:.0f} out of 100"
    return f"{min(max(score, 0.01), 0.99):.0%} chance that the curator picks it"


def explanation(entry: Entry) -> str:
    """The model's reason, and the rule that decided wherever the score alone did not."""
    rule = _VERDICTS[entry.verdict]
    if not entry.reason or not entry.verdict.chosen:
        return rule[0].lower() + rule[1:]  # It follows "Why:", as the model's reasons do.
    reason = f"{entry.reason.rstrip('.')}."
    return reason if entry.verdict is Verdict.PASSED else f"{reason} {rule}"


def rise_figures(rise: Buzzword) -> str:
    period = "in the week" if rise.weeks == 1 else f"over {rise.weeks} weeks"
    usual = "almost none" if rise.usual < 0.5 else f"about {rise.usual:,.0f}"
    return f"{counted(rise.count, 'title')} {period}, where {usual} would be usual."
