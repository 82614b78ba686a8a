"""What `trends` and `imagine` can be asked. The command line imports this, so it stays light."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class Of(StrEnum):
    WORDS = "words"
    SUBJECTS = "subjects"
    TOPICS = "topics"


class By(StrEnum):
    SHARE = "share"
    COUNT = "count"
    JUMP = "jump"
    TYPICAL = "typical"
    TOTAL = "total"


class Per(StrEnum):
    YEAR = "year"
    MONTH = "month"
    WEEK = "week"


@dataclass(frozen=True)
class Question:
    """With `names`, their curves; otherwise the `top` words, subjects or topics."""

    names: tuple[str, ...] = ()
    of: Of = Of.WORDS
    by: By = By.SHARE
    per: Per | None = None
    topic: str = ""
    first: date = date.min
    last: date = date.max
    top: int = 15
    abstracts: bool = False


class Kind(StrEnum):
    MARKOV = "markov"
    LSTM = "lstm"


@dataclass(frozen=True)
class Wish:
    """Each text stops after `words` new words or `sentences` sentences; else after one sentence."""

    phrase: str = ""
    count: int = 5
    kind: Kind = Kind.MARKOV
    order: int = 3
    words: int | None = None
    sentences: int | None = None
    seed: int | None = None
