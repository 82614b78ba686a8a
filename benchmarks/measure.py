"""Time whole processes from a cold start, with their peak memory."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass

# A child's peak memory starts at its parent's, so a small process stands between the two.
_LAUNCHER = """
import os, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
with open(sys.argv[1], "w") as report:
    print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=report)
sys.exit(status)
"""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float
    out: str

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def measure(command, cwd=None, env=None, repeat=1):
    """The fastest of `repeat` runs."""
    return min((_once(command, cwd, env) for _ in range(repeat)), key=lambda run: run.seconds)


def _once(command, cwd, env):
    with tempfile.NamedTemporaryFile("r") as report:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, report.name, *map(str, command)]
        done = subprocess.run(
            launch, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stderr}")
        return Measurement(*map(float, report.read().split()), done.stdout)


def report(work, figure, target="", met=None):
    """Print one row of a Markdown table."""
    verdict = "" if met is None else "met" if met else "**missed**"
    print(f"| {work} | {figure} | {target} | {verdict} |", flush=True)
