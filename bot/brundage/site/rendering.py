"""Templates, filled only when what they are filled with has changed."""

import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

import brundage
from brundage.editions.summaries import summarised
from brundage.site import addresses, charts, wording
from brundage.site.content import Content
from brundage.site.folder import File, digest
from brundage.text import buzzwords
from brundage.text.cleaning import counted, one_line
from brundage.text.tex import readable
from brundage.trends.term_records import term_key

# Never change this: Atom ids derive from it, so feed readers would show every entry as new.
_ID_NAMESPACE = uuid.UUID("6c1f0b52-7a4e-4c57-9d0a-3b8f5e2d41c9")
_ASSETS = ("icon.svg", "follow.js", "matching.js", "search.js", "style.css")
# The code that decides what a page says.
_DESIGN = (
    "site/*.py",
    "site/templates/*",
    "text/*.py",
    "editions/summaries.py",
    "editions/sentence_*",
    "scoring/hit_rate.py",
    "trends/term_records.py",
)


class Renderer:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._feeds = [days.feed for days in content.days]
        self._common_digest = _digest_of([_design_digest(), content.settings, self._feeds])

    def file(self, path: str, made_from: object, render: Callable[[], str]) -> File:
        return File(path, _digest_of([self._common_digest, made_from]), render)

    def page(self, path: str, template: str, made_from: object = None, **values: Any) -> File:
        """Give `made_from` if something smaller than the values changes whenever they do."""
        source = values if made_from is None else [values["feed"], made_from]
        return self.file(path, [template, source], partial(self._fill, path, template, values))

    def _fill(self, path: str, template: str, values: dict[str, Any]) -> str:
        root, url = addresses.way_to_root(path), self._content.settings.url
        home = f"{url.rstrip('/')}/" if url else root
        filled = self._environment.get_template(template)
        return filled.render(values, path=path, root=root, home=home)

    @cached_property
    def _environment(self) -> Environment:
        environment = Environment(
            loader=PackageLoader("brundage.site"),
            autoescape=True,
            finalize=_printable,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        content = self._content
        filters: tuple[Callable[..., object], ...] = (
            atom_id,
            atom_time,
            charts.bars,
            charts.each_outside,
            charts.mondays_to,
            counted,
            readable,
            summarised,
            term_key,
        )
        environment.filters.update({function.__name__: function for function in filters})
        environment.filters.update(wording.FILTERS)
        environment.filters.update(read_day=content.read_day, read_week=content.read_week)
        sections = [feed.section for feed in self._feeds]
        sections += [weeks.feed.buzzwords for weeks in content.weeks]
        environment.globals.update(
            addresses=addresses,
            phrases=buzzwords,
            site=content.settings,
            feeds=self._feeds,
            sections=sections,
        )
        return environment


def assets() -> Iterator[File]:
    for name in _ASSETS:
        content = files("brundage.site").joinpath("assets", name).read_bytes()
        yield File(f"assets/{name}", digest(content), content.decode)


def atom_id(name: str) -> str:
    """The same wherever the site is served, and after a move to another database."""
    return uuid.uuid5(_ID_NAMESPACE, name).urn


def atom_time(moment: datetime | None) -> str:
    """A feed with no entries still needs a time, and one that stays the same."""
    return f"{(moment or datetime.fromtimestamp(0, UTC)).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _printable(value: object) -> object:
    """Drop control characters, which XML forbids, from text. Rendered markup is left alone."""
    return one_line(value) if type(value) is str else value


def _digest_of(values: object) -> str:
    return digest(orjson.dumps(values, default=BaseModel.model_dump))


def _design_digest() -> str:
    """Changes with the code and templates, so that an upgrade rewrites every page."""
    package = Path(brundage.__file__).parent
    sources = sorted(file for pattern in _DESIGN for file in package.glob(pattern))
    return digest(b"".join(file.read_bytes() for file in sources))
