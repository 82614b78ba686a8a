"""arXiv on loopback: OAI-PMH and search, showing only what is announced by the clock's time."""

import re
from collections import deque
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from fnmatch import fnmatchcase
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from brundage.domain import Paper
from tests.support.fake_title_search import parse_query
from tests.support.loopback import LoopbackServer, Reply

EASTERN = ZoneInfo("America/New_York")


def announced_at(day):
    """When OAI-PMH first shows the listing of this day."""
    return datetime.combine(day - timedelta(1), time(22, 30), EASTERN).astimezone(UTC)


def cutoff_for(day):
    """The last moment to submit for the listing of this day."""
    return datetime.combine(day - timedelta(3 if day.weekday() == 0 else 1), time(14), EASTERN)


@dataclass(frozen=True)
class Record:
    paper: Paper
    submitted: datetime
    modified: datetime
    versions: int = 1
    shown: datetime | None = None  # If later than `modified`.


class FakeArxiv(LoopbackServer):
    """`with FakeArxiv(bot.clock, papers) as arxiv: arxiv.serve(bot)`.

    `oai_faults` and `search_faults` are queues of replies to give instead; `oai_down` and
    `search_down` are given until cleared. A fault may be a function of the true reply.

    `lag` makes a listing appear piece by piece. As on arXiv, "no records" is cached until
    midnight UTC.
    """

    def __init__(self, clock, papers=(), page_size=2500):
        self.clock = clock
        self.page_size = page_size
        self.history = []
        self.oai_faults, self.search_faults = deque(), deque()
        self.oai_down = self.search_down = None
        self.request_times = []
        self._cached_empty = {}
        for paper in papers:
            self.add(paper)

    def serve(self, bot):
        bot.configure(arxiv={"oai_url": f"{self.url}/oai", "search_url": f"{self.url}/api/query"})

    def add(self, paper, submitted=None):
        """List a paper on its day. An earlier `submitted` makes it a held one."""
        submitted = submitted or cutoff_for(paper.day) - timedelta(hours=1)
        self.history.append(Record(paper, submitted.astimezone(UTC), announced_at(paper.day)))

    def change(self, paper_id, day, new_version=True, **fields):
        """Revise, cross-list, edit or withdraw a paper with the listing of `day`."""
        old = next(record for record in reversed(self.history) if record.paper.id == paper_id)
        paper = replace(old.paper, **fields)
        versions = old.versions + new_version
        self.history.append(Record(paper, old.submitted, announced_at(day), versions))

    def lag(
        self,
        day,
        spread=timedelta(0),
        late=lambda paper: False,
        by=timedelta(hours=20),
        restamp=False,
    ):
        """Show the listing of `day` in id order over `spread`, and its `late` papers `by` later.

        Records keep the listing's datestamp, unless `restamp` gives them that of their appearance.
        """
        rows = [row for row, r in enumerate(self.history) if r.paper.day == day and r.versions == 1]
        rows.sort(key=lambda row: self.history[row].paper.id)
        for position, row in enumerate(rows):
            record = self.history[row]
            delay = by if late(record.paper) else spread * position / len(rows)
            shown = record.modified + delay
            modified = shown if restamp else record.modified
            self.history[row] = replace(record, modified=modified, shown=shown)

    def visible(self):
        now = self.clock.now()
        return {r.paper.id: r for r in self.history if (r.shown or r.modified) <= now}.values()

    def answer(self, request):
        self.request_times.append(self.clock.now())
        if request.path == "/oai":
            respond, faults, down = self._oai, self.oai_faults, self.oai_down
        else:
            respond, faults, down = self._search, self.search_faults, self.search_down
        if not faults and not down:
            return respond(request.query)
        fault = faults.popleft() if faults else down
        return fault(respond(request.query)) if callable(fault) else fault

    def oai_reply(self, body):
        return Reply(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.clock.now():%Y-%m-%dT%H:%M:%SZ}</responseDate>"
            f"<request>http://oaipmh.arxiv.org/oai</request>{body}</OAI-PMH>",
            headers={"Content-Type": "application/xml"},
        )

    def _oai(self, query):
        today = str(self.clock.now().date())
        if "resumptionToken" in query:
            if set(query) != {"verb", "resumptionToken"}:
                return self.oai_reply('<error code="badArgument">Only the token</error>')
            issued, set_name, since, skip = query["resumptionToken"].split("|")
            if issued != today:
                return self.oai_reply('<error code="badResumptionToken">Expired</error>')
        else:
            assert query["metadataPrefix"] == "arXivRaw"
            set_name, since, skip = query["set"], query["from"], 0
        wanted, first = ".".join(set_name.split(":")[1:]) or set_name, date.fromisoformat(since)
        if first < date(2005, 9, 16):
            return self.oai_reply('<error code="badArgument">Start date too early</error>')
        if cached := self._cached_empty.get((today, set_name, since)):
            return cached
        records = [
            record
            for record in self.visible()
            if record.modified.date() >= first
            and any(wanted in (c, c.split(".")[0]) for c in record.paper.categories)
        ]
        if not records:
            empty = self.oai_reply('<error code="noRecordsMatch">No records</error>')
            return self._cached_empty.setdefault((today, set_name, since), empty)
        records.sort(key=lambda record: (record.modified, record.paper.id))
        end = int(skip) + self.page_size
        token = f"{today}|{set_name}|{since}|{end}" if end < len(records) else ""
        body = "".join(map(_oai_record, records[int(skip) : end]))
        return self.oai_reply(
            f"<ListRecords>{body}<resumptionToken>{token}</resumptionToken></ListRecords>"
        )

    def _search(self, query):
        records = list(self.visible())
        if ids := query.get("id_list"):
            records = [record for record in records if record.paper.id in ids.split(",")]
        terms = query.get("search_query", "")
        if "ti:" in terms:
            try:
                matches = parse_query(terms)
            except ValueError:
                return Reply("Invalid query string", 400)
            records = [record for record in records if matches(record.paper)]
        if patterns := re.findall(r"cat:([\w.*-]+)", terms):
            records = [
                record
                for record in records
                if any(fnmatchcase(c, p) for c in record.paper.categories for p in patterns)
            ]
        if period := re.search(r"submittedDate:\[(\d{12}) TO (\d{12})\]", terms):
            records = [r for r in records if period[1] <= f"{r.submitted:%Y%m%d%H%M}" <= period[2]]
        records.sort(key=lambda record: (record.submitted, record.paper.id), reverse=True)
        start, size = int(query.get("start", 0)), int(query.get("max_results", 10))
        return Reply(
            '<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom" '
            'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" '
            'xmlns:arxiv="http://arxiv.org/schemas/atom">'
            f"<opensearch:itemsPerPage>{size}</opensearch:itemsPerPage>"
            f"<opensearch:totalResults>{len(records)}</opensearch:totalResults>"
            f"<opensearch:startIndex>{start}</opensearch:startIndex>"
            f"{''.join(map(_search_entry, records[start : start + size]))}</feed>"
        )


