"""The `[retraining]` section."""

from pydantic import Field

from brundage.config.base import Section


class RetrainingSettings(Section):
    """How the service keeps the feeds' models up with their curators."""

    enabled: bool = Field(
        True, description="Let the service retrain. `brundage retrain` works either way."
    )
    every_days: int = Field(7, ge=1, le=3650, description="The days between a model's turns.")
    most_papers: int = Field(
        16_000,
        ge=500,
        description="The most papers to learn from: recent picks, and a sample of the rest. "
        "The default fits a 512 MB server.",
    )
