"""Telling a name from a scrap of a sentence.

No word is barred from a name: `chain of thought`, `segment anything` and `in-context learning`
all count. These lists only mark the terms that have to show that they are names.
"""

import re
from collections.abc import Sequence

from brundage.trends.words import BREAK, Term, spelling, term_of, words_of

_LINKS = frozenset(
    term_of(
        "a an the and or but of for in on at to by with without from into onto over under via "
        "through across between among against about as is are be can do does its their our your "
        "we you it this that these when what how why where which who using based toward towards "
        "beyond vs versus meets not no than"
    )
)
_AFTER_A_NAME = frozenset({BREAK, "for", "in", "on", "with", "via", "and", "is", "using"})
# What titles say of any subject. Fashions in these are real, and tell a researcher nothing.
_FILLERS = frozenset(
    term_of(
        "all more less one two new novel improved improving improve enhancing enhanced enhance "
        "exploring leveraging rethinking revisiting understanding unveiling unlocking harnessing "
        "bridging advancing boosting evaluating assessing investigating analyzing benchmarking "
        "efficient effective simple unified comprehensive approach method framework study analysis "
        "case survey review perspective insight application aware driven guided grounded "
        "need matter make impact effect role during after before use up out paper report "
        "proceedings workshop conference challenge task track shared international extended "
        "abstract student technical three four five only rather while however also yet both each "
        "such most many often has have had was were been they them there here further thus show "
        "propose proposed present introduce result remain"
    )
)
EMPTY_WORDS = _LINKS | _FILLERS
_SHARE_OF_A_PREFIX = 0.8
_SHARE_OF_AN_OPENER = 0.7


def is_empty_talk(term: Term) -> bool:
    """`via`, `towards a`, `a comprehensive survey`."""
    return all(word in EMPTY_WORDS or word.isdecimal() for word in term)


def telling_words(term: Term) -> int:
    """`agentic framework` says no more than `agentic`."""
    return sum(word not in _FILLERS for word in term)


def is_spelt_as_a_name(word: str) -> bool:
    """`CLIP`, `LoRA` and `3D`, but not `Filter` or `Pre-Training`."""
    return bool(re.search(r"\w[A-Z]|\d", word))


def is_a_prefix(term: Term, titles: Sequence[str]) -> bool:
    """`self` and `cross`, which titles hardly use but to start a compound."""
    compound = re.compile(rf"\b{re.escape(term[0])}-(\w+)", re.IGNORECASE)
    endings = [term_of(found[1]) for found in map(compound.search, titles) if found]
    bound = sum(not is_empty_talk(ending) for ending in endings)
    return len(term) == 1 and bound >= _SHARE_OF_A_PREFIX * len(titles)


def is_an_opener(term: Term, titles: Sequence[str]) -> bool:
    """`Unleashing` and `Demystifying`: a verb with which titles begin, whatever they are about."""
    if not term[0].endswith("ing") or not all(word in EMPTY_WORDS for word in term[1:]):
        return False
    opening = re.compile(rf"(?:^|[:?] ){re.escape(term[0])} \w", re.IGNORECASE)
    return sum(bool(opening.search(title)) for title in titles) >= _SHARE_OF_AN_OPENER * len(titles)


def has_loose_end(term: Term, titles: Sequence[str]) -> bool:
    """`transformers for` and `based on diffusion`, but not `in-context` or `virtual try-on`."""
    if _LINKS.isdisjoint((term[0], term[-1])):
        return False
    if "based" in (term[0], term[-1]):
        return True
    spelt = spelling(term, titles)
    if term[0] in _LINKS and not re.match(r"\w+-", spelt):
        return True
    return term[-1] in _LINKS and not re.search(r"-\w+$", spelt) and leads_on(term, titles)


def leads_on(term: Term, titles: Sequence[str]) -> bool:
    """A name is often followed by a pause or a link: `Zoom In: ...`, `Zoom In for ...`."""
    following = []
    for title in titles:
        words = (*words_of(title), BREAK)
        for start in range(len(words) - len(term)):
            if words[start : start + len(term)] == term:
                following.append(words[start + len(term)])
    pauses = sum(word in _AFTER_A_NAME for word in following)
    return pauses < len(following) / 3


def contains(phrase: Term, part: Term) -> bool:
    return any(phrase[start : start + len(part)] == part for start in range(len(phrase)))
