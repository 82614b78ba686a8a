"""The `[site]` section."""

from brundage.config.base import Section


class SiteSettings(Section):
    """The site and its Atom feeds."""
