import subprocess
import sys

from tests.support.bot import Bot
from tests.support.papers import make_paper, write_papers

TRAINING = {"keras", "jax", "sklearn", "scipy", "matplotlib"}
NETWORKS = {"tweepy", "mastodon", "atproto"}


def imported_by(bot, *arguments):
    command = [sys.executable, "-X", "importtime", *bot.command(*arguments)[1:]]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in report.splitlines()}


def test_help_imports_no_heavy_library(bot):
    modules = imported_by(bot, "--help")
    assert "typer" in modules
    assert not modules & {"sqlalchemy", "pydantic", "numpy", "requests"}


def test_scoring_and_printing_need_no_training_or_network_library(bot):
    bot.store([paper := make_paper()])
    file = write_papers(bot.folder / "day.jsonl", [paper])
    for arguments in (["score", "daily-papers", file], ["daily", "--no-poll", "--date", paper.day]):
        modules = imported_by(bot, *arguments)
        assert "numpy" in modules
        assert not modules & (TRAINING | NETWORKS | {"alembic"})


def test_a_narrow_locale_is_no_failure(tmp_path):
    bot = Bot(tmp_path / "bücher")
    assert "b?cher" in bot.spawn("migrate", env={"PYTHONIOENCODING": "ascii"}).out
