"""Telling the operator once when trouble starts, and once when it ends."""

import logging
from collections.abc import Callable, Sequence
from typing import TypedDict

from brundage.context import Context
from brundage.errors import BrundageError, ConfigError
from brundage.service.notify import Recipient, recipients
from brundage.service.status.report import Finding
from brundage.store.state import recall, remember

log = logging.getLogger(__name__)

_LEDGER = "alerts.open"


class OpenAlert(TypedDict):
    message: str
    told: list[str]  # The keys of the recipients who know of the trouble, and not of its end.


Ledger = dict[str, OpenAlert]


def send_alerts(
    context: Context, troubles: Callable[[], list[Finding]], to: Sequence[Recipient]
) -> bool:
    """The database knows who was told, so restarts and other workers repeat nothing.

    False if someone could not be reached, who is then told at the next call.
    """
    everyone = [recipient.key for recipient in to]
    told = {subject: alert["told"] for subject, alert in _ledger(context).items()}
    if told == {trouble.subject: everyone for trouble in troubles()}:
        return True
    with context.db.exclusive("alerts") as mine:
        if not mine:
            return True
        # Asked again under the lock, or an older view could undo another worker's newer one.
        before = _ledger(context)
        after, reached_all = tell_changes(before, troubles(), to)
        if after != before:
            with context.db.write() as tx:
                remember(tx, _LEDGER, after)
    return reached_all


def tell_changes(
    ledger: Ledger, troubles: Sequence[Finding], to: Sequence[Recipient]
) -> tuple[Ledger, bool]:
    """Return the new ledger, and whether everyone was reached."""
    after: Ledger = {}
    reached_all = True
    for subject in dict.fromkeys(trouble.subject for trouble in troubles):
        message = "\n".join(each.message for each in troubles if each.subject == subject)
        if subject not in ledger:
            log.warning("Trouble with %s: %s", subject, message, extra={"subject": subject})
        told = ledger[subject]["told"] if subject in ledger else []
        title = f"brundage: trouble with {subject}"
        told = [r.key for r in to if r.key in told or r.tell(title, message, good_news=False)]
        after[subject] = OpenAlert(message=message, told=told)
        reached_all &= len(told) == len(to)
    for subject in sorted(ledger.keys() - after.keys()):
        alert, title = ledger[subject], f"brundage: the trouble with {subject} is over"
        body = f"This no longer holds: {alert['message']}"
        waiting = [r for r in to if r.key in alert["told"]]
        if untold := [r.key for r in waiting if not r.tell(title, body, good_news=True)]:
            after[subject], reached_all = OpenAlert(message=alert["message"], told=untold), False
        else:
            log.info("The trouble with %s is over.", subject, extra={"subject": subject})
    return after, reached_all


def send_test_alert(context: Context) -> None:
    if not (to := recipients(context.settings.alerts.urls)):
        raise ConfigError("There is nobody to alert. Put an Apprise URL in alerts.urls.")
    body = "Alerts from your bot reach you here."
    if missed := [r.name for r in to if not r.tell("brundage: a test", body, good_news=True)]:
        raise BrundageError(f"Check the address and token in {' and '.join(missed)}.")
    log.info("A test went to each of alerts.urls.")


def _ledger(context: Context) -> Ledger:
    with context.db.read() as tx:
        return recall(tx, _LEDGER) or {}
