"""A tuning for people, and for programs."""

from collections.abc import Iterator, Sequence
from textwrap import fill, shorten
from typing import Any

from brundage.models.versions import version_phrase
from brundage.text.cleaning import counted
from brundage.text.columns import aligned
from brundage.text.tex import readable
from brundage.tuning.thresholds import Outcome, ScoredDay
from brundage.tuning.tune import Basis, Tuning

_WIDTH = 96
_TITLE_WIDTH = 72
_TUNED = ("threshold", "min_papers", "max_papers")
# A volume within this share of the one wanted counts as reached.
_NEAR_ENOUGH = 0.2
# Below this, a threshold means nothing to a reader and is outdated by the next training.
_LOWEST_USEFUL_THRESHOLD = 0.1


def describe(tuning: Tuning) -> str:
    examples = aligned(list(_examples(tuning)), "><<")
    paragraphs = [
        fill(_opening(tuning), _WIDTH),
        "\n".join(aligned(list(_rows(tuning)), ">>>>><")),
        fill(_basis(tuning), _WIDTH),
        "\n".join(["The weakest papers that pass:", *examples]) if examples else "No paper passes.",
        _advice(tuning, tuning.advice) if tuning.advice else _hint(tuning),
    ]
    return "\n\n".join(paragraphs)


def as_objects(tuning: Tuning) -> Iterator[dict[str, Any]]:
    """One for each threshold, and last the advice, if any was asked for."""
    for outcome in tuning.ladder:
        yield _fields(tuning, outcome)
    if advice := tuning.advice:
        config = "\n".join(_config_lines(tuning, advice))
        yield _fields(tuning, advice) | {"reached": _reached(tuning, advice), "config": config}


def _fields(tuning: Tuning, outcome: Outcome) -> dict[str, Any]:
    return {
        "feed": tuning.judge.name,
        **{name: getattr(outcome.feed, name) for name in _TUNED},
        "passing_a_day": outcome.passing_a_day,
        "passing_precision": outcome.passing_precision,
        "posted_a_day": outcome.posted_a_day,
        "posted_precision": outcome.posted_precision,
        "precision_from": tuning.basis,
        "examples": [paper.id for paper, _ in outcome.examples],
    }


def _opening(tuning: Tuning) -> str:
    judge, feed = tuning.judge, tuning.judge.feed
    is_topic = tuning.basis == Basis.NONE
    scorer = "its topic" if is_topic else version_phrase(judge.model, judge.model_version)
    volume = f"{feed.min_papers} to {feed.max_papers} papers a day."
    if feed.papers_a_day:
        volume = (
            f"the best {counted(feed.papers_a_day, 'paper')} a day, with no threshold. Each "
            "threshold below is tried with that number as max_papers, and no minimum."
        )
    return (
        f"The feed {judge.name}, scored by {scorer}, over {_days(tuning.replay.recent)}. "
        f"It posts {volume}"
    )


def _rows(tuning: Tuning) -> Iterator[list[str]]:
    heading = "" if tuning.basis == Basis.NONE else "Precision"

    def shown(precision: float | None) -> str:
        return "" if not heading else "-" if precision is None else f"{precision:.2f}"

    yield ["Threshold", "Pass a day", heading, "Posted a day", heading, ""]
    for outcome in tuning.ladder:
        passing = [
            _number(outcome.feed.threshold),
            f"{outcome.passing_a_day:.1f}",
            shown(outcome.passing_precision),
        ]
        yield [
            *(passing if _has_threshold(outcome) else ["none", "-", shown(None)]),
            f"{outcome.posted_a_day:.1f}",
            shown(outcome.posted_precision),
            "as now" if outcome.feed.threshold == tuning.judge.feed.threshold else "",
        ]


def _has_threshold(outcome: Outcome) -> bool:
    """`papers_a_day` is carried out with a threshold of 0, which the user never set."""
    return bool(outcome.feed.threshold or not outcome.feed.papers_a_day)


