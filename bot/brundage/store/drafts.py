"""Writing a file so that it appears whole or not at all."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_PREFIX = ".brundage-draft-"
# A draft is written without pause, so one unchanged for this long was left by a killed process.
_ABANDONED_SECONDS = 3600


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a path to write, which replaces `path` if the block ends well."""
    _remove_abandoned(path.parent)
    with TemporaryDirectory(prefix=_PREFIX, dir=path.parent) as folder:
        draft = Path(folder, "draft")
        yield draft
        draft.replace(path)


def _remove_abandoned(parent: Path) -> None:
    """A killed writer cannot clean up after itself."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            # The file system's times are real ones, whatever the context's clock says.
            last_write = max(each.stat().st_mtime for each in (folder, *folder.iterdir()))
            if time.time() - last_write > _ABANDONED_SECONDS:
                shutil.rmtree(folder)
