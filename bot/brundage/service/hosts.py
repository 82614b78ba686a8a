"""Keeping a SQLite database off a disk that its host will wipe."""

import logging
from collections.abc import Mapping
from pathlib import Path

from brundage.config.channels import ConsoleSettings
from brundage.config.settings import Settings
from brundage.errors import ConfigError

log = logging.getLogger(__name__)

_MOUNTS = Path("/proc/self/mounts")


def require_lasting_database(
    settings: Settings, environment: Mapping[str, str], ephemeral_disk: bool
) -> None:
    """Refuse to post from such a database, which would post everything again."""
    if not settings.database.file:
        return
    file = settings.database.file.resolve()
    remedy = "Attach a Postgres database and set DATABASE_URL to it"
    if ephemeral_disk or environment.get("DYNO"):
        cause = "This host wipes its disk"
    elif environment.get("BRUNDAGE_IN_CONTAINER") and not _is_on_a_volume(file):
        cause = f"{file} is on no volume, so it goes with this container"
        remedy += ", or mount a volume on /bot (docker run -v brundage:/bot)"
    else:
        return
    used = sorted(settings.used_channels)
    posting = [n for n in used if not isinstance(settings.all_channels[n], ConsoleSettings)]
    if posting:
        names = ", ".join(posting)
        raise ConfigError(f"{cause}, and SQLite would forget what was posted to {names}. {remedy}.")
    log.warning("%s, and its papers, picks and editions will be lost. %s.", cause, remedy)


def _is_on_a_volume(file: Path) -> bool:
    # `Path.is_mount` misses a folder that is mounted from the container's own device.
    mount_points = {Path(line.split()[1]) for line in _MOUNTS.read_text().splitlines()}
    return bool(mount_points & set(file.parents[:-1]))
