"""Where each page lives, relative to the site's folder. Readers bookmark these."""

from dataclasses import dataclass
from datetime import date

SUBFOLDERS = ("assets", "buzzwords", "feeds")


@dataclass(frozen=True)
class Section:
    """A run of editions with its own pages: one feed, or the buzzwords."""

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
    def atom(self) -> str:
        return f"{self.folder}/atom.xml"

    def edition(self, day: date) -> str:
        return f"{self.folder}/{day}.html"

    def month(self, day: date) -> str:
        return f"{self.folder}/{day:%Y-%m}.html"

    def search_index(self, day: date) -> str:
        return f"{self.folder}/{day:%Y-%m}.js"


HOME = "index.html"
SEARCH = "search.html"
BUZZWORDS = Section("Buzzwords", "buzzwords")
LONG_RUN = "buzzwords/long-run.html"


def feed_section(name: str, title: str) -> Section:
    return Section(title, f"feeds/{name}")


def way_to_root(path: str) -> str:
    """Links are relative, so that the site works under any path and from a disk."""
    return "../" * path.count("/")
