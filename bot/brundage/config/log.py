"""The `[log]` section."""

from typing import Literal

from pydantic import Field

from brundage.config.base import Section


class LogSettings(Section):
    """Logs go to stderr."""

    level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="How much to log: debug, info, warning or error."
    )
    format: Literal["text", "json"] = Field(
        "text", description="text for people, or json for one object a line."
    )
