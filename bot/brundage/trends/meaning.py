"""What a term means, as its papers tell it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import log

from brundage.domain import Paper
from brundage.text.tex import readable
from brundage.trends.grammar import EMPTY_WORDS, is_spelt_as_a_name
from brundage.trends.words import Term, spelling, term_of, terms_in

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bal\.)(?<!\b[ei]\.[ge]\.)(?<!\bvs\.) (?=[A-Z“\"])")
_SENTENCE_LENGTHS = range(50, 321)
_BEST_LENGTH = 130
_ASIDE = r"(?: \([^()]{1,60}\))?"
_OPENING = r"^(?:(?:Recently|Today|In recent years), )?(?:(?:The|An?) )?"
# From the surest way of defining a term to the least sure. TERM stands for the term.
_DEFINITIONS = (
    rf"{_OPENING}TERM{_ASIDE} (?:refers? to|denotes?|is defined as|is the (?:task|process))",
    rf"{_OPENING}TERM{_ASIDE}(?:, (?:an?|the|which|where|in which|whereby|i\.e\.)\b| ?[—–] ?\w)",
    rf"{_OPENING}TERM{_ASIDE} (?:is an?|are \w+ (?:\w+ )?that|aims? to|seeks? to)\b",
    rf"{_OPENING}TERM{_ASIDE} (?:\w+ly )?(?:train|extend|generate|predict|learn|use|adapt|replace"
    r"|let|allow|enable|equip|combine|represent|reconstruct|simulate|package|provide|offer)s?\b",
    rf"{_OPENING}TERM{_ASIDE} ha(?:s|ve) (?:\w+ly )?(?:emerged as|become) ",
)
# `We study Moltbook, a social network`. After a plain word, a comma seldom starts a definition.
_APPOSITION = (
    r"(?:\b(?:introduces?|presents?|proposes?|releases?|study|evaluate|whether|of|on|in|using) |^)"
    r"TERM(?:,| ?[—–]) ?(?:an?|the (?:first|latest|most)) "
)
# `Agent frameworks such as OpenClaw ...` at least says what kind of thing it is.
_KIND = rf"^(?!We )(?:[\w-]+ ){{1,3}}[\w-]+s{_ASIDE},? (?:such as|like) TERM"
# Such a sentence is about a paper's own work, or about a fault of the thing.
_DIGRESSION = re.compile(r"\b(?:our|but|yet|however|outperforms?|achieves?)\b|\d%", re.IGNORECASE)

_MOST_COMPANIONS = 3
_SHARE_OF_A_COMPANION, _FEWEST_WITH_A_COMPANION, _LIFT_OF_A_COMPANION = 0.15, 3, 3
_SHARE_OF_A_PHRASE, _FEWEST_EARLIER = 0.6, 10
# Three titles in ten can share a common word by chance, and one in every 20th title says nothing.
_LEAST_WEIGHT, _TOO_COMMON = 9, 1 / 20


def definition(
    name: str, expansion: str, company: Sequence[str], papers: Sequence[Paper]
) -> tuple[str, str]:
    """The sentence that best defines the term, and its paper's id. Both may be empty."""
    term = f"(?:{'|'.join(map(_pattern, filter(None, (name, expansion))))})"
    # `Activation steering` and `steering methods` define `steering` too.
    beside = "|".join([*map(_pattern, company), "(?i:models?|methods?)"])
    subject = f"(?:(?:{beside}) )?{term}(?: (?:{beside})){{0,2}}"
    patterns = [re.compile(form.replace("TERM", subject)) for form in _DEFINITIONS]
    if not any(name.lower() in paper.abstract for paper in papers) or is_spelt_as_a_name(name):
        patterns.insert(0, re.compile(_APPOSITION.replace("TERM", _pattern(name))))
        patterns.append(re.compile(_KIND.replace("TERM", _pattern(name))))
    # Better than a sentence on some special kind of it is one that starts with the term itself.
    unqualified = re.compile(_OPENING + term)
    found = []
    for paper, sentence in _sentences_with(re.compile(term), papers):
        ranks = [rank for rank, pattern in enumerate(patterns) if pattern.search(sentence)]
        if ranks and len(sentence) in _SENTENCE_LENGTHS and not _DIGRESSION.search(sentence):
            rank = ranks[0] and ranks[0] + (0 if unqualified.match(sentence) else 1.5)
            found.append((rank, abs(len(sentence) - _BEST_LENGTH), sentence, paper.id))
    return min(found)[-2:] if found else ("", "")


