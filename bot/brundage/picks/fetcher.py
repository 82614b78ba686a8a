"""Requests to arXiv on behalf of a curator's picks."""

import logging
from typing import TYPE_CHECKING

from brundage.context import Context
from brundage.text.cleaning import counted

if TYPE_CHECKING:
    from brundage.papers.arxiv.search import Search

log = logging.getLogger(__name__)

_SECONDS_PER_ANSWER = 2
_LONGEST_IN_SECONDS = 90


class Fetcher:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._requests = 0

    def search(self) -> "Search":
        """For one request. A failure is worth waiting out only once arXiv has answered another."""
        from brundage.papers.arxiv.client import open_arxiv

        self._requests += 1
        return open_arxiv(self.context, patient=self._requests > 1).search

    def announce(self, work: str, requests: int) -> None:
        seconds = requests * (self.context.settings.arxiv.request_interval + _SECONDS_PER_ANSWER)
        is_short = seconds < _LONGEST_IN_SECONDS
        duration = f"{seconds:.0f} s" if is_short else f"{seconds / 60:.0f} minutes"
        log.info("%s: up to %s to arXiv, about %s.", work, counted(requests, "request"), duration)
