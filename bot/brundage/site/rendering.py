"""Templates, filled only when what they are filled with has changed."""

import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

import brundage
from brundage.site import addresses, charts, wording
from brundage.site.folder import File, digest
from brundage.text.cleaning import counted, one_line
from brundage.text.code_links import code_link
from brundage.text.tex import readable

# Never change this: Atom ids derive from it, so feed readers would show every entry as new.
_ID_NAMESPACE = uuid.UUID("6c1f0b52-7a4e-4c57-9d0a-3b8f5e2d41c9")


class Renderer:
    """`shared` holds the values that every template is given."""

    def __init__(self, **shared: Any) -> None:
        self._shared = shared
        self._design = _design_digest()

    def file(self, path: str, made_from: object, render: Callable[[], str]) -> File:
        values = orjson.dumps([self._design, self._shared, made_from], default=BaseModel.model_dump)
        return File(path, digest(values), render)

    def page(self, path: str, template: str, **values: Any) -> File:
        def render() -> str:
            root = addresses.way_to_root(path)
            filled = self._environment.get_template(template)
            return filled.render(self._shared | values, path=path, root=root)

        return self.file(path, [template, values], render)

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
        filters: tuple[Callable[..., object], ...] = (
            readable,
            counted,
            code_link,
            atom_id,
            atom_time,
            charts.bars,
            charts.weeks_before,
            wording.byline,
            wording.explanation,
            wording.full_date,
            wording.long_date,
            wording.month_name,
            wording.percent,
            wording.rise_figures,
            wording.score_band,
            wording.score_meaning,
            wording.period_name,
            wording.curator_name,
        )
        environment.filters.update({function.__name__: function for function in filters})
        environment.globals["addresses"] = addresses
        return environment


def assets() -> Iterator[File]:
    for name in ("icon.svg", "search.js", "style.css"):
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


def _design_digest() -> str:
    """Changes with the code and templates, so that an upgrade rewrites every page."""
    package = Path(brundage.__file__).parent
    patterns = ("site/*.py", "site/templates/*", "text/*.py", "scoring/hit_rate.py")
    sources = sorted(file for pattern in patterns for file in package.glob(pattern))
    return digest(b"".join(file.read_bytes() for file in sources))
