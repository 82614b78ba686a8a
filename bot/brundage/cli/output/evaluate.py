"""An evaluation for people, and for programs."""

from collections.abc import Iterator
from dataclasses import asdict
from textwrap import fill
from typing import Any

from brundage.models.versions import version_phrase
from brundage.scoring.scorer import Influence
from brundage.text.cleaning import counted
from brundage.text.columns import aligned
from brundage.tuning.evaluate import MODEL, Evaluation
from brundage_training.evaluation import Cut

_WIDTH = 96


def describe(found: Evaluation) -> str:
    subject = version_phrase(found.model.name, found.model.version)
    paragraphs = [
        fill(f"Measured {subject} on {found.curator}'s {measured_days(found)}.", _WIDTH),
        "\n".join(aligned(list(_rows(found)), "<" + ">" * len(found.figures))),
        *(fill(note, _WIDTH) for note in found.notes),
        *_terms("Strongest terms for", found.terms_for),
        *_terms("Strongest terms against", found.terms_against),
    ]
    return "\n\n".join(paragraphs)


def measured_days(found: Evaluation) -> str:
    later = found.later
    return (
        f"{later.picks:,} picks among {round(later.sample_weight.sum()):,} papers of "
        f"{later.papers[0].day} to {later.papers[-1].day}"
    )


def as_fields(found: Evaluation) -> dict[str, Any]:
    later = found.later
    others = {name.replace(" ", "_"): asdict(some) for name, some in found.figures.items()}
    return {
        "model": found.model.name,
        "version": found.model.version,
        "curator": found.curator,
        "refitted": found.refitted,
        "first_day": later.papers[0].day,
        "last_day": later.papers[-1].day,
        "days": found.days,
        "papers": round(later.sample_weight.sum()),
        "picks": later.picks,
        "threshold": found.feed.threshold,
        **others.pop(MODEL),
        "calibration_error": found.calibration_error,
        "beside": others,
        "terms_for": [term.feature for term in found.terms_for],
        "terms_against": [term.feature for term in found.terms_against],
        "notes": found.notes,
    }


def _rows(found: Evaluation) -> Iterator[list[str]]:
    columns, feed = list(found.figures.values()), found.feed
    blanks = [""] * len(columns)

    def cut_rows(title: str, cuts: list[Cut]) -> Iterator[list[str]]:
        yield [title, *blanks]
        yield ["  precision", *("-" if c.precision is None else f"{c.precision:.3f}" for c in cuts)]
        yield ["  recall", *(f"{cut.recall:.3f}" for cut in cuts)]

    yield ["", *found.figures]
    yield ["Average precision", *(f"{column.average_precision:.3f}" for column in columns)]
    passing = counted(round(columns[0].at_threshold.papers), "paper")
    yield from cut_rows(
        f"As many as pass the threshold of {feed.threshold:g} ({passing})",
        [column.at_threshold for column in columns],
    )
    yield from cut_rows(
        f"At the feed's volume ({columns[0].at_feed_volume.papers / found.days:.1f} a day)",
        [column.at_feed_volume for column in columns],
    )
    yield from cut_rows(
        f"The best {feed.max_papers} of each day", [column.best_of_each_day for column in columns]
    )
    yield ["Calibration error", f"{found.calibration_error:.3f}", *blanks[1:]]


def _terms(title: str, terms: list[Influence]) -> list[str]:
    names = dict.fromkeys(term.feature for term in terms)
    return [fill(f"{title}: {', '.join(names)}", _WIDTH, subsequent_indent="  ")] if names else []
