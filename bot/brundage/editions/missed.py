"""Much-voted papers of the last days that a feed did not choose."""

from dataclasses import replace
from datetime import timedelta

from brundage.config.audience import is_private
from brundage.context import Context
from brundage.domain import DailyEdition, Entry, Paper, Verdict
from brundage.editions.judge import Judge
from brundage.editions.select import ruling
from brundage.scoring.batch import Batch
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.editions import already_chosen
from brundage.store.papers import get_papers
from brundage.store.picks import recent_votes
from brundage.text.categories import in_categories

# Long enough for Thursday's picks to get a second chance after the weekend.
_PICKED_WITHIN = timedelta(days=5)
# A curator may pick an old paper, which is no news.
_LISTED_WITHIN = timedelta(days=30)


def with_missed(context: Context, judge: Judge, edition: DailyEdition) -> DailyEdition:
    """They follow the day's own picks. A day that has none has no thread for them to end."""
    if judge.feed.topic or not (judge.feed.missed_papers and edition.chosen):
        return edition
    if not _may_name_picks(context, judge):
        return edition
    found = _most_voted(context, judge, edition)[: judge.feed.missed_papers]
    if not found:
        return edition
    scores = judge.scorer.scores(Batch([paper for paper, _ in found])).tolist()
    missed = [
        Entry(paper, score, Verdict.MISSED, f"Missed earlier, now at {votes:,} votes.", votes=votes)
        for (paper, votes), score in zip(found, scores, strict=True)
    ]
    ids = {entry.paper.id for entry in missed}
    rest = [e for e in edition.entries if not e.verdict.chosen and e.paper.id not in ids]
    return replace(edition, entries=(*edition.chosen, *missed, *rest))


def _may_name_picks(context: Context, judge: Judge) -> bool:
    """Missed papers are the curator's picks, and a list of the operator's own may be private."""
    curator = context.settings.curators.get(judge.model)
    return (
        judge.model in SHIPPED_NAMES
        or bool(curator and curator.daily_papers)
        or is_private(context.settings, judge.name)
        or "missed_papers" in judge.feed.model_fields_set
    )


def _most_voted(context: Context, judge: Judge, edition: DailyEdition) -> list[tuple[Paper, int]]:
    with context.db.read() as tx:
        votes = recent_votes(tx, judge.model, edition.day - _PICKED_WITHIN, before=edition.day)
        ids = [paper_id for paper_id in votes if votes[paper_id] >= judge.feed.missed_min_votes]
        seen = already_chosen(tx, judge.name, ids) | {entry.paper.id for entry in edition.chosen}
        papers = get_papers(tx, set(ids) - seen).values()
    # Picks are stored whatever their category.
    categories = judge.feed.categories or context.settings.arxiv.categories
    wanted = [
        (paper, votes[paper.id])
        for paper in papers
        if edition.day - _LISTED_WITHIN <= paper.day <= edition.day
        and in_categories(paper.categories, categories)
        and ruling(paper, judge.feed, judge.steering) in (None, Verdict.ALWAYS)
    ]
    return sorted(wanted, key=lambda each: (-each[1], each[0].id))
