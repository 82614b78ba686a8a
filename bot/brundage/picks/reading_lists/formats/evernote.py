"""Evernote's `.enex` export, which attachments can make very large."""

import io
import re
from collections.abc import Iterator
from xml.parsers import expat

from brundage.domain import Reference
from brundage.errors import InputError
from brundage.picks.markup import ids_in_html
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.document import MEGABYTE, Document, refuse_if_too_many
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r"\A<[\s\S]*?\ben-export\b")
SUFFIXES = (".enex",)
ARCHIVE_MEMBERS = re.compile(r"[^/]+\.enex")

_KEPT = ("title", "created", "content", "source-url", "file-name")
# Text pasted from a PDF brings these, and XML forbids them.
_NOT_XML = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_FIELD = 32 * MEGABYTE
_DEEPEST = 32


def read(document: Document) -> Iterator[Reference]:
    notes = _Notes(document)
    # Expat never fetches a DTD, and an entity is refused where it is declared.
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.EntityDeclHandler = notes.refuse_entity
    parser.StartElementHandler = notes.start
    parser.CharacterDataHandler = notes.data
    parser.EndElementHandler = notes.end
    try:
        for number, chunk in enumerate(document.chunks()):
            parser.Parse(_NOT_XML.sub("", chunk if number else chunk.lstrip()))
        parser.Parse("", bool(document.opening))
    except expat.ExpatError as error:
        cause = f"{expat.ErrorString(error.code)}; the notes after it were not read."
        document.skip(f"line {error.lineno}", cause)
    return iter(notes.references)


class _Notes:
    """Receives the parser's events, and keeps no attachment."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.references: list[Reference] = []
        self.path: list[str] = []
        self.fields: dict[str, io.StringIO] = {}

    def refuse_entity(self, *_: object) -> None:
        raise InputError(f"{self.document.name} declares XML entities, which Evernote never does.")

    def start(self, tag: str, _: object) -> None:
        self.path.append(tag)
        if len(self.path) > _DEEPEST:
            raise self.document.unreadable("an Evernote export", "it is nested too deeply")
        if tag == "note":
            self.fields = {name: io.StringIO() for name in _KEPT}

    def data(self, text: str) -> None:
        # A task has a title of its own, and an attachment the address it came from.
        field = None if "task" in self.path else self.fields.get(self.path[-1])
        if field and (self.path[-1] != "source-url" or "resource" not in self.path):
            field.write(text)
            if field.tell() > _LONGEST_FIELD:
                raise self.document.unreadable(
                    "an Evernote export", "a note has over 32 MB of text"
                )

    def end(self, tag: str) -> None:
        self.path.pop()
        if tag == "note" and self.fields:
            refuse_if_too_many(self.document.name, len(self.references))
            self.references += _references(*(self.fields[name].getvalue() for name in _KEPT))
            self.fields = {}


def _references(title: str, created: str, content: str, source: str, file: str) -> list[Reference]:
    """A clipping of a paper is that paper, not those it cites. Any other note is its links."""
    day = parse_day(created)
    clipped = own_id(addresses=[source])
    ids = [clipped] if clipped else ids_in_html(f"{title} <br> {content}")
    return [Reference(paper_id, day) for paper_id in ids] or [
        Reference(
            own_id(addresses=(), files=[file, title.strip()]), day, title.strip(), may_search=False
        )
    ]
