"""The package as users install it, away from the checkout."""

import os
import subprocess
import sys
from datetime import date

import pytest

from tests.support.needs import ROOT
from tests.support.papers import generate_papers, write_papers

pytestmark = pytest.mark.slow


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_carries_its_migrations_models_and_templates(tmp_path, source):
    if source == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    pip("install", package, "--target", installed := tmp_path / "installed")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    for name in ("brundage", "brundage_training", "brundage_migrations"):
        assert str(installed) in python("-c", f"import {name}; print({name}.__file__)")
    brundage = installed / "bin" / "brundage"
    assert "new papers" in python(brundage, "demo", "--site", "site")
    python(
        brundage,
        "import",
        write_papers(tmp_path / "day.jsonl", generate_papers([date(2026, 3, 3)], 20)),
    )
    assert "arxiv.org/abs/2603" in python(brundage, "daily", "--no-poll", "--date", "2026-03-03")
