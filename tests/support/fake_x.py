"""X's API v2 as documented. It counts with X's own rules, checks signatures and keeps a bill."""

import html
import warnings
from itertools import count
from urllib.parse import urlencode

from oauthlib.common import Request as SignedRequest
from oauthlib.oauth1.rfc5849 import signature

from tests.support.fake_network import FakeNetwork, fields_of, json_reply

with warnings.catch_warnings(action="ignore"):  # It imports the deprecated pkg_resources.
    from twitter_text import extract_urls, parse_tweet

NO_REPLIES = (
    "Reply to this conversation is not allowed because you have not been mentioned or otherwise "
    "engaged by the author of the post you are replying to."
)


def problem(status, title, detail):
    return json_reply({"title": title, "detail": detail, "status": status}, status)


class FakeX(FakeNetwork):
    SECRETS = (
        ("api_key", "x-key-71b2e4"),
        ("api_secret", "x-secret-09d3aa"),
        ("access_token", "42-x-token-c48f10"),
        ("access_token_secret", "x-token-secret-6e57b3"),
    )

    def __init__(self, clock=None):
        super().__init__(clock)
        self.billed = 0.0
        self.has_credit = True
        self.refuses_duplicates = True
        self.refuses_replies = False
        self.at_spend_cap = False
        self.says_post = False  # X is renaming "tweet" to "post" in its fields.
        self._media, self._ids = {}, count(1_900_000_000_000_000_001)

    @property
    def settings(self):
        return {"kind": "x", "url": self.url, **dict(self.SECRETS)}

    def route(self, request):
        return {
            ("GET", "/2/users/me"): self.me,
            ("GET", "/2/users/42/tweets"): self.read_tweets,
            ("POST", "/2/tweets"): self.create_tweet,
            ("POST", "/2/media/upload"): self.upload,
            ("POST", "/2/media/metadata"): self.describe,
        }.get((request.method, request.path), self.not_found)

    def refusal(self, request):
        if self.revoked or not self._is_signed(request):
            return problem(401, "Unauthorized", f"Unauthorized: {dict(self.SECRETS)}")
        if not self.has_credit:
            return problem(402, "CreditsDepleted", "Your account does not have any credits.")
        if self.at_spend_cap:
            detail = "Your enrolled account [42] has reached its billing cycle spend cap."
            return problem(403, "SpendCapReached", detail)
        if self.says_post and "tweet.fields" in request.query:
            return problem(400, "Invalid Request", "The query parameter [tweet.fields] is unknown")
        return None

    def rate_limited(self):
        reset = int(self.limited_until.timestamp())
        return json_reply({"title": "Too Many Requests"}, 429, x_rate_limit_reset=reset)

    def me(self, request):
        self.billed += 0.01
        metrics = {"post_count" if self.says_post else "tweet_count": len(self.posts)}
        return json_reply({"data": {"id": "42", "username": "bot", "public_metrics": metrics}})

    def create_tweet(self, request):
        fields = fields_of(request)
        text, parent = fields["text"], fields.get("reply", {}).get("in_reply_to_tweet_id")
        if not parse_tweet(text).valid:
            return problem(400, "Invalid Request", "Your Tweet text is too long.")
        if parent and self.refuses_replies:
            return problem(403, "Forbidden", NO_REPLIES)
        if parent and not self.has(parent):
            detail = "You attempted to reply to a Tweet that is deleted or not visible to you."
            return problem(403, "Forbidden", detail)
        if self.refuses_duplicates and text in self.texts:
            detail = "You are not allowed to create a Tweet with duplicate content."
            return problem(403, "Forbidden", detail)
        self.billed += 0.2 if extract_urls(text) else 0.015
        alt_texts = [self._media[each] for each in fields.get("media", {}).get("media_ids", [])]
        post = self.add(str(next(self._ids)), parent, text, alt_texts=alt_texts, sent=fields)
        return json_reply({"data": {"id": post.id, "text": text}}, 201)

    def read_tweets(self, request):
        size = int(request.query.get("max_results", 10))
        if not 5 <= size <= 100:
            return problem(400, "Invalid Request", "max_results is not between 5 and 100")
        after, before = (
            request.query.get("since_id", ""),
            request.query.get("pagination_token", "a"),
        )
        found = [post for post in reversed(self.posts) if after < post.id < before]
        page = [self._shown(post) for post in found[:size]]
        self.billed += 0.005 * len(page)
        more = {"next_token": page[-1]["id"]} if len(found) > size else {}
        data = {"data": page} if page else {}
        return json_reply({**data, "meta": {"result_count": len(page), **more}})

    def upload(self, request):
        fields = fields_of(request)
        if fields["media_category"] != b"tweet_image" or not fields["media"].startswith(b"\x89PNG"):
            return problem(400, "Invalid Request", "Not an image.")
        self._media[media_id := str(next(self._ids))] = None
        return json_reply({"data": {"id": media_id}})

    def describe(self, request):
        fields = fields_of(request)
        self.billed += 0.005
        self._media[fields["id"]] = fields["metadata"]["alt_text"]["text"]
        return json_reply({"data": {"id": fields["id"]}})

    def _shown(self, post):
        text, links = html.escape(post.text, quote=False), []
        for number, link in enumerate(extract_urls(post.text)):
            links.append({"url": f"https://t.co/{post.id[-8:]}{number}", "expanded_url": link})
            text = text.replace(link, links[-1]["url"])
        shown = {"id": post.id, "text": text, "created_at": f"{post.at:%Y-%m-%dT%H:%M:%S}.000Z"}
        if post.parent_id:
            shown["referenced_posts" if self.says_post else "referenced_tweets"] = [
                {"type": "replied_to", "id": post.parent_id}
            ]
        return shown | ({"entities": {"urls": links}} if links else {})

    def _is_signed(self, request):
        query, secrets = urlencode(request.query), dict(self.SECRETS)
        headers = {"Authorization": request.headers.get("Authorization", "")}
        signed = SignedRequest(f"{self.url}{request.path}?{query}", request.method)
        given = signature.collect_parameters(query, None, headers, exclude_oauth_signature=False)
        signed.signature = dict(given)["oauth_signature"]
        signed.params = [pair for pair in given if pair[0] != "oauth_signature"]
        return signature.verify_hmac_sha1(
            signed, secrets["api_secret"], secrets["access_token_secret"]
        )
