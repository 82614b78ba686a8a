"""What each network takes: how long a post may be, and what it would make of a paper's text."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from brundage.config.channels import (
    BlueskySettings,
    ChannelSettings,
    EmailSettings,
    MastodonSettings,
    XSettings,
)
from brundage.text import lengths

# A zero-width space: readers see nothing, and the networks' patterns stop at it.
_BREAK = "\u200b"
_STARTS_SOMETHING = re.compile(
    r"[@＠$](?=\w)|:(?=//)|(?:(?<=xmpp)|(?<=magnet)|(?<=mailto)):|\](?=\()", re.IGNORECASE
)
# Some servers take a zero-width space for part of a hashtag, so the sign itself must go.
_HASH = re.compile(r"[#＃](?=[^\s.,;:!?)])")
# X links any word.tld, such as cs.AI, and learns new endings: so every such dot is broken.
_LINK_OR_DOMAIN_DOT = re.compile(
    rf"({lengths.LINK.pattern})|(?<=\S)\.(?=[a-z]{{2}}|[a-z]?[^\x00-\x7f\u2000-\u206f])",
    lengths.LINK.flags,
)


@dataclass(frozen=True)
class Format:
    """`disarm` is applied to outside text, and `finish` to the whole post."""

    fits: Callable[[str], bool] = lambda _: True
    disarm: Callable[[str], str] = str
    finish: Callable[[str], str] = str
    links: bool = True
    threaded: bool = True
    one_message: bool = False


def format_for(channel: ChannelSettings) -> Format:
    """The format as far as it is known without asking a server."""
    match channel:
        case MastodonSettings():
            return mastodon_format(channel, lengths.MASTODON_USUAL_LIMIT, lengths.SHORTENED_LINK)
        case XSettings():
            return Format(
                lambda text: lengths.x_length(text) <= lengths.X_LIMIT,
                _disarm,
                _break_domains,
                links=channel.links,
                threaded=channel.layout == "thread",
            )
        case BlueskySettings():
            # Nothing is live there without a facet, so text needs no disarming.
            return Format(_fits_bluesky, threaded=channel.layout == "thread")
        case EmailSettings():
            return Format(one_message=True)
        case _:
            return Format()


def mastodon_format(channel: MastodonSettings, limit: int, per_link: int) -> Format:
    return Format(
        lambda text: lengths.mastodon_length(text, per_link) <= limit,
        _disarm,
        threaded=channel.layout == "thread",
    )


def _fits_bluesky(text: str) -> bool:
    return (
        len(text.encode()) <= lengths.BLUESKY_BYTES
        and lengths.count_graphemes(text) <= lengths.BLUESKY_LIMIT
    )


def _disarm(text: str) -> str:
    return _STARTS_SOMETHING.sub(rf"\g<0>{_BREAK}", _HASH.sub("♯", text))


def _break_domains(text: str) -> str:
    return _LINK_OR_DOMAIN_DOT.sub(lambda match: match[1] or f".{_BREAK}", text)
