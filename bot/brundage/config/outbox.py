"""The `[outbox]` section."""

from datetime import datetime, time, timedelta

from pydantic import Field

from brundage.config.base import Section

_DAY = timedelta(days=1)
_SATURDAY = 5


class OutboxSettings(Section):
    """How posts are delivered."""

    max_age_hours: float = Field(
        36,
        gt=0,
        le=24 * 365,
        description="A post that has not gone out after this long expires, so that a repaired "
        "channel does not flood its followers. From 24 hours up, Saturdays and Sundays (UTC) do "
        "not count.",
    )

    def expiry(self, queued: datetime) -> datetime:
        """arXiv lists nothing at weekends, so Friday's thread is still the news on Monday."""
        moment, left = queued, timedelta(hours=self.max_age_hours)
        if left < _DAY:
            return queued + left
        while left:
            step = datetime.combine(moment.date() + _DAY, time(), moment.tzinfo) - moment
            if moment.weekday() < _SATURDAY:
                step = min(step, left)
                left -= step
            moment += step
        return moment
