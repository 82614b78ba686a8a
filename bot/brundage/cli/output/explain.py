"""An explanation for people, and for programs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import fill
from typing import Any

from brundage.config.feeds import FeedSettings
from brundage.domain import Paper, Verdict
from brundage.editions.select import ruling
from brundage.models.versions import version_phrase
from brundage.scoring.scorer import Influence
from brundage.store.outbox import State
from brundage.text.cleaning import counted, one_line
from brundage.text.columns import aligned
from brundage.text.tex import readable
from brundage.tuning.explain import TOPIC, Finding, daily

_WIDTH = 96
_SHOWN_FOR, _SHOWN_AGAINST = 10, 6
_FEATURES = {
    "text": '"{}"',
    "title": '"{}" in the title',
    "comments": '"{}" in the comments',
    "authors": "authors: {}",
}
_RULES = {
    Verdict.PASSED: "Its score passes the threshold{threshold}.",
    Verdict.ALWAYS: "It matches {rule}, which posts a paper whatever its score.",
    Verdict.FILLED_IN: "Its score is below the threshold{threshold}, but it makes up min_papers.",
    Verdict.MISSED: "It was not chosen on its day, and is posted late for its votes.",
    Verdict.ADDED: "The operator added it to the edition.",
    Verdict.BELOW_THRESHOLD: "Its score is below the threshold{threshold}.",
    Verdict.NO_ROOM: "It qualifies, but max_papers is filled by papers that come before it.",
    Verdict.TOO_SIMILAR: "It is left out for variety, being too like {other} in the thread.",
    Verdict.NEVER: "It matches {rule}, which keeps a paper out whatever its score.",
    Verdict.REJECTED: "It was marked as not wanted, which keeps a paper out whatever its score.",
    Verdict.MUTED: "It has an author or a phrase that is muted on the reading page.",
    Verdict.OTHER_CATEGORY: "The feed's categories or never_categories leave it out.",
    Verdict.WITHDRAWN: "It has been withdrawn.",
    Verdict.ALREADY_POSTED: "Another edition of this feed has it already.",
    Verdict.DROPPED: "It was chosen, and the operator dropped it from the edition.",
}


def describe(paper: Paper, findings: Sequence[Finding]) -> str:
    heading = fill(f"{paper.id}  {readable(paper.title)}", _WIDTH)
    listed = f"Listed on {paper.day} in {', '.join(paper.categories) or 'no category'}."
    return "\n\n".join([f"{heading}\n{listed}", *map(_section, findings)])


def as_fields(finding: Finding) -> dict[str, Any]:
    model, version = _score_from(finding)
    return {
        "feed": finding.scored_by.name,
        "id": finding.entry.paper.id,
        "score": finding.entry.score,
        "verdict": finding.entry.verdict,
        "chosen": finding.entry.verdict.chosen,
        "edition": finding.edition.edition.day if finding.edition else None,
        "sent_to": sorted({post.channel for post in finding.posts if post.state == State.SENT}),
        "model": model,
        "version": version,
        "rule": _rule(finding),
        "reason": finding.entry.private_reason or finding.entry.reason,
        "influences": [asdict(influence) for influence in finding.influences],
    }


def _section(finding: Finding) -> str:
    paragraphs = [_rule(finding), _score(finding), *_circumstances(finding)]
    lines = [fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ") for text in paragraphs]
    return "\n".join([_headline(finding), *lines, *_influences(finding)])


def _headline(finding: Finding) -> str:
    feed, chosen = finding.scored_by.name, finding.entry.verdict.chosen
    if stored := finding.edition:
        fate = "chosen for" if chosen else "left out of"
        return f"{feed}: {fate} the edition of {stored.edition.day}."
    return f"{feed}: would be {'chosen' if chosen else 'left out'}, if its day were judged now."


def _rule(finding: Finding) -> str:
    entry, feed, other = finding.entry, finding.scored_by.feed, finding.look_alike
    if feed.papers_a_day and entry.verdict in (Verdict.PASSED, Verdict.NO_ROOM):
        among = "among" if entry.verdict.chosen else "not among"
        return f"It is {among} the day's best, of which papers_a_day takes {feed.papers_a_day}."
    # An edition does not keep its settings, so today's threshold is named only if it agrees.
    agrees = (entry.score >= feed.threshold) == (entry.verdict == Verdict.PASSED)
    return _RULES[entry.verdict].format(
        threshold=f" of {feed.threshold:g}" if agrees else " of that time",
        rule=_matched(entry.paper, feed, entry.verdict),
        other=f"{other.id} ({readable(other.title)})" if other else "another",
    )


def _matched(paper: Paper, feed: FeedSettings, verdict: Verdict) -> str:
    """The first of the feed's keywords and authors that gives this verdict by itself."""
    if verdict in (Verdict.ALWAYS, Verdict.NEVER):
        for setting in (f"{verdict}_keywords", f"{verdict}_authors"):
            for item in getattr(feed, setting):
                if ruling(paper, FeedSettings.model_validate({setting: [item]})) == verdict:
                    return f'"{one_line(item)}" in {setting}'
    return f"one of the feed's {verdict} rules of that time"


