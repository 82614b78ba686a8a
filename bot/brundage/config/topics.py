"""The `[feeds.NAME.topic]` section."""

from brundage.config.base import Section


class TopicSettings(Section):
    """A topic to follow in place of a model."""
