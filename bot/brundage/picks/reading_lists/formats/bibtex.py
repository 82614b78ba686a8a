"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from brundage.domain import Reference
from brundage.picks.reading_lists.batches import batches
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.dates import with_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.works import work
from brundage.text.cleaning import one_line
from brundage.text.mentions import named_ids
from brundage.text.tex import readable

if TYPE_CHECKING:
    from bibtexparser.model import Entry

SIGNATURE = re.compile(r"\A(?:%.*\n\s*)*@[A-Za-z]+\s*\{")
SUFFIXES = (".bib", ".bibtex", ".biblatex")
ARCHIVE_MEMBERS = None

# From BibDesk, JabRef and Zotero. DBLP's `timestamp` is the date of its own record.
_DATE_FIELDS = ("date-added", "dateadded", "creationdate", "added-at", "urldate")
_VENUES = (
    "howpublished",
    "journal",
    "journaltitle",
    "booktitle",
    "publisher",
    "institution",
    "series",
)
_LONGEST_TEXT = 4000
_MOST_MACROS = 100_000
_ENTRY_START = re.compile(r"\s*@\w+\s*[{(]")
_BARE_VALUE = re.compile(r"=\s*([A-Za-z][\w:-]*)")
_AND = re.compile(r"\s+and\s+", re.IGNORECASE)
_COMMENTED_OUT = re.compile(r"^[ \t]*%.*(?:@\w+\s*\{|=).*$", re.MULTILINE)
_WITHOUT_COMMA = re.compile(r'(?<=[}"\d])(?=[ \t]{0,20}\n[ \t]{0,40}[\w-]{1,30}[ \t]{0,40}=)')
# EndNote writes entries that have no key.
_WITHOUT_KEY = re.compile(
    r"(@(?!string|comment)\w{1,30} ?\{)(?=\s{0,40}\w{1,30} *=)", re.IGNORECASE
)


def read(document: Document) -> Iterator[Reference]:
    return read_lines(document, document.lines())


def read_lines(document: Document, lines: Iterator[str]) -> Iterator[Reference]:
    return with_days(document, map(_reference, _entries(document, lines)))


def _reference(entry: "Entry") -> tuple[Reference, str]:
    written = {_last_word(field.key): str(field.value) for field in entry.fields}
    plain = {name: _plain(value) for name, value in written.items()}
    # Braces end a command such as the \H in Erd{\H{o}}s, so TeX is read before they go.
    title, authors = (
        _plain(readable(written.get(name, "")[:_LONGEST_TEXT])) for name in ("title", "author")
    )
    year = plain.get("year") or plain.get("date", "")
    reference = work(_paper_id(plain), title, _AND.split(authors), plain.get("abstract", ""), year)
    return reference, next(filter(None, map(plain.get, _DATE_FIELDS)), "")


def _entries(document: Document, lines: Iterator[str]) -> Iterator["Entry"]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    # It would log each bad entry a second time, without the file's name.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    macros: dict[str, str] = {}
    for first_line, batch in batches(document, _ENTRY_START, lines):
        text = _WITHOUT_KEY.sub(r"\1key,", _COMMENTED_OUT.sub("", batch))
        # The @string macros of earlier batches, on the first line so that no line moves.
        used = sorted(macros.keys() & set(_BARE_VALUE.findall(text))) if macros else []
        known = "".join(f"@string{{{name} = {macros[name]}}} " for name in used)
        for block in parse_string(known + _WITHOUT_COMMA.sub(",", text)).blocks:
            # A key or field that is repeated, as in files joined by hand, spoils nothing here.
            usable = block
            while isinstance(usable, ParsingFailedBlock) and usable.ignore_error_block:
                usable = usable.ignore_error_block
            if isinstance(usable, Entry):
                yield usable
            elif isinstance(usable, String) and len(macros) < _MOST_MACROS:
                macros[usable.key] = f"{{{one_line(usable.value)}}}"
            elif isinstance(usable, ParsingFailedBlock):
                line = first_line + (block.start_line or 0)
                document.skip(f"line {line}", "this entry has an unclosed brace or stray text.")


def _last_word(key: str) -> str:
    """The parser takes a remark after the field before as part of this one's name."""
    return re.split(r"\s", key.lower())[-1]


def _plain(value: str) -> str:
    return value.replace("{", "").replace("}", "").strip().strip('"“”').strip()


def _paper_id(entry: dict[str, str]) -> str | None:
    def fields(*names: str) -> list[str]:
        return [entry.get(name, "") for name in names]

    # An eprint may be a PubMed, JSTOR or other number, and then its type says so.
    archive = entry.get("eprinttype") or entry.get("archiveprefix") or "arxiv"
    eprint = entry.get("eprint", "") if "arxiv" in archive.lower() else ""
    for text in (eprint, *fields("arxiv", "arxivid", "arxiv_id")):
        if found := named_ids(text):
            return found[0]
    return own_id(
        addresses=fields("url", "doi", "eprint", "ee", "pdf", "link", "adsurl"),
        venues=fields(*_VENUES),
        numbers=fields("volume", "number", "eid", "pages"),
        notes=fields("note", "addendum", "bdsk-url-1", "biburl"),
        files=fields("file"),
    )
