"""Fetching the papers of a curator's picks: by id, and by title for entries that have none."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from brundage.context import Context
from brundage.domain import Paper, Reference
from brundage.papers.arxiv.title_query import title_query
from brundage.picks.fetcher import Fetcher
from brundage.picks.identify import as_pick, stored_titles_of, warn_of_strays
from brundage.picks.reading_lists.titles import TitleIndex, has_stray_id
from brundage.progress import progress
from brundage.store.papers import get_papers, save_papers
from brundage.store.picks import ids_to_look_up, note_unknown, remove_picks, save_picks
from brundage.store.references import (
    StoredReference,
    is_work,
    note_searched,
    references_of,
    remove_references,
    save_references,
)
from brundage.text.cleaning import counted
from brundage.text.mentions import issued_by

log = logging.getLogger(__name__)

_SEARCH_AGAIN_AFTER = timedelta(days=90)
_IDS_SHOWN = 10
_TITLES_PER_REQUEST = 15
_MOST_RESULTS = 150
# Some ten minutes' worth. The rest teach by their own text until the next sync.
_MOST_TITLES_A_RUN = 1500


def has_papers_to_look_up(context: Context, curator: str) -> bool:
    return bool(_missing_ids(context, curator) or _due_for_search(context, curator))


def look_up_papers(fetcher: Fetcher, curator: str) -> set[str]:
    """Store the papers that are missing, and return their ids."""
    context = fetcher.context
    found = _look_up_ids(fetcher, _missing_ids(context, curator))
    _check_ids(context, curator)
    if due := _due_for_search(context, curator):
        with context.db.read() as tx:
            stored = stored_titles_of(tx, [entry.reference for entry in due])
        found |= _record_matches(context, curator, due, stored)
        found |= _search_titles(fetcher, curator, _due_for_search(context, curator))
    return found


def _missing_ids(context: Context, curator: str) -> list[str]:
    with context.db.read() as tx:
        return ids_to_look_up(tx, curator, context.clock.now().date())


def _look_up_ids(fetcher: Fetcher, ids: Sequence[str]) -> set[str]:
    if not ids:
        return set()
    from brundage.papers.arxiv.search import IDS_PER_REQUEST

    context, found = fetcher.context, set[str]()
    today, work = context.clock.now().date(), f"Looking up {counted(len(ids), 'picked paper')}"
    fetcher.announce(work, math.ceil(len(ids) / IDS_PER_REQUEST))
    with progress(work, len(ids)) as advance:
        for start in range(0, len(ids), IDS_PER_REQUEST):
            batch = ids[start : start + IDS_PER_REQUEST]
            papers = fetcher.search().look_up(issued_by(today, batch))
            found.update(paper.id for paper in papers)
            with context.db.write() as tx:
                save_papers(tx, papers, days_are_estimates=True)
                note_unknown(tx, [key for key in batch if key not in found], today)
            advance(len(batch))
    if unknown := [paper_id for paper_id in ids if paper_id not in found]:
        shown = ", ".join(unknown[:_IDS_SHOWN]) + (", …" if len(unknown) > _IDS_SHOWN else "")
        log.warning("Not on arXiv, so left out of training: %s (%s).", len(unknown), shown)
    return found


def _check_ids(context: Context, curator: str) -> None:
    """Compare entries with the papers that their ids have brought, and undo the wrong picks."""
    claims: dict[str, list[StoredReference]] = defaultdict(list)
    with context.db.read() as tx:
        for stored in references_of(tx, curator):
            if stored.reference.paper_id:
                claims[stored.reference.paper_id].append(stored)
        papers = get_papers(tx, claims)
    if not papers:
        return
    with context.db.write() as tx:
        for paper in papers.values():
            entries = claims[paper.id]
            strays = [entry for entry in entries if has_stray_id(entry.reference, paper)]
            remove_references(tx, curator, [entry.key for entry in entries])
            if len(strays) == len(entries):
                remove_picks(tx, curator, [paper.id])
            for stray in strays:
                warn_of_strays([stray.reference])
                without_id = replace(stray.reference, paper_id=None)
                save_references(tx, curator, [without_id], from_zotero=stray.from_zotero)


def _due_for_search(context: Context, curator: str) -> list[StoredReference]:
    """The latest picked first. A work may reach arXiv later, so it is searched for again."""
    today = context.clock.now().date()
    with context.db.read() as tx:
        unknown = [stored for stored in references_of(tx, curator) if not stored.reference.paper_id]
    due = [
        stored
        for stored in unknown
        if not (stored.searched_on and today - _SEARCH_AGAIN_AFTER < stored.searched_on <= today)
    ]
    return sorted(due, key=lambda stored: stored.reference.picked_on or date.min, reverse=True)


def _search_titles(fetcher: Fetcher, curator: str, due: Sequence[StoredReference]) -> set[str]:
    if not (entries := due[:_MOST_TITLES_A_RUN]):
        return set()
    context, found = fetcher.context, set[str]()
    work = f"Searching for {counted(len(entries), 'title')}"
    fetcher.announce(work, math.ceil(len(entries) / _TITLES_PER_REQUEST))
    with progress(work, len(entries)) as advance:
        for start in range(0, len(entries), _TITLES_PER_REQUEST):
            batch = entries[start : start + _TITLES_PER_REQUEST]
            results = TitleIndex(_search(fetcher, [entry.reference for entry in batch]))
            found |= _record_matches(context, curator, batch, results)
            # A line of notes that is no paper's title is forgotten. Zotero would bring it back.
            lines = [e.key for e in batch if not (is_work(e.reference) or e.from_zotero)]
            with context.db.write() as tx:
                remove_references(tx, curator, lines)
                note_searched(tx, curator, [e.key for e in batch], context.clock.now().date())
            advance(len(batch))
    return found


def _search(fetcher: Fetcher, entries: Sequence[Reference]) -> list[Paper]:
    def ask(entries: Sequence[Reference], narrow: bool) -> list[Paper]:
        queries = (
            title_query(e.title, e.authors.partition("\n")[0], narrow=narrow) for e in entries
        )
        query = " OR ".join(filter(None, queries))
        return fetcher.search().matching(query, _MOST_RESULTS) if query else []

    papers = ask(entries, narrow=False)
    if len(papers) < _MOST_RESULTS:
        return papers
    # A common phrase has filled the answer, and may have crowded out the others' papers.
    titles = TitleIndex(papers)
    for entry in entries:
        if not titles.match(entry):
            papers += ask([entry], narrow=True)
    return papers


def _record_matches(
    context: Context, curator: str, entries: Sequence[StoredReference], titles: TitleIndex
) -> set[str]:
    """Make a pick of each entry whose paper is among these, and return the papers' ids."""
    matches = [(entry, paper) for entry in entries if (paper := titles.match(entry.reference))]
    with context.db.write() as tx:
        save_papers(tx, [paper for _, paper in matches], days_are_estimates=True)
        remove_references(tx, curator, [entry.key for entry, _ in matches])
        for entry, paper in matches:
            pick = as_pick(entry.reference, paper.id)
            save_picks(tx, curator, [pick], may_reverse=False, from_zotero=entry.from_zotero)
    return {paper.id for _, paper in matches}
