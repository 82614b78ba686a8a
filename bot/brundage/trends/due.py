"""Which weeks still await their buzzwords. The idle service asks this, so it stays light."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

from brundage.context import Context
from brundage.store.papers import papers_per_day
from brundage.store.state import recall, remember
from brundage.text.weeks import monday_of, weeks_before

_SETTLED = "weekly.settled"
# After a longer outage, older weeks are no news.
_MOST_WEEKS_MADE_UP = 8


def weekly_is_due(context: Context) -> bool:
    return any(feed.posts_weekly for feed in context.settings.feeds.values()) and bool(
        weeks_due(context)
    )


def last_complete_week(context: Context) -> date:
    today = context.clock.now().astimezone(ZoneInfo(context.settings.service.timezone)).date()
    return weeks_before(monday_of(today), 1)


def weeks_due(context: Context) -> list[date]:
    """The complete weeks since the last one settled, oldest first. At first, only the latest."""
    latest = last_complete_week(context)
    with context.db.read() as tx:
        settled = recall(tx, _SETTLED)
    behind = (latest - date.fromisoformat(settled)).days // 7 if settled else 1
    if behind < 0:  # It was settled by a clock that was ahead.
        behind = 1
    return [weeks_before(latest, back) for back in range(min(behind, _MOST_WEEKS_MADE_UP))][::-1]


def settle(context: Context, week: date) -> None:
    """A week stays open until a paper of its Friday or later is stored: the clock may be ahead."""
    with context.db.write() as tx:
        if papers_per_day(tx, week + timedelta(days=4)):
            remember(tx, _SETTLED, week.isoformat())
