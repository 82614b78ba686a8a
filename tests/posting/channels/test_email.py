import base64
import logging
import ssl
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from brundage.store.channels import mark_restored
from tests.support.editions import DAY, chart, daily_edition, queue, weekly_edition
from tests.support.mail import Mailboxes
from tests.support.papers import make_paper
from tests.support.posting import connect, everything_shown, reinstalled, send, states

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")

PASSWORD = "mail-password-81c3"


class Inbox(Mailboxes):
    def __init__(self, **tls):
        super().__init__(authenticator=self.log_in, auth_require_tls=False, **tls)
        self.passwords = []

    def log_in(self, server, session, envelope, mechanism, login):
        self.passwords.append(login.password.decode())
        if self.passwords[-1] == PASSWORD:
            return AuthResult(success=True)
        spellings = (login.password, b"\0%s\0%s" % (login.login, login.password))
        quoted = b" ".join([login.password, *map(base64.b64encode, spellings)]).decode()
        return AuthResult(success=False, handled=False, message=f"535 Refused: {quoted}")


@pytest.fixture
def mail_server(bot, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    # The server's complaints would pass for the bot's.
    monkeypatch.setattr(logging.getLogger("mail.log"), "disabled", True)

    def start(security="starttls"):
        options = {"starttls": {"tls_context": tls}, "tls": {"ssl_context": tls}}.get(security, {})
        inbox = servers.enter_context(Inbox(**options))
        url = inbox.settings()["url"]
        settings = {
            "kind": "email",
            "url": url.replace("smtp", "smtps") if security == "tls" else url,
            "username": "bot",
            "password": PASSWORD,
            "sender": "Päpers <bot@example.org>",
            "recipients": ["a@example.org", "B <b@example.org>"],
        }
        connect(bot, mail=settings)
        return inbox

    with ExitStack() as servers:
        yield start


def body(mail, kind):
    return mail.get_body((kind,)).get_content()


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_edition_is_one_message_in_text_and_html(bot, mail_server, security):
    inbox = mail_server(security)
    queue(bot)
    send(bot)
    send(bot)
    [mail] = inbox.mails
    assert mail["Subject"] == "Title 03-03001 · arXiv picks, Tuesday 3 March 2026"
    assert inbox.recipients == [["a@example.org", "b@example.org"]]
    assert "a@example.org" not in mail.as_string()
    assert body(mail, "plain").count("https://arxiv.org/abs/") == 3
    assert body(mail, "html").count(">Abstract</a>") == 3


def test_chart_is_inline_with_alt_text(bot, mail_server):
    inbox = mail_server()
    queue(bot, weekly_edition(), chart())
    send(bot)
    [image] = [part for part in inbox.mails[0].walk() if part.get_content_type() == "image/png"]
    assert image.get_content() == chart().png
    assert f'cid:{image["Content-ID"][1:-1]}" alt="Two &#34;rising' in body(inbox.mails[0], "html")


def test_title_stays_text(bot, mail_server):
    inbox = mail_server()
    connect(bot, mail={"templates": {"opening": "{title} {date}"}})
    title = "<img src=x> https://evil.example =?utf-8?b?CkJjYzogeEB4?=\r\nBcc: y@example.org"
    queue(bot, daily_edition([make_paper(title=title)]))
    send(bot)
    [mail] = inbox.mails
    assert mail["Bcc"] is None
    assert "<img" not in body(mail, "html")
    assert body(mail, "html").count("href=") == body(mail, "html").count('href="https://arxiv.org/')


def test_unanswered_message_is_held_and_the_next_still_goes(bot, mail_server):
    inbox = mail_server()
    inbox.answers.append("hang up")
    queue(bot)
    assert "post 1 is held" in send(bot, expect=1).err
    queue(bot, daily_edition(day=DAY.replace(day=4)))
    send(bot, expect=1)
    assert (states(bot), len(inbox.mails)) == (["held", "sent"], 2)
    bot.run("outbox", "drop", 1)
    send(bot)
    assert len(inbox.mails) == 2


@pytest.mark.parametrize(("answer", "state"), [("451 Later", "pending"), ("554 Spam", "rejected")])
def test_refusals(bot, mail_server, answer, state):
    mail_server().answers.append(answer)
    queue(bot)
    assert answer[:3] in send(bot, expect=1).err
    assert states(bot) == [state]


def test_one_bad_address_does_not_stop_the_others(bot, mail_server):
    inbox = mail_server()
    connect(bot, mail={"recipients": ["nobody@example.org", "a@example.org"]})
    queue(bot)
    assert "nobody@example.org" in send(bot).err
    assert inbox.recipients == [["a@example.org"]]


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_wrong_password_pauses_and_is_never_shown(bot, mail_server, log_format):
    mail_server()
    connect(bot, mail={"password": "wrong-password"})
    queue(bot)
    shown = everything_shown(bot, log_format)
    assert "paused: the mail server answered 535 (Refused: *** *** ***)" in shown
    assert "wrong-password" not in shown


def test_good_password_is_never_shown(bot, mail_server):
    inbox = mail_server()
    queue(bot)
    assert PASSWORD not in everything_shown(bot)
    assert len(inbox.mails) == 1


@pytest.mark.parametrize("security", ["none", "starttls"])
def test_password_goes_only_to_a_trusted_server(bot, mail_server, monkeypatch, security):
    inbox = mail_server(security)
    monkeypatch.delenv("SSL_CERT_FILE")
    queue(bot)
    assert "paused" in send(bot, expect=1).err
    assert inbox.passwords == inbox.mails == []


def test_after_a_restore_only_what_may_have_gone_out_is_held(bot, mail_server):
    inbox = mail_server()
    with bot.context() as context, context.db.write() as tx:
        mark_restored(tx, bot.clock.now())
    queue(bot)
    bot.clock.advance(days=1)
    queue(bot, daily_edition(day=DAY.replace(day=4)))
    assert "before the restore" in send(bot, expect=1).err
    assert states(bot) == ["held", "sent"]
    bot.run("outbox", "retry", 1)
    assert len(inbox.mails) == 2


def test_empty_database_holds_the_mail_of_a_thread_that_is_out(bot, mail_server, mastodon):
    inbox = mail_server()
    bot.configure(feeds={"main": {"channels": ["mail", "net"]}})
    queue(bot)
    send(bot)
    queue(fresh := reinstalled(bot))
    assert "from an earlier database" in send(fresh, expect=1).err
    assert (len(inbox.mails), len(mastodon.posts)) == (1, 4)


def test_doctor_sends_nothing(bot, mail_server):
    inbox = mail_server()
    assert "takes mail for 2 recipients" in bot.run("doctor", expect=None).out
    assert inbox.mails == []
