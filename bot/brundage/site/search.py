"""The search indexes. They are scripts, since `file://` pages cannot fetch."""

import json
import re
from collections.abc import Callable, Iterable

from brundage.domain import Entry, Paper
from brundage.site.addresses import Section
from brundage.site.content import Day
from brundage.site.wording import long_date, marks
from brundage.store.site import Outline
from brundage.text.tex import readable
from brundage.trends.term_records import TermRecord

# Hyphens stay, so that the page can match `fine-tuning` as one word and as two.
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
# So that the index stays text even if someone pastes it into a page.
_MARKUP = {ord(char): f"\\u{ord(char):04x}" for char in "<>&"}


def paper_index(
    section: Section, outlines: Iterable[Outline], read_day: Callable[[Outline], Day]
) -> str:
    """The picks and near misses of some editions."""
    editions = [
        {
            "day": day.outline.day.isoformat(),
            "date": long_date(day.outline.day),
            "page": section.edition(day.outline.day),
            "feed": section.title,
            "papers": [_paper(entry) for entry in (*day.chosen, *day.near_misses)],
        }
        for day in map(read_day, outlines)
    ]
    return _call("addEditions", editions)


def term_index(section: Section, terms: Iterable[TermRecord]) -> str:
    found = [
        {
            "title": term.latest.term,
            "expansion": term.latest.expansion,
            "meaning": term.defined.meaning if term.defined else "",
            "day": term.first_week.isoformat(),
            "date": long_date(term.first_week),
            "page": section.term(term.key),
            "feed": section.title,
        }
        for term in terms
    ]
    return _call("addTerms", found)


def _call(function: str, argument: object) -> str:
    return f"{function}(\n{json.dumps(argument, separators=(',', ':')).translate(_MARKUP)});\n"


def _paper(entry: Entry) -> dict[str, object]:
    paper = entry.paper
    return {
        "id": paper.id,
        "title": readable(paper.title),
        "authors": [readable(name) for name in paper.authors],
        "words": _other_words(paper),
        "marks": marks(paper),
        "picked": entry.verdict.chosen,
    }


def _other_words(paper: Paper) -> str:
    """Each word once, which makes the index a third smaller."""
    categories = (category.replace(".", "-") for category in paper.categories)
    text = " ".join((readable(paper.abstract), *categories))
    return " ".join(dict.fromkeys(_WORD.findall(text.lower())))
