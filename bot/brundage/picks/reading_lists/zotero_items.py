"""Zotero's items, as its web API, Better BibTeX's JSON and its CSV export name their fields."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.json_stream import as_list
from brundage.picks.reading_lists.works import work
from brundage.text.dates import parse_day

_NOT_WORKS = ("note", "annotation")
# These count if they link to a paper, but their text is no sample of what the reader wants.
_NOT_PAPERS = ("attachment", "webpage", "blogpost", "forumpost", "computerprogram", "email")


def item_reference(item: Mapping[str, Any]) -> Reference | None:
    """None for the reader's own notes, which cite other papers."""
    fields = {name.lower(): value for name, value in item.items()}
    if fields.get("itemtype") in _NOT_WORKS:
        return None
    people = [person for person in as_list(fields.get("creators")) if isinstance(person, dict)]
    authors = [
        str(person.get("name") or f"{person.get('firstName', '')} {person.get('lastName', '')}")
        for person in people
        if person.get("creatorType", "author") == "author"
    ]
    reference = fields_reference(fields, authors)
    return replace(reference, picked_on=parse_day(str(fields.get("dateadded"))))


def fields_reference(fields: Mapping[str, Any], authors: Iterable[str]) -> Reference:
    """`fields` has its names in lower case."""

    def texts(*names: str) -> list[str]:
        return [str(fields.get(name) or "") for name in names]

    paper_id = own_id(
        addresses=texts("url", "doi", "linkattachments", "archiveid"),
        venues=texts(
            "publicationtitle", "publisher", "repository", "archive", "librarycatalog", "title"
        ),
        numbers=texts("number", "reportnumber", "archiveid", "archivelocation", "volume", "pages"),
        notes=texts("extra"),
        files=texts("fileattachments", "filename", "title"),
    )
    kind, title, abstract = texts("itemtype", "title", "abstractnote")
    if kind.lower() in _NOT_PAPERS:
        return replace(work(paper_id, title, ()), may_search=False)
    return work(paper_id, title, authors, abstract, " ".join(texts("publicationyear", "date")))
