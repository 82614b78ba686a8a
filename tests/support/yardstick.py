"""The yardstick's tasks, run through the command line as its README says."""

import re
import subprocess
import sys

from benchmarks.measure import measure
from tests.support.needs import SHARED_DATA

SCRIPT = SHARED_DATA.parent / "tools" / "yardstick.py"
OURS = "this project"


def yardstick(*arguments):
    if not SCRIPT.exists():
        raise SystemExit(f"This needs {SCRIPT} and the data beside it.")
    command = [sys.executable, SCRIPT, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Task:
    """A task's training papers and picks, stored in a folder of their own."""

    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        yardstick("split", name, folder)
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

    def judge(self, *options):
        """The figures of each peer, and of the latest scores under `OURS`."""
        lines = yardstick("judge", self.name, self.folder / "scores.csv", *options).splitlines()[1:]
        return {
            line[:22].strip(): {k: float(v) for k, v in re.findall(r"(\S+) ([\d.]+)", line[22:])}
            for line in lines
        }
