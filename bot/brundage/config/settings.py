"""All the sections together."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Self
from urllib.parse import unquote

from pydantic import BaseModel, Field, SecretStr, model_validator

from brundage.config.alerts import AlertSettings
from brundage.config.arxiv import ArxivSettings
from brundage.config.base import Name, Section
from brundage.config.channels import ChannelSettings, ConsoleSettings
from brundage.config.curators import CuratorSettings
from brundage.config.database import DatabaseSettings
from brundage.config.feeds import CONSOLE, FeedSettings
from brundage.config.log import LogSettings
from brundage.config.outbox import OutboxSettings
from brundage.config.retraining import RetrainingSettings
from brundage.config.service import ServiceSettings
from brundage.config.site import SiteSettings
from brundage.config.summaries import SummarySettings
from brundage.config.training import TrainingSettings
from brundage.config.weekly import WeeklySettings
from brundage.errors import InputError

# What follows the colon in `host:8080/@name` is no password.
_URL_PASSWORD = re.compile(r"://[^/:@]*:(?!\d+/@)(.+)@|[?&]password=([^&]+)")


class Settings(Section):
    database: DatabaseSettings = Field(default_factory=DatabaseSettings)
    arxiv: ArxivSettings = Field(default_factory=ArxivSettings)
    feeds: dict[Name, FeedSettings] = Field(
        default_factory=lambda: {"main": FeedSettings()}, min_length=1
    )
    channels: dict[Name, ChannelSettings] = Field(default_factory=dict)
    summaries: SummarySettings = Field(default_factory=SummarySettings)
    outbox: OutboxSettings = Field(default_factory=OutboxSettings)
    weekly: WeeklySettings = Field(default_factory=WeeklySettings)
    curators: dict[Name, CuratorSettings] = Field(default_factory=dict)
    training: TrainingSettings = Field(default_factory=TrainingSettings)
    retraining: RetrainingSettings = Field(default_factory=RetrainingSettings)
    site: SiteSettings = Field(default_factory=SiteSettings)
    service: ServiceSettings = Field(default_factory=ServiceSettings)
    alerts: AlertSettings = Field(default_factory=AlertSettings)
    log: LogSettings = Field(default_factory=LogSettings)

    @model_validator(mode="after")
    def _feeds_name_known_channels(self) -> Self:
        for name, feed in self.feeds.items():
            for channel in set(feed.channels) - self.all_channels.keys():
                nearest = get_close_matches(channel, self.all_channels, 1)
                hint = f"did you mean {nearest[0]}?" if nearest else f"add [channels.{channel}]"
                raise ValueError(f"feeds.{name}.channels: no channel is named {channel}; {hint}")
        return self

    @property
    def all_channels(self) -> dict[str, ChannelSettings]:
        """The configured channels and the console, which needs no section."""
        return {CONSOLE: ConsoleSettings(kind="console"), **self.channels}

    @property
    def used_channels(self) -> list[str]:
        """The names of those that some feed posts to."""
        return list(dict.fromkeys(name for feed in self.feeds.values() for name in feed.channels))

    @property
    def has_own_feeds(self) -> bool:
        return "feeds" in self.model_fields_set

    @property
    def polled_categories(self) -> tuple[str, ...]:
        own = (category for feed in self.feeds.values() for category in feed.categories)
        return tuple(dict.fromkeys((*self.arxiv.categories, *own)))

    def feed_rules(self, name: str) -> FeedSettings:
        """The feed's settings, such that what is polled for another feed stays out of this one."""
        feed, usual = self.feeds[name], self.arxiv.categories
        if feed.categories or set(self.polled_categories) <= set(usual):
            return feed
        return feed.model_copy(update={"categories": usual})

    def feed_named(self, name: str | None) -> tuple[str, FeedSettings]:
        """The feed that a command's `--feed` names, or else the first."""
        name = name or next(iter(self.feeds))
        if name not in self.feeds:
            raise InputError(f"No feed is named {name}. The feeds are: {', '.join(self.feeds)}.")
        return name, self.feeds[name]

    def secrets(self) -> Iterator[str]:
        """Every `SecretStr`, and the password of every URL."""
        return _secrets_in(self)


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, str):
        for match in _URL_PASSWORD.finditer(value):
            yield from (password := match[1] or match[2], unquote(password))
    elif isinstance(value, BaseModel | Mapping):
        yield from _secrets_in(tuple(dict(value).values()))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _secrets_in(item)
