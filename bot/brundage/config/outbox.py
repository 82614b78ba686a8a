"""The `[outbox]` section."""

from brundage.config.base import Section


class OutboxSettings(Section):
    """How posts are delivered."""
