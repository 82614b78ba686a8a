"""The daily job: poll, score, select, post."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from brundage.context import Context
from brundage.domain import DailyEdition
from brundage.editions.editor import Editor
from brundage.editions.judge import Judge, Judgement, Judges, judge_papers
from brundage.errors import ArxivError, BrundageError, InputError, StoreError
from brundage.models.first_model import train_first_model
from brundage.models.registry import load_card
from brundage.models.thumbs import learn_from_thumbs
from brundage.picks.wrong_clock import undo_future_dates
from brundage.posting.deliver import deliver
from brundage.posting.publish import preview, publish
from brundage.posting.renamed_feeds import follow_renamed_feeds
from brundage.store.arrivals import Due, follow_from, growing_day
from brundage.store.editions import find_editions
from brundage.store.papers import papers_of_day
from brundage.store.reading import save_ranking
from brundage.text.cleaning import counted
from brundage.trends.term_counts import refresh_term_counts
from brundage.workflows.due_days import due_editions, start_new_feeds
from brundage.workflows.prune import prune

log = logging.getLogger(__name__)

# Enough for a run that starts with the announcement, at 20:00, to outlast midnight.
_PATIENCE = timedelta(hours=5)
_PATIENCE_OF_A_DRY_RUN = timedelta(minutes=1)


@dataclass
class DailyReport:
    """`failures` did not stop the run: what could be posted in spite of them, was."""

    editions: list[DailyEdition] = field(default_factory=list)
    failures: list[BrundageError] = field(default_factory=list)

    @contextmanager
    def surviving(self, *kinds: type[BrundageError]) -> Iterator[None]:
        try:
            yield
        except kinds as failure:
            if str(failure) not in map(str, self.failures):
                self.failures.append(failure)


def run_daily(
    context: Context,
    *,
    polling: bool = True,
    day: date | None = None,
    dry_run: bool = False,
    model: str | None = None,
    feed: str | None = None,
    patience: timedelta = _PATIENCE,
) -> DailyReport:
    """Make each feed's edition of the days that are due, or of `day`, and deliver the outbox.

    `patience` is the longest wait for a listing to stop growing.
    """
    report, settings = DailyReport(), context.settings
    # A topic is a feed's whole point, so --model replaces it only in a feed that was named.
    stand_ins = {
        name: model if feed or not settings.feeds[name].topic else None
        for name in ([settings.feed_named(feed)[0]] if feed else settings.feeds)
    }
    ready = {}
    for name, stand_in in stand_ins.items():
        with report.surviving(InputError):
            if stand_in:
                load_card(context, stand_in)  # A mistyped name should not wait for the poll.
            else:
                train_first_model(context, settings.feeds[name].model, fetch=polling)
            ready[name] = stand_in
    if model and report.failures:
        return report

    if polling:
        from brundage.papers.poll import poll

        with report.surviving(ArxivError):
            poll(context, _PATIENCE_OF_A_DRY_RUN if dry_run else patience)
    undo_future_dates(context)
    follow_renamed_feeds(context)
    # Only now, since thumbs and mutes may have come in while the poll waited.
    judges = _judges(context, ready, report)
    start_new_feeds(context)
    with context.db.read() as tx:
        growing = growing_day(tx)
    if growing and not dry_run:
        log.info("arXiv may still be adding to %s: its edition waits for the next poll.", growing)
    if day is None:
        work = _due_work(context, judges, dry_run)
    else:
        work = _work_of_day(context, judges, day, dry_run) if dry_run or day != growing else {}
    editor = Editor(context)
    for due, sharing in work.items():
        for judge, judgement in judge_papers(context, sharing, due.paper_ids):
            edition = editor.finished(judge, _draft(judge, due, judgement))
            if not dry_run:
                with context.db.write() as tx:
                    save_ranking(tx, judge.name, due.day, judgement.ranking)
            if _issue(context, edition, dry_run, was_due=day is None):
                report.editions.append(edition)
    if not dry_run:
        report.failures += deliver(context).problems
    if polling:
        refresh_term_counts(context)
    if not dry_run:
        with report.surviving(StoreError):
            prune(context)
    return report


def _judges(
    context: Context, stand_ins: Mapping[str, str | None], report: DailyReport
) -> list[Judge]:
    """`stand_ins` has each feed's name, with the model to use instead of its own, if any."""
    loader, judges = Judges(context), []
    for name, stand_in in stand_ins.items():
        with report.surviving(InputError):
            learn_from_thumbs(context, stand_in or context.settings.feeds[name].model)
            judges.append(loader.of(name, stand_in))
    return judges


def _due_work(context: Context, judges: Sequence[Judge], dry_run: bool) -> dict[Due, list[Judge]]:
    work = defaultdict(list)
    for judge in judges:
        if not (editions := due_editions(context, judge.name, dry_run)):
            log.info("%s: no new papers to choose from.", judge.name)
        for due in editions:
            work[due].append(judge)
    return dict(sorted(work.items(), key=lambda item: item[0].day))


def _work_of_day(
    context: Context, judges: Sequence[Judge], day: date, dry_run: bool
) -> dict[Due, list[Judge]]:
    sharing = []
    with context.db.read() as tx:
        if not (ids := tuple(paper.id for paper in papers_of_day(tx, day))):
            log.info("No papers are stored under %s. `import` and `backfill` store some.", day)
            return {}
        for judge in judges:
            if not find_editions(tx, feed=judge.name, kind="daily", first=day, last=day):
                sharing.append(judge)
                continue
            log.info("%s: %s has its edition already.", judge.name, day)
            if dry_run:
                sharing.append(replace(judge, ignores_posted=True))
    return {Due(day, day, ids): sharing} if sharing else {}


def _draft(judge: Judge, due: Due, judgement: Judgement) -> DailyEdition:
    return DailyEdition(
        feed=judge.name,
        first_day=due.first_day,
        day=due.day,
        papers_read=len(judgement.ranking),
        model=judge.model,
        model_version=judge.model_version,
        entries=judgement.entries,
    )


def _issue(context: Context, edition: DailyEdition, dry_run: bool, was_due: bool) -> bool:
    """False if another worker got there first."""
    if not dry_run:
        if not publish(context, edition):
            return False
        if was_due:
            with context.db.write() as tx:
                follow_from(tx, edition.feed, edition.first_day)
    chosen, read = len(edition.chosen), edition.papers_read
    outcome = f"{edition.feed}: chose {chosen} of {counted(read, 'paper')} for {edition.day}"
    remark = " (a dry run: nothing is posted)" if dry_run else ""
    log.info("%s%s.", outcome, remark, extra={"feed": edition.feed, "chosen": chosen, "read": read})
    if dry_run:
        preview(context, edition)
    return True
