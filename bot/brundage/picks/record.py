"""Recording, listing and removing a curator's picks."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from brundage.config.base import NAME_PATTERN
from brundage.context import Context
from brundage.domain import Paper, Pick, Reference
from brundage.errors import InputError
from brundage.picks.reading_lists.files import ReadingList, read_list
from brundage.picks.reading_lists.titles import certain_match, matchable_keys, title_key
from brundage.store import picks as store
from brundage.store.papers import get_papers
from brundage.text.cleaning import one_line
from brundage.text.mentions import named_ids

log = logging.getLogger(__name__)

_PROBLEMS_SHOWN = 20
_LIKE_A_FILE = re.compile(r"\.(?:bib|ris|csv|tsv|json|enex|html?|md|txt|zip|js)$", re.IGNORECASE)


@dataclass(frozen=True)
class Added:
    """`skipped` counts the files and entries that could not be read."""

    ids: list[str]
    saved: store.SavedPicks
    matched_by_title: int
    not_on_arxiv: int
    skipped: int


def add_picks(
    context: Context,
    curator: str,
    sources: Sequence[str],
    *,
    liked: bool = True,
    day_first: bool | None = None,
    dry_run: bool = False,
) -> Added:
    """Record the papers that these files, ids and links name. This uses no network."""
    if (
        not re.fullmatch(NAME_PATTERN, curator)
        or named_ids(curator)
        or _LIKE_A_FILE.search(curator)
    ):
        raise InputError(
            f"{curator!r} cannot be a curator's name. Give a name of letters, digits and dashes "
            "first, as in `brundage picks add me library.bib`."
        )
    today = context.clock.now().date()
    found = _read_all(sources, today, day_first)
    references = _match_titles(context, found.references)
    picks = [
        Pick(r.paper_id, r.picked_on, liked and r.liked, r.votes).no_later_than(today)
        for r in references
        if r.paper_id
    ]
    if not picks and not found.problems:
        log.warning(
            "Nothing there names an arXiv paper. An entry needs an arXiv link or id, or the title "
            "of a stored paper: `brundage backfill` and `import` store more."
        )
    if dry_run:
        with context.db.read() as tx:
            saved, _ = store.plan_picks(tx, curator, picks)
    else:
        with context.db.write() as tx:
            saved = store.save_picks(tx, curator, picks)
    return Added(
        ids=list(dict.fromkeys(pick.paper_id for pick in picks)),
        saved=saved,
        matched_by_title=len(picks) - sum(bool(entry.paper_id) for entry in found.references),
        not_on_arxiv=len(references) - len(picks),
        skipped=len(found.problems),
    )


def remove_picks(context: Context, curator: str, sources: Sequence[str] | None) -> int:
    """Remove the picks that these files, ids and links name; with None, all of them."""
    _require_curator(context, curator)
    ids = None
    if sources is not None:
        found = _read_all(sources, context.clock.now().date(), day_first=True)
        if found.problems:
            raise InputError("Nothing was removed. Mend what is named above and try again.")
        ids = [r.paper_id for r in _match_titles(context, found.references) if r.paper_id]
    with context.db.write() as tx:
        return store.remove_picks(tx, curator, ids)


def list_picks(context: Context, curator: str) -> list[tuple[Pick, str | None]]:
    _require_curator(context, curator)
    with context.db.read() as tx:
        return list(store.titled_picks(tx, curator))


def list_curators(context: Context) -> dict[str, int]:
    with context.db.read() as tx:
        return store.curators(tx)


def _require_curator(context: Context, curator: str) -> None:
    if curator not in (known := list_curators(context)):
        nearest = get_close_matches(curator, known, 1)
        hint = f"Did you mean {nearest[0]}?" if nearest else "`brundage picks add` records some."
        raise InputError(f"{one_line(curator)} has no picks. {hint}")


def _read_all(sources: Sequence[str], today: date, day_first: bool | None) -> ReadingList:
    """One bad file does not keep the others from being read."""
    whole = ReadingList()
    for source in sources:
        try:
            part = _read(source, today, day_first)
        except InputError as error:
            if len(sources) == 1:
                raise
            part = ReadingList(problems=[str(error)])
        whole.references += part.references
        whole.problems += part.problems
        for warning in part.warnings:
            log.warning("%s", warning)
    for problem in whole.problems[:_PROBLEMS_SHOWN]:
        log.error("%s", problem)
    if len(whole.problems) > _PROBLEMS_SHOWN:
        log.error("%s more could not be read.", len(whole.problems) - _PROBLEMS_SHOWN)
    return whole


def _read(source: str, today: date, day_first: bool | None) -> ReadingList:
    if source == "-" or os.path.exists(source):  # noqa: PTH110 (Path's fails on a long link.)
        return read_list(Path(source), day_first)
    if ids := [paper_id for part in source.split(",") for paper_id in named_ids(part)]:
        return ReadingList([Reference(paper_id, today) for paper_id in ids])
    raise InputError(f"{one_line(source)[:200]} is neither a file nor an arXiv id or link.")


def _match_titles(context: Context, references: list[Reference]) -> list[Reference]:
    """Give entries that have no id that of the stored paper with their title."""
    if not (keys := matchable_keys(references)):
        return references
    same_title: dict[bytes, list[Paper]] = defaultdict(list)
    with context.db.read() as tx:
        ids = [key for key, title in store.stored_titles(tx) if title_key(title) in keys]
        for paper in get_papers(tx, ids).values():
            same_title[title_key(paper.title)].append(paper)
    return [
        entry
        if entry.paper_id
        else replace(entry, paper_id=certain_match(entry, same_title[title_key(entry.title)]))
        for entry in references
    ]
