"""What a channel tells composing about the posts that it takes."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`fits` has no default, so that a channel cannot forget its length limit.

    `disarm` is applied to outside text, and `finish` to the whole post. `hashtags` is for a
    network where people find posts by them, and `near_misses` for one message with room to spare.
    """

    fits: Callable[[str], bool]
    disarm: Callable[[str], str] = str
    finish: Callable[[str], str] = str
    links: bool = True
    threaded: bool = True
    one_message: bool = False
    hashtags: bool = False
    near_misses: bool = False


def any_length(text: str) -> bool:
    return True
