"""From the names that pass the test in abstracts to the few worth announcing."""

import re
from collections.abc import Iterable, Iterator

from brundage.trends.candidates import Candidate, Reading
from brundage.trends.grammar import has_loose_end, is_empty_talk, is_spelt_as_a_name
from brundage.trends.names import BETWEEN_NAMES
from brundage.trends.words import term_of

_RATIO_OF_A_NEWCOMER = 4
# Titles use up most of the false alarms allowed, and nearly all here are of names with a past.
_RATIO_OF_A_COINAGE, _STRENGTH_WITH_A_PAST = 15, 5.8
# Metrics and old tools drift in and out of fashion, so a known name must do more than pass.
_RATIO_OF_A_KNOWN_NAME, _STRENGTH_OF_A_KNOWN_NAME = 2, 6.5
_SHARE_OF_A_WHOLE_NAME = 0.6
# `v3.2` names nothing, and two letters such as `CI` stand for too many things.
_NO_NAME = re.compile(r"[vV]?\d+\b|[A-Za-z]{,2}$")


def new_names(abstracts: Reading, followed: Iterable[str]) -> Iterator[Candidate]:
    """Strongest first. One thing may come under several names."""
    known = [_pieces(name) for name in followed]
    names = []
    for candidate in abstracts.significant():
        if candidate.evidence.count < _RATIO_OF_A_KNOWN_NAME * candidate.evidence.usual:
            continue
        if any(_pieces(candidate.spelling) == pieces for pieces in known):
            continue
        name = _family_name(candidate)
        if _has_caught_on(name) and _is_a_name(name) and abstracts.is_widespread(candidate):
            names.append(name)
    for name in names:
        # `Gemini 3` speaks for `Gemini 3 Pro`, if both are new.
        families = [other for other in names if other.term == name.term[: len(other.term)]]
        for candidate in sorted(families, key=lambda other: len(other.term)):
            if not any(_pieces(candidate.spelling) <= pieces for pieces in known):
                yield candidate


def _pieces(name: str) -> set[str]:
    """The same for `Claude Sonnet 4.5` and `Claude-4.5-Sonnet`, and for `Gemini 3` and `3.0`."""
    return set(re.findall(r"[^\W\d]+|[\d.]+", re.sub(r"\.0\b", "", name.casefold())))


def _family_name(candidate: Candidate) -> Candidate:
    """`Kimi K2.5` for `K2.5`, but a name that ends in its version is whole."""
    longer = candidate.reading.full_name(candidate)
    is_whole = longer.term[0] == candidate.term[0] and candidate.spelling[-1].isdecimal()
    return candidate if is_whole else longer


def _is_a_name(candidate: Candidate) -> bool:
    """Not a piece of other names, as are `Pro` and `Bench`, and the words of an expansion."""
    term = candidate.term
    if _NO_NAME.match(candidate.spelling):
        return False
    if is_empty_talk(term) or has_loose_end(term, candidate.texts):
        return False
    # `Qwen3` is still meant in `Qwen3-VL`, but `Active` is not in `Active Learning`.
    may_go_on = is_spelt_as_a_name(candidate.spelling)
    uses = 0
    for text in candidate.texts:
        names = map(term_of, text.split(BETWEEN_NAMES))
        uses += any((name[: len(term)] if may_go_on else name) == term for name in names)
    return uses >= _SHARE_OF_A_WHOLE_NAME * len(candidate.texts)


def _has_caught_on(candidate: Candidate) -> bool:
    evidence, name = candidate.evidence, candidate.spelling
    is_coined = evidence.count >= _RATIO_OF_A_COINAGE * evidence.usual
    if not is_coined and evidence.strength < _STRENGTH_WITH_A_PAST:
        return False
    is_newcomer = evidence.count >= _RATIO_OF_A_NEWCOMER * evidence.usual
    if not is_spelt_as_a_name(name) and len(candidate.term) == 1:
        # A capital alone also marks languages, places and people.
        is_mostly_recent = 2 * evidence.count >= len(evidence.titles)
        return is_newcomer and is_mostly_recent
    if is_newcomer:
        return True
    return is_spelt_as_a_name(name) and evidence.strength >= _STRENGTH_OF_A_KNOWN_NAME
