"""A model file is read whole and true, or refused."""

import io
import json
import pickle
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.errors import InputError
from brundage.scoring.batch import Batch
from brundage.scoring.card import MANIFEST
from brundage.scoring.model_file import read_model, write_model
from tests.support.curated import DAYS, papers_of

PAPERS = papers_of(DAYS[-1:])[:5]


@pytest.fixture(scope="module")
def parts(blend):
    with zipfile.ZipFile(io.BytesIO(write_model(blend))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_manifest(parts, change):
    manifest = json.loads(parts[MANIFEST])
    change(manifest)
    return zipped(parts | {MANIFEST: json.dumps(manifest)})


def test_a_model_survives_its_file(blend, parts):
    again = read_model(zipped(parts), "it")
    assert again.card == blend.card
    assert (again.scorer.scores(Batch(PAPERS)) == blend.scorer.scores(Batch(PAPERS))).all()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda parts: b"", "not a zip"),
        (lambda parts: pickle.dumps({"weights": [1]}), "not a zip"),
        (lambda parts: zipped({"weights.npy": b"1"}), "lacks"),
        (lambda parts: zipped(parts)[:-3000], "not a zip"),
        (lambda parts: zipped(parts).replace(parts["text.keys"][:8], bytes(8)), "CRC"),
        (lambda parts: zipped(parts | {MANIFEST: "[" * 100_000}), "recursion"),
        (lambda parts: zipped(parts | {"network.bias": b"\xff" * 4}), "not finite"),
        (lambda parts: zipped(parts, zipfile.ZIP_BZIP2), "unknown way"),
        (lambda parts: with_manifest(parts, lambda m: m.update(format=3)), "format"),
        (lambda parts: with_manifest(parts, lambda m: m["card"].update(kind="os")), "kind, os"),
        (lambda parts: with_manifest(parts, lambda m: m["arrays"].pop("text.keys")), "do not fit"),
        (lambda p: with_manifest(p, lambda m: m["arrays"]["strongest"].update(dtype="|O")), "bad"),
        (
            lambda p: with_manifest(p, lambda m: m["arrays"]["strongest"].update(shape=[2**40])),
            "unpacks to more",
        ),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_with_its_cause(parts, damage, cause):
    with pytest.raises(InputError, match=f"^my.model is damaged, or is not a brundage.*{cause}"):
        read_model(damage(parts), "my.model")


@pytest.mark.parametrize("name", [MANIFEST, "text.keys"])
def test_a_bomb_is_refused_without_being_unpacked(parts, name):
    bomb = zipped(parts | {name: bytes(60 * 2**20)}, zipfile.ZIP_DEFLATED)
    tracemalloc.start()
    with pytest.raises(InputError, match="too large"):
        read_model(bomb, "it")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20


def test_a_long_list_is_refused_though_the_manifest_declares_it(parts):
    terms = json.dumps([["text", "word", 1]] * 100_000)
    file = with_manifest(
        parts | {"strongest": terms}, lambda m: m["arrays"]["strongest"].update(shape=[len(terms)])
    )
    with pytest.raises(InputError, match="too large"):
        read_model(file, "it")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.data())
def test_a_tampered_file_is_refused_or_still_gives_probabilities(parts, data):
    name = data.draw(st.sampled_from([name for name, content in parts.items() if content]))
    index, patch = data.draw(st.integers(0, len(parts[name]) - 1)), data.draw(st.binary(max_size=8))
    changed = parts[name][:index] + patch + parts[name][index + len(patch) :]
    with suppress(InputError):
        scorer = read_model(zipped(parts | {name: changed}), "it").scorer
        assert all(0 <= score <= 1 for score in scorer.scores(Batch(PAPERS)))
        assert all(found.feature for found in scorer.influences(Batch(PAPERS), 0))
