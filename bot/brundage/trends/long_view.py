"""The series behind the site's long-run charts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LongView:
    """The words whose share grew most and the largest subjects, with their share per period."""

    periods: list[str]
    partial: list[bool]
    words: dict[str, list[float]]
    subjects: dict[str, list[float]]
