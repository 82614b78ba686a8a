"""Failures that users are told about in one line. Anything else is a bug."""


class BrundageError(Exception):
    """The work failed. The message names the cause and, where it can, what to do next."""

    exit_status = 1


class InputError(BrundageError):
    """Bad usage, or a file or value that cannot be used."""

    exit_status = 2


class ConfigError(InputError):
    """A setting is unknown or has a bad value."""


class StoreError(BrundageError):
    """The database cannot be reached, read or written."""


class Interrupted(BrundageError):
    """The process was asked to stop while it was waiting."""


class ArxivError(BrundageError):
    """arXiv gave no usable answer. `outcome` is how `status` tells the kinds apart."""

    outcome: str


class ArxivUnreachable(ArxivError):
    outcome = "unreachable"


class ArxivRefused(ArxivError):
    outcome = "refused"

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ArxivGarbled(ArxivError):
    outcome = "garbled"
