"""Each job runs in a process of its own, so that its memory goes back when it ends."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.context import Context, open_context
from brundage.errors import Interrupted
from brundage.logs import configure_logs, keep_secret
from brundage.service.scheduled import POSTING_JOBS, outcome_of, perform
from brundage.service.stopping import CHILD_SECONDS, POST_SECONDS, stop_on_signal
from brundage.service.timetable import Job, Outcome

_LOOK_SECONDS = 0.2
# Every further thread of these libraries costs memory, and no job is large enough to gain.
_FRUGAL = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}


def perform_in_child(context: Context, job: Job) -> Outcome:
    """Like `perform`. The child gets the service's own settings, whatever the file says by now."""
    ours, theirs = Pipe()
    with ours:
        with theirs:
            # -P keeps the working folder, which is the operator's, off the import path.
            command = [sys.executable, "-P", "-m", __name__, job, str(theirs.fileno())]
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_FRUGAL | dict(os.environ),
            )
        try:
            with suppress(ConnectionError):
                ours.send(context.settings)
            return _await_outcome(context, child, ours)
        finally:
            _end(child)


def _await_outcome(context: Context, child: subprocess.Popen[bytes], pipe: Connection) -> Outcome:
    minutes = context.settings.service.job_limit_minutes
    deadline = time.monotonic() + 60 * minutes
    while not pipe.poll(_LOOK_SECONDS):
        if context.clock.stopping.is_set():
            _end(child)
        elif time.monotonic() > deadline:
            return Outcome("failed", f"It was ended after {minutes:g} minutes (job_limit_minutes).")
    with suppress(EOFError, ConnectionError):
        outcome: Outcome = pipe.recv()
        with suppress(subprocess.TimeoutExpired):
            child.wait(1)
        return outcome
    status = child.wait()
    if status == 0 or context.clock.stopping.is_set():
        raise Interrupted("Stopped on request.")
    if status == -signal.SIGKILL:
        return Outcome("failed", "Its process was killed, most likely for want of memory.")
    return Outcome("failed", f"Its process ended with status {status}. See the log.")


def _end(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    try:
        child.wait(CHILD_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def _stop_when_orphaned(pipe: Connection) -> None:
    pipe.poll(None)  # The service sends nothing more, so this returns when it is gone.
    os.kill(os.getpid(), signal.SIGTERM)


def _main(job: Job, pipe: Connection) -> None:
    clock = Clock()
    stop_on_signal(clock, POST_SECONDS if job in POSTING_JOBS else 0)
    settings: Settings = pipe.recv()
    threading.Thread(target=_stop_when_orphaned, args=[pipe], daemon=True).start()
    keep_secret(settings.secrets())
    configure_logs(settings.log.level, as_json=settings.log.format == "json", with_time=True)

    def work() -> Outcome:
        with open_context(settings, clock) as context:
            return perform(context, job)

    outcome = outcome_of(work)
    sys.stdout.flush()
    pipe.send(outcome)


if __name__ == "__main__":
    with suppress(Interrupted, EOFError, ConnectionError):
        _main(Job(sys.argv[1]), Connection(int(sys.argv[2])))
