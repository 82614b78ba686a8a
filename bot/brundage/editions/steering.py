"""What a reader keeps out of a feed: rejected papers, and muted authors and phrases."""

from brundage.config.settings import Settings
from brundage.context import Context
from brundage.editions.select import Steering
from brundage.errors import InputError
from brundage.store.database import Transaction
from brundage.store.reading import Mute, add_mute, mutes_of
from brundage.store.thumbs import rejected_ids
from brundage.text.cleaning import one_line

_LONGEST_MUTE = 200
_MOST_MUTES = 500


def steering_of(
    tx: Transaction, settings: Settings, feed: str, model: str | None = None
) -> Steering:
    """`model` is the one that scores, if not the feed's own."""
    mutes = mutes_of(tx, feed)
    return Steering(
        rejected=frozenset(rejected_ids(tx, settings, feed, model or settings.feeds[feed].model)),
        muted_phrases=tuple(text for kind, text in mutes if kind == "phrase"),
        muted_authors=tuple(text for kind, text in mutes if kind == "author"),
    )


def parse_mute(kind: str, text: str) -> Mute:
    text = one_line(text).strip('"“” ')
    if kind not in ("author", "phrase"):
        raise InputError("A mute is of an author or of a phrase.")
    if not any(map(str.isalnum, text)):
        raise InputError("Give a name or a phrase, with a letter or digit in it.")
    if len(text) > _LONGEST_MUTE:
        raise InputError(f"A mute has at most {_LONGEST_MUTE} characters.")
    return Mute("author" if kind == "author" else "phrase", text)


def mute(context: Context, feed: str, new: Mute) -> None:
    with context.db.write() as tx:
        if len({*mutes_of(tx, feed), new}) > _MOST_MUTES:
            raise InputError(f"A feed has at most {_MOST_MUTES} mutes. Undo one first.")
        add_mute(tx, feed, new)
