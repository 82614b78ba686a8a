"""What `picks` prints."""

from typing import TYPE_CHECKING

from brundage.text.cleaning import counted

if TYPE_CHECKING:
    from brundage.picks.record import Added
    from brundage.picks.sync import SyncReport


def added_line(added: "Added", *, searched: bool) -> str:
    parts = [f"{added.saved.added:,} added", f"{added.saved.known:,} already known"]
    if added.saved.reversed:
        parts.append(f"{added.saved.reversed:,} reversed")
    parts.append(f"{added.not_on_arxiv:,} not on arXiv")
    by_title = f" ({added.matched_by_title:,} matched by title)" if added.matched_by_title else ""
    line = f"{counted(len(added.ids), 'paper')} found{by_title}: {', '.join(parts)}."
    if added.works:
        until = "" if searched else " until arXiv is searched for them"
        line += f" The model learns from the text of {added.works:,} of those{until}."
    return line


def sync_lines(report: "SyncReport") -> str:
    lines = []
    for name, added in report.added.items():
        removed = f", {report.removed[name]:,} removed" if report.removed[name] else ""
        lines.append(f"{name}: {counted(added, 'new pick')}{removed}.")
        if works := report.works[name]:
            lines[-1] += f" The model also learns from {counted(works, 'work')} not on arXiv."
    return "\n".join(lines) or "No curator follows anyone. [curators.NAME] in the config can."
