"""Make up titles, from the stored ones or from a text file."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from hashlib import sha256
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.errors import InputError
from brundage.store import terms
from brundage.text.cleaning import counted, one_line
from brundage.text.tex import readable
from brundage.text.weeks import sunday_of
from brundage.trends.imagine.corpus import END, Corpus, sentences_of
from brundage.trends.imagine.lstm import WINDOW, Lstm
from brundage.trends.imagine.markov import MarkovChain, markov_perplexity, windows_of
from brundage.trends.imagine.writer import Model, Writer
from brundage.trends.index import fingerprint_of
from brundage.trends.question import Kind, Wish
from brundage.trends.recount import blocks_between, catch_up

log = logging.getLogger(__name__)

_MOST_FILE_BYTES = 20 << 20
_LONGEST_PHRASE = 300
_TITLES_FOR_THE_CHAIN = 100_000
_TITLES_FOR_THE_THREAD = 20_000
_SENTENCES_FOR_THE_LSTM = range(50, 30_001)
_LSTM_VOCABULARY = 5000


def imagine(
    context: Context, wish: Wish, file: Path | None = None, *, retrain: bool = False
) -> list[str]:
    if len(wish.phrase) > _LONGEST_PHRASE:
        raise InputError(f"The phrase is longer than {_LONGEST_PHRASE} characters.")
    text = _read(file) if file else ""
    sentences = sentences_of(text) if file else _titles(context, date.max, _TITLES_FOR_THE_CHAIN)
    if not any(character.isalnum() for sentence in sentences for character in sentence):
        raise InputError(
            f"{file} holds no words to learn from."
            if file
            else "No titles are stored. Store some with `brundage import`, or give --file."
        )
    model: Model
    if wish.kind is Kind.LSTM:
        source = sha256(text.encode()).hexdigest() if file else "titles"
        model = _lstm(context, source, sentences, retrain)
    else:
        model = MarkovChain(Corpus.of(sentences), wish.order)
    is_real = _reality_check(context, [*sentences, *text.splitlines()] if file else [])
    texts = Writer(model, is_real, wish.seed).texts(replace(wish, phrase=one_line(wish.phrase)))
    if not texts:
        raise InputError(
            "Everything that came out is in the source already. Give it more text, or a lower "
            "--order."
        )
    if len(texts) < wish.count:
        log.warning("The source is too small for more than %s.", counted(len(texts), "new text"))
    return texts


def title_on(context: Context, feed: FeedSettings, rising: Sequence[str], week: date) -> str | None:
    """A title that starts with the first of these terms that leads anywhere new."""
    corpus = Corpus.of(_titles(context, sunday_of(week), _TITLES_FOR_THE_THREAD, feed))
    is_real = _reality_check(context, [])
    # A new term is in few titles, and a longer memory would only recite them.
    for order, term in product((2, 1), rising):
        writer = Writer(MarkovChain(corpus, order), is_real, week.toordinal())
        for text in writer.texts(Wish(term, count=1)):
            return text
    return None


def _read(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            content = opened.read(_MOST_FILE_BYTES + 1)
        if len(content) > _MOST_FILE_BYTES:
            raise InputError(f"{file} is larger than {_MOST_FILE_BYTES >> 20} MB. Give a part.")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as that, and try again.") from None


def _titles(context: Context, last: date, most: int, feed: FeedSettings | None = None) -> list[str]:
    with context.db.read() as tx:
        latest = terms.latest_titles(tx, last, most)
    return [readable(title) for title, listed in latest if not feed or feed.covers(listed)]


def _reality_check(context: Context, others: Sequence[str]) -> Callable[[str], bool]:
    """Whether a text has the very words of one of these, or of any stored title."""
    catch_up(context, "title", date.min, date.max)
    with context.db.read() as tx:
        blocks = blocks_between(tx, "title", date.min, date.max)
        stored = [block.fingerprints() for block in blocks]
    real = np.concatenate([*stored, np.array([fingerprint_of(text) for text in others], np.uint64)])
    real.sort()

    def is_real(text: str) -> bool:
        fingerprint = np.uint64(fingerprint_of(text))
        return bool(real[np.searchsorted(real[:-1], fingerprint)] == fingerprint)

    return is_real


def _lstm(context: Context, source: str, sentences: Sequence[str], retrain: bool) -> Lstm:
    with context.db.read() as tx:
        kept = None if retrain else terms.get_title_model(tx, source)
    model = Lstm.from_bytes(kept) if kept else _train_lstm(sentences)
    if not kept:
        with context.db.write() as tx:
            terms.save_title_model(tx, source, model.to_bytes())
    log.info("%s", model.report)
    return model


def _train_lstm(sentences: Sequence[str]) -> Lstm:
    from brundage_training.next_word import fit_next_word

    different = list(dict.fromkeys(sentences))[: _SENTENCES_FOR_THE_LSTM[-1]]
    if len(different) not in _SENTENCES_FOR_THE_LSTM:
        raise InputError(
            f"The LSTM needs {_SENTENCES_FOR_THE_LSTM[0]} different titles or sentences, and there "
            f"are {len(different)}. Use --kind markov."
        )
    Random(0).shuffle(different)
    corpus, held = Corpus.of(different).limited_to(_LSTM_VOCABULARY), len(different) // 20
    ends = np.flatnonzero(corpus.tokens == END)
    test = corpus.tokens[: ends[held] + 1]
    validation = corpus.tokens[ends[held] : ends[2 * held] + 1]
    train = corpus.tokens[ends[2 * held] :]
    examples = [(windows_of(tokens, WINDOW), tokens[1:]) for tokens in (train, validation)]
    model = Lstm(corpus.words, fit_next_word(examples[0], examples[1], len(corpus.words)))
    markov = markov_perplexity(train, test, len(corpus.words), Wish.order)
    report = (
        f"Perplexity on {held:,} held-out titles (lower is better): "
        f"LSTM {model.perplexity(test):.0f}, smoothed Markov chain {markov:.0f}."
    )
    return replace(model, report=report)
