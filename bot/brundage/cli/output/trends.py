"""A study as JSON objects, CSV or a table."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from brundage.text.cleaning import spreadsheet_cell
from brundage.text.columns import aligned
from brundage.trends.question import By
from brundage.trends.study import Row, Study

_SCORE_NAMES = {
    By.SHARE: "share_growth",
    By.COUNT: "count_growth",
    By.JUMP: "share_jump",
    By.TYPICAL: "times_commoner",
    By.TOTAL: "total",
}
_MOST_COLUMNS = 6


def as_objects(study: Study) -> Iterator[dict[str, Any]]:
    for row in study.rows:
        yield {"term": row.name, **_score_fields(study, row), "curve": list(_points(study, row))}


def as_csv(study: Study) -> str:
    """A line for each term and period."""
    lines = [
        {"term": spreadsheet_cell(row.name), **point, **_score_fields(study, row)}
        for row in study.rows
        for point in _points(study, row)
    ]
    file = io.StringIO()
    columns = list(lines[0]) if lines else ["term", "period", "count", "papers", "share", "partial"]
    writer = csv.DictWriter(file, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return file.getvalue()


def as_table(study: Study) -> str:
    if not study.rows:
        return f"{study.heading}: none stands out from chance.\n"
    cells = _curves(study) if study.question.names else _ranking(study)
    lines = aligned(cells, "<" + ">" * (len(cells[0]) - 1))
    return "\n".join([study.heading, "", *lines, *_notes(study)]) + "\n"


def _points(study: Study, row: Row) -> Iterator[dict[str, Any]]:
    figures = zip(study.periods, row.counts, study.papers, study.shares(row), strict=True)
    for period, count, papers, share in figures:
        yield {
            "period": period.label,
            "count": count,
            "papers": papers,
            "share": round(share, 6),
            "partial": period.partial,
        }


def _score_fields(study: Study, row: Row) -> dict[str, Any]:
    if row.score is None:
        return {}
    by = study.question.by
    score = round(row.score) if by in (By.COUNT, By.TOTAL) else round(row.score, 6)
    return {_SCORE_NAMES[by]: score, **dict(zip(("from", "to"), row.compared or (), strict=False))}


def _curves(study: Study) -> list[list[str]]:
    columns = [_cells(study, row) for row in study.rows]
    lines = zip(_labels(study), (f"{papers:,}" for papers in study.papers), *columns, strict=True)
    return [[study.per.capitalize(), "All", *(row.name for row in study.rows)], *map(list, lines)]


def _ranking(study: Study) -> list[list[str]]:
    by, labels = study.question.by, _labels(study)
    shown = _columns_shown(study)
    table = [["", _SCORE_NAMES[by].replace("_", " "), *(labels[column] for column in shown)]]
    for row in study.rows:
        cells = _cells(study, row)
        table.append([row.name, _score(by, row), *(cells[column] for column in shown)])
    return table


def _columns_shown(study: Study) -> list[int]:
    """An even spread, with the periods that the best row compares."""
    last, labels = len(study.periods) - 1, [period.label for period in study.periods]
    spread = {round(last * step / (_MOST_COLUMNS - 1)) for step in range(_MOST_COLUMNS)}
    return sorted(spread | set(map(labels.index, study.rows[0].compared or ())))


def _score(by: By, row: Row) -> str:
    score = row.score or 0
    if by is By.TYPICAL:
        return f"×{score:,.1f}"
    if by in (By.COUNT, By.TOTAL):
        return f"{score:+,.0f}" if by is By.COUNT else f"{score:,.0f}"
    when = f" in {row.compared[1]}" if by is By.JUMP and row.compared else ""
    return f"{100 * score:+.2f} points{when}"


def _labels(study: Study) -> list[str]:
    return [period.label + "*" * period.partial for period in study.periods]


def _cells(study: Study, row: Row) -> list[str]:
    pairs = zip(row.counts, study.shares(row), strict=True)
    return [f"{count:,} ({share:.2%})" for count, share in pairs]


def _notes(study: Study) -> list[str]:
    notes, by, compared = [], study.question.by, study.rows[0].compared
    partial = {period.label for period in study.periods if period.partial}
    if partial:
        notes.append(f"* Partial: the stored papers cover only part of this {study.per}.")
    if compared and by is not By.JUMP:
        notes.append(f"Growth is from {compared[0]} to {compared[1]}.")
        if by is By.COUNT and partial.intersection(compared):
            notes.append(f"For it, a partial {study.per}'s count is scaled to a whole one.")
    return ["", *notes] if notes else []
