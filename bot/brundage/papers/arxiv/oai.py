"""OAI-PMH: every record that was added or changed since a day."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial

from lxml import etree

from brundage.errors import ArxivGarbled
from brundage.papers.arxiv.records import (
    YEARS,
    Submission,
    make_paper,
    submission_time,
)
from brundage.papers.arxiv.transport import RequestRejected, Transport, parse_xml
from brundage.text.categories import GROUP_OF_ARCHIVE
from brundage.text.cleaning import one_line
from brundage.text.dates import parse_day
from brundage.text.names import split_byline

log = logging.getLogger(__name__)

_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_RAW = "{http://arxiv.org/OAI/arXivRaw/}"
# Twice the whole archive at 2,500 records a page.
MOST_PAGES = 2500
# No record is stamped earlier, and arXiv refuses to be asked for an earlier day.
_FIRST_STAMP = date(2005, 9, 16)


class TokenExpired(RequestRejected):
    """Resumption tokens last until midnight UTC."""


@dataclass(frozen=True)
class Page:
    submissions: list[Submission]
    response_time: datetime
    next_token: str | None


class Oai:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def pages(self, category: str, since: date, token: str | None = None) -> Iterator[Page]:
        """All of a category's pages. With a token that has expired, they start over, once."""
        try:
            yield from self._pages(category, since, token)
        except TokenExpired:
            log.info("arXiv's resumption token for %s has expired; starting again.", category)
            yield from self._pages(category, since, None)

    def _pages(self, category: str, since: date, token: str | None) -> Iterator[Page]:
        since = max(since, _FIRST_STAMP)
        first = {"metadataPrefix": "arXivRaw", "set": set_name(category), "from": str(since)}
        tokens: set[str] = set()
        while True:
            query = {"verb": "ListRecords", **({"resumptionToken": token} if token else first)}
            parse = partial(parse_page, is_first=not token)
            page = self._transport.get(self._transport.settings.oai_url, query, parse)
            yield page
            if not (token := page.next_token):
                return
            if token in tokens or len(tokens) >= MOST_PAGES:
                raise ArxivGarbled("arXiv sent something other than papers: pages without end.")
            tokens.add(token)


def set_name(category: str) -> str:
    """`cs.AI` is `cs:cs:AI`, `hep-th` is `physics:hep-th`, and `cs` is `cs`."""
    archive, _, subject = category.partition(".")
    group = GROUP_OF_ARCHIVE[archive]
    if subject:
        return f"{group}:{archive}:{subject}"
    return f"physics:{archive}" if group == "physics" else group


def parse_page(content: bytes, is_first: bool = True) -> Page:
    root = parse_xml(content, f"{_OAI}OAI-PMH")
    response_time = _response_time(root)
    if (error := root.find(f"{_OAI}error")) is not None:
        code = error.get("code", "")
        if code == "noRecordsMatch" and is_first:
            return Page([], response_time, None)
        failure = {"badResumptionToken": TokenExpired, "noRecordsMatch": ArxivGarbled}
        detail = one_line(f"{code} {error.text or ''}")[:200]
        raise failure.get(code, RequestRejected)(
            f"arXiv sent something other than papers: the error {detail}."
        )
    records = root.findall(f"{_OAI}ListRecords/{_OAI}record")
    if not records:
        raise ArxivGarbled("arXiv sent something other than papers: an empty page.")
    live = [r for r in records if r.find(f"{_OAI}header[@status='deleted']") is None]
    submissions = [submission for record in live if (submission := _submission(record))]
    if live and not submissions:
        raise ArxivGarbled("arXiv sent something other than papers: records that cannot be read.")
    token = root.findtext(f"{_OAI}ListRecords/{_OAI}resumptionToken") or ""
    return Page(submissions, response_time, token.strip() or None)


def _response_time(root: etree._Element) -> datetime:
    try:
        moment = datetime.fromisoformat((root.findtext(f"{_OAI}responseDate") or "").strip())
    except ValueError:
        moment = None
    if moment is None or moment.year not in YEARS:
        raise ArxivGarbled("arXiv sent something other than papers: a page with no date.")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _submission(record: etree._Element) -> Submission | None:
    """One broken record must not stop every poll for days, so it is reported and passed over."""
    metadata = record.findall(f"{_OAI}metadata/{_RAW}arXivRaw/*")
    text = {str(element.tag).removeprefix(_RAW): element.text or "" for element in metadata}
    versions = [element for element in metadata if element.tag == f"{_RAW}version"]
    try:
        if not versions:
            raise ValueError("it has no version")
        versions.sort(key=lambda version: int(version.get("version", "v1").removeprefix("v")))
        submitted = submission_time(versions[0].findtext(f"{_RAW}date") or "")
        paper = make_paper(
            text.get("id", ""),
            submitted.date(),
            text.get("title", ""),
            text.get("abstract", ""),
            split_byline(text.get("authors", "")),
            [text.get("categories", "")],
            text.get("comments", ""),
            withdrawn="I" in (versions[-1].findtext(f"{_RAW}source_type") or ""),
        )
    except ValueError as problem:
        name = one_line(record.findtext(f"{_OAI}header/{_OAI}identifier") or "without an id")
        log.warning("Passed over arXiv's record %s: %s.", name[:60], problem)
        return None
    stamp = parse_day(record.findtext(f"{_OAI}header/{_OAI}datestamp") or "")
    return Submission(paper, submitted, stamp if len(versions) == 1 else None)