def _oai_record(record):
    paper = record.paper
    versions = "".join(
        f'<version version="v{number}"><date>'
        f"{format_datetime(record.submitted if number == 1 else record.modified, usegmt=True)}"
        "</date><size>1kb</size>"
        + ("<source_type>I</source_type>" if paper.withdrawn and number == record.versions else "")
        + "</version>"
        for number in range(1, record.versions + 1)
    )
    return (
        f"<record><header><identifier>oai:arXiv.org:{paper.id}</identifier>"
        f"<datestamp>{record.modified.date()}</datestamp></header><metadata>"
        f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{paper.id}</id>{versions}'
        f"<title>{escape(paper.title)}</title><authors>{escape(', '.join(paper.authors))}</authors>"
        f"<categories>{' '.join(paper.categories)}</categories>"
        f"<comments>{escape(paper.comments)}</comments>"
        f"<abstract>  {escape(paper.abstract)}\n</abstract></arXivRaw></metadata></record>"
    )


def _search_entry(record):
    paper = record.paper
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.id}v{record.versions}</id>"
        f"<title>{escape(paper.title)}</title><summary> {escape(paper.abstract)}</summary>"
        f"<updated>{record.modified:%Y-%m-%dT%H:%M:%SZ}</updated>"
        f"<published>{record.submitted:%Y-%m-%dT%H:%M:%SZ}</published>"
        f"<arxiv:comment>{escape(paper.comments)}</arxiv:comment>"
        f'<arxiv:primary_category term="{paper.categories[0]}"/>'
        + "".join(f'<category term="{category}"/>' for category in paper.categories)
        + "".join(f"<author><name>{escape(name)}</name></author>" for name in paper.authors)
        + "</entry>"
    )
