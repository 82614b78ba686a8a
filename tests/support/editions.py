"""Editions made by hand, for tests that start at the outbox."""

import struct
import zlib
from datetime import date

from brundage.domain import Buzzword, DailyEdition, Entry, Image, Verdict, WeeklyEdition
from brundage.posting.publish import publish
from tests.support.papers import make_paper

DAY = date(2026, 3, 3)


def papers_of(day=DAY, number=3):
    ids = (f"{day:%y%m.%d}{serial:03}" for serial in range(1, number + 1))
    return [
        make_paper(paper_id, day, title=f"Title {paper_id[2:].replace('.', '-')}")
        for paper_id in ids
    ]


def daily_edition(papers=None, day=DAY, *, feed="main", first_day=None, reason="", read=500):
    papers = papers_of(day) if papers is None else papers
    entries = tuple(Entry(paper, 0.9, Verdict.PASSED, reason) for paper in papers)
    return DailyEdition(feed, first_day or day, day, read, "daily-papers", None, entries)


def weekly_edition(terms=("gaussian splatting", "mamba"), imagined_title=None):
    monday = date(2026, 2, 23)
    rises = tuple(
        Buzzword(term, 31, 4.26, 1, 9.0, (4, 5, 31), (paper,))
        for term, paper in zip(terms, papers_of(monday, len(terms)), strict=True)
    )
    return WeeklyEdition("main", monday, 5000, rises, imagined_title)


def chart():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", 2, 1, 8, 0, 0, 0, 0)
    chunks = (header, b"IDAT" + zlib.compress(b"\0\x20\xe0"), b"IEND")
    return Image(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)), 'Two "rising" lines')


def papers_in(edition):
    if isinstance(edition, DailyEdition):
        return [entry.paper for entry in edition.entries]
    return [paper for rise in edition.buzzwords for paper in rise.examples]


def queue(bot, edition=None, image=None):
    """Put an edition in the bot's outbox."""
    edition = edition or daily_edition()
    bot.store(papers_in(edition))
    with bot.context() as context:
        return publish(context, edition, image)
