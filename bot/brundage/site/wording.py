"""Dates, scores and verdicts in readers' words."""

from collections.abc import Callable, Sequence
from datetime import date

from brundage.domain import Entry, Paper, Verdict
from brundage.site.publicity import Curator
from brundage.text.cleaning import counted
from brundage.text.code_links import code_link, project_link
from brundage.text.subject_names import SUBJECT_NAMES
from brundage.text.tex import readable

_MOST_AUTHORS = 8
_AUTHORS_WHEN_CUT = 6
# The lowest score of each band, and what it means from a curator's model and from a topic.
_BANDS = (
    (0.75, "A very likely pick", "Very close to the topic"),
    (0.5, "A likely pick", "Close to the topic"),
    (0.25, "A possible pick", "Near the topic"),
    (0.0, "A long shot", "Far from the topic"),
)
_RULES = {
    Verdict.ALWAYS: "It has a keyword or an author that this feed always takes.",
    Verdict.FILLED_IN: "Under the bar, but among the day’s best.",
    Verdict.ADDED: "Added by the editor.",
    Verdict.BELOW_THRESHOLD: "It scored under the bar.",
    Verdict.NO_ROOM: "Good enough, but the list was full.",
    Verdict.TOO_SIMILAR: "Much like one of the day’s picks.",
}


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def full_date(day: date) -> str:
    return f"{day:%A} {long_date(day)}"


def day_name(day: date) -> str:
    return f"{day:%a} {day.day} {day:%B}"


def month_name(day: date) -> str:
    return f"{day:%B %Y}"


def period_name(label: str) -> str:
    """`2021-03` as `Mar 2021`. A year stays as it is."""
    return f"{date.fromisoformat(f'{label}-01'):%b %Y}" if "-" in label else label


def subject_name(code: str) -> str:
    return f"{SUBJECT_NAMES[code]} ({code})" if code in SUBJECT_NAMES else code


def byline(authors: Sequence[str]) -> str:
    """A collaboration may have thousands of authors."""
    shown = authors if len(authors) <= _MOST_AUTHORS else authors[:_AUTHORS_WHEN_CUT]
    names = [readable(name) for name in shown]
    if len(shown) < len(authors):
        names.append(counted(len(authors) - len(shown), "other"))
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def other_authors(authors: Sequence[str]) -> list[str]:
    """Those whom the byline leaves out."""
    if len(authors) <= _MOST_AUTHORS:
        return []
    return [readable(name) for name in authors[_AUTHORS_WHEN_CUT:]]


def marks(paper: Paper) -> list[str]:
    found = []
    if paper.withdrawn:
        found.append("Withdrawn")
    if not paper.url:
        found.append("Invented")
    return found


def further_links(paper: Paper) -> list[tuple[str, str]]:
    """Labels and addresses. An invented paper has none."""
    links = {"PDF": paper.pdf_url, "Code": code_link(paper), "Project": project_link(paper)}
    return [(label, url) for label, url in links.items() if url and paper.url]


def paper_url(paper_id: str) -> str | None:
    return Paper(paper_id, date.min, "").url if paper_id else None


def percent(share: float) -> str:
    decimals = 0 if share == 0 or share >= 0.0995 else 1 if share >= 0.00995 else 2
    return f"{share:.{decimals}%}"


def share_change(before: float, after: float) -> str:
    """`from 1.2% to 3.6%, 3.0 times as much`."""
    text = f"from {percent(before)} to {percent(after)}"
    return f"{text}, {after / before:,.1f} times as much" if before else text


def score_band(score: float, curator: Curator | None) -> str:
    shown = round(score, 2)
    _, of_model, of_topic = next((band for band in _BANDS if shown >= band[0]), _BANDS[-1])
    return of_model if curator else of_topic


def score_meaning(score: float, curator: Curator | None) -> str:
    if not curator:
        return f"{score * 100:.0f} out of 100"
    return f"{min(max(score, 0.01), 0.99):.0%} chance that {curator.short_name} picks it"


def explanation(entry: Entry) -> str:
    """The public reason, and the rule that decided wherever the score alone did not."""
    rule = _RULES.get(entry.verdict, "")
    if not entry.reason or not entry.verdict.chosen:
        return rule
    # Release 0.1.0 stored phrases, not sentences.
    reason = entry.reason[0].upper() + entry.reason[1:].removesuffix(".")
    return f"{reason}. {rule}".strip()


_FOR_TEMPLATES: tuple[Callable[..., object], ...] = (
    byline,
    day_name,
    explanation,
    full_date,
    further_links,
    long_date,
    marks,
    month_name,
    other_authors,
    paper_url,
    percent,
    period_name,
    score_band,
    score_meaning,
    share_change,
    short_date,
    subject_name,
)
FILTERS = {function.__name__: function for function in _FOR_TEMPLATES}
