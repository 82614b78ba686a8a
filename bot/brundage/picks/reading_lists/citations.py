"""Which arXiv paper a bibliography's entry is, as opposed to those that it merely cites."""

import re
from collections.abc import Iterable
from datetime import date

from brundage.domain import Reference
from brundage.picks.reading_lists.works import LONGEST_TITLE
from brundage.text.mentions import bare_id, mentioned_ids

_CITING = re.compile(
    r"\b(?:see|cf|compared?|cites|cited|overlaps?|extends|builds|based on|follow-?up|related|"
    r"similar|supersed\w+|reply|response|comment on|companion|sequel|contrast|unlike|read|"
    r"references|erratum|improv\w+|uses|using|inspired|following|baseline)\b"
    # As in "extended version of arXiv:", but not "submitted to arXiv:".
    r"|\b(?:of|with|than|like|by|(?<!submitted )(?<!posted )(?<!uploaded )(?<!link )to) \S*$",
    re.IGNORECASE,
)
# The name of a PDF saved from arXiv, or the title of an abstract page.
_ARXIV_FILE_NAME = re.compile(
    r"(?:^|[/\\:;])\s*(\d{4}\.\d{4,5})v\d+\.pdf|^\[(\d{4}\.\d{4,5})(?:v\d+)?\] ", re.ASCII
)
_ARXIV = re.compile(r"\b(?:arxiv|corr)\b", re.IGNORECASE)


def own_id(
    *,
    addresses: Iterable[str],
    venues: Iterable[str] = (),
    numbers: Iterable[str] = (),
    notes: Iterable[str] = (),
    files: Iterable[str] = (),
) -> str | None:
    """The id from the most trustworthy field that has one.

    `addresses` are links and DOIs. `numbers` (volume, pages, report number) count as ids if a
    venue (journal, publisher, archive) is arXiv. `files` are names of files and pages.
    Abstracts are left out: they cite other papers.
    """
    venues, numbers = list(venues), list(numbers)
    for text in (*addresses, *venues, *numbers):
        if found := mentioned_ids(text):
            return found[0]
    on_arxiv = any(map(_ARXIV.search, venues))
    for number in map(str.strip, numbers):
        if (on_arxiv or number.startswith("abs/")) and (
            paper_id := bare_id(number.removeprefix("abs/"))
        ):
            return paper_id
    for note in notes:
        if found := uncited_ids(note):
            return found[0]
    for text in files:
        if name := _ARXIV_FILE_NAME.search(text):
            return bare_id(name[1] or name[2])
    return None


def uncited_ids(note: str) -> list[str]:
    """The ids in a note, but for those after words such as "see also"."""
    if not mentioned_ids(note):
        return []
    lines = (line for line in note.splitlines() if not _CITING.search(_before_mention(line)))
    return [paper_id for line in lines for paper_id in mentioned_ids(line)]


def bookmark(address: str, title: str, added: date | None) -> Reference:
    """Most bookmarks are no papers, and their titles are not arXiv's business."""
    title = title[:LONGEST_TITLE]
    paper_id = own_id(addresses=[address], notes=[title], files=[title, address])
    return Reference(paper_id, added, title, may_search=False)


def _before_mention(line: str) -> str:
    return re.split(r"\d{4}\.\d{4}|/\d{7}", line, maxsplit=1)[0].rstrip()
