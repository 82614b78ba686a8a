"""The `[alerts]` section."""

from typing import Annotated

from pydantic import Field, SecretStr, field_validator

from brundage.config.base import CommaSeparated, Section


class AlertSettings(Section):
    """Whom to tell when something goes wrong. Tokens in these URLs are kept out of logs."""

    urls: Annotated[tuple[SecretStr, ...], CommaSeparated] = Field(
        (),
        description="Apprise URLs, such as ntfys://host/topic or mailtos://user:password@host. "
        "Each is told once when trouble starts and once when it ends.",
    )
    heartbeat_url: SecretStr | None = Field(
        None,
        description="Fetched after each good daily run, so that a monitor elsewhere notices when "
        "the service itself is gone.",
        examples=["https://monitor.example.org/ping/token"],
    )
    stalled_hours: float = Field(
        6, gt=0, le=24 * 365, description="Alert when a post has waited this long to be delivered."
    )
    no_announcement_days: int = Field(
        4, ge=1, le=365, description="Alert when this many listing days in a row bring no paper."
    )
    silent_curator_days: int = Field(
        14, ge=1, le=3650, description="Alert when a followed curator picks nothing for this long."
    )
    hit_rate_drop: float = Field(
        0.33,
        gt=0,
        le=1,
        description="Alert when a feed's recent hit rate has fallen by this share of the best "
        "that it has kept up.",
    )

    @field_validator("heartbeat_url")
    @classmethod
    def _http(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("http://", "https://")):
            raise ValueError("must be a URL that starts with https:// or http://")
        return url
