"""One run of the workflow: fetch the state, do what is due, and save the state."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Literal

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.posting import outbox
from brundage.service import timetable
from brundage.service.actions.github import Repository, StateRelease
from brundage.service.actions.state import kept_in_postgres, kept_in_release
from brundage.service.actions.state_file import StateKey
from brundage.service.once import SingleRun, run_once
from brundage.service.timetable import Job
from brundage.store.outbox import State, find_posts

HeldPosts = Literal["leave", "send", "drop"]


def kept_state(
    settings: Settings,
    clock: Clock,
    repository: Repository,
    environment: Mapping[str, str],
    first_run: bool,
) -> AbstractContextManager[Context]:
    if not (file := settings.database.file):
        return kept_in_postgres(settings, clock, first_run)
    key = StateKey(environment.get("STATE_KEY", ""))
    return kept_in_release(settings, clock, first_run, file, StateRelease(repository), key)


def run_workflow(context: Context, held: HeldPosts) -> SingleRun:
    if held != "leave":
        with context.db.read() as tx:
            posts = find_posts(tx, states=[State.HELD])
        for post in posts:
            if held == "send":
                outbox.retry(context, outbox.Choice(ids=(post.id,)))
            else:
                thread = outbox.Choice(edition_id=post.edition_id, channel=post.channel)
                outbox.drop(context, thread)
    return run_once(context, _is_due_or_failed)


def _is_due_or_failed(context: Context, job: Job) -> bool:
    """Whoever has mended a secret and pressed Run should not have to wait."""
    last = timetable.plan(context, job).last
    return timetable.is_due(context, job) or (last is not None and last.outcome == "failed")
