"""A reader of a private feed: their mailbox, and the private pages without a socket."""

import html
import re
from contextlib import contextmanager
from urllib.parse import urlsplit

from werkzeug.test import Client

from brundage.service.web import application
from brundage.site.reading.app import PrivatePages
from tests.support.mail import Mailboxes

LINK = re.compile(r"https?://[^\s\"<>]+/-/[^\s\"<>]+/[0-9a-f]{32}")


class Mailbox(Mailboxes):
    def latest(self, part="html"):
        return self.latest_mail.get_body((part,)).get_content()

    def links(self, word):
        """The latest mail's links of one kind: read, more or less."""
        found = dict.fromkeys(LINK.findall(html.unescape(self.latest())))
        return [link for link in found if f"/{word}/" in link]


@contextmanager
def mailbox_of(bot):
    """The channel `mail` sends to it."""
    with Mailbox() as mailbox:
        bot.configure(channels={"mail": mailbox.settings("me")})
        yield mailbox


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
