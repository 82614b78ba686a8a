"""Influences put into words for readers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from brundage.scoring.scorer import Influence
from brundage.scoring.terms import Array, bag_of_words
from brundage.text.tex import readable

# Words of any abstract. They can move a score, but tell a reader nothing about the paper.
_PLAIN_WORDS = frozenset(
    """
    a about above achieve achieves achieving across address addresses advances after against all
    allows also although among an and any approach approaches are art as at available based be
    because been before being best better between beyond both bridge but by can challenge
    challenges challenging code com compared comprehensive consistently could crucial current
    demonstrate demonstrated demonstrates despite different do does due during each effective
    effectively effectiveness either enable enables enabling even existing experiment experimental
    experiments extensive fail find findings first for framework from fully further furthermore
    future gains gap github has have having here high highly how however http https if improve
    improved improvement improvements improves improving in including instead into introduce
    introduces introducing io is issue it its just key leading like limitation limitations limited
    make makes many may method methods more moreover most much need new no not notably novel of
    often on one only or other our out outperform outperforming outperforms over own page paper
    performance potential present previous prior problem project promising propose proposed
    provide provides rather recent recently release rely remain remains remarkable require
    requires research result resulting results reveal reveals same several show showing shown
    shows significant significantly simple so some specifically state still strong study
    substantial substantially such suffer superior surpasses surpassing than that the their them
    then there these they this those three through thus to toward towards two typically under up
    upon url us use used uses using various very via was way we well were what when where whether
    which while who why will with within without work would yet you your
    """.split()  # noqa: SIM905
)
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
        and _PLAIN_WORDS.isdisjoint(_words(term))
        and not _VAGUE_WORDS.issuperset(term.lower().split())
        and not _ENDS_IN_A_COUNT.search(term)
    )


@cache
def plain_word_keys() -> Array:
    return bag_of_words(sorted(_PLAIN_WORDS)).keys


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
