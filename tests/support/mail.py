"""A mail server on loopback that keeps what it is sent."""

from collections import defaultdict
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.postgres import free_port


class Mailboxes:
    """A mailbox is named by what comes before the @, and "nobody" does not exist.

    `full` ones are refused when named, or after the message if `late`. Each message takes
    one of `answers`, if there is any: a refusal, or "hang up" once it is accepted.
    """

    def __init__(self, **server_options):
        self._options = server_options
        self.mails, self.recipients, self.answers = [], [], []
        self.subjects, self.texts = defaultdict(list), defaultdict(list)
        self.full, self.full_code, self.late = set(), 452, False
        self.most_recipients, self.too_many = 100, 452

    def __enter__(self):
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60, **self._options)
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    def settings(self, *names):
        return {
            "kind": "email",
            "url": f"smtp://127.0.0.1:{self._server.port}",
            "sender": "bot@example.org",
            "recipients": [f"{name}@example.org" for name in names],
        }

    @property
    def latest_mail(self):
        return self.mails[-1] if self.mails else None

    @property
    def counts(self):
        return {name: len(subjects) for name, subjects in self.subjects.items()}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if _name(address) == "nobody":
            return "550 No such user"
        if len(envelope.rcpt_tos) == self.most_recipients:
            return f"{self.too_many} Too many recipients"
        if _name(address) in self.full and not self.late:
            return f"{self.full_code} 4.2.2 Mailbox full"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        names = list(map(_name, envelope.rcpt_tos))
        if self.full.intersection(names):
            return f"{self.full_code} 4.2.2 Mailbox full"
        answer = self.answers.pop(0) if self.answers else None
        if answer == "hang up":
            server.transport.abort()
        elif answer:
            return answer
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        for name in names:
            self.subjects[name].append(self.latest_mail["Subject"])
            self.texts[name].append(self.latest_mail.get_body(("plain",)).get_content())
        return "250 OK"


def _name(address):
    return address.partition("@")[0].lower()
