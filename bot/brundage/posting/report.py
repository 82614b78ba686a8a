"""What a pass over the outbox did."""

from dataclasses import dataclass, field

from brundage.errors import BrundageError
from brundage.text.cleaning import counted


class DeliveryProblem(BrundageError):
    """Why some of a channel's posts did not go out. It is reported, and stops no other channel."""

    def __init__(self, channel: str, cause: str) -> None:
        super().__init__(f"Channel {channel}: {cause}")


@dataclass
class DeliveryReport:
    sent: int = 0
    problems: list[DeliveryProblem] = field(default_factory=list)


def stranded(channel: str, posts: int) -> str:
    return (
        f"it has {counted(posts, 'post')} waiting, but is no longer configured. Put it back in the "
        f"config, or run `brundage outbox drop --channel {channel}`."
    )
