"""Structured files that no format reads. As plain text, all that they cite would become picks."""

import re
from pathlib import PurePath

from brundage.errors import InputError
from brundage.picks.reading_lists.document import Document

_XML = r"\A(?:<!--[^>]*>\s*)?<(?:\?xml|xml\b|opml|rss|records|[\w:]+\s[^>]*xmlns)"
# Each kind's name, what is found in its opening, and its suffixes.
_KINDS = (
    ("EndNote XML", r"\A(?:<\?xml[^>]*>\s*)?<xml>\s*<records", ()),
    ("RDF", r"<rdf:RDF\b", (".rdf", ".ttl", ".n3")),
    ("XML", _XML, (".xml", ".opml", ".mods", ".atom")),
    ("EndNote's tagged format", r"^%[0AT] .*\n(?:.*\n){0,20}%[ATD] ", (".enw", ".refer")),
    ("PubMed's format", r"^PMID- \d", (".nbib",)),
    ("Web of Science's format", r"\AFN .*\nVR |^PT [JBSPC]\s*\nAU ", (".ciw",)),
    ("RefWorks' format", r"^RT [A-Z].*\n(?:.*\n){0,20}(?:A1|T1) ", ()),
    ("LaTeX", r"\A(?:%.*\n\s*)*\\documentclass\b", (".tex", ".ltx")),
    ("RTF", r"\A\{\\rtf", (".rtf",)),
    ("JSON", r"\A(?:\[\s*)?\{\s*\"", (".jsonl", ".ndjson")),
    ("YAML", r"\A(?:---\s*\n)?references:\s*\n", (".yaml", ".yml", ".cff")),
    ("TOML", r"\A\[\[\w+\]\]\n\w+ ?=", (".toml",)),
)


def refuse_other_structures(document: Document) -> None:
    suffix = PurePath(document.name).suffix.lower()
    for kind, signature, suffixes in _KINDS:
        if suffix in suffixes or re.search(signature, document.opening, re.MULTILINE):
            raise InputError(
                f"{document.name} is in {kind}, which is not read. "
                "Export the list as BibTeX, RIS, CSV or CSL-JSON (named .json)."
            )
