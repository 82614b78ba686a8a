"""An installation of the bot in a folder, driven through its command line."""

import io
import json
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

import tomli_w

from brundage.cli.main import run
from brundage.config.loading import load_settings
from brundage.context import open_context
from brundage.store.papers import save_papers
from tests.support.clock import FakeClock
from tests.support.postgres import free_port


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


def merged(base, changes):
    return base | {
        key: merged(base[key], value) if isinstance(value, dict) and key in base else value
        for key, value in changes.items()
    }


class Bot:
    def __init__(self, folder, database_url=None, clock=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.config_file = folder / "config.toml"
        self.clock = clock or FakeClock()
        self.config = {"database": {"url": database_url}} if database_url else {}
        # Until a test starts a fake arXiv, requests meet a closed port on loopback.
        closed = f"http://127.0.0.1:{free_port()}"
        self.configure(
            arxiv={
                "oai_url": closed,
                "search_url": closed,
                "request_interval": 0,
                "settle_minutes": 0,
            },
            curators={"daily-papers": {"daily_papers_url": closed}},
            training={"use_encoder": False},
        )

    def configure(self, **sections):
        """Merge these into the config file."""
        self.config = merged(self.config, sections)
        self.config_file.write_text(tomli_w.dumps(self.config))

    def run(self, *arguments, expect=0):
        """Run a command in this process, on the fake clock. `expect=None` takes any status."""
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = run(["--config", str(self.config_file), *map(str, arguments)], self.clock)
        return checked(Result(status, out.getvalue(), err.getvalue()), expect)

    def command(self, *arguments):
        return [
            sys.executable,
            "-m",
            "brundage",
            "--config",
            self.config_file,
            *map(str, arguments),
        ]

    def spawn(self, *arguments, expect=0, env=None):
        """Run a command as a real process, on the real clock."""
        done = subprocess.run(
            self.command(*arguments), capture_output=True, text=True, env=os.environ | (env or {})
        )
        return checked(Result(done.returncode, done.stdout, done.stderr), expect)

    @contextmanager
    def context(self):
        """What a job is given. Its console is a StringIO."""
        settings = load_settings(self.config_file, {})
        with open_context(settings, self.clock, io.StringIO()) as context:
            yield context

    def store(self, papers):
        with self.context() as context, context.db.write() as tx:
            save_papers(tx, list(papers))


def checked(result, expect):
    assert "Traceback" not in result.err, result.err
    assert expect is None or result.status == expect, result
    return result
