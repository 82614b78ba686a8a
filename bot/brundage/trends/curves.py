"""Bringing the curve and state of every listed term up to date, for `term_records` to read."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

import numpy as np

from brundage.domain import CountedIn, TermState
from brundage.text.weeks import weeks_before
from brundage.trends.edition import CURVE_WEEKS
from brundage.trends.history import History
from brundage.trends.lives import LEAST_FALL, LEVEL_WEEKS, Mention, key_of_buzzword
from brundage.trends.term_records import term_key

Curves = dict[str, dict[str, Any]]

# A term that has faded so far is not steady, even if no edition has listed it as cooled.
_FALL_BEYOND_DOUBT = 0.75


def extended_curves(
    kept: Curves, mentions: Iterable[Mention], histories: Mapping[CountedIn, History]
) -> Curves:
    """`mentions` are the latest of each term. Weeks too old for the histories stay as they are."""
    curves, latest = dict(kept), list(mentions)
    for counted_in, history in histories.items():
        own = [mention for mention in latest if mention.buzzword.counted_in is counted_in]
        if not own:
            continue
        keys = np.array([key_of_buzzword(mention.buzzword) for mention in own], np.uint64)
        starts, titles = history.find(keys)
        for number, mention in enumerate(own):
            ages = history.age_of_title[titles[starts[number] : starts[number + 1]]]
            counts = np.bincount(ages, minlength=max(history.ages) + 1).tolist()
            name = term_key(mention.buzzword.term)
            curves[name] = _extended(kept.get(name), mention, history, counts)
    return curves


def _extended(
    kept: dict[str, Any] | None, mention: Mention, history: History, counts: list[int]
) -> dict[str, Any]:
    """`counts` has the newest week first."""
    week = history.week
    if kept:
        start, old = date.fromisoformat(kept["start"]), kept["curve"]
    else:
        old = list(mention.buzzword.curve[-CURVE_WEEKS:])
        start = weeks_before(mention.week, len(old) - 1)
    weeks = (week - start).days // 7 + 1
    if kept and weeks < len(old):
        return kept  # An earlier week was posted after a later one.
    fresh = counts[:weeks][::-1]
    curve = (old + [0] * weeks)[: weeks - len(fresh)] + fresh
    return {"start": start.isoformat(), "state": _state(mention, history, curve), "curve": curve}


def _state(mention: Mention, history: History, curve: list[int]) -> TermState:
    """That of its last mention for four weeks, and then what its level says."""
    listed = mention.buzzword
    if (history.week - mention.week).days < 7 * LEVEL_WEEKS:
        return listed.state
    since, fall = mention.week, _FALL_BEYOND_DOUBT
    if listed.state is TermState.COOLED:
        since, fall = listed.last_listed or since, LEAST_FALL
    now, then = (_level(history, curve, age) for age in (0, (history.week - since).days // 7))
    return TermState.STEADY if now > (1 - fall) * then else TermState.COOLED


def _level(history: History, curve: list[int], age: int) -> float:
    """Weeks too old for the history are taken to have had as many papers as the latest."""
    span = slice(age, age + LEVEL_WEEKS)
    is_known = age + LEVEL_WEEKS - 1 <= max(history.ages)
    papers = history.papers[span if is_known else slice(LEVEL_WEEKS)].sum()
    return float(sum(curve[::-1][span]) / max(1, papers))
