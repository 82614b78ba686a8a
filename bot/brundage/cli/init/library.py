"""Taking the user's library, and proposing categories from it."""

import logging
import os
import shlex
from contextlib import suppress
from os.path import exists, expanduser

from brundage.cli.init.questions import Interview, StepFailed
from brundage.clock import Clock
from brundage.context import Context, open_context
from brundage.domain import Paper
from brundage.errors import ArxivError, InputError
from brundage.picks.background import liked_papers
from brundage.picks.categories import main_categories, missed_categories
from brundage.picks.fetcher import Fetcher
from brundage.picks.look_up import look_up_papers
from brundage.picks.record import add_picks
from brundage.picks.sync import read_accounts
from brundage.text.cleaning import counted
from brundage_training.examples import FEWEST_PICKS

log = logging.getLogger(__name__)

ZOTERO = "zotero"
_INTRODUCTION = """
Which papers do you like? Twenty are enough. Give a file (BibTeX, RIS, CSV,
bookmarks, notes), arXiv links, or the word zotero to follow a Zotero library.
With none, the feed starts from what is popular in machine learning."""


def take_library(interview: Interview, clock: Clock, curator: str) -> list[Paper] | None:
    """The papers that the user likes, or None if they give no library."""
    if any(flag.startswith("--zotero") for flag in interview.flags):
        interview.flags.setdefault("--library", ZOTERO)
    if interview.on_terminal and "--library" not in interview.flags:
        print(_INTRODUCTION)

    def attempt() -> list[Paper] | None:
        if not (sources := _sources(interview.ask("--library", "Your library", ""))):
            return None
        if ZOTERO in sources:
            sources.remove(ZOTERO)
            _follow_zotero(interview, clock, curator)
        with open_context(interview.settings(), clock) as context:
            if sources:
                add_picks(context, curator, sources)
            return _look_up(context, curator)

    return interview.until_right(attempt)


def choose_categories(interview: Interview, liked: list[Paper]) -> None:
    main = main_categories(liked)
    counts = main | missed_categories(liked, list(main))
    usual = list(interview.settings().arxiv.categories)
    if counts:
        shares = ", ".join(f"{name} ({count})" for name, count in counts.items())
        print(f"They are mainly in {shares}.")

    def attempt() -> None:
        question = "Read new papers in which arXiv categories"
        answer = interview.ask("--categories", question, ", ".join(counts or usual))
        interview.values["arxiv"] = {"categories": answer.replace(",", " ").split()}
        interview.values["arxiv"]["categories"] = list(interview.settings().arxiv.categories)

    interview.until_right(attempt)


def _sources(answer: str) -> list[str]:
    """A file dropped on a terminal comes quoted as for a shell; a typed name may have spaces."""
    words = [answer]
    if not exists(expanduser(answer)):  # noqa: PTH110, PTH111 (Path's fail on a long link.)
        with suppress(ValueError):
            words = shlex.split(answer)
    return [ZOTERO if word.lower() == ZOTERO else expanduser(word) for word in words]  # noqa: PTH111


def _follow_zotero(interview: Interview, clock: Clock, curator: str) -> None:
    settings = {}
    if not os.environ.get(f"BRUNDAGE_CURATORS__{curator}__ZOTERO_KEY".upper()):
        question = "A read-only key from https://www.zotero.org/settings/keys"
        settings["zotero_key"] = interview.ask("--zotero-key", question, secret=True)
    for key, question in (
        ("zotero_library", "A group's address (Enter for your own library)"),
        ("zotero_collection", "A collection's name (Enter for all of the library)"),
    ):
        if answer := interview.ask(f"--{key.replace('_', '-')}", question, ""):
            settings[key] = answer
    interview.values["curators"] = {curator: settings}
    try:
        with open_context(interview.settings(), clock) as context:
            if problems := read_accounts(context, curator, context.settings.curators[curator]):
                raise StepFailed(problems[0].removeprefix(f"{curator}, "))
    except (InputError, StepFailed):
        del interview.values["curators"]
        raise


def _look_up(context: Context, curator: str) -> list[Paper]:
    try:
        look_up_papers(Fetcher(context), curator)
    except ArxivError as failure:
        log.warning("%s The library is recorded, and is looked up later.", failure)
        return liked_papers(context, curator)
    liked = liked_papers(context, curator)
    others = sum(not paper.categories for paper in liked)
    found = f"Found {counted(len(liked) - others, 'paper')} on arXiv"
    found += f", and {counted(others, 'other work')} to learn from." if others else "."
    if len(liked) < FEWEST_PICKS:
        raise InputError(f"{found} A model needs {FEWEST_PICKS}, so give some more.")
    print(found)
    return liked
