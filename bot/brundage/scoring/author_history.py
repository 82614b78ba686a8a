"""What the authors of a paper had written before its day, and how the curator took it.

Training and scoring ask in the same way. Only earlier days count, so a paper's own label never
reaches it through its authors.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brundage.scoring.batch import Batch
from brundage.scoring.bylines import Bylines
from brundage.scoring.model_file import checked
from brundage.scoring.scorer import Influence
from brundage.scoring.terms import Array, look_up

MOST_PAPERS_OF_AN_AUTHOR = 250
# All are 0 for authors with no earlier papers.
MEASURES = (
    "best rate", "mean rate", "first author's rate", "last author's rate",
    "best fit", "mean fit", "last author's fit", "team size",
    "overlap rate", "overlap picks", "overlap papers", "overlap fit",
    "team rate", "team picks", "team papers",
)  # fmt: skip


@dataclass(frozen=True)
class AuthorHistory:
    """Author `keys[i]` wrote the next `lengths[i]` of `papers`, which index the other arrays.

    A paper's `fit` is how like the picks it is itself, in standard deviations. That tells of an
    author even when the picks are too few to include them.
    """

    keys: Array
    lengths: Array
    papers: Array
    days: Array
    liked: Array
    sample_weight: Array
    fit: Array
    team_sizes: Array

    def measures(self, bylines: Bylines) -> Array:
        """A row for each paper, with a column for each of `MEASURES`."""
        signatures, earlier = self._earlier(bylines)
        by_name = self._by_name(bylines, signatures, earlier)
        return np.column_stack([*by_name, *self._by_team(bylines, signatures, earlier)])

    def influence(self, paper: Batch, weight: float) -> Influence:
        """The whole record of a lone paper's authors, put into words."""
        bylines = paper.bylines
        signatures, earlier = self._earlier(bylines)
        picks = np.bincount(signatures, self.liked[earlier], len(bylines.keys))
        if not picks.any():
            return Influence("traits", "has authors with earlier papers, none picked", weight)
        best = np.argsort(-picks, kind="stable")[: min(np.count_nonzero(picks), 3)]
        names = paper.spelling("authors")
        distinct = int(self.liked[np.unique(earlier)].sum())
        told = ", ".join(f"{names[int(bylines.keys[i])]} ({picks[i]:.0f})" for i in best)
        return Influence("authors", f"earlier picks by {told}", weight, distinct)

    def _earlier(self, bylines: Bylines) -> tuple[Array, Array]:
        """Pairs of a signature in the bylines and an earlier paper under that name."""
        indices, found = look_up(self.keys, bylines.keys)
        indices = indices[found]
        lengths = self.lengths[indices].astype(np.int64)
        signatures = np.repeat(np.flatnonzero(found), lengths)
        shifts = np.repeat(self._ends[indices] - np.cumsum(lengths), lengths)
        papers = self.papers[np.arange(len(signatures)) + shifts]
        before = self.days[papers] < bylines.days[bylines.rows[signatures]]
        return signatures[before], papers[before]

    def _by_name(self, bylines: Bylines, signatures: Array, earlier: Array) -> list[Array]:
        weights = self.sample_weight[earlier]

        def total(values: Array | float) -> Array:
            return np.bincount(signatures, weights * values, len(bylines.keys))

        count = total(1.0)
        rate = self._log_lift(total(self.liked[earlier]), count, 3)
        fit = total(self.fit[earlier]) / (count + 2)
        team = total(self._log_team_sizes[earlier]) / (count + 2)
        return [
            bylines.best(rate), bylines.mean(rate), bylines.first(rate), bylines.last(rate),
            bylines.best(fit), bylines.mean(fit), bylines.last(fit), bylines.mean(team),
        ]  # fmt: skip

    def _by_team(self, bylines: Bylines, signatures: Array, earlier: Array) -> list[Array]:
        """Many people share a name; few share two names on one paper."""
        pairs = bylines.rows[signatures].astype(np.int64) << 32 | earlier
        pairs, shared = np.unique(pairs, return_counts=True)
        rows, earlier = pairs >> 32, pairs & 0xFFFFFFFF
        sizes = np.sqrt(bylines.sizes[rows] * self.team_sizes[earlier])
        weights, liked = self.sample_weight[earlier], self.liked[earlier]

        def totals(closeness: Array, *values: Array) -> list[Array]:
            closeness = closeness * weights
            return [np.bincount(rows, closeness * one, len(bylines.sizes)) for one in (1, *values)]

        def summary(count: Array, picks: Array) -> list[Array]:
            return [self._log_lift(picks, count, 0.3), np.log1p(picks / 0.3), np.log1p(count / 0.3)]

        count, picks, fit = totals((shared / sizes) ** 2, liked, self.fit[earlier])
        team = totals((shared - 1) / sizes, liked)
        return [*summary(count, picks), fit / (count + 0.3), *summary(*team)]

    def _log_lift(self, picks: Array, count: Array, caution: float) -> Array:
        """The rate of picks over the usual one, as if there were `caution` more usual papers."""
        lift: Array = np.log((picks / self._usual_rate + caution) / (count + caution))
        return lift

    @cached_property
    def _ends(self) -> Array:
        return np.cumsum(self.lengths, dtype=np.int64)

    @cached_property
    def _usual_rate(self) -> float:
        return float((self.liked.sum() + 1) / (self.sample_weight.sum(dtype=np.float64) + 2))

    @cached_property
    def _log_team_sizes(self) -> Array:
        logs = np.log1p(self.team_sizes.astype(np.float32))
        centred: Array = logs - logs.mean()
        return centred

    def arrays(self) -> dict[str, Array]:
        return {
            _array_name(name): getattr(self, name).astype(kind) for name, kind in _TYPES.items()
        }


_TYPES = {
    "keys": np.uint32,
    "lengths": np.uint8,
    "papers": np.int32,
    "days": np.int32,
    "liked": np.uint8,
    "sample_weight": np.float32,
    "fit": np.float16,
    "team_sizes": np.uint8,
}


def _array_name(name: str) -> str:
    return "record.stands_for" if name == "sample_weight" else f"record.{name}"


def read_author_history(arrays: Mapping[str, Array]) -> AuthorHistory:
    read = {name: checked(arrays, _array_name(name), kind, None) for name, kind in _TYPES.items()}
    record = AuthorHistory(**read | {"fit": read["fit"].astype(np.float32)})
    per_paper = (record.days, record.liked, record.sample_weight, record.fit, record.team_sizes)
    if not (
        {len(array) for array in per_paper} == {len(record.days)} != {0}
        and len(record.keys) == len(record.lengths)
        and len(record.papers) == record.lengths.sum()
        and ((record.papers >= 0) & (record.papers < len(record.days))).all()
        and (record.sample_weight > 0).all()
        and record.team_sizes.all()
    ):
        raise ValueError("its authors' records do not add up")
    return record
