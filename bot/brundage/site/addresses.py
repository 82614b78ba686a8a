"""Where each page lives, relative to the site's folder. Readers bookmark these."""

import re
from dataclasses import dataclass
from datetime import date
from zlib import crc32

SUBFOLDERS = ("assets", "buzzwords", "feeds")

_LONGEST_FILE_STEM = 60


@dataclass(frozen=True)
class Section:
    """A run of editions with its own pages: a feed's days, or the weeks of some buzzwords."""

    title: str
    folder: str

    @property
    def latest(self) -> str:
        return f"{self.folder}/index.html"

    @property
    def archive(self) -> str:
        return f"{self.folder}/archive.html"

    @property
    def record(self) -> str:
        return f"{self.folder}/record.html"

    @property
    def follow(self) -> str:
        return f"{self.folder}/follow.html"

    @property
    def atom(self) -> str:
        return f"{self.folder}/atom.xml"

    @property
    def terms(self) -> str:
        return f"{self.folder}/terms.html"

    @property
    def term_index(self) -> str:
        return f"{self.folder}/terms.js"

    def edition(self, day: date) -> str:
        return f"{self.folder}/{day}.html"

    def month(self, day: date) -> str:
        return f"{self.folder}/{day:%Y-%m}.html"

    def search_index(self, day: date) -> str:
        return f"{self.folder}/{day:%Y-%m}.js"

    def term(self, key: str) -> str:
        """A key that is no safe file name gets a checksum, so that `c++` and `c#` stay apart."""
        stem = re.sub(r"[^a-z0-9.-]|(?<![0-9])\.", "-", key[:_LONGEST_FILE_STEM])
        if stem != key or not key:
            stem += f"-{crc32(key.encode(errors='replace')):08x}"
        return f"{self.folder}/terms/{stem}.html"


HOME = "index.html"
SEARCH = "search.html"
BUZZWORDS = Section("Buzzwords", "buzzwords")
LONG_RUN = "buzzwords/long-run.html"


def feed_section(name: str, title: str | None) -> Section:
    return Section(title or ("Daily picks" if name == "main" else name), f"feeds/{name}")


def own_buzzwords(feed: Section) -> Section:
    """For a feed that reads other categories than the rest of the site."""
    return Section(f"Buzzwords of {feed.title}", f"{feed.folder}/buzzwords")


def way_to_root(path: str) -> str:
    """Links are relative, so that the site works under any path and from a disk."""
    return "../" * path.count("/")
