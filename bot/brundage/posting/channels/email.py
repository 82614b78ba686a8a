"""Email: one message for each edition, as text and HTML."""

import base64
import hashlib
import logging
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from urllib.parse import urlsplit

from brundage.config.channels import EmailSettings
from brundage.connections.deadline import Cutoff
from brundage.logs import keep_secret
from brundage.posting.channels.base import (
    Channel,
    OutcomeUnknown,
    Outgoing,
    Paused,
    Rejected,
    Resources,
    TryLater,
)
from brundage.posting.digest import CHART_ID, Digest
from brundage.posting.format import Format, any_length
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

_RECIPIENTS_PER_TIMEOUT = 25
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class EmailChannel(Channel):
    keeps_history = False

    def __init__(self, settings: EmailSettings, resources: Resources) -> None:
        self.settings, self.clock = settings, resources.clock

    def check(self) -> str:
        with self._connection() as server:
            accepted = self._envelope(server)
            server.rset()
        return f"the server takes mail for {counted(accepted, 'recipient')}"

    def format(self) -> Format:
        return Format(any_length, one_message=True, near_misses=True)

    def send(self, post: Outgoing) -> str:
        mail = _mail(post, self.settings, self.clock.now())
        with self._connection() as server:
            self._envelope(server)
            try:
                code, words = server.data(mail.as_bytes())
            except smtplib.SMTPDataError as error:
                code, words = error.smtp_code, _bytes(error.smtp_error)
            except OSError as error:
                raise OutcomeUnknown(f"no answer from the mail server ({error})") from None
            if code != 250:
                unclear = TryLater if 400 <= code < 500 else OutcomeUnknown
                raise (Rejected if code >= 500 else unclear)(_answer(code, words))
        return str(mail["Message-ID"])

    def _envelope(self, server: smtplib.SMTP) -> int:
        """Name the sender and the recipients, and return how many the server accepts."""
        code, words = server.mail(parseaddr(self.settings.sender)[1])
        if code != 250:
            raise smtplib.SMTPResponseException(code, words)
        refusals = []
        for recipient in self.settings.recipients:
            code, words = server.rcpt(parseaddr(recipient)[1])
            if 400 <= code < 500:
                raise TryLater(f"for {recipient}, {_answer(code, words)}")
            if code not in (250, 251):
                refusals.append(f"for {recipient}, {_answer(code, words)}")
        if len(refusals) == len(self.settings.recipients):
            raise Paused(f"no recipient was accepted: {refusals[0]}")
        for refusal in refusals:
            log.warning("A recipient was refused: %s.", refusal)
        return len(self.settings.recipients) - len(refusals)

    @contextmanager
    def _connection(self) -> Iterator[smtplib.SMTP]:
        timeouts = 2 + len(self.settings.recipients) / _RECIPIENTS_PER_TIMEOUT
        # Not `deadline`: a mail that was accepted must count as sent, however slow the goodbye.
        cutoff = Cutoff(self.settings.timeout * timeouts)
        try:
            with cutoff, closing(self._open()) as server:
                self._secure_and_log_in(server)
                yield server
                with suppress(OSError):
                    server.quit()
        except Paused:
            if cutoff.passed:  # Half an answer looks like a refusal.
                raise TryLater("the mail server did not answer in time") from None
            raise
        except smtplib.SMTPResponseException as error:
            answer = _answer(error.smtp_code, _bytes(error.smtp_error))
            if error.smtp_code >= 500:
                raise Paused(f"{answer}; check the username, password and sender") from None
            raise TryLater(answer) from None
        except (ssl.SSLCertVerificationError, smtplib.SMTPNotSupportedError) as error:
            raise Paused(f"the mail server cannot be used: {error}") from None
        except OSError as error:
            raise TryLater(f"cannot reach the mail server ({error})") from None

    def _open(self) -> smtplib.SMTP:
        url, timeout = urlsplit(self.settings.url), self.settings.timeout
        host = url.hostname or ""
        if url.scheme == "smtps":
            trust = ssl.create_default_context()
            return smtplib.SMTP_SSL(host, url.port or 465, timeout=timeout, context=trust)
        return smtplib.SMTP(host, url.port or 587, timeout=timeout)

    def _secure_and_log_in(self, server: smtplib.SMTP) -> None:
        server.ehlo_or_helo_if_needed()
        if not isinstance(server, smtplib.SMTP_SSL):
            if server.has_extn("starttls"):
                server.starttls(context=ssl.create_default_context())
                server.ehlo_or_helo_if_needed()
            elif self.settings.password or urlsplit(self.settings.url).hostname not in _LOOPBACK:
                raise Paused("the mail server offers no TLS (STARTTLS); try smtps:// or port 587")
        if self.settings.username and self.settings.password:
            username, password = self.settings.username, self.settings.password.get_secret_value()
            # A server may quote the line that it refuses, which holds the password in base64.
            as_sent = (password, f"\0{username}\0{password}")
            keep_secret(base64.b64encode(each.encode()).decode() for each in as_sent)
            server.login(username, password)


def _bytes(words: bytes | str) -> bytes:
    return words if isinstance(words, bytes) else words.encode()


def _answer(code: int, words: bytes) -> str:
    return f"the mail server answered {code} ({words.decode(errors='replace')})"


def _mail(post: Outgoing, settings: EmailSettings, now: datetime) -> EmailMessage:
    text, recipients = post.message.text, settings.recipients
    # The same message gets the same id from any database, and many mailboxes keep only one.
    fingerprint = hashlib.sha256(repr((text, recipients)).encode()).hexdigest()[:32]
    digest = Digest(post.message, settings.templates, post.image, post.private_links)
    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    # The parser would decode an encoded word, line breaks and all, that a title spells out.
    mail["Subject"] = digest.subject().replace("=?", "= ?")
    mail["From"] = settings.sender
    mail["To"] = recipients[0] if len(recipients) == 1 else "undisclosed-recipients:;"
    mail["Date"] = format_datetime(now)
    mail["Message-ID"] = f"<{fingerprint}@{parseaddr(settings.sender)[1].rpartition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(digest.text())
    mail.add_alternative(digest.html(), subtype="html")
    if post.image and isinstance(page := mail.get_body(("html",)), EmailMessage):
        page.add_related(post.image.png, "image", "png", cid=f"<{CHART_ID}>")
    return mail


CHANNEL = EmailChannel
