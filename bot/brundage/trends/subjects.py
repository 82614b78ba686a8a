"""Subjects (cs.LG), and the topics (cs, physics) that they roll up to."""

from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from brundage.errors import InputError
from brundage.text.categories import GROUP_OF_ARCHIVE, canonical_category
from brundage.trends.index import Block, Mask

TOPICS = tuple(sorted(set(GROUP_OF_ARCHIVE.values())))
# Archives of the 1990s, which the oldest papers still name.
_CLOSED_ARCHIVES = {
    "cmp-lg": "cs",
    **dict.fromkeys(("alg-geom", "dg-ga", "funct-an", "q-alg"), "math"),
    **dict.fromkeys(
        (
            "acc-phys", "adap-org", "ao-sci", "atom-ph", "bayes-an", "chao-dyn", "chem-ph",
            "comp-gas", "mtrl-th", "patt-sol", "plasm-ph", "solv-int", "supr-con",
        ),
        "physics",
    ),
}  # fmt: skip


def subject_or_topic(name: str) -> str:
    """A subject, archive or topic as the user typed it, in arXiv's spelling."""
    if found := canonical_category(name.strip()):
        return found
    nearest = get_close_matches(name.lower().partition(".")[0], GROUP_OF_ARCHIVE, 1)
    hint = f"Did you mean {nearest[0]}?" if nearest else f"The topics are {', '.join(TOPICS)}."
    raise InputError(f"{name!r} is not an arXiv topic or a subject such as cs.LG. {hint}")


def in_topic(topic: str, block: Block) -> Mask:
    """Which titles belong to a topic, archive or subject, or to any of several between spaces."""
    if not (wanted := topic.split()):
        return np.ones(len(block), np.bool_)
    return block.in_categories(lambda categories: not names_in(categories).isdisjoint(wanted))


def topics_in(categories: str) -> frozenset[str]:
    return names_in(categories).intersection(TOPICS)


@lru_cache(maxsize=1 << 15)
def names_in(categories: str) -> frozenset[str]:
    """Every subject, archive and topic that a paper with these categories belongs to."""
    archives = {subject.partition(".")[0] for subject in categories.split()}
    topics = {GROUP_OF_ARCHIVE.get(name) or _CLOSED_ARCHIVES.get(name, name) for name in archives}
    return frozenset({*categories.split(), *archives, *topics})
