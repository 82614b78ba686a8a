"""The `[weekly]` section."""

from brundage.config.base import Section


class WeeklySettings(Section):
    """The week's rising buzzwords."""
