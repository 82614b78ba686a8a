"""The title in a line of a list, which also holds authors, venues, links and badges."""

import re

from brundage.picks.reading_lists.works import LONGEST_TITLE

_LONGEST_LINE = 2000
_MOST_GUESSES = 8
_FEWEST_WORDS = 3
_IMAGE_OR_EMOJI = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|(?<!\w):[a-z0-9_+-]{2,30}:")
_LINK = re.compile(r"\[+([^\[\]]*)\]+\([^()]*\)\]?")
_ADDRESS = re.compile(r"https?://\S+")
_TAG = re.compile(r"</?[a-z]+[ />][^<>]*>|</?[a-z]+>")
_EMPHASIS = re.compile(r"\*+|__|[\"“”]|(?<!\w)_|_(?!\w)")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\d\d[^()]*\)|`[^`]*`|\|")
_PAUSE = re.compile(r"(?<=[a-z\d?)])[.?!] | [-–—]+ |,? by (?=[A-Z])|, (?=[A-Z]\w*\.? ?[A-Z\d])")
_LIKE_AUTHORS_OR_VENUE = re.compile(
    r"\bet al\b|\b[A-Z]\. |\b(?:19|20)\d\d\W*$|\bProceedings\b|,.*,"
)
_BREAK = "\n"


def title_guesses(line: str) -> list[str]:
    """Stretches of the line that may be its title, the likeliest first. Never empty."""
    text = _TAG.sub("*", _IMAGE_OR_EMOJI.sub(_BREAK, line[:_LONGEST_LINE]))
    text = _ADDRESS.sub(_BREAK, _LINK.sub(_link_text, text))
    # What a link or emphasis sets apart may be the whole title, or only its first word.
    joined = _ASIDE.sub(_BREAK, _EMPHASIS.sub("", text)).split(_BREAK)
    apart = _ASIDE.sub(_BREAK, _EMPHASIS.sub(_BREAK, text)).split(_BREAK)
    emphasised = [part for part in apart if not part.startswith(":")]
    clauses = [clause for part in joined for clause in _PAUSE.split(part)]
    parts = (part.strip(" .,:;-–—")[:LONGEST_TITLE] for part in (*emphasised, *joined, *clauses))
    guesses = [part for part in dict.fromkeys(parts) if len(part.split()) >= _FEWEST_WORDS]
    guesses.sort(
        key=lambda guess: bool(_LIKE_AUTHORS_OR_VENUE.search(guess) or _PAUSE.search(guess))
    )
    return guesses[:_MOST_GUESSES] or [line[:LONGEST_TITLE]]


def _link_text(link: re.Match[str]) -> str:
    """A link called `pdf` or `project page` is no part of the title."""
    return f'"{link[1]}"' if len(link[1].split()) >= _FEWEST_WORDS else _BREAK
