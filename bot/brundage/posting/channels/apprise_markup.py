"""A chat message's body as the text, Markdown or HTML that Apprise hands on."""

import html
import re

from brundage.posting.channels.markdown import as_paragraph, markdown_line
from brundage.posting.chat_layout import Item, Line, Page, Span, Style
from brundage.posting.disarm import BREAK

_TAGS = {Style.BOLD: "b", Style.ITALIC: "i", Style.CODE: "code"}
# Services differ in how they escape, and some read Markdown in plain text. So look-alikes stand in.
_MARKUP = re.compile(r"[*`~\\]|\|(?=\|)|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"*": "∗", "`": "ˋ", "~": "∼", "\\": "∖", "|": "∣", "_": "ˍ"}


def body_of(page: Page, markup: str) -> str:
    """`markup` is text, markdown or html."""
    render, line_break = {
        "text": (_text_line, "\n"),
        "markdown": (lambda line: markdown_line(line, inert), "  \n"),
        "html": (_html_line, "<br>"),
    }[markup]
    paragraphs = [page.intro, *(_lines(item, markup) for item in page.items)]
    texts = [line_break.join(map(render, lines)) for lines in paragraphs if lines]
    # Apprise would join two line breaks into one for Telegram.
    return (f"<br>{BREAK}<br>" if markup == "html" else "\n\n").join(texts)


def inert(text: str) -> str:
    return _MARKUP.sub(lambda match: _LOOK_ALIKES[match[0]], text)


def _lines(item: Item, markup: str) -> list[Line]:
    if markup == "html" or not item.link:
        return [[Span(item.title, item.link, Style.BOLD)], *item.lines]
    # A bracket in a title would end a Markdown link.
    link = Span(item.link, item.link)
    return [[Span(item.title, style=Style.BOLD)], [link], *item.lines]


def _text_line(line: Line) -> str:
    if any(span.link and span.link != span.text for span in line):
        return "\n".join(f"{span.text}: {span.link}" for span in line if span.link)
    spans = (
        span.text if span.link or span.style is Style.CODE else inert(span.text) for span in line
    )
    text = "".join(spans)
    return text if line[0].style is Style.BOLD and text[0].isdecimal() else as_paragraph(text)


def _html_line(line: Line) -> str:
    pieces = []
    for span in line:
        piece = html.escape(span.text, quote=False)
        if span.link:
            piece = f'<a href="{html.escape(span.link)}">{piece}</a>'
        if tag := _TAGS.get(span.style):
            piece = f"<{tag}>{piece}</{tag}>"
        pieces.append(piece)
    return "".join(pieces)
