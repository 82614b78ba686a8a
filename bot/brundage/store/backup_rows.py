"""Rows as JSON values that mean the same to SQLite and to Postgres."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Table, cast, column, select, table, type_coerce, types

from brundage.store.backup_file import Row
from brundage.store.database import Transaction

_ROWS_PER_BATCH = 1000


@dataclass(frozen=True)
class _Codec:
    decode: Callable[[Any], Any]
    encode: Callable[[Any], Any] | None = None  # None where orjson needs no help.


def _only(kind: type) -> Callable[[Any], Any]:
    # SQLite would store any value in any column.
    def checked(value: Any) -> Any:
        if type(value) is not kind:
            raise TypeError(f"found {type(value).__name__} in a column of {kind.__name__}")
        return value

    return checked


def _json_text(text: str) -> str:
    json.loads(text)  # As SQLAlchemy will read it; orjson would refuse some of that.
    return text


_CODECS: dict[type, _Codec] = {
    types.String: _Codec(_only(str)),
    types.Boolean: _Codec(_only(bool)),
    types.Integer: _Codec(_only(int)),
    types.Float: _Codec(float, repr),  # JSON has no infinity.
    types.Date: _Codec(date.fromisoformat),
    types.DateTime: _Codec(datetime.fromisoformat),
    types.LargeBinary: _Codec(b64decode, lambda value: b64encode(value).decode()),
    types.JSON: _Codec(_json_text, str),  # As text, which keeps JSON's null apart from SQL's.
}


def read_rows(tx: Transaction, source: Table) -> Iterator[Sequence[Row]]:
    """Stream the whole table in batches."""
    query = select(*(_selected(tx, each) for each in source.columns))
    if any(key.column.table is source for key in source.foreign_keys):
        query = query.order_by(*source.primary_key)  # A row must follow the one that it names.
    has_blobs = any(isinstance(each.type, types.LargeBinary) for each in source.columns)
    result = tx.execute(query.execution_options(yield_per=1 if has_blobs else _ROWS_PER_BATCH))
    encoders = [
        (position, encode)
        for position, each in enumerate(source.columns)
        if (encode := _codec(each).encode)
    ]
    for batch in result.partitions():
        rows = [list(row) for row in batch]
        for position, encode in encoders:
            for row in rows:
                if row[position] is not None:
                    row[position] = encode(row[position])
        yield rows


def write_rows(tx: Transaction, target: Table, names: list[str], rows: Sequence[Row]) -> None:
    columns = [target.columns[name] for name in names]
    decoders = [_codec(each).decode for each in columns]
    untouched_json = (
        column(each.name, None if isinstance(each.type, types.JSON) else each.type)
        for each in columns
    )
    decoded = [
        {
            name: None if value is None else decode(value)
            for name, decode, value in zip(names, decoders, row, strict=True)
        }
        for row in rows
    ]
    tx.execute(table(target.name, *untouched_json).insert(), decoded)


def _selected(tx: Transaction, source: Column[Any]) -> ColumnElement[Any]:
    if not isinstance(source.type, types.JSON):
        return source
    # SQLite keeps a bare JSON number as a number, and its cast to text drops digits.
    as_text = type_coerce if tx.dialect.name == "sqlite" else cast
    return as_text(source, types.Text)


def _codec(source: Column[Any]) -> _Codec:
    declared = source.type
    stored = declared.impl_instance if isinstance(declared, types.TypeDecorator) else declared
    return next(codec for kind, codec in _CODECS.items() if isinstance(stored, kind))
