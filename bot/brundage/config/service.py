"""The `[service]` section."""

from difflib import get_close_matches
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from brundage.config.base import HttpUrl, Section
from brundage.config.cron import CronLine

_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class ServiceSettings(Section):
    """The long-running process, `brundage serve`.

    Times are crontab lines: minute, hour, day, month and weekday, where 0 and 7 are Sunday.
    A run that was missed is made up at the next start.
    """

    host: str = Field(
        "127.0.0.1", description="The address to listen on. 0.0.0.0 lets other machines in."
    )
    port: int = Field(8080, ge=0, le=65535, description="The port to listen on. PORT also sets it.")
    url: HttpUrl | None = Field(
        None,
        description="The address at which readers reach the service. With it, a private feed's "
        "messages have links for thumbs and the reading page; without it, commands.",
        examples=["https://papers.example.org"],
    )
    show_private: bool = Field(
        False,
        description="Let /healthz and /metrics show private feeds, email channels and the jobs' "
        "errors, as `status` does. Only for a port that no stranger can reach.",
    )
    timezone: str = Field(
        "America/New_York", description="The time zone of the times below. The default is arXiv's."
    )
    daily: CronLine = Field(
        "45 22 * * *",
        description="When to poll and post. arXiv's new papers can be had from about 22:30 in "
        "New York.",
    )
    weekly: CronLine = Field(
        "0 9 * * 1", description="When to post the buzzwords of the last Monday-to-Sunday week."
    )
    sync: CronLine = Field("0 13 * * *", description="When to fetch followed curators' new picks.")
    retrain: CronLine = Field(
        "0 14 * * *", description="When to look for models that are due to be trained again."
    )
    look_again_minutes: float = Field(
        20,
        gt=0,
        le=24 * 60,
        description="The wait after a job failed or the day's papers were not there yet. It grows "
        "while that lasts, to at most 12 times as long.",
    )
    retry_seconds: float = Field(
        30,
        gt=0,
        le=600,
        description="The wait before posts that are left in the outbox are tried again. It doubles "
        "each time, up to ten minutes.",
    )
    job_limit_minutes: float = Field(
        120, gt=0, le=24 * 60, description="A job that runs longer is ended, and tried again."
    )
    overdue_minutes: float = Field(
        180, gt=0, le=30 * 24 * 60, description="A job that is this late is reported as overdue."
    )
    tick_seconds: float = Field(
        15, ge=0.1, le=600, description="How often the service asks the database what is due."
    )

    @property
    def local_url(self) -> str:
        """The service's address for a program on the same machine."""
        host = _LOOPBACK_OF.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @field_validator("url")
    @classmethod
    def _starts_links(cls, url: str | None) -> str | None:
        if url and (set(url) & set("?# \t\n<>|") or "@" in urlsplit(url).netloc):
            raise ValueError("must be a plain address, with no login, space, ? or #")
        return url

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        zones = {zone.lower(): zone for zone in available_timezones()}
        if name.lower() not in zones:
            nearest = get_close_matches(name, zones.values(), 1, cutoff=0.5)
            hint = f"; did you mean {nearest[0]}?" if nearest else ", such as Europe/Berlin"
            raise ValueError(f"{name!r} is not a time zone{hint}")
        return zones[name.lower()]
