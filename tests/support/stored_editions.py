"""Editions stored with no model and no outbox, for tests and benchmarks of what reads them."""

from brundage.domain import Buzzword, DailyEdition, Entry, Verdict, WeeklyEdition
from brundage.store.editions import add_edition
from brundage.store.papers import save_papers
from brundage.store.state import remember
from brundage.trends.term_records import curves_key, term_key


def make_day(papers, verdicts=None, feed="main", **fields):
    """The papers in falling order of score. Unless `verdicts` says otherwise, all passed."""
    verdicts = verdicts or [Verdict.PASSED] * len(papers)
    entries = tuple(
        Entry(paper, 0.9 - 0.8 * rank / len(papers), verdict, f"Reason {rank}")
        for rank, (paper, verdict) in enumerate(zip(papers, verdicts, strict=True))
    )
    defaults = {"papers_read": 100, "model": "daily-papers", "model_version": 1, "entries": entries}
    days = {"first_day": papers[0].day, "day": papers[0].day}
    return DailyEdition(feed, **defaults | days | fields)


def make_week(monday, examples, terms=("world model",), feed="main"):
    curve = (*[1, 3, 0, 2] * 6, 9, 21)
    rises = tuple(Buzzword(term, 21, 2.5, 1, 8.0, curve, tuple(examples)) for term in terms)
    return WeeklyEdition(feed, monday, 500, rises, "An Imagined Title")


def keep_curves(bot, start, terms):
    """As `weekly` does. `terms` has each term's state, and its weekly counts from `start` on."""
    curves = {
        term_key(term): {"start": start.isoformat(), "state": state, "curve": curve}
        for term, (state, curve) in terms.items()
    }
    with bot.context() as context, context.db.write() as tx:
        remember(tx, curves_key((), ()), curves)


def store_editions(bot, *editions, awaiting_approval=False):
    """Store the editions with their papers, and return their ids."""
    with bot.context() as context, context.db.write() as tx:
        save_papers(tx, [paper for edition in editions for paper in _papers_of(edition)])
        return [
            add_edition(tx, edition, bot.clock.now(), awaiting_approval=awaiting_approval)
            for edition in editions
        ]


def _papers_of(edition):
    if isinstance(edition, DailyEdition):
        return [entry.paper for entry in edition.entries]
    return [paper for rise in edition.buzzwords for paper in rise.examples]
