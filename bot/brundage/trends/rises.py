"""From the terms that pass the test in titles to the few worth announcing."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from brundage.trends.candidates import SHARE_OF_A_NAME, Candidate, Reading
from brundage.trends.evidence import Evidence
from brundage.trends.grammar import (
    EMPTY_WORDS,
    contains,
    has_loose_end,
    is_an_opener,
    is_empty_talk,
    is_spelt_as_a_name,
    leads_on,
    telling_words,
)
from brundage.trends.index import Numbers, key_of
from brundage.trends.words import term_of

# The strength that a term must keep once the rise of an overlapping one is allowed for.
_STRENGTH_OF_ITS_OWN = 3.0
_STRENGTH_OF_A_WORD = 6.5
_STRENGTH_BEYOND_DOUBT = 10.0
_SHARE_OF_A_THEME = 0.3
_RATIO_OF_A_COINAGE = 10
_RATIO_OF_A_NEW_WORD = 4
# What a phrase needs to replace its word: a share of its strength, and strength beyond it.
_STRENGTH_SHARE_OF_A_PHRASE, _STRENGTH_BEYOND_ITS_WORD = 0.6, 2


def new_terms(titles: Reading, followed: Collection[int], most: int) -> list[Candidate]:
    """The newcomers to titles. `followed` holds the keys of the terms that are news no more."""
    candidates = [
        each for each in titles.significant() if _is_a_trend(each) and titles.is_widespread(each)
    ]
    chosen: list[Candidate] = []
    for candidate in candidates:
        if len(chosen) == most:
            break
        if not _is_news(candidate, chosen, followed) or _is_shared_word(candidate, candidates):
            continue
        sharper = (other for other in candidates if _is_sharper(other, candidate))
        best = next((other for other in sharper if _is_news(other, chosen, followed)), candidate)
        named = titles.full_name(best)
        if _is_news(named, chosen, followed) and not _is_broad(named):
            chosen.append(named)
    return chosen


def _is_a_trend(candidate: Candidate) -> bool:
    term, evidence, titles = candidate.term, candidate.evidence, candidate.texts
    if has_loose_end(term, titles) or is_an_opener(term, titles):
        return False
    # Common words make a name, such as `One for All`, when they were never put so before.
    is_coined = len(term) > 1 and evidence.count >= _RATIO_OF_A_COINAGE * max(1, evidence.usual)
    if is_empty_talk(term) and (not is_coined or leads_on(term, titles)):
        return False
    if len(term) > 1 or evidence.strength >= _STRENGTH_BEYOND_DOUBT:
        return True
    # Single words such as `hybrid` drift in and out of fashion.
    if evidence.strength < _STRENGTH_OF_A_WORD or evidence.count < 2 * evidence.usual:
        return False
    return not _is_broad(candidate)


def _is_broad(candidate: Candidate) -> bool:
    """An old, plain word whose titles are about many things, such as `filter` or `evidence`."""
    evidence = candidate.evidence
    if telling_words(candidate.term) > 1 or is_spelt_as_a_name(candidate.spelling):
        return False
    is_mostly_recent = 2 * evidence.count >= len(evidence.titles)
    if is_mostly_recent and evidence.count >= _RATIO_OF_A_NEW_WORD * evidence.usual:
        return False
    return not _has_a_theme(candidate)


def _has_a_theme(candidate: Candidate) -> bool:
    """Whether many of its titles share another word that is twice as common there as elsewhere."""
    titles, counts = candidate.texts, candidate.reading.counts
    others = Counter(word for title in titles for word in set(term_of(title)) - EMPTY_WORDS)
    return any(
        number / len(titles) >= 2 * counts.share(key_of((word,)), 0, candidate.evidence.weeks)
        for word, number in others.items()
        if number >= _SHARE_OF_A_THEME * len(titles) and word not in candidate.term
    )


def _is_news(candidate: Candidate, chosen: Sequence[Candidate], followed: Collection[int]) -> bool:
    evidence = candidate.evidence
    if evidence.key in followed or any(candidate.overlaps(other) for other in chosen):
        return False
    for key in [*(other.evidence.key for other in chosen), *followed]:
        titles = candidate.reading.counts.titles_with(key)
        if _is_renamed(evidence, titles):
            return False
        evidence = evidence.given(titles)
    return evidence.strength >= max(_STRENGTH_OF_ITS_OWN, candidate.evidence.strength / 2)


def _is_renamed(evidence: Evidence, titles: Numbers) -> bool:
    """Whether it is in most of these titles in its window, and they are most of its own."""
    recent = titles[evidence.history.age_of_title[titles] < evidence.weeks]
    shared = np.isin(evidence.recent_titles, recent).sum()
    return bool(2 * shared >= max(evidence.count, len(recent)))


def _is_sharper(phrase: Candidate, broad: Candidate) -> bool:
    """`vision transformer`, when it rises about as clearly as `transformer` and faster."""
    return (
        phrase.term != broad.term
        and contains(phrase.term, broad.term)
        and phrase.evidence.strength >= _STRENGTH_SHARE_OF_A_PHRASE * broad.evidence.strength
        and phrase.evidence.given(broad.evidence.titles).strength >= _STRENGTH_BEYOND_ITS_WORD
    )


def _is_shared_word(broad: Candidate, candidates: Sequence[Candidate]) -> bool:
    """An old word that only rises as part of several names, each of which will have its turn."""
    names = [
        other for other in candidates if contains(other.term, broad.term) and other is not broad
    ]
    if len(names) < 2 or _RATIO_OF_A_COINAGE * broad.evidence.usual < broad.evidence.count:
        return False
    rest = broad.evidence.without(np.concatenate([name.evidence.titles for name in names]))
    return rest.excess < (1 - SHARE_OF_A_NAME) * broad.evidence.excess
