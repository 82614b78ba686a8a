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
    "summed rate", "summed picks", "share with picks", "first author's fit", "high fit",
)  # fmt: skip
MEASURES_OF_FIRST_FORMAT = 15
# By a measure's last word.
_KINDS = {"rate": "picks", "picks": "picks", "fit": "fit", "papers": "papers", "size": "papers"}
_LIKE = "has authors whose earlier papers resemble the picks"
_UNLIKE = "has authors whose earlier papers are unlike the picks"
_NEVER_PICKED = "has authors who were never picked"
_ACTIVITY = "how much its authors have written, and in how large teams"
HISTORY_PHRASES = (_LIKE, _UNLIKE, _NEVER_PICKED, _ACTIVITY)
_NAMES_TOLD = 3
_PAPERS_OF_ONE_PERSON = 8
# Each mean is taken as if there were this many more ordinary papers.
_RATE_PSEUDOCOUNT, _MEAN_PSEUDOCOUNT, _TEAM_PSEUDOCOUNT = 3, 2, 0.3


@dataclass(frozen=True)
class AuthorHistory:
    """Author `keys[i]` wrote the next `lengths[i]` of `papers`, which index the other arrays.

    A paper's `fit` is how like the picks it is itself, in standard deviations. That tells of an
    author even when the picks are too few to include them. Its `emphasis` is 0 unless it was
    picked, and 1 on average if it was: more for a pick with many votes.
    """

    keys: Array
    lengths: Array
    papers: Array
    days: Array
    liked: Array
    emphasis: Array
    sample_weight: Array
    fit: Array
    team_sizes: Array

    def measures(self, bylines: Bylines) -> Array:
        """A row for each paper, with a column for each of `MEASURES`."""
        signatures, earlier = self._earlier(bylines)
        measures = self._by_name(bylines, signatures, earlier)
        measures |= self._by_team(bylines, signatures, earlier)
        return np.column_stack([measures[name] for name in MEASURES])

    def influences(self, paper: Batch, effects: Array) -> list[Influence]:
        """What a lone paper's `MEASURES` add to its log-odds, summed by kind and put into words."""
        totals = {"picks": 0.0, "fit": 0.0, "papers": 0.0}
        for measure, effect in zip(MEASURES, effects.tolist(), strict=True):
            totals[_KINDS[measure.split()[-1]]] += effect
        signatures, earlier = self._earlier(paper.bylines)
        if not len(earlier):
            return []
        # Each kind is worded by its direction, so that a gain is never put down to a lack.
        found = [Influence("traits", _LIKE if totals["fit"] > 0 else _UNLIKE, totals["fit"])]
        if self.liked[earlier].any():
            found.append(self._picked_before(paper, signatures, earlier, totals["picks"]))
        elif totals["picks"] < 0:
            found.append(Influence("traits", _NEVER_PICKED, totals["picks"]))
        else:
            totals["papers"] += totals["picks"]
        found.append(Influence("traits", _ACTIVITY, totals["papers"]))
        return [influence for influence in found if influence.weight]

    def _picked_before(
        self, paper: Batch, signatures: Array, earlier: Array, weight: float
    ) -> Influence:
        keys, names = paper.bylines.keys, paper.spelling("authors")
        picks = np.bincount(signatures, self.liked[earlier], len(keys))
        best = np.argsort(-picks, kind="stable")[: min(np.count_nonzero(picks), _NAMES_TOLD)]
        told = ", ".join(f"{names[int(keys[i])]} ({picks[i]:.0f})" for i in best)
        # Surely theirs are the papers that share two names, or one name that has few papers.
        papers, shared = np.unique(earlier, return_counts=True)
        written = np.bincount(signatures, np.maximum(self.sample_weight[earlier], 1))
        sure = np.union1d(papers[shared > 1], earlier[written[signatures] <= _PAPERS_OF_ONE_PERSON])
        theirs = int(self.liked[sure].sum())
        feature = f"earlier picks by {told}; {theirs} unlikely to be a namesake's"
        return Influence("authors", feature, weight, theirs)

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

    def _by_name(self, bylines: Bylines, signatures: Array, earlier: Array) -> dict[str, Array]:
        weights = self.sample_weight[earlier]

        def total(values: Array | float) -> Array:
            return np.bincount(signatures, weights * values, len(bylines.keys))

        count, picks = total(1.0), total(self.emphasis[earlier])
        rate = self._log_lift(picks, count, _RATE_PSEUDOCOUNT)
        fit = total(self.fit[earlier]) / (count + _MEAN_PSEUDOCOUNT)
        team_size = total(self._log_team_sizes[earlier]) / (count + _MEAN_PSEUDOCOUNT)
        return {
            "best rate": bylines.best(rate),
            "mean rate": bylines.mean(rate),
            "first author's rate": bylines.first(rate),
            "last author's rate": bylines.last(rate),
            "summed rate": np.log1p(bylines.total(np.maximum(rate, 0))),
            "summed picks": np.log1p(bylines.total(picks / (count + 1))),
            "share with picks": bylines.mean(picks > 0),
            "best fit": bylines.best(fit),
            "mean fit": bylines.mean(fit),
            "first author's fit": bylines.first(fit),
            "last author's fit": bylines.last(fit),
            "high fit": bylines.mean(np.maximum(fit, 0) ** 2),
            "team size": bylines.mean(team_size),
        }

    def _by_team(self, bylines: Bylines, signatures: Array, earlier: Array) -> dict[str, Array]:
        """Many people share a name; few share two names on one paper."""
        pairs = bylines.rows[signatures].astype(np.int64) << 32 | earlier
        pairs, shared = np.unique(pairs, return_counts=True)
        rows, earlier = pairs >> 32, pairs & 0xFFFFFFFF
        sizes = np.sqrt(bylines.sizes[rows] * self.team_sizes[earlier])
        measures = {}
        for name, closeness in (("overlap", (shared / sizes) ** 2), ("team", (shared - 1) / sizes)):
            weights = closeness * self.sample_weight[earlier]
            count, picks, fit = (
                np.bincount(rows, weights * values, len(bylines.sizes))
                for values in (1, self.emphasis[earlier], self.fit[earlier])
            )
            measures[f"{name} rate"] = self._log_lift(picks, count, _TEAM_PSEUDOCOUNT)
            measures[f"{name} picks"] = np.log1p(picks / _TEAM_PSEUDOCOUNT)
            measures[f"{name} papers"] = np.log1p(count / _TEAM_PSEUDOCOUNT)
            measures[f"{name} fit"] = fit / (count + _TEAM_PSEUDOCOUNT)
        return measures

    def _log_lift(self, picks: Array, count: Array, pseudocount: float) -> Array:
        """The log of the smoothed rate of picks over the usual one."""
        lift: Array = np.log((picks / self._usual_rate + pseudocount) / (count + pseudocount))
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
    "emphasis": np.float16,
    "sample_weight": np.float32,
    "fit": np.float16,
    "team_sizes": np.uint8,
}


def _array_name(name: str) -> str:
    return "record.stands_for" if name == "sample_weight" else f"record.{name}"


def read_author_history(arrays: Mapping[str, Array]) -> AuthorHistory:
    if "record.emphasis" not in arrays:  # A file of the first format knows no votes.
        arrays = {**arrays, "record.emphasis": arrays["record.liked"].astype(np.float16)}
    read = {name: checked(arrays, _array_name(name), kind, None) for name, kind in _TYPES.items()}
    history = AuthorHistory(
        **read | {name: read[name].astype(np.float32) for name in ("fit", "emphasis")}
    )
    per_paper = (
        history.days,
        history.liked,
        history.emphasis,
        history.sample_weight,
        history.fit,
        history.team_sizes,
    )
    if not (
        {len(array) for array in per_paper} == {len(history.days)} != {0}
        and len(history.keys) == len(history.lengths)
        and len(history.papers) == history.lengths.sum()
        and ((history.papers >= 0) & (history.papers < len(history.days))).all()
        and (history.sample_weight > 0).all()
        and (history.emphasis >= 0).all()
        and history.team_sizes.all()
    ):
        raise ValueError("its authors' histories do not add up")
    return history
