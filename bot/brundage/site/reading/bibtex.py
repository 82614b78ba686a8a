"""Papers as BibTeX, in the form that arXiv itself exports."""

from collections.abc import Iterable

from brundage.domain import Paper
from brundage.text.tex import readable

# A title's own TeX is never passed on: it would run in the reader's document.
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_"},
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }
)


def bibtex(papers: Iterable[Paper]) -> str:
    return "\n".join(map(_entry, papers))


def _entry(paper: Paper) -> str:
    fields = {
        "title": f"{{{_escaped(paper.title)}}}",  # The inner braces keep its capitals.
        "author": " and ".join(map(_escaped, paper.authors)),
        "year": str(paper.day.year),
        "eprint": paper.id,
        "archivePrefix": "arXiv",
        "primaryClass": _escaped("".join(paper.categories[:1])),
        "url": paper.url,
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@misc{{arXiv:{paper.id},\n{''.join(lines)}}}\n"


def _escaped(tex: str) -> str:
    return readable(tex).translate(_ESCAPES)
