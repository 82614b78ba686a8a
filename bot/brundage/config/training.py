"""The `[training]` section."""

from brundage.config.base import Section


class TrainingSettings(Section):
    """How models are trained and retrained."""
