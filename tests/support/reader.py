"""A reader of a private feed: their mailbox, and the private pages without a socket."""

import html
import re
from contextlib import contextmanager
from email import message_from_bytes, policy
from urllib.parse import urlsplit

from aiosmtpd.controller import Controller
from werkzeug.test import Client

from brundage.service.web import application
from brundage.site.reading.app import PrivatePages
from tests.support.postgres import free_port

LINK = re.compile(r"https?://[^\s\"<>]+/-/[^\s\"<>]+/[0-9a-f]{32}")


class Mailbox:
    def __init__(self):
        self.mails = []

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def latest(self, part="html"):
        return self.mails[-1].get_body((part,)).get_content()

    def links(self, word):
        """The latest mail's links of one kind: read, more or less."""
        found = dict.fromkeys(LINK.findall(html.unescape(self.latest())))
        return [link for link in found if f"/{word}/" in link]


@contextmanager
def mailbox_of(bot):
    """The channel `mail` sends to it."""
    mailbox, port = Mailbox(), free_port()
    server = Controller(mailbox, "127.0.0.1", port, ready_timeout=60)
    server.start()
    channel = {"kind": "email", "url": f"smtp://127.0.0.1:{port}", "sender": "bot@example.org"}
    bot.configure(channels={"mail": channel | {"recipients": ["me@example.org"]}})
    try:
        yield mailbox
    finally:
        server.stop()


@contextmanager
def private_pages(bot):
    with bot.context() as context:
        yield Client(application(None, lambda: None, PrivatePages(context).answer))


def reading_path(bot, feed="main", *options):
    return urlsplit(bot.run("read", feed, *options).out.strip()).path


def chosen_ids(bot, day, *options):
    return [
        line["id"]
        for line in bot.run("daily", "--no-poll", "--date", day, "--json", *options).objects
    ]


def shown_ids(reply):
    assert reply.status_code == 200
    return re.findall(r'<li class="item" id="([^"]+)"', reply.text)
