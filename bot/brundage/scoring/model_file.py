"""Model files: a zip of one JSON manifest and raw numeric arrays. Reading one runs no code."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from brundage.errors import InputError
from brundage.scoring.card import MANIFEST, Card
from brundage.scoring.scorer import TrainedScorer
from brundage.scoring.terms import Array

MAX_BYTES = 128 * 2**20  # Of the file, and of its arrays once unpacked.
_MAX_JSON_BYTES = 2**20  # Once parsed, JSON takes many times its own size.
_JSON_ARRAYS = ("strongest", "words", "prior.kind")
_COMPRESSION_LEVEL = 1  # Higher levels take five times as long, to save a twentieth.
_SAMPLE_BYTES, _LARGE_PART_BYTES = 2**14, 2**18
_FORMAT = 2
_READABLE_FORMATS = (1, _FORMAT)

# Each module has `read_scorer(arrays) -> TrainedScorer`, which raises KeyError or ValueError if
# the arrays are not what it wrote.
_READERS = {
    "blend": "brundage.scoring.with_prior",
    "logistic": "brundage.scoring.blend",
    "cnn": "brundage.scoring.cnn",
}
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    OverflowError,
    RuntimeError,
)


@dataclass(frozen=True)
class Model:
    card: Card
    scorer: TrainedScorer


class _Layout(BaseModel):
    dtype: Literal["|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"]
    shape: Annotated[tuple[NonNegativeInt, ...], Field(max_length=4)]

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


class _Manifest(BaseModel):
    format: int
    card: Card
    arrays: Annotated[dict[str, _Layout], Field(max_length=200)]


def write_model(model: Model) -> bytes:
    arrays = {
        name: array.astype(array.dtype.newbyteorder("<"), copy=False)
        for name, array in model.scorer.arrays().items()
    }
    layouts = {name: {"dtype": a.dtype.str, "shape": a.shape} for name, a in arrays.items()}
    manifest = {"format": _FORMAT, "card": model.card.model_dump(mode="json"), "arrays": layouts}
    members = {MANIFEST: json.dumps(manifest, indent=1).encode()}
    members |= {name: array.tobytes() for name, array in arrays.items()}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            method = zipfile.ZIP_DEFLATED if _is_worth_packing(content) else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), content, method, _COMPRESSION_LEVEL)
    return file.getvalue()


def _is_worth_packing(content: bytes) -> bool:
    """Unpacking is most of the time that loading takes, so it must at least halve a large part."""
    sample = content[:_SAMPLE_BYTES]
    halves = 2 * len(zlib.compress(sample, _COMPRESSION_LEVEL)) <= len(sample)
    return halves or len(content) < _LARGE_PART_BYTES


def read_model(content: bytes, source: str) -> Model:
    """`source` names the file or version in the error that refuses it."""
    try:
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = _read_manifest(archive)
            arrays = {
                name: _read_array(archive, name, layout) for name, layout in manifest.arrays.items()
            }
        return Model(manifest.card, read_arrays(manifest.card.kind, arrays))
    except _DAMAGE as error:
        raise InputError(
            f"{source} is damaged, or is not a brundage model: {_cause(error)}. "
            "Export or train the model again."
        ) from None


def read_arrays(kind: str, arrays: Mapping[str, Array]) -> TrainedScorer:
    if kind not in _READERS:
        raise ValueError(f"its kind, {kind[:40]}, is unknown to this release")
    scorer: TrainedScorer = import_module(_READERS[kind]).read_scorer(arrays)
    return scorer


def text_array(value: Any) -> Array:
    """Anything that JSON can hold, as an array of a model file. Name it in `_JSON_ARRAYS`."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def checked(arrays: Mapping[str, Array], name: str, dtype: type, *shape: int | None) -> Array:
    """The named array, if it has this type and shape. None stands for any length."""
    array = arrays[name]
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    if array.dtype != dtype or not fits:
        raise ValueError(f"the array {name} has the wrong type or shape")
    return array


def _read_manifest(archive: zipfile.ZipFile) -> _Manifest:
    fields = json.loads(_read_member(archive, MANIFEST, _MAX_JSON_BYTES))
    if not isinstance(fields, dict) or fields.get("format") not in _READABLE_FORMATS:
        raise ValueError("its format is unknown to this release")
    manifest = _Manifest.model_validate(fields)
    if sum(layout.bytes for layout in manifest.arrays.values()) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MB")
    return manifest


def _read_array(archive: zipfile.ZipFile, name: str, layout: _Layout) -> Array:
    is_json = name.rpartition("/")[2] in _JSON_ARRAYS
    content = _read_member(archive, name, _MAX_JSON_BYTES if is_json else layout.bytes)
    array = np.frombuffer(content, layout.dtype).reshape(layout.shape)
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError("it holds numbers that are not finite")
    return array


def _read_member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    if name not in archive.namelist():
        raise KeyError(name)
    # The other methods unpack without a limit.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed in an unknown way")
    with archive.open(name) as member:
        content = member.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise ValueError("one of its parts is too large")
    return content


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return f"{error.errors()[0]['loc']!r:.80} is missing or has a bad value"
    if isinstance(error, KeyError):
        return f"it lacks {error!s:.80}"
    return ascii(str(error))[1:-1][:200] or "it is cut short"
