"""Why a paper was or was not posted. Nothing is stored, and at most one day's papers are read."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Protocol, runtime_checkable

from brundage.context import Context
from brundage.domain import DailyEdition, Entry, Paper, Verdict
from brundage.editions.editor import with_reasons
from brundage.editions.judge import Judge, Judges, decide
from brundage.editions.select import ruling
from brundage.editions.steered import steered
from brundage.editions.steering import steering_of
from brundage.errors import InputError
from brundage.models.versions import load_version
from brundage.scoring.batch import Batch
from brundage.scoring.scorer import Influence
from brundage.store.arrivals import due_for
from brundage.store.editions import StoredEdition, already_chosen, find_editions, get_edition
from brundage.store.outbox import Post, find_posts
from brundage.store.papers import get_papers, papers_of_day, papers_per_day
from brundage.store.verdicts import edition_that_judged, found_at, was_polled
from brundage.text.cleaning import one_line
from brundage.text.mentions import named_ids

log = logging.getLogger(__name__)

TOPIC = "topic"  # What an edition records in place of a model's name.
_ROUNDING = 1e-5
_LONGEST_BREAK = timedelta(days=30)


@runtime_checkable
class _Accountable(Protocol):
    def influences(self, batch: Batch, row: int) -> list[Influence]: ...


@dataclass(frozen=True)
class Finding:
    """How a feed judged the paper: in `edition` if that is set, and otherwise if it ran now.

    `chosen` holds the thread's papers. `missed` is an edition of the day that never read this one.
    `scored_by` is the model behind `influences`, which is the edition's unless that is gone.
    """

    scored_by: Judge
    entry: Entry
    chosen: Sequence[Entry]
    papers_read: int
    rank: int | None = None
    edition: StoredEdition | None = None
    posts: Sequence[Post] = ()
    missed: StoredEdition | None = None
    has_no_edition: bool = False
    is_due: bool = False
    influences: Sequence[Influence] = ()
    look_alike: Paper | None = None


def explain(
    context: Context, reference: str, feed: str | None, model: str | None
) -> tuple[Paper, list[Finding]]:
    """For one feed or all. With `model`, it is always what would happen."""
    settings, paper = context.settings, _stored_paper(context, reference)
    inquiry = _Inquiry(context, paper)
    names = [settings.feed_named(feed)[0]] if feed or model else list(settings.feeds)
    findings = []
    for name in names:
        try:
            findings.append(inquiry.supposing(name, model) if model else inquiry.of(name))
        except InputError as error:
            # A feed that has no model yet should not keep the others from answering.
            if name == names[-1] and not findings:
                raise
            log.warning("%s: %s", name, error)
    return paper, [_with_detail(context, finding) for finding in findings]


class _Inquiry:
    """Feeds share the paper's day and the models, each of which is loaded only if needed."""

    def __init__(self, context: Context, paper: Paper) -> None:
        self._context, self._paper, self._judges = context, paper, Judges(context)

    def of(self, feed: str) -> Finding:
        paper = self._paper
        with self._context.db.read() as tx:
            judged_in = edition_that_judged(tx, feed, paper.id)
            recorded = get_edition(tx, judged_in) if judged_in else None
        if recorded:
            return self._as_recorded(recorded)
        covering = self._editions(feed, paper.day)
        reader = self._reader(feed, covering[0]) if covering else None
        if reader and (finding := self._as_passed_over(reader)):
            return finding
        with self._context.db.read() as tx:
            due = due_for(tx, feed)
        return replace(
            self.supposing(feed),
            missed=next(iter(covering), None),
            has_no_edition=not covering,
            is_due=bool(due and paper.id in due.paper_ids),
        )

    def supposing(self, feed: str, model: str | None = None) -> Finding:
        judge, papers = self._judges.of(feed, model), self._day.papers
        with self._context.db.read() as tx:
            posted = already_chosen(tx, feed, [paper.id for paper in papers])
        # The day's own edition is what is being replayed, so its choices are open again.
        for stored in self._editions(feed, self._paper.day):
            posted -= {entry.paper.id for entry in daily(stored).chosen}
        scores: list[float] = judge.scorer.scores(self._day).tolist()
        verdicts = decide(judge, self._day, scores, posted)
        entries = [Entry(papers[row], scores[row], verdict) for row, verdict in verdicts.items()]
        entry = next(entry for entry in entries if entry.paper.id == self._paper.id)
        chosen = [other for other in entries if other.verdict.chosen]
        rank = 1 + sum(score > entry.score for score in scores)
        return Finding(judge, entry, chosen, len(papers), rank)

    @cached_property
    def _day(self) -> Batch:
        with self._context.db.read() as tx:
            return Batch(papers_of_day(tx, self._paper.day))

    def _editions(self, feed: str, last: date) -> list[StoredEdition]:
        """From the paper's day on, oldest first."""
        with self._context.db.read() as tx:
            found = find_editions(tx, feed=feed, kind="daily", first=self._paper.day, last=last)
        return found[::-1]

    def _reader(self, feed: str, covering: StoredEdition) -> StoredEdition | None:
        """The edition that read the paper, as far as the records tell."""
        edition = daily(covering)
        with self._context.db.read() as tx:
            arrived = found_at(tx, self._paper.id)
            polled = was_polled(tx, self._paper.day)
            stored = sum(papers_per_day(tx, edition.first_day, edition.day).values())
        if arrived:
            # One that arrives after its day's edition joins the next.
            editions = self._editions(feed, edition.day + _LONGEST_BREAK)
            return next((made for made in editions if arrived <= made.created_at), None)
        # An edition of a polled day reads only what polls found new, unless made with --date.
        return covering if not polled or edition.papers_read >= stored else None

    def _as_recorded(self, stored: StoredEdition) -> Finding:
        edition, paper_id = daily(stored), self._paper.id
        entry = next(entry for entry in edition.entries if entry.paper.id == paper_id)
        with self._context.db.read() as tx:
            posts = [post for post in find_posts(tx, edition_id=stored.id) if paper_id in post.text]
        judge, entry = self._judge_of(edition), replace(entry, paper=self._paper)
        return Finding(judge, entry, edition.chosen, edition.papers_read, None, stored, posts)

    def _as_passed_over(self, stored: StoredEdition) -> Finding | None:
        """An edition keeps only its best papers. None if this one would be among them, if read."""
        edition = daily(stored)
        if len(edition.entries) >= edition.papers_read:
            return None
        judge = self._judge_of(edition)
        score = float(judge.scorer.scores(Batch([self._paper]))[0])
        left_out = [
            e for e in edition.entries if not e.verdict.chosen and e.verdict != Verdict.DROPPED
        ]
        verdict = ruling(self._paper, judge.feed, judge.steering)
        same_model = (judge.model, judge.model_version) == (edition.model, edition.model_version)
        if verdict in (None, Verdict.ALWAYS):
            if same_model and score > min((e.score for e in left_out), default=1) + _ROUNDING:
                return None
            # The threshold may have changed since, but the verdict on a better paper stands.
            below = any(e.verdict == Verdict.BELOW_THRESHOLD for e in left_out)
            below = below or score < judge.feed.threshold
            verdict = Verdict.BELOW_THRESHOLD if below else Verdict.NO_ROOM
        entry = Entry(self._paper, score, verdict or Verdict.NO_ROOM)
        return Finding(judge, entry, edition.chosen, edition.papers_read, None, stored)

    def _judge_of(self, edition: DailyEdition) -> Judge:
        context, name = self._context, edition.feed
        try:
            model = load_version(context, edition.model, edition.model_version)
        except InputError:
            # It was a topic, or the version is no longer kept.
            return self._judges.of(edition.feed)
        with context.db.read() as tx:
            steering = steering_of(tx, context.settings, name, model.name)
        feed, scorer = context.settings.feed_rules(name), steered(context, name, model.scorer)
        return Judge(name, feed, model.name, model.version, scorer, steering)


