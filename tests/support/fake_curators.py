"""Where curators publish, on loopback: Daily Papers, timelines and feeds."""

import json
from datetime import date
from xml.sax.saxutils import escape

from tests.support.loopback import LoopbackServer, Reply

CREATED = "2026-03-02T09:30:00.000Z"


def json_reply(value, status=200, **headers):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json", **headers})


class FakeSource(LoopbackServer):
    """`faults` maps the number of a request, from 1, to the reply that it gets instead."""

    def __init__(self):
        self.faults = {}

    def answer(self, request):
        if len(self.requests) in self.faults:
            return self.faults[len(self.requests)]
        return self.respond(request.path.rstrip("/"), request.query)

    def fail_in(self, requests, reply):
        self.faults[len(self.requests) + requests] = reply


class FakeDailyPapers(FakeSource):
    def __init__(self, clock, days):
        super().__init__()
        self.clock, self.days = clock, days
        self.votes = {}  # The running count of each paper.

    def serve(self, bot):
        bot.configure(curators={"daily-papers": {"daily_papers_url": self.url}})

    def respond(self, path, query):
        assert path == "/api/daily_papers"
        day, size = date.fromisoformat(query["date"]), int(query.get("limit", 50))
        if day > self.clock.now().date():
            return json_reply({"error": "The date is in the future"}, 400)
        start = int(query.get("p", 0)) * size
        papers = [
            {"id": key, "publishedAt": CREATED, "submittedOnDailyAt": f"{day}T00:00:00.000Z"}
            for key in self.days.get(day, [])[start : start + size]
        ]
        papers = [paper | {"upvotes": self.votes.get(paper["id"], 0)} for paper in papers]
        return json_reply([{"paper": paper, "publishedAt": CREATED} for paper in papers])


class FakeTimelines(FakeSource):
    """Accounts by name, each with its posts, oldest first. The bot's own is `bot`."""

    def __init__(self):
        super().__init__()
        self.posts = {"bot": [], "reader": []}
        self.last_id = 995  # Soon a digit longer, which must not upset their order.

    def next_id(self):
        self.last_id += 1
        return str(self.last_id)

    def newest(self, name, size, before=None, after=None):
        posts = reversed(self.posts[name])
        return [p for p in posts if int(after or 0) < int(p["id"]) < int(before or 10**20)][:size]


class FakeMastodonTimelines(FakeTimelines):
    def follow(self, bot, name="reader"):
        bot.configure(curators={"me": {"mastodon": [f"{self.url}/@{name}"]}})

    def give_channel(self, bot):
        channel = {"kind": "mastodon", "url": self.url, "access_token": "bot-token"}
        bot.configure(channels={"fedi": channel})

    def rate_limit(self, until):
        reset = {"X-RateLimit-Reset": until.isoformat()}
        limits = {"X-RateLimit-Limit": 300, "X-RateLimit-Remaining": 0, **reset}
        return json_reply({"error": "Too many requests"}, 429, **limits)

    def post(self, link, name="reader", **fields):
        shown = (
            f'<span class="ellipsis">{link[:24]}</span><span class="invisible">{link[24:]}</span>'
        )
        status = {
            "id": self.next_id(),
            "created_at": CREATED,
            "visibility": "public",
            "account": self._account(name),
            "content": f'<p>Worth reading: <a href="{link}">{shown}</a></p>',
            "reblog": None,
        }
        self.posts.setdefault(name, []).append(status | fields)
        return status | fields

    def boost(self, status):
        self.post("", content="", reblog=status)

    def _account(self, name):
        return {"id": name, "username": name, "acct": name, "url": f"{self.url}/@{name}"}

    def respond(self, path, query):
        name = path.removeprefix("/api/v1/accounts/").removesuffix("/statuses")
        name = {"lookup": query.get("acct"), "verify_credentials": "bot"}.get(name, name)
        if name not in self.posts:
            return json_reply({"error": "Record not found"}, 404)
        if not path.endswith("/statuses"):
            return json_reply(self._account(name))
        return json_reply(self.newest(name, min(int(query["limit"]), 40), query.get("max_id")))


