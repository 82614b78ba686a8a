"""BibTeX entries among notes. Read as notes, they would give every paper that they cite."""

import re
from collections.abc import Iterator

from brundage.picks.reading_lists.document import Document

# A key or a field must follow, which tells an entry from a remark such as `@ada {see below}`.
_ENTRY_START = re.compile(r"\s*+@[A-Za-z]++\s*+\{\s*+(?:[^\s,={}]*+\s*+[,=]|$)")
_ESCAPED_BRACE = re.compile(r"\\[{}]")


def marked_lines(notes: Document) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is part of an entry."""
    depth = 0
    for line in notes.lines():
        starts = bool(_ENTRY_START.match(line))
        if is_bibtex := starts or depth > 0:
            bare = _ESCAPED_BRACE.sub("", line)
            # An entry that was left open ends at the next.
            depth = (0 if starts else depth) + bare.count("{") - bare.count("}")
        yield line, is_bibtex


def entries_of(notes: Document) -> Iterator[str]:
    """The lines with the notes left blank, so that each entry keeps its line number."""
    return (line if is_bibtex else "\n" for line, is_bibtex in marked_lines(notes))
