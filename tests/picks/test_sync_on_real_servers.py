import pytest
import requests
from atproto import Client, client_utils
from mastodon import Mastodon

from tests.support.picks import link, recorded

pytestmark = pytest.mark.servers


def sync(bot, expect=0):
    return bot.run("picks", "sync", "me", expect=expect)


def test_a_bluesky_account_is_followed_until_it_is_gone(bot, pds):
    reader, own = pds.new_account(), pds.new_account()
    bot.configure(
        channels={"sky": own},
        curators={"me": {"bluesky": [reader["handle"]], "bluesky_url": pds.url}},
    )
    assert sync(bot).out == "me: 0 new picks.\n"

    client = Client(pds.url)
    client.login(reader["handle"], reader["password"], fetch_bsky_profile=False)

    def post(number):
        text = client_utils.TextBuilder().link("A paper", link(number))
        client.send_post(text, profile_identify=reader["handle"])

    for number in range(1, 104):
        post(number)
    assert sync(bot).out == "me: 103 new picks.\n"
    post(200)
    assert sync(bot).out == "me: 1 new pick.\n"

    client.com.atproto.server.deactivate_account({})
    did = requests.get(f"{pds.url}/xrpc/com.atproto.repo.describeRepo", {"repo": own["handle"]})
    accounts = [reader["handle"], "nobody.test", did.json()["did"]]
    bot.configure(curators={"me": {"bluesky": accounts}})
    problems = sync(bot, expect=1).err
    assert (problems.count("it was deleted"), problems.count("own posts")) == (2, 1)
    assert len(recorded(bot)) == 104


def test_a_mastodon_account_is_followed_but_not_the_bots_own(bot, snac):
    reader, own = snac.new_account("curator"), snac.new_account("ownbot")
    bot.configure(channels={"fedi": own}, curators={"me": {"mastodon": [f"{snac.url}/curator"]}})
    assert sync(bot).out == "me: 0 new picks.\n"

    def post(text, **options):
        client = Mastodon(api_base_url=snac.url, access_token=reader["access_token"])
        client.status_post(text, **options)

    for number in range(1, 44):
        post(f"Worth reading: {link(number)}")
    post(f"Between us: {link(98)}", visibility="direct")
    assert sync(bot).out == "me: 43 new picks.\n"
    post(link(200))
    assert sync(bot).out == "me: 1 new pick.\n"

    accounts = [f"{snac.url}/nobody", f"{snac.url}/ownbot"]
    bot.configure(curators={"me": {"mastodon": accounts, "feeds": [f"{snac.url}/ownbot.rss"]}})
    problems = sync(bot, expect=1).err
    assert (problems.count("it was deleted"), problems.count("own posts")) == (1, 2)