def _score_from(finding: Finding) -> tuple[str, int | None]:
    """A score on record is the edition's model's, even if that model is gone."""
    if finding.edition and _on_record(finding):
        return daily(finding.edition).model, daily(finding.edition).model_version
    return finding.scored_by.model, finding.scored_by.model_version


def _on_record(finding: Finding) -> bool:
    entries = daily(finding.edition).entries if finding.edition else ()
    return any(entry.paper.id == finding.entry.paper.id for entry in entries)


def _scorer(model: str, version: int | None) -> str:
    return "the feed's topic" if model == TOPIC else version_phrase(model, version)


def _score(finding: Finding) -> str:
    rank = f", number {finding.rank:,} of its day" if finding.rank else ""
    told = f"Score {finding.entry.score:.3g}{rank}, from {_scorer(*_score_from(finding))}. "
    read = counted(finding.papers_read, "paper")
    if not finding.chosen:
        return f"{told}The thread has none of the {read}."
    scores = [entry.score for entry in finding.chosen]
    return (
        f"{told}The thread has {len(scores)} of the {read}, "
        f"scoring {min(scores):.3g} to {max(scores):.3g}."
    )


def _circumstances(finding: Finding) -> Iterator[str]:
    judge, stored = finding.scored_by, finding.edition
    if reason := finding.entry.private_reason or finding.entry.reason:
        yield f"In its favour: {reason.removesuffix('.')}."
    if stored and stored.awaiting_approval:
        yield "The edition is waiting for `brundage outbox approve`."
    elif finding.posts:
        states = dict.fromkeys(f"{post.state} on {post.channel}" for post in finding.posts)
        yield f"Its post: {', '.join(states)}."
    used = (daily(stored).model, daily(stored).model_version) if stored else None
    if used and used != (judge.model, judge.model_version):
        yield (
            f"The edition was scored by {_scorer(*used)}, which is no longer kept, so "
            f"{_scorer(judge.model, judge.model_version)} stands in."
        )
    if finding.missed:
        yield (
            f"The edition of {finding.missed.edition.day} did not read it as it is stored now: it "
            "came later, was not new in a poll, or has been revised."
        )
    if finding.is_due:
        yield "The next `brundage daily` will read it."
    elif finding.has_no_edition:
        yield (
            "No edition covers its day, and none is due: imported days, and those before the "
            f"feed began, are posted only by `brundage daily --date {finding.entry.paper.day}`."
        )


def _influences(finding: Finding) -> list[str]:
    helping = [found for found in finding.influences if found.weight > 0][:_SHOWN_FOR]
    hurting = [found for found in finding.influences if found.weight < 0][:_SHOWN_AGAINST]
    rows = [("", f"{found.weight:+.2f}", _feature(found)) for found in helping + hurting]
    return ["  What moved the score most, in log-odds:", *aligned(rows, "<><")] if rows else []


def _feature(influence: Influence) -> str:
    return _FEATURES.get(influence.field, "{}").format(readable(influence.feature))
