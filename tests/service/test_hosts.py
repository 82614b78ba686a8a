import json
import subprocess

import pytest

from brundage.service import hosts
from tests.support.needs import ROOT


@pytest.mark.parametrize("words", [["migrate"], ["brundage", "migrate"]])
def test_the_image_takes_a_command_with_or_without_the_programs_name(tmp_path, words):
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    (entrypoint,) = (line.partition(" ")[2] for line in lines if line.startswith("ENTRYPOINT"))
    program = tmp_path / "brundage"
    program.write_text('#!/bin/sh\nprintf "<%s>" "$@"')
    program.chmod(0o755)
    command = [*json.loads(entrypoint), *words, "two words"]
    shown = subprocess.check_output(command, env={"PATH": f"{tmp_path}:/bin"}, text=True)
    assert shown == "<migrate><two words>"


@pytest.fixture
def mounts(tmp_path, monkeypatch):
    monkeypatch.setenv("BRUNDAGE_IN_CONTAINER", "1")
    monkeypatch.setattr(hosts, "_MOUNTS", tmp_path / "mounts")
    (tmp_path / "mounts").write_text("overlay / overlay rw 0 0\n")
    return tmp_path / "mounts"


def test_a_container_posts_from_sqlite_only_on_a_volume(bot, arxiv, mastodon, mounts):
    assert "is on no volume" in bot.run("serve", "--once", expect=2).err
    assert not mastodon.posts
    mounts.write_text(f"{mounts.read_text()}/dev/vda {bot.folder.resolve()} ext4 rw 0 0\n")
    assert "volume" not in bot.run("serve", "--once").err
    assert mastodon.posts


def test_a_container_that_only_prints_is_told_what_it_will_lose(bot, arxiv, mounts):
    assert "will be lost" in bot.run("serve", "--once").err
