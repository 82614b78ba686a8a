"""A template filled in so that it fits a network."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from brundage.config.templates import placeholders
from brundage.posting.format import Format
from brundage.text.lengths import graphemes

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Draft:
    """`own` holds our words and links; `quoted` holds outside text, which is disarmed.

    `savings` gives replacements to try in turn when room is short. After the last one, the quoted
    field named by `elastic` is shortened.
    """

    template: str
    own: Fields
    quoted: Fields
    savings: Callable[[], Iterable[Fields]] = tuple
    elastic: str = "title"

    def filled(self, form: Format, changes: Fields) -> str:
        fields = {**self.own, **self.quoted, **changes}
        for name in self.quoted:
            fields[name] = form.disarm(unicodedata.normalize("NFC", fields[name]))
        lines = []
        for line in self.template.split("\n"):
            names = placeholders(line)
            if not names or any(fields[name] for name in names):
                lines.append(line.format_map(fields).strip())
            elif lines and not lines[-1] and f"\n\n{line}\n\n" in self.template:
                lines.pop()  # A paragraph that is left out takes its blank line along.
        return form.finish("\n".join(lines).strip())


def fit(draft: Draft, form: Format) -> str:
    for changes in chain([{}], draft.savings()):
        if form.fits(text := draft.filled(form, changes)):
            return text

    def filled(shorter: str) -> str:
        return draft.filled(form, {**changes, draft.elastic: shorter})

    whole = draft.quoted.get(draft.elastic, "")
    return filled(shorten(whole, lambda shorter: form.fits(filled(shorter))))


def shorten(text: str, fits: Callable[[str], bool]) -> str:
    """Cut at a word, or inside the first word if even that is too long."""
    if fits(text):
        return text
    return next(_cuts(text, fits), "…")


def _cuts(text: str, fits: Callable[[str], bool]) -> Iterator[str]:
    for pieces, joint in ((text.split(" "), " "), (graphemes(text), "")):
        if cut := _longest_cut(pieces, joint, fits):
            yield cut


def _longest_cut(pieces: list[str], joint: str, fits: Callable[[str], bool]) -> str | None:
    def cut(number: int) -> str:
        return joint.join(pieces[:number]).rstrip(" ,;:-–—·") + "…"

    most = bisect_left(range(1, len(pieces)), True, key=lambda number: not fits(cut(number)))
    return cut(most) if most else None