def daily(stored: StoredEdition) -> DailyEdition:
    assert isinstance(stored.edition, DailyEdition)
    return stored.edition


def _stored_paper(context: Context, reference: str) -> Paper:
    ids = named_ids(reference)
    if len(ids) != 1:
        raise InputError(
            f"{one_line(reference)[:200]} does not name one arXiv paper. "
            "Give an id such as 1706.03762, or a link to the paper."
        )
    with context.db.read() as tx:
        paper = get_papers(tx, ids).get(ids[0])
    if paper is None:
        raise InputError(
            f"{ids[0]} is not stored, so no feed has read it. Polls store new papers in "
            f"{', '.join(context.settings.arxiv.categories)}; `brundage backfill --since DATE` "
            "and `brundage import FILE` store others."
        )
    return paper


def _with_detail(context: Context, finding: Finding) -> Finding:
    scorer, entry = finding.scored_by.scorer, finding.entry
    batch = Batch([entry.paper, *(other.paper for other in finding.chosen)])
    if entry.verdict == Verdict.TOO_SIMILAR and finding.chosen:
        nearest = int(batch.similarity(range(len(batch.papers)))[0, 1:].argmax())
        finding = replace(finding, look_alike=finding.chosen[nearest].paper)
    alone = batch.only([0])
    if not finding.edition:
        [entry] = with_reasons(context, finding.scored_by, [entry], lambda _: alone)
    influences = scorer.influences(alone, 0) if isinstance(scorer, _Accountable) else []
    return replace(finding, entry=entry, influences=influences)
