"""Terms together with their papers, and the checks that titles and abstracts share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from brundage.domain import CountedIn, Paper
from brundage.trends.evidence import FEWEST_TITLES, Counts, Evidence
from brundage.trends.grammar import contains, has_loose_end
from brundage.trends.history import History
from brundage.trends.independence import is_contest, sequels
from brundage.trends.index import Numbers, key_of, term_with_key
from brundage.trends.names import names_as_text
from brundage.trends.words import Term, spelling, terms_in

FindPapers = Callable[[Iterable[str]], Mapping[str, Paper]]

# A longer phrase names the rise if it accounts for this much of it.
SHARE_OF_A_NAME = 0.7
_PAPERS_SAMPLED = 100
_FEWEST_IN_A_BURST = 10


@dataclass(frozen=True, eq=False)
class Candidate:
    reading: "Reading"
    term: Term
    evidence: Evidence
    papers: Sequence[Paper]  # Those in the window, newest week first.

    @cached_property
    def texts(self) -> list[str]:
        """What was counted of a sample of its papers. An old abstract may have been dropped."""
        return list(filter(None, map(self.reading.text_of, self.papers[:_PAPERS_SAMPLED])))

    @cached_property
    def spelling(self) -> str:
        return spelling(self.term, self.texts)

    def overlaps(self, other: "Candidate") -> bool:
        return contains(self.term, other.term) or contains(other.term, self.term)


class Reading:
    """The titles of a week and its history, or the names in their abstracts."""

    def __init__(self, counted_in: CountedIn, history: History, find_papers: FindPapers) -> None:
        self.counted_in, self.history, self.counts = counted_in, history, Counts(history)
        self._find_papers, self._names = find_papers, cache(names_as_text)
        self._papers: dict[str, Paper] = {}

    def text_of(self, paper: Paper) -> str:
        return paper.title if self.counted_in is CountedIn.TITLES else self._names(paper.abstract)

    def ids_of(self, titles: Numbers) -> list[str]:
        return [self.history.ids[title] for title in titles]

    def papers_of(self, titles: Numbers) -> list[Paper]:
        ids = self.ids_of(titles)
        self._papers |= self._find_papers(set(ids) - self._papers.keys())
        return [self._papers[paper_id] for paper_id in ids]

    def candidate(self, evidence: Evidence) -> Candidate | None:
        papers = self.papers_of(evidence.recent_titles)
        for paper in papers:
            if term := term_with_key(evidence.key, self.text_of(paper)):
                return Candidate(self, term, evidence, papers)
        return None

    def significant(self) -> Iterator[Candidate]:
        """The terms that pass the test, strongest first."""
        return filter(None, map(self.candidate, self.counts.significant()))

    def full_name(self, candidate: Candidate) -> Candidate:
        """`gaussian splatting` for `splatting`."""
        names = list(self._longer_names(candidate))
        return max(names, key=lambda name: (len(name.term), len(name.papers)), default=candidate)

    def is_widespread(self, candidate: Candidate) -> bool:
        """Whether no one event or team explains its rise. This is the slowest check."""
        evidence = candidate.evidence
        # A workshop's proceedings arrive together: a small burst must last a second week.
        weeks_seen = len(set(self.history.age_of_title[evidence.recent_titles]))
        if evidence.count < _FEWEST_IN_A_BURST and weeks_seen == 1:
            return False
        if is_contest(candidate.papers):
            return False
        independent = evidence.without(evidence.recent_titles[sequels(candidate.papers)])
        # Series are taken out of the window but not out of its past, so the bar is lower.
        bar = self.counts.threshold(evidence.key) - 1
        return independent.count >= FEWEST_TITLES and independent.strength >= bar

    def _longer_names(self, candidate: Candidate) -> Iterator[Candidate]:
        short = candidate.evidence
        phrases = Counter(term for text in candidate.texts for term in set(terms_in(text)))
        for term, number in sorted(phrases.items()):
            if len(term) <= len(candidate.term) or not contains(term, candidate.term):
                continue
            if 3 * number < len(candidate.texts) or not len(self.counts.titles_with(key_of(term))):
                continue
            evidence = self.counts.evidence(key_of(term), short.weeks)
            if evidence.count < FEWEST_TITLES or evidence.excess < SHARE_OF_A_NAME * short.excess:
                continue
            longer = self.candidate(evidence)
            if longer and not has_loose_end(term, longer.texts):
                yield longer


Readings = Mapping[CountedIn, Reading]
