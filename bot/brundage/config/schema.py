"""Finding one's way around the declared settings."""

from collections.abc import Sequence
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from brundage.config.base import Section
from brundage.config.settings import Settings


def sections_in(annotation: Any) -> list[type[Section]]:
    """The sections that a field may hold: none for a plain value, several for a choice of kinds."""
    if get_origin(annotation) is None and isinstance(annotation, type):
        return [annotation] if issubclass(annotation, Section) else []
    return [section for part in get_args(annotation) for section in sections_in(part)]


def is_named(field: FieldInfo) -> bool:
    """Whether the user names each table under this key, as in `[feeds.NAME]`."""
    return get_origin(field.annotation) is dict


def kind_of(section: type[Section]) -> str | None:
    field = section.model_fields.get("kind")
    kinds = get_args(field.annotation) if field else ()
    return kinds[0] if len(kinds) == 1 else None


def keys_at(location: Sequence[int | str]) -> list[str]:
    """The keys allowed in the table at a validation error's location."""
    sections: list[type[Section]] = [Settings]
    name_comes_next = False
    for key in location:
        if name_comes_next:
            name_comes_next = False
        elif field := sections[0].model_fields.get(str(key)):
            sections, name_comes_next = sections_in(field.annotation), is_named(field)
        else:
            sections = [section for section in sections if kind_of(section) == key] or sections
    return list(sections[0].model_fields)
