"""Logs on stderr, as text or JSON, with secrets struck out."""

import json
import logging
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from urllib.parse import quote

_secrets: set[str] = set()
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SHORTEST_SECRET = 4  # Striking out anything shorter would garble ordinary words.


def keep_secret(values: Iterable[str]) -> None:
    """From now on `redact` strikes these out, also where a URL has quoted them."""
    _secrets.update(_spellings(values))


def redact(text: str, also: Iterable[str] = ()) -> str:
    """Use on any outside text that is shown or stored, such as a library's error message."""
    for secret in sorted(_secrets.union(_spellings(also)), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def _spellings(values: Iterable[str]) -> Iterator[str]:
    for value in values:
        if len(value) >= _SHORTEST_SECRET:
            yield from (value, quote(value, safe=""), repr(value)[1:-1])


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool, with_time: bool) -> None:
        super().__init__()
        self.as_json = as_json
        self.with_time = with_time

    def format(self, record: logging.LogRecord) -> str:
        message = redact(super().format(record))
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        level = record.levelname.lower()
        if self.as_json:
            fields = {
                key: value if isinstance(value, int | float) else redact(str(value))
                for key, value in vars(record).items()
                if key not in _STANDARD_FIELDS
            }
            return json.dumps({"time": time, "level": level, "message": message, **fields})
        line = message if record.levelno == logging.INFO else f"{level}: {message}"
        return f"{time} {line}" if self.with_time else line


def configure_logs(level: str = "info", as_json: bool = False, with_time: bool = False) -> None:
    """A message is a whole sentence; what is passed as `extra` becomes fields in JSON."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(as_json, with_time))
    # Libraries stay at warnings whatever the level: their debug logs hold tokens.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Its warnings quote whole addresses, and the path of a private feed holds its key.
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    for package in ("brundage", "brundage_training"):
        logging.getLogger(package).setLevel(level.upper())
