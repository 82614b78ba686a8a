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
from brundage.connections import MALFORMED
from brundage.domain import Pick
from brundage.picks.accounts.base import Cursor, Page, SyncError
from brundage.picks.accounts.web import BadRequest, download
from brundage.picks.votes import parse_votes
from brundage.text.mentions import bare_id

# A day's list goes on growing until the next morning in America.
_DAYS_READ_AGAIN = timedelta(days=2)
# Votes go on rising for weeks, so only counts of the same age can be compared.
_AGE_OF_VOTES = timedelta(days=1)
_LONGEST_HOLIDAY = timedelta(days=5)
_MOST_PAGES_A_DAY = 40


@dataclass(frozen=True)
class DailyPapers:
    settings: CuratorSettings
    clock: Clock

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        today = self.clock.now().date()
        first = today - timedelta(self.settings.first_sync_days - 1)
        # A clock that was once ahead may have left the cursor in the future.
        start = (
            min(date.fromisoformat(cursor["from"]), today - _DAYS_READ_AGAIN) if cursor else first
        )
        for day in (start + timedelta(n) for n in range((today - start).days + 1)):
            try:
                listed = self._papers_of(day)
            except BadRequest:
                # A day that the Hub has not begun yet may be refused rather than empty.
                if today - day > _LONGEST_HOLIDAY:
                    raise
                continue
            go_on_from = min(day + timedelta(1), today - _DAYS_READ_AGAIN)
            votes = {key: count for key, count in listed.items() if count is not None}
            comparable = votes if today - day == _AGE_OF_VOTES else {}
            picks = [Pick(key, day, votes=comparable.get(key)) for key in sorted(listed)]
            yield Page(picks, {"from": str(go_on_from)}, votes)

    def _papers_of(self, day: date) -> dict[str, int | None]:
        """Each paper's id, and its votes so far."""
        listed: dict[str, int | None] = {}
        for number in range(_MOST_PAGES_A_DAY):
            page = self._page(day, number)
            if page.keys() <= listed.keys():
                break
            listed |= page
        return {paper_id: listed[text] for text in listed if (paper_id := bare_id(text))}

    def _page(self, day: date, number: int) -> dict[str, int | None]:
        url = f"{self.settings.daily_papers_url.rstrip('/')}/api/daily_papers"
        query = {"p": str(number), "date": str(day)}
        body = download(url, query, self.settings.timeout, self.clock.now())
        try:
            if isinstance(items := orjson.loads(body), list):
                papers = [item.get("paper", item) for item in items]
                return {
                    str(paper["id"]): parse_votes(str(paper.get("upvotes"))) for paper in papers
                }
        except MALFORMED:
            pass
        raise SyncError("the server sent something other than a list of papers")
