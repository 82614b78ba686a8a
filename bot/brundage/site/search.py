"""The search index: one script for each feed and month, since `file://` pages cannot fetch."""

import json
import re
from collections.abc import Iterable

from brundage.domain import Paper
from brundage.site.addresses import Section
from brundage.site.content import Day
from brundage.site.wording import byline, long_date
from brundage.text.tex import readable

_WORD = re.compile(r"[^\W_]+")
# So that the index stays text even if someone pastes it into a page.
_MARKUP = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


def search_index(section: Section, days: Iterable[Day]) -> str:
    records = [
        {
            "id": entry.paper.id,
            "title": readable(entry.paper.title),
            "byline": byline(entry.paper.authors),
            "words": _other_words(entry.paper),
            "marks": _marks(entry.paper),
            "day": day.day.isoformat(),
            "date": long_date(day.day),
            "page": section.edition(day.day),
            "feed": section.title,
        }
        for day in days
        for entry in day.picks
    ]
    return f"addPicks(\n{json.dumps(records, separators=(',', ':')).translate(_MARKUP)});\n"


def _marks(paper: Paper) -> list[str]:
    marks = []
    if paper.withdrawn:
        marks.append("Withdrawn")
    if not paper.url:
        marks.append("Invented")
    return marks


def _other_words(paper: Paper) -> str:
    """Each word once, which makes the index a third smaller."""
    text = " ".join((*map(readable, (*paper.authors, paper.abstract)), *paper.categories))
    return " ".join(dict.fromkeys(_WORD.findall(text.lower())))
