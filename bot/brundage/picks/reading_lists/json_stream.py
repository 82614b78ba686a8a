"""The items of a JSON array in a file that may be larger than memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from brundage.picks.reading_lists.document import MEGABYTE, Document

_LARGEST_ITEM = 8 * MEGABYTE
_DEEPEST = 64


def stream_objects(document: Document, chunks: Iterable[str], key: str = "") -> Iterator[Any]:
    """The objects in the array that is the whole text, or under `key` in it."""
    import ijson

    since_last_item = 0

    def pieces() -> Iterator[bytes]:
        nonlocal since_last_item
        for chunk in chunks:
            since_last_item += len(chunk)
            if since_last_item > _LARGEST_ITEM:
                raise document.unreadable("JSON", "an entry is larger than 8 MB")
            if chunk:
                yield chunk.encode()

    def events() -> Iterator[tuple[str, Any]]:
        depth = 0
        for event in ijson.basic_parse(ijson.from_iter(pieces()), use_float=True):
            depth += event[0].startswith("start") - event[0].startswith("end")
            if depth > _DEEPEST:
                raise document.unreadable("JSON", f"it is nested over {_DEEPEST} deep")
            yield event

    count = 0
    try:
        for item in ijson.items(ijson.parse(events()), f"{key}.item" if key else "item"):
            since_last_item, count = 0, count + 1
            if isinstance(item, dict):
                yield item
    except (ijson.JSONError, UnicodeError):
        document.skip(f"entry {count + 1}", "the JSON is broken, so the rest was not read.")


def at(value: Any, *keys: str) -> Any:
    """What lies under these keys, or None if the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
