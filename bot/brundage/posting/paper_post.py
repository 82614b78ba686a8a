"""One paper's post, and what it gives up when room is short."""

from collections.abc import Iterator

from brundage.config.templates import placeholders
from brundage.domain import Entry, Paper
from brundage.posting.format import Format
from brundage.posting.messages import Card, Message, clipped, link_to, message_from
from brundage.posting.shorten import Draft, Fields
from brundage.text.clauses import clause_cuts, without_announcement, without_asides
from brundage.text.cleaning import one_line
from brundage.text.code_links import code_link, project_link
from brundage.text.sentences import split_sentences
from brundage.text.tex import readable

MACHINE_WRITTEN = "Machine-written: "

_FIRST_AUTHORS = 3
# A link to code is worth no more than the last third of the sentence.
_SHARE_KEPT_BESIDE_CODE = 2 / 3
_LEAST_TITLE = "x" * 30


def paper_post(template: str, entry: Entry, numbers: Fields, form: Format) -> Message:
    paper, gives_links = entry.paper, form.links and entry.paper.url
    own = {
        **numbers,
        "link": link_to(paper, form),
        "pdf": (gives_links and paper.pdf_url) or "",
        "code": (gives_links and code_link(paper)) or "",
        "project": (gives_links and project_link(paper)) or "",
        "score": f"{entry.score:.2f}",
        "votes": f"{entry.votes or 0:,}",
    }
    quoted = {
        "title": readable(paper.title),
        "authors": _authors(paper, _FIRST_AUTHORS),
        "summary": _marked(entry, one_line(entry.summary)),
        "abstract": readable(paper.abstract) if "abstract" in placeholders(template) else "",
        "reason": one_line(entry.reason),
        "category": clipped(one_line("".join(paper.categories[:1]))),
    }
    draft = Draft(template, own, quoted, lambda: _savings(entry, draft, form))
    return message_from(draft, form, (paper.id,), entry=entry, card=card_of(entry))


def card_of(entry: Entry) -> Card | None:
    paper = entry.paper
    if not paper.url:
        return None
    return Card(paper.url, readable(paper.title), _marked(entry, one_line(entry.summary)))


def _savings(entry: Entry, draft: Draft, form: Format) -> Iterator[Fields]:
    """Ever shorter posts. The sentence outlasts all but the title and the link."""
    for abstract in _shorter_abstracts(draft.quoted["abstract"]):
        yield {"abstract": abstract}
    lean = {"abstract": "", "reason": ""}
    yield lean
    one_author = _authors(entry.paper, 1)
    yield (lean := lean | {"authors": one_author})
    yield (lean := lean | {"pdf": ""} | ({"project": ""} if draft.own["code"] else {}))
    bare = lean | {"code": "", "project": ""}

    whole = one_line(entry.summary)
    direct = without_announcement(whole, draft.quoted["title"])
    brief = without_announcement(without_asides(whole), draft.quoted["title"])
    cuts = clause_cuts(brief)
    yield lean | {"summary": _marked(entry, direct)}
    if draft.own["code"]:
        long_cuts = [cut for cut in cuts if len(cut) >= _SHARE_KEPT_BESIDE_CODE * len(brief)]
        for sentence in (brief, *long_cuts):
            for authors in (one_author, ""):
                yield lean | {"summary": _marked(entry, sentence), "authors": authors}
    yield bare | {"summary": _marked(entry, whole)}
    for sentence in (direct, brief, *cuts):
        for authors in (one_author, ""):
            yield bare | {"summary": _marked(entry, sentence), "authors": authors}

    # No part of the sentence fits, so the rest may have its room back.
    yield {"abstract": "", "summary": ""}
    yield lean | {"summary": ""}
    yield (bare := bare | {"summary": ""})
    if not form.fits(draft.filled(form, bare | {"title": _LEAST_TITLE})):
        yield bare | {"authors": ""}


def _shorter_abstracts(abstract: str) -> Iterator[str]:
    if sentences := split_sentences(abstract):
        for count in range(len(sentences) - 1, 0, -1):
            yield " ".join([*sentences[:count], "…"])
        yield from clause_cuts(sentences[0])


def _marked(entry: Entry, sentence: str) -> str:
    return MACHINE_WRITTEN + sentence if entry.machine_written else sentence


def _authors(paper: Paper, most: int) -> str:
    names = ", ".join(clipped(readable(name)) for name in paper.authors[:most])
    return f"{names} et al." if len(paper.authors) > most else names
