"""The sentence of an abstract that best says what was done or found.

A linear model ranks the sentences. `make/sentence_chooser.py` learns its weights from SciTLDR
(Cachola, Lo, Cohan and Weld, 2020; Apache-2.0).
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from brundage.text.clauses import clause_cuts
from brundage.text.sentences import capitalised, split_sentences, stands_alone, without_lead_in
from brundage.text.tex import readable

WEIGHTS_FILE = Path(__file__).with_name("sentence_weights.json")

# Twice what arXiv allows. An imported file may hold more.
_LONGEST_ABSTRACT = 4000
_SAID_OF_ANY_PAPER = (
    "propose introduce present paper work novel new first framework method approach designed "
    "through using based called"
)
# Background, and echoes of the title, share words with people's summaries but tell nothing new.
_HANDICAP = 0.05
_ECHO = 0.7
_WORDS_IN_A_SUMMARY = 19
_STEM_LETTERS = 5
_LENGTH_STEPS = (12, 20, 30, 45)
_STOP_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "can",
        "for",
        "from",
        "in",
        "is",
        "it",
        "of",
        "on",
        "or",
        "our",
        "that",
        "the",
        "this",
        "to",
        "via",
        "we",
        "which",
        "with",
    ]
)
_SPEAKS_OF_ITSELF = re.compile(r"\b(?:we|our|this (?:paper|work|study))\b", re.IGNORECASE)
_PROPOSES = re.compile(r"\b(?:propos|introduc|present|develop)(?:e|es|s)?\b", re.IGNORECASE)
_AFTER_A_COLON = re.compile(r"\b(?:finding|result|insight|observation|answer): (\w.{60,})")
_FINDS = re.compile(r"\b(?:show|find|demonstrate|prove|reveal)s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    """A sentence without its lead-in. It is `usable` if it stands alone and adds to the title."""

    text: str
    features: dict[str, float]
    usable: bool


def best_sentence(title: str, abstract: str, weights: Mapping[str, float] | None = None) -> str:
    """Readable text, or nothing if no sentence will do."""
    known = shipped_weights() if weights is None else weights

    def score(candidate: Candidate) -> float:
        features = candidate.features
        learned = sum(known.get(name, 0) * value for name, value in features.items())
        is_stale = features["is before the turn"] or features["share in the title"] >= _ECHO
        return learned - _HANDICAP * is_stale

    usable = [candidate for candidate in candidates(title, abstract) if candidate.usable]
    return max(usable, key=score).text if usable else ""


@cache
def shipped_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())["weights"]
    return weights


def candidates(title: str, abstract: str) -> list[Candidate]:
    originals = split_sentences(readable(abstract[:_LONGEST_ABSTRACT]))
    texts = [_self_contained(sentence) for sentence in originals]
    stems = [_stems(text) for text in texts]
    title_stems = _stems(readable(title))
    sentence_counts = Counter(stem for own in stems for stem in own)
    title_words, word_counts = words_of(title), Counter(words_of(" ".join(originals)))
    roles = _roles(originals)
    found = []
    seen: set[str] = set()
    for index, (text, own) in enumerate(zip(texts, stems, strict=True)):
        size, repeats = max(len(own), 1), [sentence_counts[stem] - 1 for stem in own]
        features = roles[index] | _wording(text) | _overlaps(text, title_words, word_counts)
        for role in ("proposes first", "is own work"):
            for measure in ("overlap with the title", "length up to 45"):
                features[f"{role} × {measure}"] = features[role] * features[measure]
        features |= {
            "was trimmed": len(text) < len(originals[index]),
            "share of the title": len(own & title_stems) / max(len(title_stems), 1),
            "share in the title": len(own & title_stems) / size,
            "words in the title": len(own & title_stems),
            "share in other sentences": sum(map(bool, repeats)) / size,
            "centrality": sum(repeats) / size / len(texts),
            "share not seen before": len(own - seen) / size,
            "share seen later": len(own & set().union(*stems[index + 1 :])) / size,
        }
        usable = stands_alone(text) and _adds_to(title_stems, own)
        found.append(Candidate(text, features, usable))
        seen |= own
    return found


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _adds_to(title_stems: set[str], stems: set[str]) -> bool:
    # Shorter than a stem, so that `scale` repeats `scaling`.
    known = {stem[: _STEM_LETTERS - 1] for stem in title_stems | _stems(_SAID_OF_ANY_PAPER)}
    return any(stem[: _STEM_LETTERS - 1] not in known for stem in stems)


def _self_contained(sentence: str) -> str:
    """Without its lead-in, and without a start or an end that leans on an earlier sentence."""
    text = without_lead_in(sentence)
    if stands_alone(text):
        return text
    parts = [f"{cut[:-1]}." for cut in clause_cuts(text)]
    # `We challenge this with a simple finding: …`
    if finding := _AFTER_A_COLON.search(text):
        parts.append(capitalised(finding[1]))
    return next(filter(stands_alone, parts), text)


def _roles(sentences: list[str]) -> list[dict[str, float]]:
    """Where each sentence stands: most abstracts turn from background to their own work once."""
    own_work = [bool(_SPEAKS_OF_ITSELF.search(sentence)) for sentence in sentences]
    turn = own_work.index(True) if any(own_work) else 0
    roles: list[dict[str, float]] = []
    proposals = 0
    for index, sentence in enumerate(sentences):
        proposes = own_work[index] and bool(_PROPOSES.search(sentence))
        roles.append(
            {
                "position": index / len(sentences),
                "is first": index == 0,
                "is before the turn": index < turn,
                "is the turn": index == turn,
                "follows the turn": index == turn + 1,
                "is own work": own_work[index],
                "proposes": proposes,
                "proposes first": proposes and not proposals,
                "earlier proposals": proposals,
                "finds": bool(_FINDS.search(sentence)),
            }
        )
        proposals += proposes
    return roles


def _wording(text: str) -> dict[str, float]:
    words = words_of(text)
    features: dict[str, float] = {f"word:{word}": 1 for word in words}
    features[f"start:{' '.join(words[:2])}"] = 1
    for step in _LENGTH_STEPS:
        features[f"length up to {step}"] = min(len(words), step)
    features["commas"] = text.count(",")
    features["brackets"] = text.count("(")
    features["letters in a word"] = len(text) / (len(words) + 1)
    features["numbers"] = min(sum(word.isdigit() for word in words), 3)
    features["defines a name"] = bool(re.search(r", an? ", text))
    features["share of stop words"] = sum(w in _STOP_WORDS for w in words) / max(len(words), 1)
    return features


def _overlaps(text: str, title_words: list[str], word_counts: Counter[str]) -> dict[str, float]:
    """Counts of words that a summary may share, over the lengths of both, as in an F score."""
    words = words_of(text)
    counts = {
        "overlap with the title": len(set(words) & set(title_words)),
        "pairs from the title": len(set(pairwise(words)) & set(pairwise(title_words))),
        "distinct words": len(set(words)),
        "words used twice": sum(word_counts[word] > 1 for word in set(words)),
        "words used three times": sum(word_counts[word] > 2 for word in set(words)),
        "acronyms": sum(word[1:] != word[1:].lower() for word in text.split()),
    }
    return {name: count / (len(words) + _WORDS_IN_A_SUMMARY) for name, count in counts.items()}


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in words_of(text) if word not in _STOP_WORDS}
