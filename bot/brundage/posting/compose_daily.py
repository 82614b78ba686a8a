"""The wording of a day's thread."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from brundage.config.audience import is_private, public_feeds
from brundage.config.settings import Settings
from brundage.config.templates import Templates
from brundage.domain import DailyEdition, Entry, Verdict
from brundage.posting.format import Format
from brundage.posting.messages import (
    Card,
    Message,
    clipped,
    link_to,
    long_date,
    numbering,
    opening_message,
)
from brundage.posting.paper_post import card_of, paper_post
from brundage.posting.shorten import Draft, Fields
from brundage.text.categories import in_categories
from brundage.text.hashtags import hashtags
from brundage.text.tex import readable

_MOST_TITLES = 3
# What a tight opening tries in turn: how many titles, and the most characters of each.
_SHORTER_LISTS = ((3, 90), (3, 75), (3, 65), (3, 55), (2, 80), (2, 65), (2, 45), (1, 60))
_NEAR_MISS_VERDICTS = (Verdict.BELOW_THRESHOLD, Verdict.NO_ROOM, Verdict.TOO_SIMILAR)
_MOST_NEAR_MISSES = 5
# With a lower score, a paper is off a feed's topic, however few were on it that day.
_NEAR_A_TOPIC = 0.25


def daily_messages(
    edition: DailyEdition, heading: str, settings: Settings, templates: Templates, form: Format
) -> Iterator[Message]:
    if not edition.chosen:
        return
    chosen = [_as_told(entry, is_private(settings, edition.feed)) for entry in edition.chosen]
    picks = [entry for entry in chosen if entry.verdict is not Verdict.MISSED]
    yield _opening(edition, picks, heading, settings, templates, form)
    for number, entry in enumerate(picks, 1):
        yield paper_post(templates.paper, entry, numbering(number, len(picks)), form)
    for entry in chosen:
        if entry.verdict is Verdict.MISSED:
            yield paper_post(templates.missed, entry, {}, form)


def near_misses(edition: DailyEdition, form: Format) -> list[Message]:
    """The best of the papers that only their score, or lack of room, kept out."""
    least = _NEAR_A_TOPIC if edition.model == "topic" else 0
    near = [
        entry
        for entry in edition.entries
        if entry.verdict in _NEAR_MISS_VERDICTS
        and not entry.paper.withdrawn
        and entry.score >= least
    ]
    return [paper_post("{title}\n{link}", entry, {}, form) for entry in near[:_MOST_NEAR_MISSES]]


def _as_told(entry: Entry, in_private: bool) -> Entry:
    """No channel is handed a reason that it may not show."""
    reason = (in_private and entry.private_reason) or entry.reason
    return replace(entry, reason=reason, private_reason="")


def _opening(
    edition: DailyEdition,
    picks: Sequence[Entry],
    heading: str,
    settings: Settings,
    templates: Templates,
    form: Format,
) -> Message:
    best = [entry for entry in picks if not entry.paper.withdrawn] or list(edition.chosen)
    titles = [readable(entry.paper.title) for entry in best]
    last = days = f"{edition.day:%A} {long_date(edition.day)}"
    if edition.first_day < edition.day:
        first = edition.first_day
        days = f"{first:%A} {first.day} {first:%B} to {last}"
    link, page = link_to(best[0].paper, form), _day_page(edition, settings) if form.links else ""
    categories = [name for entry in best for name in entry.paper.categories]
    followed = [name for name in categories if in_categories([name], settings.arxiv.categories)]
    own = {
        "feed": heading,
        "date": days,
        "read": f"{edition.papers_read:,}",
        "chosen": str(len(picks)),
        "link": link,
        # In one message, the papers and their links follow at once.
        "page": page or ("" if form.one_message else link),
        "hashtags": hashtags(followed or categories) if form.hashtags else "",
    }
    quoted = {
        "title": titles[0],
        "titles": "" if form.one_message else _title_list(titles[:_MOST_TITLES]),
    }

    def savings() -> Iterator[Fields]:
        for count, longest in _SHORTER_LISTS:
            yield {"titles": _title_list(clipped(title, longest) for title in titles[:count])}
        yield {"titles": _title_list([clipped(titles[0])]), "page": link, "hashtags": ""}
        yield {"titles": "", "page": link, "hashtags": ""}

    message = opening_message(Draft(templates.opening, own, quoted, savings), form, last)
    card = card_of(best[0])
    if page and page in message.text:
        card = Card(page, f"{heading}, {days}", " · ".join(titles[:_MOST_TITLES]))
    return replace(message, card=card if card and card.url in message.text else None)


def _title_list(titles: Iterable[str]) -> str:
    return "\n".join(f"• {title}" for title in titles)


def _day_page(edition: DailyEdition, settings: Settings) -> str:
    if not settings.site.url or edition.feed not in public_feeds(settings):
        return ""
    return f"{settings.site.url.rstrip('/')}/feeds/{edition.feed}/{edition.day}.html"
