"""An edition as the messages of a thread."""

from dataclasses import replace

from brundage.config.settings import Settings
from brundage.domain import DailyEdition, Edition, WeeklyEdition
from brundage.posting.compose_daily import daily_messages, near_misses
from brundage.posting.compose_weekly import weekly_messages
from brundage.posting.format import Format
from brundage.posting.messages import Message, clipped
from brundage.text.cleaning import one_line


def compose(edition: Edition, settings: Settings, channel: str, form: Format) -> list[Message]:
    """The opening post first. A day on which nothing was chosen has no thread."""
    templates = settings.all_channels[channel].templates
    heading = _heading(edition, settings)
    if isinstance(edition, DailyEdition):
        messages = list(daily_messages(edition, heading, settings, templates, form))
    else:
        messages = list(weekly_messages(edition, heading, templates, form))
    if not (form.one_message and messages):
        return messages
    whole = _joined(messages)
    if form.near_misses and isinstance(edition, DailyEdition):
        whole = replace(whole, more=tuple(near_misses(edition, form)))
    return [whole]


def _joined(messages: list[Message]) -> Message:
    parts = tuple(each for each in messages if not (each.paper and each.paper.withdrawn))
    live = frozenset().union(*(part.live for part in parts))
    return Message("\n\n".join(part.text for part in parts), parts[0].marks, live, parts=parts)


def _heading(edition: Edition, settings: Settings) -> str:
    """Feeds may share an account, so each of several must say which it is."""
    feed = settings.feeds.get(edition.feed)
    title = feed and feed.title and one_line(feed.title)
    name = title or (edition.feed if len(settings.feeds) > 1 else "")
    if isinstance(edition, WeeklyEdition):
        return f"arXiv buzzwords ({clipped(name)})" if name else "arXiv buzzwords"
    return clipped(title or (f"arXiv picks ({name})" if name else "arXiv picks"))
