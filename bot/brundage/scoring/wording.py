"""Influences put into words for readers."""

import re
from collections import defaultdict
from collections.abc import Iterable

from brundage.scoring.plain_words import PLAIN_WORDS
from brundage.scoring.scorer import Influence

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
_TEX_EMPHASIS = frozenset(("emph", "textbf", "textit", "texttt", "textsc"))
_ENDS_IN_A_COUNT = re.compile(r" \d{1,3}$")
_SHOWABLE = re.compile(r"[^\W\d_][^\W_]+([ -][^\W_]{2,})?|\dD([ -][^\W_]{2,})?")
_STEP = re.compile(r"(?<= )\d+(?= or more |\+ )")
_LONGEST_TERM = 30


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
        and _TEX_EMPHASIS.isdisjoint(_words(term))
        and not _VAGUE_WORDS.issuperset(term.lower().split())
        and not _ENDS_IN_A_COUNT.search(term)
    )


def _words(term: str) -> list[str]:
    return re.split("[ -]", term.lower())
