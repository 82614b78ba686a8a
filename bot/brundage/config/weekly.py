"""The `[weekly]` section."""

from pydantic import Field

from brundage.config.base import Section


class WeeklySettings(Section):
    """The week's rising buzzwords."""

    max_terms: int = Field(8, ge=1, le=8, description="The most buzzwords in one thread.")
    imagine: bool = Field(
        False, description="End the thread with a title on a rising term, marked as made up."
    )
