"""Recording, listing and removing a curator's picks."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from brundage.config.base import NAME_PATTERN
from brundage.context import Context
from brundage.domain import Pick, Reference
from brundage.errors import InputError
from brundage.picks.background import gather_background
from brundage.picks.identify import Identified, identify, save_identified, warn_of_strays
from brundage.picks.reading_lists.files import ReadingList, read_list
from brundage.store import picks as store
from brundage.store.references import (
    WORK_PREFIX,
    is_work,
    reference_key,
    references_of,
    remove_references,
)
from brundage.text.cleaning import one_line
from brundage.text.mentions import named_ids

log = logging.getLogger(__name__)

_PROBLEMS_SHOWN = 20
_LIKE_A_FILE = re.compile(r"\.(?:bib|ris|csv|tsv|json|enex|html?|md|txt|zip|js)$", re.IGNORECASE)


@dataclass(frozen=True)
class Added:
    """`works` counts the entries not on arXiv that teach by their own text, and `skipped` the files
    and entries that could not be read."""

    ids: list[str]
    saved: store.SavedPicks
    matched_by_title: int
    not_on_arxiv: int
    works: int
    skipped: int


def add_picks(
    context: Context,
    curator: str,
    sources: Sequence[str],
    *,
    liked: bool = True,
    day_first: bool | None = None,
    dry_run: bool = False,
    fetch: bool = False,
) -> Added:
    """Record the papers that these files, ids and links name. Only `fetch` uses the network."""
    _check_name(curator)
    today = context.clock.now().date()
    listed = _read_all(sources, today, day_first)
    references = [entry.no_later_than(today) for entry in listed.references]
    if not liked:
        references = [replace(entry, liked=False) for entry in references]
    with context.db.read() as tx:
        earlier = {pick.paper_id: pick.liked for pick in store.picks_of(tx, curator)}
        found = identify(tx, references)
    warn_of_strays(found.strays)
    if not dry_run:
        with context.db.write() as tx:
            save_identified(tx, curator, found)
        if fetch:
            gather_background(context, curator, only_if_missing=True)
        if fetch and found.to_keep:
            with context.db.read() as tx:
                found = identify(tx, references)
    added = _summary(found, earlier, len(listed.problems))
    if not (added.ids or added.works or added.skipped):
        log.warning(
            "Nothing there names an arXiv paper. An entry needs an arXiv link or id, or its whole "
            "title."
        )
    return added


def remove_picks(context: Context, curator: str, sources: Sequence[str] | None) -> int:
    """Remove the picks that these files, ids and links name; with None, all of them."""
    _require_curator(context, curator)
    names = sources or ()
    keys = {name.removeprefix(WORK_PREFIX) for name in names if name.startswith(WORK_PREFIX)}
    others = [name for name in names if not name.startswith(WORK_PREFIX)]
    listed = _read_all(others, context.clock.now().date(), day_first=True)
    if listed.problems:
        raise InputError("Nothing was removed. Mend what is named above and try again.")
    with context.db.read() as tx:
        found = identify(tx, listed.references)
    ids = {pick.paper_id for pick in found.picks}
    keys.update(found.settled, map(reference_key, found.entries))
    with context.db.write() as tx:
        named = [
            stored
            for stored in references_of(tx, curator)
            if sources is None or stored.key in keys or stored.reference.paper_id in ids
        ]
        remove_references(tx, curator, [stored.key for stored in named])
        works = sum(_is_not_on_arxiv(stored.reference) for stored in named)
        return works + store.remove_picks(tx, curator, None if sources is None else list(ids))


def list_picks(context: Context, curator: str) -> list[tuple[Pick, str | None]]:
    _require_curator(context, curator)
    with context.db.read() as tx:
        return list(store.titled_picks(tx, curator))


def list_works(context: Context, curator: str) -> dict[str, Reference]:
    """The curator's works that are not on arXiv, by the ids that `remove_picks` takes."""
    with context.db.read() as tx:
        stored = references_of(tx, curator)
    return {WORK_PREFIX + s.key: s.reference for s in stored if _is_not_on_arxiv(s.reference)}


def list_curators(context: Context) -> dict[str, store.PickCounts]:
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


def _check_name(curator: str) -> None:
    is_source = named_ids(curator) or _LIKE_A_FILE.search(curator)
    if is_source or not re.fullmatch(NAME_PATTERN, curator):
        raise InputError(
            f"{curator!r} cannot be a curator's name. Give a name of letters, digits and dashes "
            "first, as in `brundage picks add me library.bib`."
        )


def _is_not_on_arxiv(entry: Reference) -> bool:
    return not entry.paper_id and is_work(entry)


def _summary(found: Identified, earlier: Mapping[str, bool], skipped: int) -> Added:
    liked = {entry.paper_id: entry.liked for entry in found.entries if entry.paper_id}
    known = sum(earlier.get(paper_id) == is_liked for paper_id, is_liked in liked.items())
    new = len(liked.keys() - earlier.keys())
    return Added(
        ids=list(liked),
        saved=store.SavedPicks(new, known, len(liked) - new - known),
        matched_by_title=len(found.settled),
        not_on_arxiv=sum(not entry.paper_id for entry in found.entries),
        works=sum(map(_is_not_on_arxiv, found.to_keep)),
        skipped=skipped,
    )
