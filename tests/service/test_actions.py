"""The workflow's command, with each run in a fresh folder and only the saved state."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import pytest
import tomli_w
import yaml

from brundage.service.actions.state import doubt_unrecorded_posts
from brundage.store.state import remember
from tests.support.bot import Bot
from tests.support.curated import EARLIER_DAYS, LATER_DAYS, is_picked, papers_of
from tests.support.editions import daily_edition, queue, weekly_edition
from tests.support.fake_arxiv import announced_at
from tests.support.fake_github import FakeGitHub
from tests.support.fake_zotero import FakeZotero
from tests.support.papers import weekdays
from tests.support.posting import connect, send, starts, states

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
DAYS = weekdays(date(2026, 3, 6), 10)
KEY = "a passphrase of four long words"
ADDRESS = "private.reader@example.org"


@pytest.fixture
def github(monkeypatch):
    with FakeGitHub() as fake:
        for name, value in (fake.environment | {"STATE_KEY": KEY}).items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def mail(bot, mastodon, mailboxes):
    private = {"channels": ["mail"], "max_papers": 3, "weekly": False}
    settings = mailboxes.settings() | {"recipients": [ADDRESS]}
    bot.configure(channels={"mail": settings}, feeds={"secret-feed": private})
    return mailboxes.mails


@pytest.fixture
def workflow(bot, arxiv, github, tmp_path):
    numbers = count()

    def run(day, *options, expect=0):
        due = announced_at(day) + timedelta(hours=2)
        bot.clock.time = max(due, bot.clock.time + timedelta(minutes=1))
        runner = Bot(tmp_path / f"runner-{next(numbers)}", clock=bot.clock)
        runner.configure(**bot.config)
        try:
            return runner.run("actions", "run", *options, expect=expect)
        finally:
            shutil.rmtree(runner.folder)

    return run


def test_ten_listing_days_with_one_run_killed_and_one_state_lost(workflow, github, mastodon, mail):
    assert "First run" in workflow(DAYS[0], expect=2).err
    workflow(DAYS[0], "--first-run")
    for day in DAYS[1:3]:
        workflow(day)

    # To the next run, a kill after posting is a last save that never came.
    github.faults.extend([None, "502"])
    workflow(DAYS[3], expect=1)
    assert (len(mastodon.posts), len(mail)) == (16, 4)
    assert "posts-held" in workflow(DAYS[4], expect=1).out
    assert (len(mastodon.posts), len(mail)) == (20, 5)
    workflow(DAYS[4], "--held", "drop")

    workflow(DAYS[5], "--first-run")  # Ticked by mistake, it forgets nothing.
    copy, github.files = github.files, {}
    assert "no saved state" in workflow(DAYS[6], expect=2).err
    assert (len(mastodon.posts), len(mail)) == (24, 6)
    github.files = copy
    for day in DAYS[6:]:
        workflow(day)
        workflow(day)

    assert starts(mastodon.texts)[1::4] == ["1/3"] * 10
    assert len(set(mastodon.texts)) == len(mastodon.texts) == 40
    assert len({message["Subject"] for message in mail}) == len(mail) == 10
    assert len(github.files) == 1


def test_a_run_killed_on_friday_holds_its_own_mail_and_not_the_weeks(bot, mailboxes):
    connect(bot, mail=mailboxes.settings("a"))
    week = weekly_edition()
    friday = week.day + timedelta(4)
    bot.clock.time = announced_at(friday) + timedelta(hours=2)
    queue(bot, daily_edition(day=friday))
    with bot.context() as context:
        with context.db.write() as tx:
            remember(tx, "actions.sending_since", bot.clock.now().isoformat())
        doubt_unrecorded_posts(context)
    bot.clock.advance(days=3)
    queue(bot, week)
    send(bot, expect=1)
    assert states(bot) == ["held", "sent"]


def start_the_workflows_step(bot, folder):
    """Its own shell script, as a real process in which only the clock is fake."""
    job = yaml.safe_load((ROOT / ".github/workflows/brundage.yml").read_text())["jobs"]["run"]
    (step,) = (step for step in job["steps"] if step.get("name") == "Do what is due")
    program = folder / ".venv/bin/brundage"
    program.parent.mkdir(parents=True)
    program.write_text(
        f"#!{sys.executable}\n"
        "import datetime, sys\n"
        f"sys.path.append({str(ROOT)!r})\n"
        "from brundage.cli.main import run\n"
        "from tests.support.clock import FakeClock\n"
        f"sys.exit(run(sys.argv[1:], FakeClock({bot.clock.time!r})))\n"
    )
    program.chmod(0o700)
    # What nobody has set is an empty text to a step.
    unset = {name: "" if "${{" in str(value) else str(value) for name, value in step["env"].items()}
    given = {"CONFIG": tomli_w.dumps(bot.config), "HELD": "leave", "RUNNER_TEMP": str(folder)}
    environment = unset | dict(os.environ) | given
    return subprocess.Popen(["bash", "-e", "-c", step["run"]], cwd=folder, env=environment)


def test_a_process_killed_after_posting_repeats_nothing(
    bot, workflow, github, mastodon, mail, tmp_path
):
    def kill_during_the_last_save():
        process.kill()
        return "502"

    workflow(DAYS[0], "--first-run")
    bot.clock.time = announced_at(DAYS[1]) + timedelta(hours=2)
    github.faults.extend([None, kill_during_the_last_save])
    process = start_the_workflows_step(bot, tmp_path / "killed")
    assert process.wait() == -signal.SIGKILL
    assert (len(mastodon.posts), len(mail)) == (8, 2)

    assert "posts-held" in workflow(DAYS[1], expect=1).out
    workflow(DAYS[2], "--held", "drop")
    assert len(set(mastodon.texts)) == len(mastodon.texts) == 12
    assert len({message["Subject"] for message in mail}) == len(mail) == 3


def test_the_documented_config_mails_from_a_zotero_library(bot, arxiv, workflow, mailboxes):
    page = (ROOT / "docs/how-to/github-actions.md").read_text()
    config = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    config["channels"]["mail"] = mailboxes.settings("me")
    del bot.config["feeds"]
    bot.configure(**config)
    arxiv.history.clear()
    for paper in papers_of([*EARLIER_DAYS[-5:], *LATER_DAYS[:2]]):
        arxiv.add(paper)
    bot.clock.time = announced_at(LATER_DAYS[0])
    with FakeZotero() as zotero:
        zotero.follow(bot)
        for paper in filter(is_picked, papers_of(EARLIER_DAYS[-5:])):
            zotero.add_paper(paper)
        workflow(LATER_DAYS[0], "--first-run")
        workflow(LATER_DAYS[1])
    assert [text.count("/5 ") for text in mailboxes.texts["me"]] == [5, 5]
    assert "brundage " not in mailboxes.texts["me"][-1]  # There is no shell to type a command in.


def test_nothing_is_sent_unless_the_state_was_saved_first(workflow, github, mastodon, mail):
    workflow(DAYS[0], "--first-run")
    github.faults.extend(["502"] * 2)
    workflow(DAYS[1], expect=1)
    assert (len(mastodon.posts), len(mail)) == (4, 1)
    github.faults.clear()
    workflow(DAYS[1])
    assert (len(mastodon.posts), len(mail)) == (8, 2)


def test_of_two_runs_that_overlap_one_sends(workflow, github, mail):
    workflow(DAYS[0], "--first-run")
    (saved,) = github.files.values()
    number = int(saved["name"].removeprefix("state-").removesuffix(".bin"))
    theirs = saved | {"name": f"state-{number + 9}.bin"}
    github.faults.append(lambda: github.files.update({999: theirs}))
    assert "Another run" in workflow(DAYS[1], expect=1).err
    assert len(mail) == 1


def test_a_public_repository_shows_nothing_private(
    bot, workflow, github, mail, mailboxes, tmp_path
):
    bot.configure(log={"level": "debug"}, feeds={"main": {"channels": [], "on_site": False}})
    shown = [workflow(DAYS[0], "--first-run", "--site", tmp_path / "site")]
    mailboxes.answers.append(f"550 No such user as {ADDRESS}")
    shown.append(workflow(DAYS[1], expect=1))
    bot.configure(service={"timezone": ADDRESS})
    shown.append(workflow(DAYS[1], expect=2))

    assert "service.timezone" in shown[-1].err
    assert all(release["draft"] for release in github.releases)
    public = [(each.out + each.err).encode() for each in shown]
    public += [file["content"] for file in github.files.values()]
    public += [file.read_bytes() for file in (tmp_path / "site").rglob("*") if file.is_file()]
    for private in (ADDRESS, "secret-feed", "2603.", KEY, github.TOKEN, "SQLite"):
        assert not any(private.encode() in each for each in public), private


def test_an_alert_from_a_public_repository_tells_the_whole_cause(workflow, mail, mailboxes, inbox):
    mailboxes.answers.append("550 Never")
    workflow(DAYS[0], "--first-run", expect=1)
    assert "the mail server answered 550" in inbox.alerts[-1]["message"]


def test_a_private_repository_has_the_whole_log(workflow, github, mail):
    github.private = True
    assert "secret-feed" in workflow(DAYS[0], "--first-run").err


@pytest.mark.parametrize(("key", "cause"), [("short", "at least"), (KEY + "!", "does not open")])
def test_a_wrong_key_changes_nothing(workflow, github, monkeypatch, key, cause):
    workflow(DAYS[0], "--first-run")
    before = dict(github.files)
    monkeypatch.setenv("STATE_KEY", key)
    assert cause in workflow(DAYS[1], "--first-run", expect=2).err
    assert github.files == before


def test_postgres_needs_no_release_and_an_empty_one_is_no_first_run(
    bot, workflow, github, mastodon, postgres
):
    bot.configure(database={"url": postgres.new_database()})
    for _ in range(2):
        assert "no saved state in Postgres" in workflow(DAYS[0], expect=2).err
    workflow(DAYS[0], "--first-run")
    workflow(DAYS[1])
    assert (len(mastodon.posts), github.releases) == (8, [])


def test_a_downloaded_state_goes_on_at_home(bot, workflow, github, mastodon, tmp_path):
    workflow(DAYS[0], "--first-run")
    (saved,) = github.files.values()
    (tmp_path / "state.bin").write_bytes(saved["content"])
    bot.run("actions", "open", tmp_path / "state.bin")
    assert "4 sent" in bot.run("status").out
    assert "exists" in bot.run("actions", "open", tmp_path / "state.bin", expect=2).err
