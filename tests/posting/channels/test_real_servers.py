"""Against Bluesky's official PDS and snac2, read back without any of the bot's code."""

import html
from datetime import UTC, datetime

import pytest
import requests

from brundage.clock import Clock
from tests.support.editions import chart, daily_edition, queue, weekly_edition
from tests.support.loopback import LoopbackServer, Reply
from tests.support.papers import make_paper
from tests.support.posting import connect, reinstalled, send, states

pytestmark = pytest.mark.servers

HOSTILE = "#SAT @bot <b>é</b> *x* _y_ `z` <3 :-D [a](http://evil.example) https://evil.example/p"


class Bluesky:
    def __init__(self, settings):
        self.settings = settings

    def get(self, method, **query):
        answer = requests.get(
            f"{self.settings['url']}/xrpc/com.atproto.{method}", query, timeout=60
        )
        answer.raise_for_status()
        return answer

    def records(self):
        query = {"repo": self.settings["handle"], "collection": "app.bsky.feed.post"}
        return self.get("repo.listRecords", **query).json()["records"][::-1]

    def chain(self):
        return [
            (each["uri"], each["value"].get("reply", {}).get("parent", {}).get("uri"))
            for each in self.records()
        ]


class Fediverse:
    def __init__(self, settings):
        self.settings = settings

    def get(self, path):
        token = {"Authorization": f"Bearer {self.settings['access_token']}"}
        return requests.get(
            f"{self.settings['url']}/api/v1/{path}", headers=token, timeout=60
        ).json()

    def statuses(self):
        account = self.get("accounts/verify_credentials")["id"]
        return self.get(f"accounts/{account}/statuses?limit=40")[::-1]

    def chain(self):
        return [(each["id"], each["in_reply_to_id"]) for each in self.statuses()]


class LosingProxy(LoopbackServer):
    """Passes requests on, and loses the answer to every post."""

    def __init__(self, target):
        self.target = target

    def answer(self, request):
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        answer = requests.request(
            request.method,
            self.target + request.path,
            params=request.query,
            headers=headers,
            data=request.body,
            timeout=60,
        )
        if request.method == "POST" and request.path.endswith(("statuses", "createRecord")):
            return None
        kind = answer.headers.get("Content-Type", "text/plain")
        return Reply(answer.content, answer.status_code, {"Content-Type": kind})


def account_on(server, reader, bot):
    bot.clock = Clock()
    connect(bot, net=(settings := server.new_account()))
    return reader(settings)


@pytest.fixture
def sky(pds, bot):
    return account_on(pds, Bluesky, bot)


@pytest.fixture
def fedi(snac, bot):
    return account_on(snac, Fediverse, bot)


@pytest.fixture(params=["sky", "fedi"])
def account(request):
    return request.getfixturevalue(request.param)


def hostile_edition():
    today = datetime.now(UTC).date()
    titles = (HOSTILE, "长" * 400, "Plain")
    papers = [make_paper(f"2603.0000{n}", today, title=title) for n, title in enumerate(titles, 1)]
    return daily_edition(papers, today)


def assert_one_thread(account, length):
    ids, parents = zip(*account.chain(), strict=True)
    assert len(ids) == length
    assert parents == (None, *ids[:-1])


def test_bluesky_links_only_the_paper(bot, sky):
    queue(bot, hostile_edition())
    send(bot)
    assert_one_thread(sky, 4)
    opening, *replies = sky.records()
    live = [facet["features"][0] for facet in opening["value"]["facets"]]
    assert [each["uri"] for each in live if "uri" in each] == ["https://arxiv.org/abs/2603.00001"]
    assert "SAT" not in [each.get("tag") for each in live]
    assert HOSTILE.split(" <b>")[0] in replies[0]["value"]["text"]
    for number, reply in enumerate((each["value"] for each in replies), 1):
        [facet] = reply["facets"]
        linked = reply["text"].encode()[facet["index"]["byteStart"] : facet["index"]["byteEnd"]]
        assert linked.decode() == f"https://arxiv.org/abs/2603.0000{number}"
        assert facet["features"][0]["uri"] == linked.decode()
        assert (
            reply["reply"]["root"].items() >= {"uri": opening["uri"], "cid": opening["cid"]}.items()
        )


def test_snac_links_only_the_paper(bot, fedi):
    queue(bot, hostile_edition())
    send(bot)
    assert_one_thread(fedi, 4)
    statuses = fedi.statuses()
    # The opening has the best paper's link, and a hashtag for its subject.
    assert [status["content"].count("href=") for status in statuses] == [2, 1, 1, 1]
    assert [len(status["tags"]) for status in statuses] == [1, 0, 0, 0]
    assert "sat" not in statuses[0]["tags"][0]["name"].lower()
    assert not any(status["mentions"] for status in statuses)
    assert "https://arxiv.org/abs/2603.00003" in statuses[3]["content"]


def test_bluesky_keeps_the_chart(bot, sky):
    queue(bot, weekly_edition(), chart())
    send(bot)
    opening = sky.records()[0]
    [image] = opening["value"]["embed"]["images"]
    assert image["alt"] == chart().alt_text
    blob = {"did": opening["uri"].split("/")[2], "cid": image["image"]["ref"]["$link"]}
    assert sky.get("sync.getBlob", **blob).content == chart().png


def test_snac_keeps_the_chart(bot, fedi):
    queue(bot, weekly_edition(), chart())
    send(bot)
    [image] = fedi.statuses()[0]["media_attachments"]
    assert html.unescape(image["description"]) == chart().alt_text
    assert requests.get(image["url"], timeout=60).content == chart().png


def test_lost_replies_repeat_nothing(bot, account):
    with LosingProxy(account.settings["url"]) as proxy:
        connect(bot, net={"url": proxy.url})
        queue(bot, hostile_edition())
        send(bot)
    assert_one_thread(account, 4)


def test_empty_database_repeats_nothing(bot, account):
    for each in (bot, reinstalled(bot)):
        queue(each, hostile_edition())
        send(each)
        assert states(each) == ["sent"] * 4
    assert_one_thread(account, 4)


def test_doctor_tells_good_credentials_from_bad(bot, account):
    assert "ok      channel net: @bot" in bot.run("doctor", expect=None).out
    secret = "password" if "password" in account.settings else "access_token"
    connect(bot, net={secret: "wrong-secret"})
    assert "FAILED  channel net: the credentials were" in bot.run("doctor", expect=1).out
    assert account.chain() == []
