"""How each network counts the length of a post."""

import re
import unicodedata

X_LIMIT = 280
BLUESKY_LIMIT = 300
BLUESKY_BYTES = 3000
MASTODON_USUAL_LIMIT = 500
SHORTENED_LINK = 23

# Punctuation that ends a sentence is no part of the link before it.
LINK = re.compile(r"https?://[!#-;=?-~]*[\w/=#]", re.ASCII | re.IGNORECASE)

# © and ® lie in these ranges, but count as emoji.
_LIGHT_ON_X = re.compile("(?![©®])[\u0000-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")
_MAY_JOIN_EMOJI = re.compile("[\u200d\u20e3\ufe0f\U0001f000-\U0001faff]")
# X's published counter knows no later ones. Counting those by their parts errs on the safe side.
_LAST_EMOJI_VERSION_ON_X = 11


def graphemes(text: str) -> list[str]:
    import regex

    return regex.findall(r"\X", text)


def count_graphemes(text: str) -> int:
    return len(text) if text.isascii() else len(graphemes(text))


def mastodon_length(text: str, per_link: int = SHORTENED_LINK) -> int:
    return count_graphemes(LINK.sub("x" * per_link, text))


def x_length(text: str) -> int:
    """For text whose only links are spelled with `http`. X links some bare names too."""
    text = LINK.sub("x" * SHORTENED_LINK, unicodedata.normalize("NFC", text))
    joined = _joined_emoji(text) if _MAY_JOIN_EMOJI.search(text) else []
    return _weight(text) - sum(_weight(sequence) - 2 for sequence in joined)


def _weight(text: str) -> int:
    return 2 * len(text) - len(_LIGHT_ON_X.findall(text))


def _joined_emoji(text: str) -> list[str]:
    """The sequences that X counts as one emoji."""
    from emoji import EMOJI_DATA, STATUS, emoji_list

    return [
        sequence
        for found in emoji_list(text)
        if (facts := EMOJI_DATA.get(sequence := found["emoji"]))
        and facts["status"] == STATUS["fully_qualified"]
        and facts["E"] <= _LAST_EMOJI_VERSION_ON_X
    ]
