"""A line of a chat message in Markdown."""

import re
from collections.abc import Callable

from brundage.posting.chat_layout import Line, Span, Style
from brundage.posting.disarm import BREAK

_AROUND = {Style.PLAIN: "", Style.BOLD: "**", Style.ITALIC: "_", Style.CODE: "`"}
_LIST_OR_QUOTE = re.compile(r"^(?=\s*(?:[-+>#=]|\d+[.)]\s))")


def markdown_line(line: Line, escape: Callable[[str], str]) -> str:
    return as_paragraph("".join(_markdown(span, escape) for span in line))


def as_paragraph(line: str) -> str:
    """Keep the start of a line from making it a list, a quotation or a heading."""
    return _LIST_OR_QUOTE.sub(BREAK, line)


def _markdown(span: Span, escape: Callable[[str], str]) -> str:
    if span.link:
        # A label that looks like a link is not shown as one.
        label = span.text.removeprefix("https://")
        return f"[{label}]({span.link.replace('(', '%28').replace(')', '%29')})"
    text = span.text if span.style is Style.CODE else escape(span.text)
    return f"{_AROUND[span.style]}{text}{_AROUND[span.style]}"
