"""Bluesky's official PDS and snac2, on loopback. `make servers` installs them.

Import the fixtures `pds` and `snac` into a conftest.py, and mark their tests `servers`. Run as a
module, this starts both and prints a config for them.
"""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests
import tomli_w

from tests.support.needs import ROOT, missing_program
from tests.support.postgres import free_port

INSTALLED = ROOT / ".servers"
NODE, SNAC = INSTALLED / "node/bin/node", INSTALLED / "snac/usr/bin/snac"
_START_SECONDS = 120


@dataclass
class Pds:
    url: str

    def new_account(self):
        """The settings of a channel."""
        name = f"bot{uuid.uuid4().hex[:8]}"
        login = {"handle": f"{name}.test", "password": uuid.uuid4().hex}
        address = f"{self.url}/xrpc/com.atproto.server.createAccount"
        account = {**login, "email": f"{name}@test.com"}
        requests.post(address, json=account, timeout=60).raise_for_status()
        return {"kind": "bluesky", "url": self.url, **login}


@dataclass
class Snac:
    url: str
    folder: Path

    def new_account(self, name=None):
        """The settings of a channel."""
        name = name or f"bot{uuid.uuid4().hex[:8]}"
        printed = subprocess.check_output([SNAC, "adduser", self.folder, name], text=True)
        login = {"login": name, "passwd": re.search(r"password is (\S+)", printed)[1]}
        token = requests.post(f"{self.url}/oauth/x-snac-get-token", login, timeout=60).text
        return {"kind": "mastodon", "url": self.url, "access_token": token.strip()}


@contextmanager
def running_pds():
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [NODE, ROOT / "tests/servers/pds.mjs", str(port), str(free_port())]
    with tempfile.TemporaryDirectory(prefix="brundage-pds-") as folder:
        options = {"cwd": INSTALLED / "pds", "env": os.environ | {"TMPDIR": folder}}
        with _serving(command, f"{url}/xrpc/_health", Path(folder), **options):
            yield Pds(url)


@contextmanager
def running_snac():
    host = f"127.0.0.1:{(port := free_port())}"
    with tempfile.TemporaryDirectory(prefix="brundage-snac-") as folder:
        data, answers = Path(folder, "data"), f"127.0.0.1\n{port}\n{host}\n\n\n"
        subprocess.check_output([SNAC, "init", data], input=answers, text=True)
        config = data / "server.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"protocol": "http"}))
        with _serving([SNAC, "httpd", data], f"http://{host}/api/v1/instance", Path(folder)):
            yield Snac(f"http://{host}", data)


@contextmanager
def _serving(command, probe, folder, **options):
    log = folder / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, stdout=out, stderr=out, **options) as server,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _answers(probe):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def _answers(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=5).ok
    return False


@pytest.fixture(scope="session")
def pds():
    if not (INSTALLED / "pds/installed").exists():
        missing_program("Bluesky's PDS is not installed: run `make servers`")
    with running_pds() as server:
        yield server


@pytest.fixture(scope="session")
def snac():
    if not SNAC.exists():
        missing_program("snac2 is not installed: run `make servers`")
    with running_snac() as server:
        yield server


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running_pds() as sky, running_snac() as fedi:
        channels = {"sky": sky.new_account(), "fedi": fedi.new_account("bot")}
        print(
            tomli_w.dumps({"feeds": {"main": {"channels": list(channels)}}, "channels": channels})
        )
        print(f"# Put this in config.toml, and read along at {fedi.url}/bot", flush=True)
        print("# Ctrl-C stops both servers and deletes their data.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
