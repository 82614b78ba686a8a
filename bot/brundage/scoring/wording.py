"""Influences put into words for readers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from brundage.scoring.plain_words import PLAIN_WORDS
from brundage.scoring.scorer import Influence
from brundage.text.tex import readable

# These say something only with a better word or a hyphen: `RL training`, `post-training`.
_VAGUE_WORDS = frozenset(
    """
    accuracy ai analysis bench benchmark benchmarks build capabilities capability complex data
    dataset datasets deep design diverse efficient evaluation general generate generated human
    humans information input inputs lab large learn learned learning level long low model modeling
    models multi native network networks next non open output outputs paradigm post pre quality
    real scale seeking self set short small step steps suite system systems task tasks test time
    train trained training understanding unified
    """.split()  # noqa: SIM905
)
_ENDS_IN_A_COUNT = re.compile(r" \d{1,3}$")
_SHOWABLE = re.compile(r"[^\W\d_][^\W_]+([ -][^\W_]{2,})?|\dD([ -][^\W_]{2,})?")
_STEP = re.compile(r"(?<= )\d+(?= or more |\+ )")
_TRAITS_WORTH_SAYING = ("links its code", "has a project page", "links models or data")
_ENOUGH_TERMS, _MOST_TERMS = 2, 3
_LONGEST_TERM = 30
# A feature this much weaker than the paper's strongest term is no reason.
_LEAST_SHARE = 0.3


def reason(influences: Sequence[Influence]) -> str:
    """Such as `mentions reasoning and video generation; links its code`."""
    helpful = [found for found in influences if found.weight > 0]
    words = [f for f in helpful if f.field in ("text", "title") and is_telling(f.feature)]
    least = _LEAST_SHARE * max((found.weight for found in words), default=0)
    terms = _distinct([found.feature for found in words if found.weight > least])
    parts = [f"mentions {_listed(terms)}"] if terms else []
    traits = [f.feature for f in helpful if f.field == "traits" and f.weight > least]
    parts += [trait for trait in traits if trait.startswith(_TRAITS_WORTH_SAYING)][:1]
    # It is true of nearly every chosen paper, so it is said only where little else can be.
    if len(terms) < _ENOUGH_TERMS and any(found.field == "authors" for found in helpful[:3]):
        parts.append("by authors picked before")
    return "; ".join(parts)


def joined_steps(influences: Iterable[Influence]) -> list[Influence]:
    """`has 3 or more authors` and `has 8 or more authors` as one, under the higher step."""
    found, ladders = [], defaultdict(list)
    for one in influences:
        if one.field in ("traits", "style") and (step := _STEP.search(one.feature)):
            ladders[_STEP.sub("", one.feature)].append((int(step[0]), one.feature, one.weight))
        else:
            found.append(one)
    for steps in ladders.values():
        found.append(Influence("traits", max(steps)[1], sum(weight for _, _, weight in steps)))
    return found


def is_telling(term: str) -> bool:
    """Whether a word or pair of words says something about a subject."""
    return (
        len(term) <= _LONGEST_TERM
        and bool(_SHOWABLE.fullmatch(term))
        and PLAIN_WORDS.isdisjoint(_words(term))
        and not _VAGUE_WORDS.issuperset(term.lower().split())
        and not _ENDS_IN_A_COUNT.search(term)
    )


def _words(term: str) -> list[str]:
    return re.split("[ -]", term.lower())


def _distinct(terms: Sequence[str]) -> list[str]:
    """The first few that share no word. A pair takes the place of its words or initials."""
    chosen: list[tuple[set[str], str]] = []
    for term in terms:
        stems = _stems(term)
        overlapping = [place for place, (other, _) in enumerate(chosen) if other & stems]
        if not overlapping and len(chosen) < _MOST_TERMS:
            chosen.append((stems, term))
        elif overlapping and all(chosen[place][0] < stems for place in overlapping):
            chosen[overlapping[0]] = (stems, term)
            chosen = [one for place, one in enumerate(chosen) if place not in overlapping[1:]]
    return [_in_a_sentence(readable(term)) for _, term in chosen]


def _stems(term: str) -> set[str]:
    words = _words(term)
    initials = {"".join(word[:1] for word in words)} if len(words) > 1 else set()
    return {word[:5].removesuffix("s") for word in words} | initials


def _in_a_sentence(term: str) -> str:
    """Lower the capitals of a title, and keep those of `LLM` and `LoRA`."""
    return re.sub(
        r"[^ -]+", lambda word: word[0].lower() if word[0][1:].islower() else word[0], term
    )


def _listed(terms: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(terms[:-1]), terms[-1]]))
