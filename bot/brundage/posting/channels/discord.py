"""Discord, through a webhook. Each paper is an embed."""

import json
import re
from contextlib import suppress
from typing import Any

from brundage.config.channels import DiscordSettings
from brundage.connections import MALFORMED
from brundage.domain import Image
from brundage.posting.channels.base import Paused, Resources
from brundage.posting.channels.chat import Chat
from brundage.posting.channels.markdown import markdown_line
from brundage.posting.channels.webhook import Webhook
from brundage.posting.chat_layout import Line, Page, Span, Style
from brundage.posting.messages import clipped
from brundage.text.cleaning import one_line

_LONGEST_CONTENT = 2000
_MOST_EMBEDS = 10
_LONGEST_TITLE = 256
_LONGEST_DESCRIPTION = 4096
_LONGEST_EMBEDS = 6000
_LONGEST_ALT_TEXT = 1024
_MARKUP = re.compile(r"[\\*_~`|\[\]]")
_LINK_TARGET = re.compile(r"(?<=\]\()(https?://[^)]+)")


class DiscordChannel(Chat):
    def __init__(self, settings: DiscordSettings, resources: Resources) -> None:
        self.templates, self.webhook = settings.templates, Webhook(settings, resources.clock)

    def check(self) -> str:
        reply = self.webhook.request("GET")
        with suppress(*MALFORMED):
            if reply.ok:
                return f"the webhook {one_line(reply.json()['name'])} works"
        raise self.webhook.explain(reply)

    def fits(self, page: Page) -> bool:
        message = _message(page)
        titles = [_length(embed["title"]) for embed in message["embeds"]]
        descriptions = [_length(embed.get("description", "")) for embed in message["embeds"]]
        return (
            _length(message["content"]) <= _LONGEST_CONTENT
            and len(titles) <= _MOST_EMBEDS
            and max(descriptions, default=0) <= _LONGEST_DESCRIPTION
            and sum(titles + descriptions) <= _LONGEST_EMBEDS
        )

    def post(self, page: Page, chart: Image | None) -> str | None:
        message = _message(page)
        body: dict[str, Any] = {"json": message}
        if chart:
            alt_text = clipped(chart.alt_text, _LONGEST_ALT_TEXT)
            message["attachments"] = [{"id": 0, "filename": "chart.png", "description": alt_text}]
            body = {
                "data": {"payload_json": json.dumps(message)},
                "files": {"files[0]": ("chart.png", chart.png, "image/png")},
            }
        # Without `wait`, a message that was not saved gets the same answer as one that was.
        reply = self.webhook.request("POST", params={"wait": "true"}, **body)
        if reply.status_code == 204:
            return None
        with suppress(*MALFORMED):
            if reply.ok:
                return str(int(reply.json()["id"]))
        if "thread_name" in reply.text:
            raise Paused("the webhook is a forum's; add ?thread_id= and a thread's id to its url")
        raise self.webhook.explain(reply)


def _message(page: Page) -> dict[str, Any]:
    content = _text([[Span(page.heading, style=Style.BOLD)], *page.intro])
    embeds = []
    for item in page.items:
        embed = {"title": _title(item.title), "url": item.link, "description": _text(item.lines)}
        embeds.append({name: value for name, value in embed.items() if value})
    return {
        # Angle brackets stop a preview, which would fetch a private link.
        "content": _LINK_TARGET.sub(r"<\1>", content),
        "embeds": embeds,
        "allowed_mentions": {"parse": []},
    }


def _title(title: str) -> str:
    """Escaping may double its length."""
    whole = _escape(title)
    fits = _length(whole) <= _LONGEST_TITLE
    return whole if fits else _escape(clipped(title, _LONGEST_TITLE // 2))


def _text(lines: list[Line]) -> str:
    return "\n".join(markdown_line(line, _escape) for line in lines)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _length(text: str) -> int:
    """In UTF-16 units, the larger of the ways to count."""
    return len(text.encode("utf-16-le", "replace")) // 2


CHANNEL = DiscordChannel
