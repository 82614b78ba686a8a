"""A model's card: what it learnt from, how, and how well."""

from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from brundage.text.cleaning import one_line

MANIFEST = "brundage-model.json"  # The part of a model file that holds its card.

# A card may come from a stranger's file, and is printed.
Line = Annotated[str, Field(max_length=2000), AfterValidator(one_line)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Validation(_Record):
    """Figures on the latest training days, from a fit that had seen only the earlier ones.

    `hit_rate` is the share of each day's ten best-scored papers that the curator chose.
    """

    first_day: date
    last_day: date
    papers: int
    picks: int
    average_precision: float
    chance: float
    hit_rate: float | None = None


class Card(_Record):
    """`last_day` is the day of the latest paper that the model has seen."""

    curator: Line
    kind: Line
    trained_at: datetime
    first_day: date
    last_day: date
    papers: int
    picks: int
    uses_authors: bool
    prior: Line | None = None
    settings: dict[Line, float | Line] = Field(default_factory=dict)
    validation: Validation | None = None
    notes: tuple[Line, ...] = ()


def describe(card: Card) -> list[str]:
    """The card in a few sentences."""
    lines = [
        f"Kind {card.kind}, from {card.picks:,} picks in {card.papers:,} papers of "
        f"{card.first_day} to {card.last_day}"
        + (f", starting from {card.prior}." if card.prior else ".")
    ]
    if later := card.validation:
        lines.append(
            f"Average precision {later.average_precision:.3f} (chance {later.chance:.3f}) on "
            f"{later.picks:,} picks of {later.first_day} to {later.last_day}, learning from the "
            "days before."
        )
    return [*lines, *card.notes]
