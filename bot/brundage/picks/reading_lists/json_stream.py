"""JSON files that may be larger than memory."""

from collections.abc import Iterable, Iterator
from typing import Any

from brundage.picks.reading_lists.document import LONGEST_ENTRY, MEGABYTE, Document

_DEEPEST = 64
# Each of an entry's values costs far more memory than its few bytes.
_MOST_VALUES = 500_000


class BrokenJson(Exception):
    pass


def json_events(document: Document, chunks: Iterable[str]) -> Iterator[tuple[str, Any]]:
    import ijson

    since_last_event = 0

    def pieces() -> Iterator[bytes]:
        nonlocal since_last_event
        for chunk in filter(None, chunks):
            since_last_event += len(chunk)
            if since_last_event > LONGEST_ENTRY:
                limit = LONGEST_ENTRY // MEGABYTE
                raise document.unreadable("JSON", f"an entry is larger than {limit} MB")
            yield chunk.encode()

    depth = 0
    try:
        for event in ijson.basic_parse(ijson.from_iter(pieces()), use_float=True):
            since_last_event = 0
            depth += event[0].startswith("start") - event[0].startswith("end")
            if depth > _DEEPEST:
                raise document.unreadable("JSON", f"it is nested over {_DEEPEST} deep")
            yield event
    except (ijson.JSONError, UnicodeError):
        raise BrokenJson("the JSON is broken") from None


def stream_items(document: Document, chunks: Iterable[str], key: str = "") -> Iterator[Any]:
    """The items of the array that is the whole text, or under `key` in it."""
    import ijson

    count = values = length = 0

    def events() -> Iterator[tuple[str, Any]]:
        nonlocal values, length
        for event in json_events(document, chunks):
            values += 1
            length += len(event[1]) if isinstance(event[1], str) else 0
            if values > _MOST_VALUES or length > LONGEST_ENTRY:
                raise document.unreadable("JSON", f"entry {count + 1} is larger than the limit")
            yield event

    try:
        for item in ijson.items(ijson.parse(events()), f"{key}.item" if key else "item"):
            count, values, length = count + 1, 0, 0
            yield item
    except BrokenJson:
        document.skip(f"entry {count + 1}", "the JSON is broken, so the rest was not read.")


def stream_objects(document: Document, chunks: Iterable[str], key: str = "") -> Iterator[Any]:
    return (item for item in stream_items(document, chunks, key) if isinstance(item, dict))


def at(value: Any, *keys: str) -> Any:
    """What lies under these keys, or None if the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
