"""Too long for CI, which runs test_simulation.py instead. `make year` runs it."""

from datetime import date

import pytest

from tests.service.simulation import Story, live_through

HOLIDAYS = "2026-06-19 2026-07-03 2026-09-07 2026-11-26 2026-12-25 2026-12-29 2026-12-31 2027-01-18"


@pytest.mark.timeout(3600)
def test_a_year_covers_every_day_and_week_once_in_flat_memory(any_bot):
    story = Story(
        first=date(2026, 5, 5),  # After the shipped model's days, so that it is retrained all year.
        last=date(2027, 5, 11),
        holidays=set(map(date.fromisoformat, HOLIDAYS.split())),
        downtime=(date(2027, 2, 7), date(2027, 2, 15)),
        two_workers=(date(2026, 9, 1), date(2026, 11, 15)),
        arxiv_outage=(date(2026, 8, 11), date(2026, 8, 12)),
    )
    tally = live_through(any_bot, story)
    print(tally)
    assert "average precision" in any_bot.run("status").out
    # By August every job has run, and so every library is loaded.
    settled = tally.megabytes[3]
    assert max(tally.megabytes[3:]) < 1.1 * settled
