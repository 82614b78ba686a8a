"""What a kind of model is asked for, and what it gives back."""

from dataclasses import dataclass, field, replace

from brundage.scoring.card import Card, Validation
from brundage.scoring.scorer import TrainedScorer
from brundage.scoring.with_encoder import Encode


@dataclass(frozen=True)
class Prior:
    """Another model's taste. Unless it is `insisted` on, it is used only where it helps."""

    name: str
    scorer: TrainedScorer
    card: Card
    insisted: bool


@dataclass(frozen=True)
class Recipe:
    kind: str
    use_authors: bool = True
    prior: Prior | None = None
    encode: Encode | None = None


@dataclass(frozen=True)
class Fitted:
    """A calibrated scorer, and what its card should say."""

    scorer: TrainedScorer
    validation: Validation | None
    settings: dict[str, float | str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    prior: str | None = None

    def noting(self, note: str) -> "Fitted":
        return replace(self, notes=(*self.notes, note))
