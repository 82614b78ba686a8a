"""The `[training]` section."""

from pathlib import Path

from pydantic import Field

from brundage.config.base import Section


class TrainingSettings(Section):
    """How models are trained."""

    use_authors: bool = Field(
        True,
        description="Let models learn from authors' names and earlier papers. Turn it off, and "
        "train again, if known names should not be favoured.",
    )
    use_encoder: bool = Field(
        True,
        description="Let `train` add a sentence encoder (a 23 MB download) for lists of over 200 "
        "picks, except the largest. It improves them by a few percent. Off, no model uses it.",
    )
    encoder_folder: Path | None = Field(
        None,
        description="A copy of Xenova/all-MiniLM-L6-v2, to use in place of a download.",
        examples=["/srv/all-MiniLM-L6-v2"],
    )
    keep_versions: int = Field(
        5, ge=2, description="How many versions of each model to keep, besides the one in use."
    )
