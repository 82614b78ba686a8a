"""The `[training]` section."""

from pydantic import Field

from brundage.config.base import Section


class TrainingSettings(Section):
    """How models are trained."""

    use_authors: bool = Field(
        True,
        description="Let models learn from authors' names and track records. Turn it off, and "
        "train again, if known names should not be favoured.",
    )
    keep_versions: int = Field(
        5, ge=2, description="How many versions of each model to keep, besides the one in use."
    )
