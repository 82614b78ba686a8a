"""The `[database]` section."""

from pathlib import Path

from pydantic import Field, field_validator

from brundage.config.base import Section

_SQLITE_PREFIX = "sqlite:///"
_POSTGRES_SCHEME = "postgresql+psycopg"


class DatabaseSettings(Section):
    """Where everything is kept: papers, picks, models and what was posted."""

    url: str = Field(
        "sqlite:///data/brundage.db",
        repr=False,
        description="A SQLite file (a relative path starts at the config file's folder) or "
        "postgres://user:password@host/name. DATABASE_URL also sets it.",
    )
    keep_papers_days: int | None = Field(
        None,
        ge=28,
        le=36500,
        description="After this many days, drop the abstracts of papers that no pick, edition or "
        "model needs. Unless set, nothing is dropped.",
        examples=[45],
    )

    @field_validator("url")
    @classmethod
    def _known_database(cls, url: str) -> str:
        scheme, _, rest = url.partition("://")
        if scheme in ("postgres", "postgresql", _POSTGRES_SCHEME):
            return f"{_POSTGRES_SCHEME}://{rest}"
        if not url.startswith(_SQLITE_PREFIX) or rest in ("/", "/:memory:"):
            raise ValueError("must be sqlite:///FILE or postgres://user:password@host/name")
        if "?" in rest:
            raise ValueError("a SQLite URL is a file's path, and takes no ?options")
        return url

    @property
    def file(self) -> Path | None:
        """None on Postgres."""
        return sqlite_file(self.url)


def sqlite_file(url: str) -> Path | None:
    return Path(url.removeprefix(_SQLITE_PREFIX)) if url.startswith(_SQLITE_PREFIX) else None


def sqlite_url(file: Path) -> str:
    return f"{_SQLITE_PREFIX}{file}"
