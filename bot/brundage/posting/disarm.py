"""Keeping a paper's text from becoming a mention, hashtag or link where servers detect them."""

import re

# A zero-width space: readers see nothing, and the networks' patterns stop at it.
BREAK = "\u200b"
_MENTION_OR_LINK_SIGN = re.compile(
    r"[@＠$](?=\w)|:(?=//)|(?:(?<=xmpp)|(?<=magnet)|(?<=mailto)):|\](?=\()", re.IGNORECASE
)
# Some servers take a zero-width space for part of a hashtag, so the sign itself must go.
_HASH = re.compile(r"[#＃](?=[^\s.,;:!?)])")


def disarm(text: str) -> str:
    return _MENTION_OR_LINK_SIGN.sub(rf"\g<0>{BREAK}", _HASH.sub("♯", text))
