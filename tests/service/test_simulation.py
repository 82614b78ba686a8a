import gc
import sys
from datetime import date

import pytest

from brundage.service.metrics import metrics
from brundage.service.scheduled import DONE
from tests.service.simulation import Story, live_through
from tests.support.service import Service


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


@pytest.mark.slow
def test_a_service_that_is_never_restarted_keeps_nothing_from_day_to_day(bot, arxiv):
    """Jobs have processes of their own, so only what is left without them can pile up."""
    bot.run("daily")
    blocks = []
    with Service(bot, lambda *_: DONE) as service:
        for _ in range(2):
            for _ in range(183):
                bot.clock.advance(days=1)
                service.tick()
                metrics(service.watch.report())
            service.started.clear()
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    # Keeping even one small record a day would take more blocks than this.
    assert blocks[1] - blocks[0] < 5 * 183, blocks
