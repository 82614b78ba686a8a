from datetime import date

import pytest

from tests.service.simulation import Story, live_through


@pytest.mark.slow
def test_a_troubled_month_covers_every_day_and_week_once(bot):
    story = Story(
        first=date(2026, 10, 13),
        last=date(2026, 11, 10),
        holidays={date(2026, 10, 15)},
        downtime=(date(2026, 10, 18), date(2026, 10, 26)),
        two_workers=(date(2026, 10, 29), date(2026, 11, 3)),
        arxiv_outage=(date(2026, 11, 4), date(2026, 11, 5)),
    )
    tally = live_through(bot, story)
    assert tally.restarts
    assert tally.crashes
