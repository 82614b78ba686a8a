"""A Bluesky PDS that can be made to fail. The official one is in `servers.py`."""

import base64
import json
import re
import time
from itertools import count

import regex

from tests.support.fake_network import FakeNetwork, fields_of, json_reply

DID = "did:plc:aaaaaaaaaaaaaaaaaaaaaaaa"
CID = "bafkreibme22gw2h7y2h7tg2fhqotaqjucnbc24deqo72b6mkl2egezxhvy"
_POSTS = f"at://{DID}/app.bsky.feed.post/"
_TID = re.compile(r"[2-7a-j][2-7a-z]{12}")


def error(status, name, message=""):
    return json_reply({"error": name, "message": message}, status)


class FakeBluesky(FakeNetwork):
    HANDLE, PASSWORD = "bot.test", "abcd-efgh-ijkl-mnop"

    def __init__(self, clock=None):
        super().__init__(clock)
        self.logins = 0
        self.token_life = 7200
        self.live_tokens, self.issued_tokens = set(), []
        self._numbers = count()

    @property
    def settings(self):
        return {
            "kind": "bluesky",
            "url": self.url,
            "handle": self.HANDLE,
            "password": self.PASSWORD,
        }

    def route(self, request):
        return {
            "server.createSession": self.log_in,
            "server.refreshSession": self.refresh,
            "server.getSession": self.session,
            "repo.createRecord": self.create_record,
            "repo.getRecord": self.read_record,
            "repo.listRecords": self.read_records,
            "repo.uploadBlob": self.upload,
        }.get(request.path.removeprefix("/xrpc/com.atproto."), self.not_found)

    def refusal(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.path.endswith("createSession") or (
            token in self.live_tokens and not self.revoked
        ):
            return None
        return error(400, "ExpiredToken", f"Token has been revoked: {token}")

    def rate_limited(self):
        reset = int(self.limited_until.timestamp())
        return json_reply({"error": "RateLimitExceeded"}, 429, ratelimit_reset=reset)

    def log_in(self, request):
        self.logins += 1
        if self.revoked or fields_of(request)["password"] != self.PASSWORD:
            return error(401, "AuthenticationRequired", f"Invalid password {request.body}")
        return self._new_session()

    def refresh(self, request):
        self.live_tokens.clear()
        return self._new_session()

    def session(self, request):
        return json_reply({"did": DID, "handle": self.HANDLE})

    def create_record(self, request):
        fields = fields_of(request)
        record, uri = fields["record"], _POSTS + fields["rkey"]
        text = record["text"]
        if not _TID.fullmatch(fields["rkey"]):
            return error(400, "InvalidRequest", "Invalid record key")
        if len(regex.findall(r"\X", text)) > 300 or len(text.encode()) > 3000:
            return error(400, "InvalidRequest", "Record/text is too long")
        if self.has(uri):
            return error(500, "InternalServerError", "Internal Server Error")
        parent = record["reply"]["parent"]["uri"] if "reply" in record else None
        alt_texts = [image["alt"] for image in record.get("embed", {}).get("images", [])]
        self.add(uri, parent, text, alt_texts=alt_texts, sent=record)
        return json_reply({"uri": uri, "cid": CID})

    def read_record(self, request):
        found = [post for post in self.posts if post.id == _POSTS + request.query["rkey"]]
        return json_reply(self._shown(found[0])) if found else error(400, "RecordNotFound")

    def read_records(self, request):
        before = _POSTS + request.query.get("cursor", "~")
        found = sorted((p for p in self.posts if p.id < before), key=lambda p: p.id, reverse=True)
        page = found[: int(request.query.get("limit", 50))]
        cursor = {"cursor": page[-1].id.removeprefix(_POSTS)} if page else {}
        return json_reply({"records": [self._shown(post) for post in page], **cursor})

    def upload(self, request):
        blob = {"ref": {"$link": CID}, "mimeType": "image/png", "size": len(request.body)}
        return json_reply({"blob": {"$type": "blob", **blob}})

    def _shown(self, post):
        return {"uri": post.id, "cid": CID, "value": post.sent}

    def _new_session(self):
        tokens = {"accessJwt": self._token(self.token_life), "refreshJwt": self._token(10**7)}
        self.live_tokens.update(tokens.values())
        self.issued_tokens += tokens.values()
        return json_reply({"did": DID, "handle": self.HANDLE, **tokens})

    def _token(self, life):
        # The client library judges a token's age by the real time.
        claims = {"sub": DID, "exp": int(time.time()) + life, "jti": str(next(self._numbers))}
        parts = (json.dumps({"alg": "HS256"}), json.dumps(claims), "signature")
        return ".".join(base64.urlsafe_b64encode(p.encode()).decode().rstrip("=") for p in parts)
