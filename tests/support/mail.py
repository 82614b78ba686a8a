"""A mail server on loopback whose mailboxes can be full."""

from collections import defaultdict
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.postgres import free_port


class Mailboxes:
    """`full` addresses are refused with 452: when named, or after the message if `late`."""

    def __init__(self):
        self.subjects, self.latest_mail = defaultdict(list), None
        self.texts = defaultdict(list)
        self.full, self.late, self.most_recipients = set(), False, 100

    def __enter__(self):
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60)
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
    def counts(self):
        return {name: len(subjects) for name, subjects in self.subjects.items()}

    async def handle_RCPT(self, server, session, envelope, address, options):
        name = address.partition("@")[0].lower()
        if len(envelope.rcpt_tos) == self.most_recipients:
            return "452 4.5.3 Too many recipients"
        if name in self.full and not self.late:
            return "452 4.2.2 Mailbox full"
        envelope.rcpt_tos.append(name)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.full.intersection(envelope.rcpt_tos):
            return "452 4.2.2 Mailbox full"
        self.latest_mail = message_from_bytes(envelope.content, policy=policy.default)
        for name in envelope.rcpt_tos:
            self.subjects[name].append(self.latest_mail["Subject"])
            self.texts[name].append(self.latest_mail.get_body(("plain",)).get_content())
        return "250 OK"
