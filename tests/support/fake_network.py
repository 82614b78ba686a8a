"""What the fakes of X, Mastodon and Bluesky share: an account's posts, and faults on demand."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email import message_from_bytes
from email.policy import HTTP
from urllib.parse import parse_qsl

from brundage.clock import Clock
from tests.support.loopback import LoopbackServer, Reply

RATE_LIMIT = timedelta(minutes=15)


@dataclass
class FakePost:
    id: str
    parent_id: str | None
    text: str
    at: datetime
    alt_texts: list = field(default_factory=list)
    sent: dict = field(default_factory=dict)  # The request's own fields.


def json_reply(body, status=200, **headers):
    names = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(body), status, {"Content-Type": "application/json", **names})


def fields_of(request):
    """The body, whether JSON, a form or multipart."""
    kind = request.headers.get("Content-Type", "")
    if "json" in kind:
        return json.loads(request.body)
    if "multipart" not in kind:
        return dict(parse_qsl(request.body.decode()))
    form = message_from_bytes(f"Content-Type: {kind}\n\n".encode() + request.body, policy=HTTP)
    return {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
        for part in form.iter_parts()
    }


class FakeNetwork(LoopbackServer):
    """Each request to post takes one entry of `faults`, and each read-back one of `read_faults`.

    An entry is None (no fault), a Reply to give instead, a function to call before answering, or:
    "dropped" and "500" (nothing is posted), "lost reply", "500 after" and "garbled" (it is), "429".
    """

    def __init__(self, clock=None):
        self.clock = clock or Clock()
        self.posts = []
        self.faults, self.read_faults = deque(), deque()
        self.readable = True
        self.revoked = False
        self.limited_until = None
        self.requests_while_limited = 0
        self._lock = threading.Lock()

    def answer(self, request):
        action = self.route(request)
        if self.limited_until and self.clock.now() < self.limited_until:
            self.requests_while_limited += 1
            return self.rate_limited()
        queue = {"create": self.faults, "read": self.read_faults}.get(action.__name__.split("_")[0])
        if queue is self.read_faults and not self.readable:
            return json_reply({"error": "Forbidden"}, 404)
        match fault := queue.popleft() if queue else None:
            case Reply():
                return fault
            case "dropped":
                return None
            case "500":
                return Reply("<h1>Internal Server Error</h1>", 500)
            case "429":
                self.limited_until = self.clock.now() + RATE_LIMIT
                return self.rate_limited()
            case _ if callable(fault):
                fault = fault()
        with self._lock:
            reply = self.refusal(request) or action(request)
        spoilt = {"lost reply": None, "500 after": Reply("", 502), "garbled": Reply("<html>")}
        return spoilt.get(fault, reply)

    def not_found(self, request):
        return json_reply({"error": "Not found"}, 404)

    def add(self, post_id, parent_id, text, **more):
        self.posts.append(post := FakePost(post_id, parent_id, text, self.clock.now(), **more))
        return post

    def has(self, post_id):
        return any(post.id == post_id for post in self.posts)

    @property
    def texts(self):
        return [post.text for post in self.posts]

    def threads(self, start=0):
        """The posts as lists of texts. Fails if a reply is not to the end of its thread."""
        threads = {}
        for post in self.posts[start:]:
            assert post.parent_id is None or post.parent_id in threads, f"out of order: {post}"
            threads[post.id] = [*threads.pop(post.parent_id, []), post.text]
        return list(threads.values())
