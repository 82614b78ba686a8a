"""Reading a week and its history from the store, as one feed sees them."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache, partial

from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.domain import Buzzword, CountedIn, WeeklyEdition
from brundage.store.papers import get_papers
from brundage.store.state import recall, remember
from brundage.store.terms import Field
from brundage.text.weeks import weeks_before
from brundage.trends.candidates import Reading
from brundage.trends.curves import extended_curves
from brundage.trends.describe import Score, described
from brundage.trends.edition import choose_buzzwords
from brundage.trends.history import PAST_WEEKS, WEEKS_READ, History
from brundage.trends.lives import latest_mentions
from brundage.trends.recount import blocks_between, catch_up, catch_up_names
from brundage.trends.term_records import curves_key

Histories = Mapping[CountedIn, History]


def title_history(context: Context, feed: FeedSettings, week: date) -> History:
    catch_up(context, "title", weeks_before(week, WEEKS_READ - 1), week)
    return _history(context, feed, "title", week)


def histories_with(context: Context, feed: FeedSettings, titles: History) -> Histories:
    """The titles, and the names in abstracts if there are enough of those."""
    catch_up_names(context, titles.week)
    names = _history(context, feed, "names", titles.week)
    return {CountedIn.TITLES: titles} | ({CountedIn.ABSTRACTS: names} if names.is_enough else {})


def find_buzzwords(
    context: Context, histories: Histories, earlier: Sequence[WeeklyEdition], score: Score
) -> tuple[Buzzword, ...]:
    since = weeks_before(histories[CountedIn.TITLES].week, PAST_WEEKS)
    followed = latest_mentions(edition for edition in earlier if edition.day >= since)
    with context.db.read() as tx:
        readings = {
            counted_in: Reading(counted_in, history, partial(get_papers, tx))
            for counted_in, history in histories.items()
        }
        shown = {
            paper.id for each in earlier for term in each.buzzwords for paper in term.examples[:1]
        }
        buzzwords = []
        for counted in choose_buzzwords(readings, followed, context.settings.weekly.max_terms):
            buzzwords.append(described(counted, readings, score, shown))
            shown.update(paper.id for paper in buzzwords[-1].examples[:1])
    return tuple(buzzwords)


def save_curves(context: Context, histories: Histories, editions: Sequence[WeeklyEdition]) -> None:
    """`editions` are all of one feed, and the last is that of the histories' week."""
    key = curves_key(editions[-1].categories, editions[-1].never_categories)
    with context.db.read() as tx:
        kept = recall(tx, key) or {}
    curves = extended_curves(kept, latest_mentions(editions).values(), histories)
    with context.db.write() as tx:
        remember(tx, key, curves)


def start_curves(context: Context, editions: Sequence[WeeklyEdition]) -> None:
    """For editions of release 0.1.0, which counted the titles of every paper and kept no curves."""
    titles = title_history(context, FeedSettings(), editions[-1].day)
    if titles.is_enough:
        save_curves(context, {CountedIn.TITLES: titles}, editions)


def _history(context: Context, feed: FeedSettings, field: Field, week: date) -> History:
    with context.db.read() as tx:
        blocks = list(blocks_between(tx, field, weeks_before(week, WEEKS_READ - 1), week))
    if feed.categories or feed.never_categories:
        covers = cache(lambda categories: feed.covers(categories.split()))
        blocks = [block.only(block.in_categories(covers)) for block in blocks]
    return History(week, filter(len, blocks))
