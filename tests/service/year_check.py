"""Too long for CI, which runs test_simulation.py instead. `make year` runs it."""

from datetime import date

import pytest

from tests.service.simulation import Story, live_through

HOLIDAYS = "01-19 06-19 07-03 09-07 11-26 12-25 12-29 12-31"


@pytest.mark.timeout(3600)
def test_a_year_covers_every_day_and_week_once_in_flat_memory(any_bot):
    story = Story(
        first=date(2026, 1, 6),
        last=date(2027, 1, 12),
        holidays={date.fromisoformat(f"2026-{day}") for day in HOLIDAYS.split()},
        downtime=(date(2026, 5, 10), date(2026, 5, 18)),
        two_workers=(date(2026, 9, 1), date(2026, 11, 15)),
        arxiv_outage=(date(2026, 8, 11), date(2026, 8, 12)),
    )
    tally = live_through(any_bot, story)
    print(tally)
    # By April every job has run, and so every library is loaded.
    settled = tally.megabytes[3]
    assert max(tally.megabytes[3:]) < 1.1 * settled
