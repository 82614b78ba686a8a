"""The yardstick's tasks, run through the command line as its README says."""

import json
import subprocess
import sys

from benchmarks.measure import measure
from tests.support.needs import SHARED_DATA

SCRIPT = SHARED_DATA.parent / "tools" / "yardstick.py"
OURS = "this project"
# The script prints its figures rounded, and a floor must not be reached by rounding.
_JUDGE = """
import json, runpy, sys
script, task, scores, *peers = sys.argv[1:]
names = runpy.run_path(script)
print(json.dumps(names["judge"](names["TASKS"][task], scores, [names[peer] for peer in peers])))
"""


def _python(*arguments):
    if not SCRIPT.exists():
        raise SystemExit(f"This needs {SCRIPT} and the data beside it.")
    command = [sys.executable, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def figures_of(task, scores, *rerun):
    return json.loads(_python("-c", _JUDGE, SCRIPT, task, scores, *rerun).splitlines()[-1])


class Task:
    """A task's training papers and picks, stored in a folder of their own."""

    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        _python(SCRIPT, "split", name, folder)
        (folder / "config.toml").touch()
        self.run("import", "train.jsonl.gz")
        self.run("picks", "add", "bench", "picks.csv", "--no-fetch")

    def run(self, *arguments, **env):
        command = [sys.executable, "-m", "brundage", "--config", "config.toml", *arguments]
        return measure(command, self.folder, env | {"DATABASE_URL": "sqlite:///brundage.db"})

    def train_and_score(self, *options, **env):
        """Both measurements."""
        training = self.run("train", "bench", "--no-fetch", *options, **env)
        scoring = self.run("score", "bench", "test.jsonl.gz")
        (self.folder / "scores.csv").write_text(scoring.out)
        return training, scoring

    def judge(self, *rerun):
        """The figures of each peer, and of the latest scores under `OURS`."""
        return figures_of(self.name, self.folder / "scores.csv", *rerun)
