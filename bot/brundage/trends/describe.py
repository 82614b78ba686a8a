"""Giving a buzzword its meaning, companions and examples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from brundage.domain import Buzzword, CountedIn, Paper
from brundage.trends.candidates import Readings
from brundage.trends.index import key_of
from brundage.trends.lives import key_of_buzzword
from brundage.trends.meaning import companions, definition, expansion_of, in_rising_sense
from brundage.trends.words import term_of, terms_in

Score = Callable[[Sequence[Paper]], Sequence[float]]

_EXAMPLES, _MOST_SCORED = 3, 20
_FEWEST_READ, _MOST_READ, _EARLIEST_READ = 40, 100, 30
# A term that has grown so much has, in effect, only its new sense.
_RATIO_OF_ONE_SENSE = 4


def described(
    buzzword: Buzzword, readings: Readings, score: Score, shown: Collection[str]
) -> Buzzword:
    """`shown` has the ids of the papers that have been posted as an example already."""
    reading, name = readings[buzzword.counted_in], buzzword.term
    holders = reading.counts.titles_with(key_of_buzzword(buzzword))
    # Four weeks of a followed term may be too few papers to show what it goes with.
    wanted = max(buzzword.count, _FEWEST_READ if buzzword.last_listed else 0)
    papers = reading.papers_of(holders[: min(wanted, _MOST_READ)])
    earlier = reading.papers_of(holders[len(papers) :][-_EARLIEST_READ:])
    expansion, all_titles = expansion_of(name, papers), readings[CountedIn.TITLES].counts
    company = companions(
        term_of(f"{name} {expansion}"),
        [paper.title for paper in papers],
        [paper.title for paper in earlier],
        lambda other: all_titles.share(key_of(other), 0, buzzword.weeks),
    )
    sources = papers
    if buzzword.counted_in is CountedIn.ABSTRACTS:
        # The paper that brought the name in is among the first to use it.
        sources = [*papers, *earlier]
    elif buzzword.count < _RATIO_OF_ONE_SENSE * buzzword.usual:
        sources = in_rising_sense(papers, company)
    meaning, source = buzzword.meaning, buzzword.meaning_from
    if not meaning:
        meaning, source = definition(name, expansion, company, _standing(sources))
    recent = _standing(papers[: buzzword.count])
    pool = _typical([paper for paper in recent if paper.id not in shown] or recent, name, company)
    ranked = sorted(zip(score(pool), pool, strict=True), key=lambda pair: -pair[0])
    return replace(
        buzzword,
        examples=tuple(paper for _, paper in ranked[:_EXAMPLES]),
        meaning=meaning,
        meaning_from=source,
        expansion=expansion,
        companions=tuple(company),
    )


def _standing(papers: Sequence[Paper]) -> list[Paper]:
    return [paper for paper in papers if not paper.withdrawn]


def _typical(papers: Sequence[Paper], name: str, company: Sequence[str]) -> list[Paper]:
    """The newest in the rising sense. A paper with the name in its title is surely about it."""
    term = term_of(name)
    about = [paper for paper in papers if term in terms_in(paper.title)]
    return in_rising_sense(about or papers, company)[:_MOST_SCORED]
