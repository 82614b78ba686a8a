"""X is renaming "tweet" to "post" in its API. tweepy, and so all above it, speaks the old names."""

import json
from contextlib import suppress
from typing import Any

import requests

from brundage.posting.channels.session import Session

_OLD_NAMES = {
    "referenced_posts": "referenced_tweets",
    "note_post": "note_tweet",
    "post_count": "tweet_count",
    "edit_history_post_ids": "edit_history_tweet_ids",
}
_NEW_NAMES = {old: new for new, old in _OLD_NAMES.items()}


class XSession(Session):
    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        reply = super().request(method, url, **options)
        query = dict(options.get("params") or {})
        if reply.status_code == requests.codes.bad_request and "tweet.fields" in query:
            fields = query.pop("tweet.fields").split(",")
            query["post.fields"] = ",".join(_NEW_NAMES.get(name, name) for name in fields)
            reply = super().request(method, url, **options | {"params": query})
        with suppress(ValueError):
            reply._content = json.dumps(reply.json(object_hook=_with_old_names)).encode()
        return reply


def _with_old_names(fields: dict[str, Any]) -> dict[str, Any]:
    return {_OLD_NAMES.get(name, name): value for name, value in fields.items()}
