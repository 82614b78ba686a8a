"""The search API, through the `arxiv` package: look-ups by id, and the second source."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from itertools import takewhile

import arxiv
from arxiv._feed import ParsedFeed, parse

from brundage.domain import Paper
from brundage.errors import ArxivGarbled
from brundage.papers.arxiv.records import Submission, dated, make_paper, says_withdrawn
from brundage.papers.arxiv.transport import RequestRejected, Transport, parse_xml
from brundage.text.categories import search_pattern

log = logging.getLogger(__name__)

_ATOM = "{http://www.w3.org/2005/Atom}"
IDS_PER_REQUEST = 100
RESULTS_PER_REQUEST = 500
# Deeper offsets can answer 500, well short of the documented 30,000.
MOST_RESULTS = 10_000
# The submissions of two listings, even across a weekend and a holiday.
_TWO_LISTINGS = timedelta(days=5)


class Search:
    def __init__(self, transport: Transport) -> None:
        self._client = _Client(transport)

    def look_up(self, ids: Sequence[str]) -> list[Paper]:
        """The papers with these canonical ids; arXiv leaves out those it does not know."""
        found: list[Submission] = []
        for start in range(0, len(ids), IDS_PER_REQUEST):
            wanted = list(ids[start : start + IDS_PER_REQUEST])
            search = arxiv.Search(id_list=wanted, max_results=len(wanted))
            found += _asking_twice(partial(self._submissions, search))
        return dated(found)

    def matching(self, query: str, limit: int) -> list[Paper]:
        """The papers that match a query best."""
        return dated(list(self._submissions(arxiv.Search(query, max_results=limit))))

    def submitted_between(
        self, categories: Sequence[str], first: date, last: date, limit: int
    ) -> list[Paper]:
        """Up to `limit` papers submitted on these days (UTC), the latest first."""
        period = f"submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]"
        query = f"({_any_of(categories)}) AND {period}"
        return dated(_asking_twice(partial(self._latest_first, query, limit)))

    def submitted_since(
        self, categories: Sequence[str], since: datetime | None
    ) -> list[Submission]:
        """The latest papers, back to `since` or else two listings. Longer holds are missed."""
        found = self._latest_first(_any_of(categories), MOST_RESULTS)
        if not (newest := next(found, None)):
            return []
        start = since or newest.submitted - _TWO_LISTINGS
        return [newest, *takewhile(lambda submission: submission.submitted >= start, found)]

    def _latest_first(self, query: str, limit: int) -> Iterator[Submission]:
        order = arxiv.SortCriterion.SubmittedDate
        return self._submissions(arxiv.Search(query, max_results=limit, sort_by=order))

    def _submissions(self, search: arxiv.Search) -> Iterator[Submission]:
        self._client.page_size = min(search.max_results or MOST_RESULTS, RESULTS_PER_REQUEST)
        for result in self._client.results(search):
            comments = result.comment or ""
            try:
                paper = make_paper(
                    result.get_short_id(),
                    result.published.date(),
                    result.title,
                    result.summary,
                    (author.name for author in result.authors),
                    [result.primary_category, *result.categories],
                    comments,
                    says_withdrawn(comments),
                )
            except ValueError as problem:
                log.warning("Passed over one of arXiv's search results: %s.", problem)
            else:
                yield Submission(paper, result.published)


class _Client(arxiv.Client):  # type: ignore[misc]
    """The package's own requests have no timeout, and take an error page for zero results."""

    def __init__(self, transport: Transport) -> None:
        super().__init__()
        self._transport = transport
        self.query_url_format = transport.settings.search_url + "?{}"

    def _parse_feed(self, url: str, first_page: bool = True, _try_index: int = 0) -> ParsedFeed:
        return self._transport.get(url, {}, partial(parse_results, page_size=self.page_size))


def parse_results(content: bytes, page_size: int) -> ParsedFeed:
    root = parse_xml(content, f"{_ATOM}feed")
    if "/api/errors" in (root.findtext(f"{_ATOM}entry/{_ATOM}id") or ""):
        raise RequestRejected("arXiv sent something other than papers: an error of its search.")
    try:
        feed = parse(content)
    except (ValueError, OverflowError):
        feed = None
    if feed is None or feed.malformed:
        raise ArxivGarbled("arXiv sent something other than papers: results that cannot be read.")
    header = feed.header
    if not feed.results and header.total_results > header.start_index:
        raise ArxivGarbled("arXiv sent something other than papers: an empty page.")
    if len(feed.results) == page_size:
        # The total is sometimes too low, which would end the paging early.
        header.total_results = max(header.total_results, header.start_index + page_size + 1)
    return feed


def _asking_twice(ask: Callable[[], Iterator[Submission]]) -> list[Submission]:
    """arXiv now and then answers with no results where there are some."""
    return list(ask()) or list(ask())


def _any_of(categories: Sequence[str]) -> str:
    return " OR ".join(f"cat:{search_pattern(category)}" for category in categories)
