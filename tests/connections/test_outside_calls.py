"""No command waits for ever on a server that drips."""

import pytest
from pydantic import SecretStr

from brundage.models import encoder
from brundage.service import notify
from tests.support import dripping
from tests.support.dripping import dripping_server
from tests.support.editions import daily_edition, queue
from tests.support.papers import make_paper
from tests.support.posting import connect, send, states

pytestmark = pytest.mark.timeout(90)


@pytest.fixture
def url():
    with dripping_server() as address:
        yield f"http://{address}"


def test_arxiv(bot, url):
    bot.configure(arxiv={"oai_url": url, "search_url": url, "timeout": 0.1, "retries": 0})
    assert "did not answer in time" in bot.run("daily", expect=1).err


def test_a_network(bot, network, url):
    connect(bot, net=network.settings | {"url": url, "timeout": 0.3})
    queue(bot, daily_edition())
    assert "timed out" in send(bot, expect=1).err
    assert "sent" not in states(bot)


def test_a_mail_server(bot):
    with dripping_server(dripping.IN_SMTP_GREETING) as address:
        addresses = {"sender": "bot@example.org", "recipients": ["me@example.org"]}
        connect(
            bot, mail={"kind": "email", "url": f"smtp://{address}", "timeout": 0.2, **addresses}
        )
        queue(bot, daily_edition())
        send(bot, expect=1)
    assert states(bot) == ["pending"]


def test_followed_accounts(bot, url):
    followed = {"mastodon": [f"{url}/@ada"], "bluesky": ["ada.test"], "feeds": [url]}
    bot.configure(curators={"me": {**followed, "bluesky_url": url, "timeout": 0.1}})
    result = bot.run("picks", "sync", "me", expect=1)
    said = result.out + result.err
    assert (said.count("cannot be reached"), said.count("no answer")) == (2, 1)


def test_an_alert_and_the_heartbeat(url, monkeypatch, caplog):
    monkeypatch.setattr(notify, "_ALERT_SECONDS", 0.2)
    monkeypatch.setattr(notify, "_HEARTBEAT_SECONDS", 0.2)
    (recipient,) = notify.recipients([SecretStr(url.replace("http", "json"))])
    assert not recipient.tell("Trouble", "Some.", good_news=False)
    notify.send_heartbeat(SecretStr(url))
    assert "heartbeat URL could not be reached" in caplog.text


def test_the_encoder_s_download(url, monkeypatch, caplog):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda *_, **__: url)
    monkeypatch.setattr(encoder, "_SECONDS_TO_ANSWER", 0.1)
    assert encoder.Encoder(None)([make_paper()]) is None
    assert "timed out" in caplog.text


def test_a_chat_through_apprise(bot):
    with dripping_server(b"HTTP/1.1") as address:
        connect(bot, chat={"kind": "apprise", "url": f"json://{address}", "timeout": 0.1})
        queue(bot, daily_edition())
        send(bot, expect=1)
    assert states(bot) == ["held"]
