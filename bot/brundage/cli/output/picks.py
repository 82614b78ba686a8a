"""What `picks` prints."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from brundage.text.cleaning import counted

if TYPE_CHECKING:
    from brundage.picks.record import Added


def added_line(added: "Added") -> str:
    parts = [f"{added.saved.added:,} added", f"{added.saved.known:,} already known"]
    if added.saved.reversed:
        parts.append(f"{added.saved.reversed:,} reversed")
    parts.append(f"{added.not_on_arxiv:,} not on arXiv")
    by_title = f" ({added.matched_by_title:,} matched by title)" if added.matched_by_title else ""
    return f"{counted(len(added.ids), 'paper')} found{by_title}: {', '.join(parts)}."


def sync_lines(added: Mapping[str, int]) -> str:
    lines = [f"{name}: {counted(number, 'new pick')}." for name, number in added.items()]
    return "\n".join(lines) or "No curator follows anyone. [curators.NAME] in the config can."
