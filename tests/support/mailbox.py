"""A mail server on loopback that keeps what it is sent."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.postgres import free_port


class Mailbox(list):
    """While `refusal` is set, it is the answer to every message."""

    refusal = None

    def __enter__(self):
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60)
        self._server.start()
        self.settings = {
            "kind": "email",
            "url": f"smtp://127.0.0.1:{self._server.port}",
            "sender": "bot@example.org",
            "recipients": ["reader@example.org"],
        }
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusal:
            return self.refusal
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"
