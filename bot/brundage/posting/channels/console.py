"""Prints the thread."""

import textwrap
import threading
from collections.abc import Iterator
from datetime import datetime

from brundage.config.channels import ConsoleSettings
from brundage.posting.channels.base import Channel, Outgoing, Resources, TryLater
from brundage.posting.format import Format, any_length
from brundage.posting.recognise import Seen

_printing = threading.Lock()


class Console(Channel):
    """Nobody follows it, so a post that may have been printed is simply printed again."""

    def __init__(self, settings: ConsoleSettings, resources: Resources) -> None:
        self.stream = resources.console

    def check(self) -> str:
        return "prints to the terminal"

    def format(self) -> Format:
        return Format(any_length)

    def history(self, since: datetime, after_id: str | None) -> Iterator[Seen]:
        return iter(())

    def send(self, post: Outgoing) -> str:
        text = post.message.text
        if post.image:
            text += f"\n[Chart: {post.image.alt_text}]"
        if post.parent_id:
            text = textwrap.indent(text, "    ")
        encoding = self.stream.encoding or "utf-8"
        try:
            with _printing:
                self.stream.write(text.encode(encoding, "replace").decode(encoding) + "\n\n")
                self.stream.flush()
        except OSError as error:
            raise TryLater(f"cannot print: {error.strerror}") from None
        return post.key


CHANNEL = Console
