"""Needs the image of `make image`, and root for buildah. `make test-image` runs it."""

import json
import os
import subprocess

import pytest

from brundage.clock import Clock
from tests.support.bot import Bot
from tests.support.fake_mastodon import FakeMastodon
from tests.support.postgres import free_port
from tests.support.service import arxiv_of_today, running

ENVIRONMENT = os.environ | {"STORAGE_DRIVER": "vfs", "BUILDAH_ISOLATION": "chroot"}


def buildah(*arguments):
    done = subprocess.run(["buildah", *arguments], env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def as_variables(table, prefix="BRUNDAGE_"):
    for key, value in table.items():
        name = prefix + key.upper().replace("-", "_")
        if isinstance(value, dict):
            yield from as_variables(value, f"{name}__")
        else:
            yield f"--env={name}={value if isinstance(value, str) else json.dumps(value)}"


@pytest.fixture(scope="module")
def container():
    name = buildah("from", "--pull-never", "localhost/brundage")
    yield name
    buildah("rm", name)


def test_it_needs_no_config_and_has_no_keras(container):
    assert "not started" in buildah("run", container, "--", "brundage", "status")
    packages = buildah("run", container, "--", "sh", "-c", "ls /opt/brundage/lib/*/site-packages")
    assert "numpy" in packages
    assert "keras" not in packages


def test_it_runs_a_day_as_its_own_user_on_environment_variables_alone(container, tmp_path):
    image = json.loads(buildah("inspect", container))["Docker"]["config"]
    volume = tmp_path / "volume"
    volume.mkdir()
    os.chown(volume, 1000, 1000)
    bot, port = Bot(tmp_path, clock=Clock()), free_port()
    with arxiv_of_today(bot), FakeMastodon() as mastodon:
        bot.configure(
            channels={"fedi": mastodon.settings},
            feeds={"main": {"channels": ["fedi"]}},
            service={"host": "127.0.0.1", "port": port},
        )
        without_volume = ["buildah", "run", *as_variables(bot.config), container, "--"]
        refused = subprocess.run(
            [*without_volume, "brundage", "serve"], env=ENVIRONMENT, capture_output=True, text=True
        )
        assert "is on no volume" in refused.stderr
        inside = ["run", f"--volume={volume}:/bot", *as_variables(bot.config), container, "--"]
        command = ["buildah", *inside, *image["Entrypoint"], *image["Cmd"]]
        with running(command, port, tmp_path / "log", env=ENVIRONMENT) as service:
            service.wait_until(lambda: len(mastodon.posts) == 4)
            paper_id = mastodon.texts[1].partition("abs/")[2][:10]
            service.wait_until(lambda: paper_id in service.get("/").text)
            assert json.loads(buildah(*inside, *image["Healthcheck"]["Test"][1:]))["jobs"]
            (process,) = [each for each in service.children() if each.name() == "brundage"]
            assert process.uids().real == 1000
            process.terminate()
            assert service.popen.wait(15) == 0
