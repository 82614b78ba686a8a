"""The sentence encoder: all-MiniLM-L6-v2 on ONNX Runtime, from the Hugging Face hub or a folder."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from brundage.connections.deadline import deadline
from brundage.domain import Paper
from brundage.logs import redact
from brundage.parallel import in_parallel
from brundage.progress import progress
from brundage.scoring.terms import Array
from brundage.text.cleaning import counted, one_line

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# A model's landmarks mean nothing beside the vectors of other weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MOST_TOKENS = 192
_MOST_THREADS = 4
_SECONDS_TO_ANSWER = 3
_TIMEOUTS_TO_ANSWER = 3
_SECONDS_TO_DOWNLOAD = 240  # 23 MB at 100 kB a second.
# Feeds that share a model, and then their reasons, ask about the same papers.
_PAPERS_REMEMBERED = 1000


class Encoder:
    """Nothing is imported, read or downloaded until the first papers come."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def __call__(self, papers: Sequence[Paper]) -> Array | None:
        if not (encode := self._encode):
            return None
        vectors = []
        # One paper a run: the network is quantised by the run, so a batch would sway its members.
        with progress(f"Encoding {counted(len(papers), 'paper')}", len(papers)) as advance:
            for vector in in_parallel(encode, papers, _MOST_THREADS):
                vectors.append(vector)
                advance(1)
        return np.stack(vectors)

    @cached_property
    def _encode(self) -> Callable[[Paper], Array] | None:
        try:
            return _open(*(self._folder / n if self._folder else _download(n) for n in _FILES))
        # The tokeniser raises a bare Exception, and the hub's client those of its transport.
        except Exception as error:
            cause = redact(one_line(str(error)))[:200]
            log.warning(
                "Going on without the sentence encoder, which could not be had from %s (%s). "
                "Set training.encoder_folder to a copy of %s, or training.use_encoder to false.",
                self._folder or "the Hugging Face hub",
                cause,
                REPOSITORY,
            )
            return None


def _download(name: str) -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    if not isinstance(cached, str):
        # Asked once here, since the download would try a silent hub for minutes.
        url = hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
        with _hub_deadline(_SECONDS_TO_ANSWER * _TIMEOUTS_TO_ANSWER):
            hub.get_hf_file_metadata(url, token=False, timeout=_SECONDS_TO_ANSWER)
        log.info("Downloading %s of the sentence encoder %s.", name, REPOSITORY)
        with _hub_deadline(_SECONDS_TO_DOWNLOAD):
            cached = hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False)
    return Path(cached)


def _hub_deadline(seconds: float) -> AbstractContextManager[None]:
    """A deadline reaches neither a connection that the hub kept nor its native downloader."""
    from huggingface_hub import close_session, constants

    constants.HF_HUB_DISABLE_XET = True
    close_session()
    return deadline(seconds)


def _open(tokenizer_file: Path, network_file: Path) -> Callable[[Paper], Array]:
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    network = onnxruntime.InferenceSession(network_file, options, ["CPUExecutionProvider"])

    @lru_cache(_PAPERS_REMEMBERED)
    def encode(paper: Paper) -> Array:
        ids = np.array([tokenizer.encode(f"{paper.title}. {paper.abstract}").ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        mean = network.run(None, feed)[0][0].mean(0)
        vector: Array = mean / np.linalg.norm(mean)
        return vector

    return encode
