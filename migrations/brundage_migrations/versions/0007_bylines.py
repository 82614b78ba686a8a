"""Mend the bylines that release 0.1 split badly, and have TeX in titles read again."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# The rules as they stood at this revision: a migration imports no application code.
_SUFFIX = r"(?:[JS]n?r|II|III|IV)"
_BETWEEN_NAMES = re.compile(rf"\n|:|, (?={_SUFFIX}(?:\.?$|[-. ]+\w+ \w))", re.MULTILINE)
_AROUND_A_NAME = re.compile(r"^(?:and|&) |(?: and| &)$|(?:^|,? )(?:et\.? al\b\.?|and others)$")
_NO_NAME = re.compile(r"[\W\d_]*|others")
_MAY_BE_WRONG = re.compile(rf"[:&]|\b(?:al|and|others|{_SUFFIX})\b|^[\W\d_]+$", re.MULTILINE)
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
        if re.fullmatch(rf"{_SUFFIX}\.?", name) and names:
            names[-1] += f" {name}"
        elif not _NO_NAME.fullmatch(name):
            names.append(name)
    return "\n".join(names)
