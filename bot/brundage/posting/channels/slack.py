"""Slack, through an incoming webhook. Rich text is structured, so nothing in it is markup."""

import html
import json
from dataclasses import replace
from typing import Any

from brundage.config.channels import SlackSettings
from brundage.domain import Image
from brundage.posting.channels.base import Resources
from brundage.posting.channels.chat import Chat
from brundage.posting.channels.webhook import Webhook
from brundage.posting.chat_layout import Line, Page, Span, Style

_MOST_BLOCKS = 50
# Not documented: blocks are refused from about 13,200 characters (slackapi/bolt-js#2509).
_LONGEST_BLOCKS = 12_800
_NOTHING_TO_POST = ("no_text", "invalid_payload", "missing_text")


class SlackChannel(Chat):
    def __init__(self, settings: SlackSettings, resources: Resources) -> None:
        self.templates, self.webhook = settings.templates, Webhook(settings, resources.clock)

    def check(self) -> str:
        """Only a webhook that works gets as far as refusing an empty message."""
        reply = self.webhook.request("POST", json={})
        if not reply.text.startswith(("ok", *_NOTHING_TO_POST)):
            raise self.webhook.explain(reply)
        return "the webhook works"

    def fits(self, page: Page) -> bool:
        blocks = _blocks(page)
        size = len(
            json.dumps(blocks, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")
        )
        return len(blocks) <= _MOST_BLOCKS and size <= _LONGEST_BLOCKS

    def post(self, page: Page, chart: Image | None) -> None:
        """A webhook cannot upload a file, so there is no chart."""
        message = {
            "text": html.escape(page.heading, quote=False),  # For notifications.
            "mrkdwn": False,
            "blocks": _blocks(page),
            # A preview would fetch the private links.
            "unfurl_links": False,
            "unfurl_media": False,
        }
        reply = self.webhook.request("POST", json=message)
        if not (reply.ok and reply.text.strip() == "ok"):
            raise self.webhook.explain(reply)


def _blocks(page: Page) -> list[dict[str, Any]]:
    heading = {"type": "plain_text", "text": page.heading, "emoji": False}
    paragraphs = [[[Span(item.title, item.link, Style.BOLD)], *item.lines] for item in page.items]
    return [
        {"type": "header", "text": heading},
        *(_rich_text(lines) for lines in (page.intro, *paragraphs) if lines),
    ]


def _rich_text(lines: list[Line]) -> dict[str, Any]:
    spans = list(lines[0])
    for line in filter(None, lines[1:]):
        first, *rest = line
        # Each element counts against the limit, so a line break joins one that is text.
        if _is_text(spans[-1]):
            spans[-1] = replace(spans[-1], text=f"{spans[-1].text}\n")
        elif _is_text(first):
            first = replace(first, text=f"\n{first.text}")
        else:
            spans.append(Span("\n"))
        spans += [first, *rest]
    elements = list(map(_element, spans))
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def _is_text(span: Span) -> bool:
    return not span.link and span.style is not Style.CODE


def _element(span: Span) -> dict[str, Any]:
    kind = {"type": "link", "url": span.link} if span.link else {"type": "text"}
    style = {} if span.style is Style.PLAIN else {"style": {span.style.name.lower(): True}}
    return {**kind, "text": span.text, **style}


CHANNEL = SlackChannel
