"""Mend the bylines that release 0.1 split badly, and have TeX in titles read again."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# The rules as they stood at this revision: a migration imports no application code.
_SUFFIX = r"(?:[JS]n?r|II|III|IV)"
_BETWEEN_NAMES = re.compile(
    r"[\n;:，；：、]|(?<!\S)(?:AND|on behalf of(?: the)?)(?!\S)"
    rf"|, (?={_SUFFIX}(?:\.?$|[-. ]+\w+ \w))",
    re.MULTILINE,
)
# Release 0.1 took the affiliation from `Ada Reed^(1)`, and left the caret.
_AROUND_A_NAME = re.compile(
    r"^(?:and|&|for the) |(?: and| &)$|[*†‡^]+$"
    r"|(?:^|,? )(?:(?i:et\.? ?al)\b\.?|and (?:\d+ )?others)$"
)
_ONLY_A_SUFFIX = re.compile(rf"(?:{_SUFFIX}|[js]r|[JS]R|2nd|3rd)\.?")
_NO_NAME = re.compile(
    r"[\W\d_]*|(?:\d+ )?others|Ph\.? ?D\.?|M\.D\.|IEEE"
    r"|(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow)"
)
_MAY_BE_WRONG = re.compile(
    r"[,;:，；：、&*†‡^]|^\S*$|^[\W\d_]+$|Member|Fellow|Ph\.? ?D"
    r"|\b(?:(?i:and|et\.? ?al)|others|behalf|the)\b",
    re.MULTILINE,
)
_PAPERS_AT_A_TIME = 20_000

_papers = sa.table("papers", sa.column("id", sa.Text), sa.column("authors", sa.Text))


def upgrade() -> None:
    connection, last_id = op.get_bind(), ""
    query = sa.select(_papers).order_by(_papers.c.id).limit(_PAPERS_AT_A_TIME)
    update = sa.update(_papers).where(_papers.c.id == sa.bindparam("key"))
    while rows := connection.execute(query.where(_papers.c.id > last_id)).all():
        changes = [
            {"key": key, "authors": mended}
            for key, authors in rows
            if _MAY_BE_WRONG.search(authors) and (mended := _mended(authors)) != authors
        ]
        if changes:
            connection.execute(update, changes)
        last_id = rows[-1].id
    # The counts are made again from the papers when they are next needed.
    for table in ("term_weeks", "term_blocks", "term_years"):
        op.execute(sa.table(table).delete())


def _mended(authors: str) -> str:
    names: list[str] = []
    for part in _BETWEEN_NAMES.split(authors):
        name = _AROUND_A_NAME.sub("", part.strip(" ,"))
        if _ONLY_A_SUFFIX.fullmatch(name) and names:
            names[-1] += f" {name}"
        elif not _NO_NAME.fullmatch(name):
            names.append(name)
    return "\n".join(names)