def expansion_of(name: str, papers: Sequence[Paper]) -> str:
    """What an acronym stands for in most of the abstracts that spell it out."""
    letters = re.sub(r"[^A-Za-z0-9]", "", name).removesuffix("s")
    if " " in name or sum(map(str.isupper, letters)) < 2:
        return ""
    spelt_out = re.compile(rf"([^(),.;:]+) \({re.escape(name.removesuffix('s'))}s?\)")
    forms = []
    for paper in papers:
        found = f"({name.removesuffix('s')}" in paper.abstract and spelt_out.search(
            readable(paper.abstract)
        )
        if found and (form := _words_abbreviated(letters, found[1])):
            forms.append(form)
    if not forms:
        return ""
    term, uses = Counter(map(term_of, forms)).most_common(1)[0]
    return spelling(term, forms) if uses >= max(2, len(forms) / 2) else ""


def companions(
    term: Term, titles: Sequence[str], earlier: Sequence[str], share: Callable[[Term], float]
) -> list[str]:
    """The terms that are far commoner in these titles than their `share` of all titles.

    One that went with the term much more in `earlier` titles belongs to a sense that is not rising.
    """
    uses, earlier_uses = _uses(titles), _uses(earlier)
    fewest = max(_FEWEST_WITH_A_COMPANION, _SHARE_OF_A_COMPANION * len(titles))
    weights = {}
    for other, number in sorted(uses.items()):
        if number < fewest or set(other) & set(term) or {other[0], other[-1]} & EMPTY_WORDS:
            continue
        if len(earlier) >= _FEWEST_EARLIER and 2 * number / len(titles) < earlier_uses[other] / len(
            earlier
        ):
            continue
        lift = number / len(titles) / max(share(other), 1e-4)
        weight = number * log(lift)
        if lift < _LIFT_OF_A_COMPANION or weight < _LEAST_WEIGHT:
            continue
        if not other[0].isdecimal() and _stands_alone(other, titles):
            weights[other] = weight
    chosen: list[Term] = []
    for other in sorted(weights, key=weights.__getitem__, reverse=True):
        phrases = [
            phrase
            for phrase in weights
            if set(other) <= set(phrase) and uses[phrase] >= _SHARE_OF_A_PHRASE * uses[other]
        ]
        phrase = max(phrases, key=len)
        if share(phrase) > _TOO_COMMON:
            continue
        if not any(set(phrase) & set(earlier) for earlier in chosen):
            chosen.append(phrase)
    return [spelling(phrase, titles) for phrase in chosen[:_MOST_COMPANIONS]]


def in_rising_sense(papers: Sequence[Paper], company: Sequence[str]) -> list[Paper]:
    """Those whose title has a companion of the term, or else those of its main subjects."""
    wanted = set(map(term_of, company))
    if typical := [paper for paper in papers if not wanted.isdisjoint(terms_in(paper.title))]:
        return typical
    subjects = Counter(paper.categories[:1] for paper in papers)
    commonest = max(subjects.values(), default=0)
    return [paper for paper in papers if 2 * subjects[paper.categories[:1]] >= commonest]


def _uses(titles: Sequence[str]) -> Counter[Term]:
    return Counter(term for title in titles for term in set(terms_in(title)))


def _stands_alone(term: Term, titles: Sequence[str]) -> bool:
    """Not mostly a part of compounds, as `self` and `step` are."""
    holding = [title for title in titles if term in terms_in(title)]
    free = re.compile(_pattern(spelling(term, holding)))
    return 2 * sum(bool(free.search(title)) for title in holding) > len(holding)


def _pattern(name: str) -> str:
    """The name in any case, with or without its hyphens and a plural, and not within another."""
    words = re.split(r"[-‐‑– ]+", name if len(name) < 4 else name.removesuffix("s"))
    return rf"(?<![\w-])(?i:{'[- ]?'.join(map(re.escape, words))}s?)(?![\w-]|\.\d)"


def _sentences_with(term: re.Pattern[str], papers: Sequence[Paper]) -> Iterator[tuple[Paper, str]]:
    for paper in papers:
        for sentence in _SENTENCE_END.split(readable(paper.abstract)):
            if term.search(sentence):
                yield paper, sentence


def _words_abbreviated(letters: str, before: str) -> str:
    """The end of `before` that holds the letters in order, the first at the start of a word.

    This is Schwartz and Hearst's rule (2003).
    """
    text, position = before.lower(), len(before)
    for index in reversed(range(len(letters))):
        position = text.rfind(letters[index].lower(), 0, position)
        while index == 0 and position > 0 and text[position - 1].isalnum():
            position = text.rfind(letters[0].lower(), 0, position)
        if position < 0:
            return ""
    words = before[position:].strip()
    return words if 1 < len(term_of(words)) <= 2 * len(letters) else ""
