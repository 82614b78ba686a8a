"""Making a topic feed's scorer from its settings, with the example papers that they name."""

import logging
from collections.abc import Iterable
from datetime import date
from weakref import WeakSet

from brundage.context import Context
from brundage.domain import Paper
from brundage.errors import ArxivError, InputError
from brundage.scoring.topic import TopicScorer
from brundage.scoring.topic_seeds import make_topic, steered_from
from brundage.scoring.topic_space import shipped_space
from brundage.store.database import Database
from brundage.store.papers import get_papers, pruned_through, save_papers
from brundage.store.picks import picks_of
from brundage.text.mentions import issued_by

log = logging.getLogger(__name__)

_MOST_LABELS = 30

# A run (known by its database) asks once for all feeds: if arXiv is down, it waits only once.
_runs_that_asked_arxiv: WeakSet[Database] = WeakSet()


def topic_scorer(context: Context, feed_name: str) -> TopicScorer:
    """Examples that cannot be had are left out, unless they are all that the topic has."""
    topic = context.settings.feeds[feed_name].topic
    if topic is None:
        raise InputError(f"The feed {feed_name} has no topic. Add [feeds.{feed_name}.topic].")
    examples = _stored(context, topic.examples)
    if len(examples) < len(topic.examples) and context.db not in _runs_that_asked_arxiv:
        _runs_that_asked_arxiv.add(context.db)
        _fetch_all_examples(context)
        examples = _stored(context, topic.examples)
    missing = ", ".join(paper_id for paper_id in topic.examples if paper_id not in examples)
    if not (examples or topic.keywords or topic.description.strip()):
        raise InputError(
            f"feeds.{feed_name}.topic: none of its examples is stored or came from arXiv "
            f"({missing}). Check the ids and the connection, or add keywords."
        )
    if missing:
        log.warning("%s: left out examples that did not come from arXiv: %s.", feed_name, missing)
    added, dropped = _labels(context, feed_name)
    papers = [paper for _, paper in sorted((examples | added).items())]
    scorer = make_topic(shipped_space(), topic.keywords, topic.description.strip(), papers)
    return steered_from(scorer, list(dropped.values()))


def _labels(context: Context, feed_name: str) -> tuple[dict[str, Paper], dict[str, Paper]]:
    """The papers that the operator last added to this feed's editions, and dropped from them."""
    with context.db.read() as tx:
        picks = sorted(picks_of(tx, feed_name), key=lambda pick: pick.picked_on or date.min)

    def latest(liked: bool) -> dict[str, Paper]:
        return _stored(context, [p.paper_id for p in picks if p.liked == liked][-_MOST_LABELS:])

    return latest(liked=True), latest(liked=False)


def _stored(context: Context, paper_ids: Iterable[str]) -> dict[str, Paper]:
    with context.db.read() as tx:
        found, pruned = get_papers(tx, paper_ids), pruned_through(tx)
    return {key: paper for key, paper in found.items() if paper.abstract or paper.day > pruned}


def _fetch_all_examples(context: Context) -> None:
    from brundage.papers.arxiv.client import open_arxiv

    topics = [feed.topic for feed in context.settings.feeds.values() if feed.topic]
    wanted = {paper_id for topic in topics for paper_id in topic.examples}
    missing = sorted(wanted - _stored(context, wanted).keys())
    issued = issued_by(context.clock.now().date(), missing)
    try:
        found = open_arxiv(context, patient=False).search.look_up(issued)
    except ArxivError as failure:
        log.warning("%s The next run looks up the topics' examples again.", failure)
        return
    with context.db.write() as tx:
        save_papers(tx, found, days_are_estimates=True)
