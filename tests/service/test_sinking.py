import random
from itertools import pairwise

import pytest

from brundage.config.alerts import AlertSettings
from brundage.scoring.hit_rate import Tally
from brundage.service.status.sinking import sunk_from


def alarms(rates, picks, seed):
    """For every fifth edition, whether the hit rate is then reported as sinking."""
    draw = random.Random(seed).random
    editions = [Tally(1, picks, sum(draw() < rate for _ in range(picks)), 0.5) for rate in rates]
    drop = AlertSettings().hit_rate_drop
    return {end: bool(sunk_from(editions[:end], drop)) for end in range(5, len(rates) + 1, 5)}


@pytest.mark.parametrize("seed", range(3))
def test_a_fall_that_lasts_is_reported_for_as_long_as_it_does(seed):
    found = alarms([0.7] * 60 + [0.2] * 400 + [0.7] * 20, 10, seed)
    assert all(found[end] for end in range(75, 461, 5))
    assert not found[480]


@pytest.mark.parametrize("seed", range(3))
def test_a_slow_fall_is_reported_well_before_its_end(seed):
    found = alarms([0.7 - 0.5 * day / 250 for day in range(250)], 10, seed)
    assert min(end for end in found if found[end]) <= 175


@pytest.mark.parametrize(("rate", "picks"), [(0.7, 10), (0.3, 10), (0.2, 3)])
def test_a_steady_feed_is_hardly_ever_reported(rate, picks):
    found = [alarm for seed in range(4) for alarm in alarms([rate] * 500, picks, seed).values()]
    assert sum(found) <= len(found) / 100


@pytest.mark.parametrize(("good_editions", "picks", "later_rate"), [(15, 3, 0.2), (60, 10, 0.42)])
def test_one_fall_raises_about_one_alert(good_editions, picks, later_rate):
    rates = [0.7] * good_editions + [later_rate] * 120
    runs = [alarms(rates, picks, seed).values() for seed in range(8)]
    starts = sum(is_on and not was_on for run in runs for was_on, is_on in pairwise(run))
    assert len(runs) <= starts <= 1.5 * len(runs)
