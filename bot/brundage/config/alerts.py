"""The `[alerts]` section."""

from brundage.config.base import Section


class AlertSettings(Section):
    """Whom to tell when something goes wrong."""
