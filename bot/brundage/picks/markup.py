"""The papers that a piece of HTML links to or names."""

import html
import re

from brundage.text.mentions import mentioned_ids

_ADDRESS = re.compile(r"""\bhref\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:span|wbr|b|i|u|em|strong|font|mark)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def ids_in_html(markup: str) -> list[str]:
    """Links first. Mastodon splits a link's text over several spans, which are joined again."""
    addresses = " \n ".join(_ADDRESS.findall(markup))
    words = _TAG.sub(" ", _INLINE_TAG.sub("", markup))
    return mentioned_ids(html.unescape(f"{addresses} and {words}"))
