"""A mail's subject, text and HTML."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from brundage.config.templates import Templates
from brundage.domain import Image, Verdict
from brundage.posting.messages import LINK_LABELS, Message, clipped
from brundage.posting.private_links import PrivateLinks

if TYPE_CHECKING:
    from jinja2 import Template

CHART_ID = "chart@brundage"

_LONGEST_TITLE_IN_SUBJECT = 100


@dataclass(frozen=True)
class Digest:
    """`message` holds a whole edition. Private links are added here, and so are never stored."""

    message: Message
    templates: Templates
    image: Image | None = None
    private_links: PrivateLinks | None = None

    def subject(self) -> str:
        opening, templates = self._parts[0], self.templates
        # Whoever words only the opening has chosen the subject with its first line.
        by_opening = not templates.is_usual("opening") and templates.is_usual("subject")
        if by_opening or "titles" not in opening.fields:
            return opening.text.partition("\n")[0].rstrip(".:")
        title = clipped(opening.fields["title"], _LONGEST_TITLE_IN_SUBJECT)
        return " ".join(templates.subject.format_map({**opening.fields, "title": title}).split())

    def text(self) -> str:
        paragraphs = [
            "\n".join([part.text, *(f"{label}: {link}" for label, link in self._thumbs(part))])
            for part in self._parts
        ]
        if self.message.more:
            paragraphs += ["More", *(part.text for part in self.message.more)]
        if self.private_links:
            paragraphs.append(": ".join(self.private_links.reading()))
        return "\n\n".join(paragraphs)

    def html(self) -> str:
        opening, *rest = self._parts
        return _page().render(
            subject=self.subject(),
            opening=opening,
            parts=rest,
            more=self.message.more,
            chart=self.image,
            chart_id=CHART_ID,
            is_usual=self._is_usual,
            lines=Message.lines,
            link_labels=LINK_LABELS,
            thumbs=self._thumbs,
            private_links=self.private_links,
        )

    @property
    def _parts(self) -> tuple[Message, ...]:
        return self.message.parts or (self.message,)

    def _is_usual(self, part: Message) -> bool:
        """Wording of the operator's own is shown as it is written, not laid out by its fields."""
        if not part.entry:
            return "titles" in part.fields and self.templates.is_usual("opening")
        return self.templates.is_usual(
            "missed" if part.entry.verdict is Verdict.MISSED else "paper"
        )

    def _thumbs(self, part: Message) -> list[tuple[str, str]]:
        return self.private_links.thumbs(part.paper) if self.private_links and part.paper else []


@cache
def _page() -> "Template":
    from jinja2 import StrictUndefined, Template

    source = files(__package__).joinpath("digest.html").read_text("utf-8")
    page: Template = Template(
        source, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return page
