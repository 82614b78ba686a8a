"""What became of a term since it was last listed.

A term's level is its share of the papers of four weeks, and its change is that of its level.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from brundage.domain import Buzzword, TermState, WeeklyEdition
from brundage.trends.evidence import FEWEST_TITLES, Counts
from brundage.trends.index import key_of
from brundage.trends.names import counted_term
from brundage.trends.surprise import surprise

LEVEL_WEEKS = 4
_LEAST_CLIMB, _LEAST_CLEAR_CLIMB, LEAST_FALL = 0.1, 0.25, 0.4
# Probabilities of 1 in 30 and 1 in 300. A change from a peak or a trough needs the second, since
# chance alone brings a term back from either.
_STRENGTH_OF_A_STEP, _STRENGTH_OF_A_TURN = 1.5, 2.5
# Dozens of terms are followed, where tens of thousands are tested as newcomers.
_STRENGTH_OF_A_FOLLOWED_RISE = 3


@dataclass(frozen=True)
class Mention:
    week: date
    buzzword: Buzzword


@dataclass(frozen=True)
class Movement:
    """One that is not `clear` has less evidence, and is listed only in a thin week."""

    state: TermState
    change: float
    strength: float
    clear: bool = True


def key_of_buzzword(buzzword: Buzzword) -> int:
    return key_of(counted_term(buzzword.term, buzzword.counted_in))


def latest_mentions(editions: Iterable[WeeklyEdition]) -> dict[int, Mention]:
    """By the key of each term."""
    return {
        key_of_buzzword(buzzword): Mention(edition.day, buzzword)
        for edition in sorted(editions, key=lambda edition: edition.day)
        for buzzword in edition.buzzwords
    }


def movement(counts: Counts, key: int, mention: Mention) -> Movement | None:
    """None if the term has neither climbed nor cooled."""
    age = (counts.history.week - mention.week).days // 7
    if not (level_then := counts.share(key, age, LEVEL_WEEKS)):
        return None
    change = counts.share(key, 0, LEVEL_WEEKS) / level_then - 1
    if change >= _LEAST_CLIMB:
        return _climb(counts, key, mention.buzzword, age, change)
    if change <= -LEAST_FALL and mention.buzzword.state is not TermState.COOLED:
        return _cooling(counts, key, age, change)
    return None


def _climb(counts: Counts, key: int, last: Buzzword, age: int, change: float) -> Movement | None:
    # A burst lifts the level for four weeks, so the weeks since must beat the burst itself.
    since, then = min(age, LEVEL_WEEKS), range(age, age + min(last.weeks, LEVEL_WEEKS))
    if not 0 < counts.share(key, then.start, len(then)) < counts.share(key, 0, since):
        return None
    if counts.per_week(key)[:LEVEL_WEEKS].sum() < FEWEST_TITLES:
        return None
    strength = _strength_of_change(counts, key, since, then)
    had_cooled = last.state is TermState.COOLED
    bar = _STRENGTH_OF_A_TURN if had_cooled else _STRENGTH_OF_A_STEP
    if change >= _LEAST_CLEAR_CLIMB and strength >= bar:
        return Movement(TermState.CLIMBING, change, strength)
    if had_cooled:
        return None
    if _is_at_its_highest(counts, key) or counts.is_rising(key, _STRENGTH_OF_A_FOLLOWED_RISE):
        return Movement(TermState.CLIMBING, change, strength, clear=False)
    return None


def _is_at_its_highest(counts: Counts, key: int) -> bool:
    ages = range(max(counts.history.ages) - LEVEL_WEEKS + 2)
    levels = [counts.share(key, age, LEVEL_WEEKS) for age in ages]
    return levels[0] == max(levels)


def _cooling(counts: Counts, key: int, age: int, change: float) -> Movement | None:
    if age < LEVEL_WEEKS:
        return None
    peak = max(range(LEVEL_WEEKS, age + 1), key=lambda then: counts.share(key, then, LEVEL_WEEKS))
    low = (1 - LEAST_FALL) * counts.share(key, peak, LEVEL_WEEKS)
    if counts.share(key, 0, 2) > low:
        return None  # It is on its way back already.
    strength = _strength_of_change(counts, key, LEVEL_WEEKS, range(peak, peak + LEVEL_WEEKS))
    if strength >= _STRENGTH_OF_A_TURN:
        return Movement(TermState.COOLED, change, strength)
    # A rare term can miss a month by chance, but seldom two.
    has_stayed_low = age >= 2 * LEVEL_WEEKS and counts.share(key, LEVEL_WEEKS, LEVEL_WEEKS) <= low
    if strength >= _STRENGTH_OF_A_STEP and has_stayed_low:
        return Movement(TermState.COOLED, change, strength, clear=False)
    return None


def _strength_of_change(counts: Counts, key: int, weeks: int, then: range) -> float:
    """The test of a rise, either way, between the last `weeks` and the ages in `then`."""
    titles = counts.titles_with(key)
    ages = counts.history.age_of_title[titles]
    compared = titles[(ages < weeks) | ((ages >= then.start) & (ages < then.stop))]
    count = int((ages < weeks).sum())
    chances = counts.history.chance_of_being_recent(weeks, then)[compared]
    if counts.share(key, 0, weeks) > counts.share(key, then.start, len(then)):
        return surprise(count, chances)
    return surprise(len(compared) - count, 1 - chances)
