"""Things that tests need and a machine may lack."""

import gzip
import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED_DATA = ROOT.parent / "shared" / "data"


def missing_program(reason):
    """CI installs every program, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_file(name):
    path = SHARED_DATA / name
    if not path.exists():
        pytest.skip(f"the shared data has no {name}: ../shared/data is absent")
    return path


def shared_records(name):
    with gzip.open(shared_file(name), "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
