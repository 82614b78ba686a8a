"""Mastodon's API as documented, with what snac2 does differently."""

import html
import re
from datetime import timedelta
from itertools import count

import regex

from tests.support.fake_network import FakeNetwork, fields_of, json_reply

KEY_LIFE = timedelta(hours=1)


class FakeMastodon(FakeNetwork):
    TOKEN = "mastodon-token-5f1c9a"

    def __init__(self, clock=None):
        super().__init__(clock)
        self.limit = 500
        self.other_tokens = []
        self.honours_keys = True
        self.processing_polls = 0
        self._keys, self._media, self._ids = {}, {}, count(110_000_000_000_000_001)

    @property
    def settings(self):
        return {"kind": "mastodon", "url": self.url, "access_token": self.TOKEN}

    def route(self, request):
        return {
            ("GET", "/api/v1/instance"): self.instance,
            ("GET", "/api/v2/instance"): self.instance,
            ("GET", "/api/v1/accounts/verify_credentials"): self.account,
            ("GET", "/api/v1/accounts/N/statuses"): self.read_statuses,
            ("GET", "/api/v1/statuses/N"): self.status,
            ("POST", "/api/v1/statuses"): self.create_status,
            ("POST", "/api/v2/media"): self.upload,
            ("GET", "/api/v1/media/N"): self.media,
        }.get((request.method, re.sub(r"/\d+", "/N", request.path).rstrip("/")), self.not_found)

    def refusal(self, request):
        given = request.headers.get("Authorization")
        good = [f"Bearer {token}" for token in (self.TOKEN, *self.other_tokens)]
        if "instance" not in request.path and (self.revoked or given not in good):
            return json_reply({"error": f"The access token is invalid: {given}"}, 401)
        return None

    def rate_limited(self):
        reset = self.limited_until.isoformat()
        return json_reply({"error": "Too many requests"}, 429, X_RateLimit_Reset=reset)

    def instance(self, request):
        limits = {"max_characters": self.limit, "characters_reserved_per_url": 23}
        versions = {"version": "4.4.0", "api_versions": {"mastodon": 6}}
        return json_reply({**versions, "configuration": {"statuses": limits}})

    def account(self, request):
        return json_reply({"id": "7", "acct": "bot", "statuses_count": len(self.posts)})

    def create_status(self, request):
        fields, key = fields_of(request), request.headers.get("Idempotency-Key")
        earlier = self._keys.get(key)
        if self.honours_keys and earlier and self.clock.now() - earlier.at < KEY_LIFE:
            return json_reply(self._shown(earlier))
        text, parent = fields["status"], fields.get("in_reply_to_id")
        if parent and not self.has(parent):
            return json_reply({"error": "Record not found"}, 404)
        if len(regex.findall(r"\X", re.sub(r"https?://\S+", "x" * 23, text))) > self.limit:
            return json_reply({"error": "Validation failed: Text character limit exceeded"}, 422)
        media = [fields["media_ids[]"]] if "media_ids[]" in fields else fields.get("media_ids", [])
        if media and self.processing_polls:
            return json_reply({"error": "Cannot attach files that are still processing"}, 422)
        alt_texts = [self._media[each] for each in media]
        post = self.add(str(next(self._ids)), parent, text, alt_texts=alt_texts, sent=fields)
        if key:
            self._keys[key] = post
        return json_reply(self._shown(post))

    def status(self, request):
        found = [post for post in self.posts if request.path.endswith(post.id)]
        return json_reply(self._shown(found[0])) if found else self.not_found(request)

    def read_statuses(self, request):
        before = request.query.get("max_id", "a")
        page = [post for post in reversed(self.posts) if post.id < before]
        size = min(int(request.query.get("limit", 20)), 40)
        return json_reply([self._shown(post) for post in page[:size]])

    def upload(self, request):
        media_id = str(next(self._ids))
        self._media[media_id] = fields_of(request)["description"].decode()
        return self._attachment(media_id, 202)

    def media(self, request):
        self.processing_polls = max(self.processing_polls - 1, 0)
        return self._attachment(request.path.rpartition("/")[2], 206)

    def _attachment(self, media_id, status_if_busy):
        if self.processing_polls:
            return json_reply({"id": media_id, "url": None}, status_if_busy)
        return json_reply({"id": media_id, "url": f"{self.url}/{media_id}.png"})

    def _shown(self, post):
        text = re.sub(r"(https://)(\S{1,30})(\S*)", _LINK, html.escape(post.text))
        content = text.replace("\n\n", "</p><p>").replace("\n", "<br />")
        return {
            "id": post.id,
            "created_at": post.at.isoformat(),
            "in_reply_to_id": post.parent_id,
            "content": f"<p>{content}</p>",
        }


_LINK = (
    r'<a href="\g<0>"><span class="invisible">\1</span><span class="ellipsis">\2</span>'
    r'<span class="invisible">\3</span></a>'
)
