"""Hugging Face Daily Papers, a day at a time.

This sends the request of `huggingface_hub.list_daily_papers` itself: that client has no timeout,
and also calls huggingface.co when it is pointed at a mirror.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import orjson

from brundage.clock import Clock
from brundage.config.curators import CuratorSettings
from brundage.domain import Pick
from brundage.picks.accounts.base import Cursor, Page, SyncError
from brundage.picks.accounts.web import BadRequest, download
from brundage.text.mentions import bare_id

# A day's list goes on growing until the next morning in America.
_DAYS_READ_AGAIN = timedelta(days=2)
_LONGEST_HOLIDAY = timedelta(days=5)
_MOST_PAGES_A_DAY = 40


@dataclass(frozen=True)
class DailyPapers:
    settings: CuratorSettings
    clock: Clock

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        today = self.clock.now().date()
        first = today - timedelta(self.settings.first_sync_days - 1)
        start = date.fromisoformat(cursor["from"]) if cursor else first
        for day in (start + timedelta(n) for n in range((today - start).days + 1)):
            try:
                ids = self._ids_of(day)
            except BadRequest:
                # A day that the Hub has not begun yet may be refused rather than empty.
                if today - day > _LONGEST_HOLIDAY:
                    raise
                continue
            go_on_from = min(day + timedelta(1), today - _DAYS_READ_AGAIN)
            yield Page([Pick(paper_id, day) for paper_id in ids], {"from": str(go_on_from)})

    def _ids_of(self, day: date) -> list[str]:
        listed: set[str] = set()
        for number in range(_MOST_PAGES_A_DAY):
            page = self._page(day, number)
            if page <= listed:
                break
            listed |= page
        return sorted(filter(None, map(bare_id, listed)))

    def _page(self, day: date, number: int) -> set[str]:
        url = f"{self.settings.daily_papers_url.rstrip('/')}/api/daily_papers"
        query = {"p": str(number), "date": str(day)}
        body = download(url, query, self.settings.timeout, self.clock.now())
        try:
            if isinstance(items := orjson.loads(body), list):
                return {str(item.get("paper", item)["id"]) for item in items}
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise SyncError("the server sent something other than a list of papers")
