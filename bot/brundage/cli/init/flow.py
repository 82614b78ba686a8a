"""From an empty folder to today's edition."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from brundage.cli.init.channel import set_up_channel
from brundage.cli.init.library import choose_categories, take_library
from brundage.cli.init.questions import Interview
from brundage.clock import Clock
from brundage.config.feeds import CONSOLE
from brundage.config.loading import DEFAULT_CONFIG
from brundage.config.writing import short_config, write_config
from brundage.context import open_context
from brundage.errors import BrundageError, InputError
from brundage.workflows.daily import run_daily


@dataclass(frozen=True)
class Purpose:
    """`curator` is the name under which its library is kept, if it takes one."""

    meaning: str
    curator: str | None
    channel: str
    papers_a_day: int


PURPOSES = {
    "own": Purpose("Your own feed, learnt from papers you like.", "me", "email", 5),
    "lab": Purpose("A feed for a lab, learnt from its library.", "lab", "slack", 10),
    "public": Purpose(
        "The public bot: the day's best machine learning papers.", None, "bluesky", 10
    ),
}


def start(interview: Interview, clock: Clock) -> None:
    """The config is written once the answers are known to work, and before the long wait."""
    meanings = {name: purpose.meaning for name, purpose in PURPOSES.items()}
    purpose = PURPOSES[interview.choose("--for", "What would you like?", meanings, "own")]
    interview.values["feeds"] = {"main": {}}
    if not purpose.curator and "--library" in interview.flags:
        raise InputError("The public bot takes no library. Give --for own or --for lab.")
    liked = take_library(interview, clock, purpose.curator) if purpose.curator else None
    if liked is not None:
        interview.values["feeds"]["main"]["model"] = purpose.curator
    if purpose.curator or "--categories" in interview.flags:
        choose_categories(interview, liked or [])
    interview.until_right(lambda: _choose_number(interview, purpose))
    channel = set_up_channel(interview, clock, purpose.channel)
    if purpose is PURPOSES["own"] and channel != CONSOLE:
        _link_thumbs_to_this_computer(interview)
    if unused := [flag for flag in interview.flags if flag != "--send"]:
        raise InputError(f"{unused[0]} does not go with the other answers. Leave it out.")
    write_config(interview.path, short_config(interview.values))
    print(f"\nWrote {interview.path}. Now for today's edition.\n", flush=True)

    failures = _first_edition(interview, clock, channel, send_by_default=purpose.curator == "me")
    _say_what_next(interview, purpose)
    if failures:
        causes = " ".join(map(str, failures))
        raise BrundageError(f"{causes} The config is in place: `brundage daily` tries again.")


def _choose_number(interview: Interview, purpose: Purpose) -> None:
    answer = interview.ask("--papers-a-day", "How many papers a day", str(purpose.papers_a_day))
    if not answer.isdecimal():
        raise InputError(f"{answer!r} is not a number of papers.")
    interview.values["feeds"]["main"]["papers_a_day"] = int(answer)
    interview.settings()


def _link_thumbs_to_this_computer(interview: Interview) -> None:
    if not (service := interview.settings().service).url:
        interview.values["service"] = {"url": f"http://127.0.0.1:{service.port}"}


def _first_edition(
    interview: Interview, clock: Clock, channel: str, send_by_default: bool
) -> list[BrundageError]:
    with open_context(interview.settings(), clock) as context:
        report = run_daily(context, dry_run=True)
        if report.failures or channel == CONSOLE or not report.editions:
            return report.failures
        if not interview.confirm("--send", f"\nSend this by {channel} now?", send_by_default):
            print("Nothing was sent. The next run sends it.")
            return []
        return run_daily(context, polling=False).failures


def _say_what_next(interview: Interview, purpose: Purpose) -> None:
    path = interview.path
    option = "" if path == DEFAULT_CONFIG else f" --config {shlex.quote(str(path))}"
    commands = {"serve": "keeps it running, with an edition each weekday"}
    if purpose.curator:
        commands["read"] = "prints the link to your reading page, with thumbs"
    print(f"\nIn {Path.cwd()}:")
    for command, effect in commands.items():
        print(f"  brundage{option} {command:<6} {effect}")
    print("To run it while this computer is off, see docs/how-to/deploy.md.")
