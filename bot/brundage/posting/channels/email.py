"""Email: one message for each edition, as text and HTML."""

import base64
import hashlib
import logging
import smtplib
import ssl
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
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
    ThreadWaits,
    TryLater,
)
from brundage.posting.digest import CHART_ID, Digest
from brundage.posting.format import Format, any_length
from brundage.posting.identity import fingerprint
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

_RECIPIENTS_PER_TIMEOUT = 25
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_OK = 250
_ACCEPTED = (250, 251)
_TEMPORARY = range(400, 500)
_MAILBOX_TROUBLE = (450, 452, 552)  # Unavailable, full for now, and over its quota.


@dataclass(frozen=True)
class Answer:
    code: int
    words: bytes | str

    @property
    def is_temporary(self) -> bool:
        """Half an answer, which has no code, is no refusal for good."""
        return self.code < _TEMPORARY.stop

    @property
    def may_be_taken_later(self) -> bool:
        """552 is for a mailbox over its quota, or one recipient too many (RFC 5321, 4.5.3.1.10)."""
        return self.is_temporary or self.code in _MAILBOX_TROUBLE

    def __str__(self) -> str:
        words = self.words if isinstance(self.words, str) else self.words.decode(errors="replace")
        return f"the mail server answered {self.code} ({words})"


Refusals = dict[str, Answer]


class EmailChannel(Channel):
    keeps_history = False

    def __init__(self, settings: EmailSettings, resources: Resources) -> None:
        self.settings, self.clock = settings, resources.clock

    def check(self) -> str:
        with self._connection() as server:
            refused = self._envelope(server, recipients := self._recipients())
            server.rset()
        _report(refused, len(recipients))
        accepted = len(recipients) - len(refused)
        others = f", and refuses {', '.join(refused)}" if refused else ""
        return f"the server takes mail for {counted(accepted, 'recipient')}{others}"

    def format(self) -> Format:
        return Format(any_length, one_message=True, near_misses=True)

    def send(self, post: Outgoing) -> str:
        """A mailbox that cannot take the mail now keeps it from no other, and gets it later."""
        mail, everyone = _mail(post, self.settings, self.clock.now()), self._recipients()
        waiting = [address for address in everyone if _fingerprint(address) not in post.reached]
        refusals: Refusals = {}
        groups, is_split = deque([waiting] if waiting else []), False
        while groups:
            group = groups.popleft()
            refused, answer = self._transmit(mail, group)
            accepted = [address for address in group if address not in refused]
            refusals = {each: why for each, why in refusals.items() if each not in group} | refused
            if not answer:
                continue
            if answer.code == _OK:
                post.note_reached(map(_fingerprint, accepted))
                # A server takes only so many recipients at once, and defers the rest.
                if deferred := [each for each, why in refused.items() if why.may_be_taken_later]:
                    groups.append(deferred)
            elif len(accepted) > 1 and answer.code in _MAILBOX_TROUBLE:
                # The answer does not say whose mailbox it means.
                groups += ([address] for address in accepted)
                is_split = True
            elif is_split or (len(everyone) > 1 and answer.code in _MAILBOX_TROUBLE):
                refusals[accepted[0]] = answer
            else:
                raise (TryLater if answer.is_temporary else Rejected)(str(answer))
        for_good = [address for address, why in refusals.items() if not why.may_be_taken_later]
        post.note_refused(map(_fingerprint, for_good))
        _report(refusals, len(everyone))
        return str(mail["Message-ID"])

    def _recipients(self) -> list[str]:
        addresses = (parseaddr(recipient)[1] for recipient in self.settings.recipients)
        return list({address.lower(): address for address in addresses}.values())

    def _transmit(self, mail: EmailMessage, group: list[str]) -> tuple[Refusals, Answer | None]:
        """Who was refused, and the answer to the mail, which is sent if anyone was not."""
        with self._connection() as server:
            refused = self._envelope(server, group)
            if len(refused) == len(group):
                return refused, None
            try:
                answer = Answer(*server.data(mail.as_bytes()))
            except smtplib.SMTPDataError as error:
                answer = Answer(error.smtp_code, error.smtp_error)
            except OSError as error:
                raise OutcomeUnknown(f"no answer from the mail server ({error})") from None
            if answer.code != _OK and answer.code < _TEMPORARY.start:
                raise OutcomeUnknown(str(answer))
        return refused, answer

    def _envelope(self, server: smtplib.SMTP, recipients: list[str]) -> Refusals:
        code, words = server.mail(parseaddr(self.settings.sender)[1])
        if code != _OK:
            raise smtplib.SMTPResponseException(code, words)
        answers = {address: Answer(*server.rcpt(address)) for address in recipients}
        return {each: answer for each, answer in answers.items() if answer.code not in _ACCEPTED}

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
            answer = str(Answer(error.smtp_code, error.smtp_error))
            if error.smtp_code >= _TEMPORARY.stop:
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


def _fingerprint(address: str) -> str:
    return fingerprint(address.lower())


def _report(refusals: Refusals, recipients: int) -> None:
    """An address that is refused for good holds up no mail, unless every one is."""
    causes = {address: f"for {address}, {answer}" for address, answer in refusals.items()}
    deferred = [causes.pop(address) for address in refusals if refusals[address].may_be_taken_later]
    if len(causes) == recipients:
        raise Paused(f"no recipient was accepted: {next(iter(causes.values()))}")
    for cause in causes.values():
        log.warning("A recipient was refused: %s.", cause)
    if deferred:
        raise ThreadWaits(
            f"mail waits for {len(deferred)} of {recipients} recipients: {deferred[0]}"
        )


def _mail(post: Outgoing, settings: EmailSettings, now: datetime) -> EmailMessage:
    text, recipients = post.message.text, settings.recipients
    # The same message gets the same id from any database, and many mailboxes keep only one.
    mail_id = hashlib.sha256(repr((text, recipients)).encode()).hexdigest()[:32]
    digest = Digest(post.message, settings.templates, post.image, post.private_links)
    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    # The parser would decode an encoded word, line breaks and all, that a title spells out.
    mail["Subject"] = digest.subject().replace("=?", "= ?")
    mail["From"] = settings.sender
    mail["To"] = recipients[0] if len(recipients) == 1 else "undisclosed-recipients:;"
    mail["Date"] = format_datetime(now)
    mail["Message-ID"] = f"<{mail_id}@{parseaddr(settings.sender)[1].rpartition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(digest.text())
    mail.add_alternative(digest.html(), subtype="html")
    if post.image and isinstance(page := mail.get_body(("html",)), EmailMessage):
        page.add_related(post.image.png, "image", "png", cid=f"<{CHART_ID}>")
    return mail


CHANNEL = EmailChannel
