"""Papers as sparse matrices, with the vocabularies that scoring will use."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from brundage.domain import Paper
from brundage.scoring.batch import FIELDS, batches
from brundage.scoring.linear import Vocabulary
from brundage.scoring.terms import Array, Bag

Matrix = sparse.csr_array

_MOST_TERMS = 200_000
_FEWEST_PAPERS = {"text": 4, "title": 3, "comments": 3, "traits": 3, "authors": 2}


def fields_for(use_authors: bool) -> list[str]:
    return [field for field in FIELDS if use_authors or field != "authors"]


def field_matrix(papers: Sequence[Paper], field: str) -> tuple[Vocabulary, Matrix]:
    bags = [batch.bag(field) for batch in batches(papers)]
    vocabulary = _vocabulary(field, bags)
    parts = []
    while bags:
        bag = bags.pop(0)
        rows, columns, values = vocabulary.values(bag)
        parts.append(Matrix((values, (rows, columns)), shape=(bag.size, len(vocabulary.keys))))
    return vocabulary, sparse.vstack(parts, format="csr")


def _vocabulary(field: str, bags: Sequence[Bag]) -> Vocabulary:
    mentions = np.concatenate([np.repeat(bag.keys, np.diff(bag.starts)) for bag in bags])
    mentions.sort()
    # A key that is still the same this many places on is in enough papers.
    fewest = _FEWEST_PAPERS[field]
    common = mentions[fewest - 1 :][mentions[fewest - 1 :] == mentions[: 1 - fewest]]
    keys, counts = np.unique(common, return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_MOST_TERMS])
    papers = sum(bag.size for bag in bags)
    rarity: Array = 1 + np.log((1 + papers) / (counts[kept] + fewest))
    if field in ("traits", "authors"):
        rarity = np.ones(len(kept))
    # Rounded as the model file will round it.
    return Vocabulary(field, keys[kept], rarity.astype(np.float16).astype(np.float32))
