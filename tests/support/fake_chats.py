"""Slack's and Discord's webhooks with their documented limits and errors, and ntfy for Apprise."""

import json
import re
from datetime import timedelta
from email.header import decode_header, make_header
from itertools import count

from tests.support.fake_network import FakeNetwork, fields_of, json_reply
from tests.support.loopback import Reply


class FakeChat(FakeNetwork):
    """A post's `text` is all its strings, and `sent` the message. `revoked` deletes the webhook."""

    TOKEN = "webhookToken7c41d9e0"

    def __init__(self, clock=None):
        super().__init__(clock)
        self._ids = count(1)

    def route(self, request):
        return self.create_message if request.method == "POST" else self.describe

    def describe(self, request):
        return Reply("", 405)

    def accept(self, message, alt_texts=()):
        text = "\n".join(strings_in(message))
        return self.add(str(next(self._ids)), None, text, sent=message, alt_texts=list(alt_texts))

    @property
    def retry_after(self):
        return (self.limited_until - self.clock.now()) / timedelta(seconds=1)


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


class FakeSlack(FakeChat):
    @property
    def settings(self):
        return {"kind": "slack", "url": f"{self.url}/services/T0001/B0002/{self.TOKEN}"}

    def refusal(self, request):
        if self.revoked:
            return Reply("no_service", 404)
        return None if request.path.endswith(self.TOKEN) else Reply("invalid_token", 403)

    def rate_limited(self):
        return Reply("rate_limited", 429, {"Retry-After": round(self.retry_after)})

    def create_message(self, request):
        message = fields_of(request)
        blocks = message.get("blocks", [])
        if not (blocks or message.get("text")):
            return Reply("no_text", 400)
        size = len(json.dumps(blocks, separators=(",", ":"), ensure_ascii=False))
        if len(blocks) > 50 or size > 13_200 or not all(map(self._is_valid, blocks)):
            return Reply("invalid_blocks", 400)
        self.accept(message)
        return Reply("ok")

    def _is_valid(self, block):
        if block["type"] == "header":
            return block["text"]["type"] == "plain_text" and 0 < len(block["text"]["text"]) <= 150
        return block["type"] == "rich_text" and all(
            element["text"] and (element["type"] == "text" or element["url"].startswith("http"))
            for section in block["elements"]
            for element in section["elements"]
        )


class FakeDiscord(FakeChat):
    @property
    def settings(self):
        return {"kind": "discord", "url": f"{self.url}/api/webhooks/1234/{self.TOKEN}"}

    def refusal(self, request):
        if self.revoked:
            return json_reply({"message": "Unknown Webhook", "code": 10015}, 404)
        if not request.path.endswith(self.TOKEN):
            return json_reply({"message": "Invalid Webhook Token", "code": 50027}, 401)
        return None

    def rate_limited(self):
        body = {"message": "You are being rate limited.", "retry_after": self.retry_after}
        return json_reply(body, 429)

    def describe(self, request):
        return json_reply({"id": "1234", "name": "Papers", "token": self.TOKEN})

    def create_message(self, request):
        message = fields_of(request)
        if "payload_json" in message:
            assert message["files[0]"].startswith(b"\x89PNG")
            message = json.loads(message["payload_json"])
        embeds = message.get("embeds", [])
        titles = [len(embed.get("title", "")) for embed in embeds]
        descriptions = [len(embed.get("description", "")) for embed in embeds]
        if (
            len(message.get("content", "")) > 2000
            or len(embeds) > 10
            or max(titles, default=0) > 256
            or max(descriptions, default=0) > 4096
            or sum(titles + descriptions) > 6000
        ):
            return json_reply({"message": "Invalid Form Body", "code": 50035}, 400)
        post = self.accept(
            message, (each["description"] for each in message.get("attachments", []))
        )
        return json_reply({"id": post.id}) if request.query.get("wait") else Reply("", 204)


class FakeNtfy(FakeChat):
    """A message of 4,096 bytes would turn into a file. With a file, the text is in headers."""

    @property
    def settings(self):
        url = re.sub("^http", "ntfy", self.url)
        return {"kind": "apprise", "url": f"{url}/{self.TOKEN}?image=no"}

    def refusal(self, request):
        return json_reply({"code": 40301, "error": "forbidden"}, 403) if self.revoked else None

    def rate_limited(self):
        body = {"code": 42901, "error": "limit reached"}
        return json_reply(body, 429, Retry_After=round(self.retry_after))

    def create_message(self, request):
        has_file = request.body.startswith(b"\x89PNG")
        if has_file:
            texts = (request.headers.get(name, "") for name in ("X-Title", "X-Message"))
            title, text = (str(make_header(decode_header(each))) for each in texts)
            message = {"title": title, "message": text}
        else:
            message = json.loads(request.body)
        if len(message["message"].encode()) >= 4096:
            return json_reply({"code": 40014, "error": "attachments not allowed"}, 400)
        return json_reply({"id": self.accept(message, [""] * has_file).id})


CHATS = {"slack": FakeSlack, "discord": FakeDiscord, "apprise": FakeNtfy}
