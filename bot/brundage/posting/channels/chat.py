"""What all chats share: an edition is one message, or several past the service's limits."""

import logging
from abc import abstractmethod
from collections.abc import Iterator

from brundage.config.templates import Templates
from brundage.domain import Image
from brundage.posting.channels.base import Channel, Outgoing, Rejected
from brundage.posting.chat_layout import Detail, Page, excerpt, lay_out, part_labels
from brundage.posting.format import Format, any_length
from brundage.posting.messages import Message
from brundage.posting.private_links import PrivateLinks

log = logging.getLogger(__name__)

# While dividing, room is kept for the longest "(1/2)" in a heading.
_MOST_MESSAGES = 999


class Chat(Channel):
    keeps_history = False
    has_brief_rate_limits = True
    templates: Templates

    @abstractmethod
    def fits(self, page: Page) -> bool:
        """Whether the service takes this as one message."""

    @abstractmethod
    def post(self, page: Page, chart: Image | None) -> str | None:
        """Make one attempt, and return the message's id if the service gives one."""

    def format(self) -> Format:
        # The limits apply to a page in the service's markup: see `fits`.
        return Format(any_length, one_message=True)

    def divide(self, whole: Message, links: PrivateLinks | None) -> list[list[str]]:
        opening, *labels = part_labels(whole)
        groups: list[list[str]] = [[]]
        for label in labels:
            longer = excerpt(whole, [*groups[-1], label], len(groups), _MOST_MESSAGES)
            if groups[-1] and not self.fits(next(self._pages(longer, links))):
                groups.append([])
            groups[-1].append(label)
        groups[0].insert(0, opening)
        return groups

    def send(self, post: Outgoing) -> str:
        pages = list(self._pages(post.message, post.private_links))
        page = next(filter(self.fits, pages), pages[-1])
        if post.image:
            try:
                return self.post(page, post.image) or post.key
            except Rejected as error:
                log.warning("Posting without the chart: %s.", error)
        return self.post(page, None) or post.key

    def _pages(self, message: Message, links: PrivateLinks | None) -> Iterator[Page]:
        """The fullest first."""
        return (lay_out(message, self.templates, links, detail) for detail in Detail)
