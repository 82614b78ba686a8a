"""`serve`: the port, and the scheduler that keeps the worker and the watch going."""

import logging
import threading
from collections.abc import Callable

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.context import Context, open_context
from brundage.logs import configure_logs
from brundage.posting.renamed_feeds import follow_renamed_feeds
from brundage.service.child import perform_in_child
from brundage.service.notify import recipients
from brundage.service.scheduled import site_folder
from brundage.service.stopping import SERVICE_SECONDS, stop_on_signal
from brundage.service.watch import Watch
from brundage.service.web import answer_in_background, application, listen
from brundage.service.worker import Worker
from brundage.site.build import log_feeds_left_off
from brundage.site.reading.app import PrivatePages

log = logging.getLogger(__name__)


def run_service(settings: Settings, clock: Clock, host: str) -> None:
    """Returns after SIGTERM or Ctrl-C."""
    configure_logs(settings.log.level, as_json=settings.log.format == "json", with_time=True)
    with listen(host, settings.service.port) as listener:
        stop_on_signal(clock, SERVICE_SECONDS)
        to = recipients(settings.alerts.urls)
        with open_context(settings, clock) as context:
            follow_renamed_feeds(context)
            worker, watch = Worker(context, perform_in_child), Watch(context, to)
            folder = site_folder(settings)
            app = application(
                watch.report,
                lambda: folder if worker.site_is_ready else None,
                PrivatePages(context).answer,
            )
            answer_in_background(listener, app)
            port = listener.getsockname()[1]
            address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
            log.info("Serving %s, with the database %s.", address, context.db.name)
            log_feeds_left_off(settings)
            _schedule(context, worker.run_jobs, worker.run_outbox, watch.keep)
    log.info("Stopped.")


def _schedule(context: Context, *lanes: Callable[[], None]) -> None:
    """Each lane has a thread of its own, so a slow or failing one holds up no other."""
    threads = [threading.Thread(target=_tick, args=(context, lane)) for lane in lanes]
    for thread in threads:
        thread.start()
    context.clock.stopping.wait()
    log.info("Stopping, once any post in flight is out.")
    for thread in threads:
        thread.join()


def _tick(context: Context, lane: Callable[[], None]) -> None:
    """Waits by elapsed time, since a time of day is far off once a fast clock is set back."""
    while True:
        try:
            lane()
        except Exception:
            log.exception("This is a bug in brundage. Please report it with what follows.")
        if context.clock.stopping.wait(context.settings.service.tick_seconds):
            return
