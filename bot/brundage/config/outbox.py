"""The `[outbox]` section."""

from pydantic import Field

from brundage.config.base import Section


class OutboxSettings(Section):
    """How posts are delivered."""

    max_age_hours: float = Field(
        36,
        gt=0,
        le=24 * 365,
        description="A post that has not gone out after this long expires, so that a repaired "
        "channel does not flood its followers.",
    )