def _basis(tuning: Tuning) -> str:
    if tuning.basis == Basis.NONE:
        return "A topic has no curator, so there is no precision to expect. Judge by the examples."
    if tuning.basis == Basis.PICKS:
        told = (
            f"Precision is the share that {tuning.curator} really picked, on "
            f"{_days(tuning.replay.judged)} that the model has never seen."
        )
    else:
        told = (
            "Precision is expected from the calibrated scores, since too few real picks are "
            "stored for days that the model has never seen."
        )
    if tuning.seen_days:
        told += (
            f" The model's training reaches over {tuning.seen_days} of the days replayed. It "
            "scores picks that it knows higher than it will new ones, so tune again in a week."
        )
    return told


def _examples(tuning: Tuning) -> Iterator[list[str]]:
    for outcome in filter(_has_threshold, tuning.ladder):
        for index, (paper, _) in enumerate(outcome.examples):
            title = shorten(readable(paper.title), _TITLE_WIDTH, placeholder="…")
            yield ["" if index else _number(outcome.feed.threshold), paper.id, title]


def _advice(tuning: Tuning, advice: Outcome) -> str:
    request = tuning.request
    if request.precision is None:
        goal = f"{request.papers_a_day:g} papers a day"
    else:
        goal = f"a precision of {request.precision:g}"
    result = f"{advice.posted_a_day:.1f} a day"
    if advice.posted_precision is not None:
        result += f" at a precision of {advice.posted_precision:.2f}"
    if _fixed_number(tuning, advice):
        opening = f"For {goal}, set this in the config file. It needs no threshold."
    elif _reached(tuning, advice):
        opening = f"For {goal}, set this in the config file. It would have posted {result}."
    else:
        opening = f"No threshold gives {goal}. The nearest is this, with {result}."
    return "\n".join([fill(opening, _WIDTH), "", *_config_lines(tuning, advice)])


def _reached(tuning: Tuning, advice: Outcome) -> bool:
    if _fixed_number(tuning, advice):
        return True
    if wanted := tuning.request.papers_a_day:
        return abs(advice.posted_a_day - wanted) <= _NEAR_ENOUGH * wanted
    return (advice.posted_precision or 0) >= (tuning.request.precision or 0)


def _fixed_number(tuning: Tuning, advice: Outcome) -> int | None:
    """The `papers_a_day` to advise in place of a threshold, if any."""
    wanted = tuning.request.papers_a_day
    if not wanted or wanted % 1:
        return None
    is_tiny = advice.feed.threshold < _LOWEST_USEFUL_THRESHOLD
    return int(wanted) if is_tiny or tuning.judge.feed.papers_a_day else None


def _config_lines(tuning: Tuning, advice: Outcome) -> Iterator[str]:
    name, now = tuning.judge.name, tuning.judge.feed
    yield f'[feeds."{name}"]' if "." in name else f"[feeds.{name}]"
    if tuning.request.model not in (None, now.model):
        yield f'model = "{tuning.request.model}"'
    if number := _fixed_number(tuning, advice):
        yield f"papers_a_day = {number}"
        if not now.papers_a_day:
            yield "# Remove any threshold, min_papers and max_papers."
    else:
        for setting in _TUNED:
            value = getattr(advice.feed, setting)
            if setting == "threshold" or now.papers_a_day or value != getattr(now, setting):
                yield f"{setting} = {_number(value)}"
        if now.papers_a_day:
            yield "# Remove papers_a_day."
    if tuning.is_default_feed:
        yield "# on_site = true  # Else a configured feed that only prints is off the site."


def _hint(tuning: Tuning) -> str:
    goals = "--papers-a-day N" + ("" if tuning.basis == Basis.NONE else " or --precision P")
    return f"{goals} gives the lines for the config file."


def _days(days: Sequence[ScoredDay]) -> str:
    return f"{counted(len(days), 'day')} from {days[0].day} to {days[-1].day}"


def _number(value: float) -> str:
    return f"{value:.8f}".rstrip("0").rstrip(".")
