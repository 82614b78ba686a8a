"""Versions of models for people, and for programs."""

from collections.abc import Sequence
from typing import Any

from brundage.models.versions import Version
from brundage.scoring.card import describe
from brundage.text.columns import aligned

_HEADINGS = ("Model", "Version", "Kind", "Trained", "Picks", "Until", "Validation", "")


def listing(versions: Sequence[Version]) -> str:
    return "\n".join(aligned([_HEADINGS, *map(_row, versions)], "<<<<><><"))


def card_text(version: Version) -> str:
    card = version.card
    settings = (
        f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in card.settings.items()
    )
    lines = [
        f"This is {version}, {_use(version) or 'not in use'}.",
        f"Trained on {card.trained_at:%Y-%m-%d} from the picks of {card.curator}, "
        f"{'with' if card.uses_authors else 'without'} authors' names.",
        *describe(card),
        *([f"Settings: {', '.join(settings)}."] if card.settings else []),
    ]
    return "\n".join(lines)


def now_in_use(version: Version) -> str:
    if version.feeds:
        return f"Now {version} is {_use(version)}."
    return f'Now {version} is in use. For a feed to follow it, set model = "{version.name}".'


def as_fields(version: Version) -> dict[str, Any]:
    return {
        "name": version.name,
        "version": version.number,
        "in_use": version.in_use,
        "feeds": version.feeds,
        **version.card.model_dump(mode="json"),
    }


def _row(version: Version) -> tuple[str, ...]:
    card = version.card
    return (
        version.name,
        version.label,
        card.kind,
        f"{card.trained_at:%Y-%m-%d}",
        f"{card.picks:,}",
        str(card.last_day),
        f"{card.validation.average_precision:.3f}" if card.validation else "-",
        _use(version),
    )


def _use(version: Version) -> str:
    if version.feeds:
        return f"in use by {', '.join(version.feeds)}"
    return "in use" if version.in_use else ""
