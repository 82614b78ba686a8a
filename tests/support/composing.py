"""Threads as each network would get them, and the networks' limits, counted independently."""

import re
from importlib import import_module
from unittest.mock import Mock

import regex

from brundage.config.settings import Settings
from brundage.posting.compose import compose
from tests.support.fake_x import FakeX, extract_urls, parse_tweet

X = {"kind": "x", **dict(FakeX.SECRETS)}
CHANNELS = {
    "x": X,
    "x-links": X | {"links": True},
    "mastodon": {"kind": "mastodon", "url": "http://127.0.0.1", "access_token": "token"},
    "bluesky": {"kind": "bluesky", "handle": "bot.test", "password": "password"},
}
SETTINGS = Settings.model_validate({"channels": CHANNELS})


def format_of(settings, channel):
    own = settings.all_channels[channel]
    return import_module(f"brundage.posting.channels.{own.kind}").CHANNEL(own, Mock()).format()


def texts(edition, channel="console", settings=SETTINGS):
    form = format_of(settings, channel)
    return [message.text for message in compose(edition, settings, channel, form)]


def assert_fits(text, channel):
    if channel.startswith("x"):
        assert parse_tweet(text).valid
        own = (
            "https://arxiv.org/abs/",
            "https://github.com/",
            "https://gitlab",
            "https://codeberg",
        )
        allowed = (*own, "https://bitbucket") if channel == "x-links" else ()
        assert all(link.lower().startswith(allowed) for link in extract_urls(text))
    elif channel == "mastodon":
        assert len(regex.findall(r"\X", re.sub(r"https://\S+", "x" * 23, text))) <= 500
    else:
        assert len(regex.findall(r"\X", text)) <= 300
        assert len(text.encode()) <= 3000
