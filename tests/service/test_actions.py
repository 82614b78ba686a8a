"""The workflow's command, with each run in a fresh folder and only the saved state."""

import shutil
from datetime import date, timedelta
from itertools import count

import pytest

from tests.support.bot import Bot
from tests.support.fake_arxiv import announced_at
from tests.support.fake_github import FakeGitHub
from tests.support.mailbox import Mailbox
from tests.support.papers import weekdays
from tests.support.posting import starts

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
def mail(bot, mastodon):
    with Mailbox() as mailbox:
        private = {"channels": ["mail"], "max_papers": 3, "weekly": False}
        settings = mailbox.settings | {"recipients": [ADDRESS]}
        bot.configure(channels={"mail": settings}, feeds={"secret-feed": private})
        yield mailbox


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


def test_a_public_repository_shows_nothing_private(bot, workflow, github, mail, tmp_path):
    bot.configure(log={"level": "debug"}, feeds={"main": {"channels": [], "on_site": False}})
    shown = [workflow(DAYS[0], "--first-run", "--site", tmp_path / "site")]
    mail.refusal = f"550 No such user as {ADDRESS}"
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
