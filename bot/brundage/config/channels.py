"""The `[channels.NAME]` sections."""

from typing import ClassVar, Literal

from pydantic import Field

from brundage.config.base import Section


class ConsoleSettings(Section):
    """Prints the thread."""

    is_public: ClassVar[bool] = False

    kind: Literal["console"] = Field("console", description="The kind of channel.")


ChannelSettings = ConsoleSettings
