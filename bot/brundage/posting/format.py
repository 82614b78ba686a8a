"""What a channel tells composing about the posts that it takes."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`fits` has no default, so that a channel cannot forget its length limit.

    `disarm` is applied to outside text, and `finish` to the whole post.
    """

    fits: Callable[[str], bool]
    disarm: Callable[[str], str] = str
    finish: Callable[[str], str] = str
    links: bool = True
    threaded: bool = True
    one_message: bool = False


def any_length(text: str) -> bool:
    return True