class FakeBlueskyTimelines(FakeTimelines):
    def follow(self, bot, name="reader"):
        bot.configure(curators={"me": {"bluesky": [f"@{name}.test"], "bluesky_url": self.url}})

    def give_channel(self, bot):
        channel = {"kind": "bluesky", "url": self.url, "handle": "bot.test", "password": "app-pass"}
        bot.configure(channels={"sky": channel})

    def rate_limit(self, until):
        reset = {"ratelimit-reset": int(until.timestamp())}
        return json_reply({"error": "RateLimitExceeded", "message": "Slow down"}, 429, **reset)

    def post(self, link, name="reader", **fields):
        feature = {"$type": "app.bsky.richtext.facet#link", "uri": link}
        value = {
            "$type": "app.bsky.feed.post",
            "createdAt": CREATED,
            "text": f"{link[8:30]}...",
            "facets": [{"index": {"byteStart": 0, "byteEnd": 25}, "features": [feature]}],
        }
        key = self.next_id()
        uri = f"at://did:plc:{name}/app.bsky.feed.post/{key}"
        self.posts[name].append({"id": key, "uri": uri, "cid": "bafy", "value": value | fields})

    def respond(self, path, query):
        name = query["repo"].removesuffix(".test").removeprefix("did:plc:")
        if name not in self.posts:
            message = f"Could not find repo: {query['repo']}"
            return json_reply({"error": "InvalidRequest", "message": message}, 400)
        if path.endswith("describeRepo"):
            identity = {"handle": f"{name}.test", "did": f"did:plc:{name}", "didDoc": {}}
            return json_reply({**identity, "collections": [], "handleIsCorrect": True})
        posts = self.newest(name, min(int(query["limit"]), 100), query.get("cursor"))
        return json_reply({"records": [{k: p[k] for k in ("uri", "cid", "value")} for p in posts]})


class FakeXTimelines(FakeTimelines):
    """`dollars` is what X would have charged."""

    dollars = 0

    def follow(self, bot, name="reader"):
        self.give_channel(bot)
        bot.configure(curators={"me": {"x": [f"@{name}"], "first_sync_posts": 10_000}})

    def give_channel(self, bot):
        keys = ("api_key", "api_secret", "access_token", "access_token_secret")
        channel = {"kind": "x", "url": self.url} | {key: f"secret-{key}" for key in keys}
        bot.configure(channels={"x": channel})

    def rate_limit(self, until):
        reset = {"x-rate-limit-reset": int(until.timestamp())}
        return json_reply({"title": "Too Many Requests"}, 429, **reset)

    def post(self, link, name="reader", **fields):
        key = self.next_id()
        tweet = {
            "id": key,
            "edit_history_tweet_ids": [key],
            "created_at": CREATED,
            "text": "Worth reading: https://t.co/abc",
            "entities": {"urls": [{"url": "https://t.co/abc", "expanded_url": link}]},
        }
        self.posts[name].append(tweet | fields)

    def respond(self, path, query):
        names = {"1": "bot", "2": "reader", "me": "bot"}
        name = path.removesuffix("/tweets").rpartition("/")[2]
        name = names.get(name, name)
        if name not in self.posts:
            return json_reply({"errors": [{"title": "Not Found Error", "detail": "No such user"}]})
        if not path.endswith("/tweets"):
            self.dollars += 0.01
            key = "1" if name == "bot" else "2"
            return json_reply({"data": {"id": key, "name": name, "username": name.title()}})
        size = int(query["max_results"])
        posts = self.newest(name, size, query.get("until_id"), query.get("since_id"))
        self.dollars += 0.005 * len(posts)
        return json_reply(
            {"meta": {"result_count": len(posts)}} | ({"data": posts} if posts else {})
        )


class FakeFeed(FakeSource):
    """An Atom feed, ten entries a page."""

    def __init__(self):
        super().__init__()
        self.entries, self.head = [], ""

    def follow(self, bot, path="/feed"):
        bot.configure(curators={"me": {"feeds": [self.url + path]}})

    def post(self, link, html=""):
        self.entries.append(
            f'<entry><id>tag:entry-{len(self.entries)}</id><link href="{link}"/>'
            f'<updated>{CREATED}</updated><content type="html">{escape(html)}</content></entry>'
        )

    def respond(self, path, query):
        if path != "/feed":
            return Reply("Not found", 404)
        end = int(query.get("skip", 0)) + 10
        older = f'<link rel="next" href="?skip={end}"/>' if end < len(self.entries) else ""
        entries = "".join(self.entries[::-1][end - 10 : end])
        return Reply(
            f'<feed xmlns="http://www.w3.org/2005/Atom">{self.head}{older}{entries}</feed>'
        )
