"""Apprise, set up so that `deadline` covers it."""

import logging

from apprise import Apprise, AppriseAsset


def apprise_client() -> Apprise:
    """It sends from the caller's thread. By default it would leave a stuck thread behind."""
    # Its messages quote pieces of URLs, which `redact` would not know for secrets.
    logging.getLogger("apprise").propagate = False
    return Apprise(asset=AppriseAsset(async_mode=False, service_timeout=0))
