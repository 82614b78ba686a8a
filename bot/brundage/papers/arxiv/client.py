"""One paced way to arXiv, shared by every job and worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from brundage.context import Context
from brundage.papers.arxiv.oai import Oai
from brundage.papers.arxiv.transport import Transport
from brundage.store.state import recall, remember

if TYPE_CHECKING:
    from brundage.papers.arxiv.search import Search

_LAST_REQUEST = "arxiv.last_request"


class Arxiv:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.oai = Oai(transport)

    @cached_property
    def search(self) -> "Search":
        from brundage.papers.arxiv.search import Search

        return Search(self._transport)


def open_arxiv(context: Context, *, patient: bool = True) -> Arxiv:
    """When not `patient`, a failed request is not tried again."""
    settings = context.settings.arxiv
    if not patient:
        settings = settings.model_copy(update={"retries": 0})
    return Arxiv(Transport(settings, context.clock, partial(_paced_lock, context)))


@contextmanager
def _paced_lock(context: Context) -> Iterator[None]:
    """arXiv's terms allow one connection, and one request in 3 s, across all our processes."""
    interval = context.settings.arxiv.request_interval
    with context.db.waiting_for("arxiv", context.clock.sleep):
        with context.db.read() as tx:
            elapsed = context.clock.now().timestamp() - (recall(tx, _LAST_REQUEST) or 0)
        context.clock.sleep(min(interval - elapsed, interval))
        try:
            yield
        finally:
            with context.db.write() as tx:
                remember(tx, _LAST_REQUEST, context.clock.now().timestamp())
