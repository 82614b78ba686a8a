"""Finding the stored papers of a list's entries, and keeping the entries that have none."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from brundage.domain import Pick, Reference
from brundage.picks.reading_lists.titles import TitleIndex, has_stray_id, matchable_keys, title_keys
from brundage.store import picks as store
from brundage.store.database import Transaction
from brundage.store.papers import get_papers
from brundage.store.references import reference_key, remove_references, save_references

log = logging.getLogger(__name__)

MOST_KEPT = 20_000


@dataclass(frozen=True)
class Identified:
    """`entries` have the ids of their papers where those are known.

    `to_keep` must wait for arXiv: to be searched for, or for their id to be checked. `settled` are
    the keys of entries that no longer have to.
    """

    entries: list[Reference]
    strays: list[Reference]
    to_keep: list[Reference]
    settled: list[str]

    @property
    def picks(self) -> list[Pick]:
        return [as_pick(entry, entry.paper_id) for entry in self.entries if entry.paper_id]


def as_pick(entry: Reference, paper_id: str) -> Pick:
    return Pick(paper_id, entry.picked_on, entry.liked, entry.votes)


def identify(tx: Transaction, references: Sequence[Reference]) -> Identified:
    papers = get_papers(
        tx, {entry.paper_id for entry in references if entry.paper_id and entry.title}
    )
    checked, strays = [], []
    for entry in references:
        if entry.paper_id and has_stray_id(entry, papers.get(entry.paper_id)):
            strays.append(entry)
            entry = replace(entry, paper_id=None)
        checked.append(entry)

    titles = stored_titles_of(tx, [entry for entry in checked if not entry.paper_id])
    entries, to_keep, settled = [], [], []
    for entry in checked:
        if entry.paper_id:
            is_kept = entry.paper_id not in papers and bool(entry.title and entry.authors)
        elif paper := titles.match(entry):
            settled.append(reference_key(entry))
            entry, is_kept = replace(entry, paper_id=paper.id), False
        else:
            # A title too short to search for, or in another script, still teaches by its abstract.
            is_kept = entry.may_search and bool(
                matchable_keys(entry) or (entry.title and entry.abstract)
            )
        entries.append(entry)
        if is_kept:
            to_keep.append(entry)
    if len(to_keep) > MOST_KEPT:
        log.warning("Only %s entries are searched for or checked on arXiv.", f"{MOST_KEPT:,}")
        to_keep.sort(key=lambda entry: bool(entry.paper_id))
    return Identified(entries, strays, to_keep[:MOST_KEPT], settled)


def stored_titles_of(tx: Transaction, entries: Sequence[Reference]) -> TitleIndex:
    """The stored papers that have the title of any of these entries."""
    wanted = {key for entry in entries for key in matchable_keys(entry)}
    titles = store.stored_titles(tx) if wanted else ()
    ids = [paper_id for paper_id, title in titles if not wanted.isdisjoint(title_keys(title))]
    return TitleIndex(get_papers(tx, ids).values())


def save_identified(
    tx: Transaction, curator: str, found: Identified, *, from_zotero: bool = False
) -> store.SavedPicks:
    """What Zotero holds never reverses a judgement."""
    # A pick that was made before stands, whatever this entry turns out to be.
    earlier = {pick.paper_id for pick in store.picks_of(tx, curator)} if found.to_keep else set()
    remove_references(tx, curator, found.settled)
    kept = [entry for entry in found.to_keep if entry.paper_id not in earlier]
    save_references(tx, curator, kept, from_zotero=from_zotero)
    return store.save_picks(
        tx, curator, found.picks, may_reverse=not from_zotero, from_zotero=from_zotero
    )


def warn_of_strays(strays: Sequence[Reference]) -> None:
    for entry in strays:
        log.warning(
            "The entry “%s” gives the id %s, which is another work's. The id was ignored.",
            entry.title[:80],
            entry.paper_id,
        )
