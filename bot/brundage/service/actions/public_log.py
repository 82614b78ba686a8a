"""Anyone can read the log of a public repository's run."""

import logging
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from brundage.errors import BrundageError, ConfigError
from brundage.logs import configure_logs, redact
from brundage.service.actions.github import GitHubError
from brundage.service.actions.state_file import StateError


@contextmanager
def withholding_output(config_file: Path) -> Iterator[None]:
    """Nothing is printed, and only errors that hold nothing private keep their words."""
    try:
        with Path(os.devnull).open("w") as nowhere:
            logging.disable()
            with redirect_stdout(nowhere), redirect_stderr(nowhere):
                yield
    except (GitHubError, StateError):
        raise
    except ConfigError as error:
        config = {}
        with suppress(OSError, ValueError):
            config = tomllib.loads(config_file.read_text(encoding="utf-8-sig"))
        # It may quote any of the config's values.
        raise ConfigError(redact(str(error), also=_texts_in(config))) from None
    except Exception as error:
        raise BrundageError(
            f"The run ended with a {type(error).__name__}. This log is public, so it says no more. "
            "In a private repository it would."
        ) from None
    finally:
        logging.disable(logging.NOTSET)
        configure_logs()  # Loading the settings tied the log to the stream that is now closed.


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)
