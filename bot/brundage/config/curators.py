"""The `[curators.NAME]` section."""

from brundage.config.base import Section


class CuratorSettings(Section):
    """Accounts and feeds whose picks a curator follows."""
