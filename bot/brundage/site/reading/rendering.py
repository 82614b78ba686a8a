"""Filling the private pages. Each is whole in itself, and loads nothing from anywhere."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from brundage.posting.private_links import LABELS
from brundage.site import wording
from brundage.text.cleaning import counted
from brundage.text.code_links import code_link
from brundage.text.tex import readable


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def content_security_policy() -> str:
    """Allows the page's own style and script and no other, and no framing."""
    return (
        f"default-src 'none'; style-src {_hash(_style())}; script-src {_hash(_script())}; "
        "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        readable=readable,
        counted=counted,
        code_link=code_link,
        byline=wording.byline,
        full_date=wording.full_date,
        long_date=wording.long_date,
        month_name=wording.month_name,
    )
    environment.globals.update(style=Markup(_style()), script=Markup(_script()), LABELS=LABELS)
    return environment


def _style() -> str:
    return _asset("brundage.site", "style.css") + _asset(__package__, "reading.css")


def _script() -> str:
    return _asset(__package__, "reading.js")


def _asset(package: str, name: str) -> str:
    return files(package).joinpath("assets", name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
