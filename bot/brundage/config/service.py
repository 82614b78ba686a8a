"""The `[service]` section."""

from pydantic import Field

from brundage.config.base import Section


class ServiceSettings(Section):
    """The long-running process, `brundage serve`."""

    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8080, ge=0, le=65535, description="The port to listen on. PORT also sets it.")
