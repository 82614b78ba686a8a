"""From the terms that pass the test to the few worth announcing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from brundage.domain import Buzzword, Paper, WeeklyEdition
from brundage.trends.evidence import FEWEST_TITLES, Counts, Evidence
from brundage.trends.grammar import (
    EMPTY_WORDS,
    contains,
    has_loose_end,
    is_empty_talk,
    is_spelt_as_a_name,
    leads_on,
)
from brundage.trends.history import PAST_WEEKS, History
from brundage.trends.independence import is_contest, sequels
from brundage.trends.index import Numbers, key_of, term_with_key
from brundage.trends.words import Term, spelling, term_of, terms_in

FindPapers = Callable[[Iterable[str]], Mapping[str, Paper]]

_EXAMPLES = 3
_CURVE_WEEKS = 26
_TITLES_SAMPLED = 100
# A longer phrase names the rise if it accounts for this much of it.
_SHARE_OF_A_NAME = 0.7
# The strength that a term must keep once the rise of an overlapping one is allowed for.
_STRENGTH_OF_ITS_OWN = 3.0
_FEWEST_IN_A_BURST = 10
_STRENGTH_OF_A_WORD = 6.5
_STRENGTH_BEYOND_DOUBT = 10.0
_SHARE_OF_A_THEME = 0.3
_FURTHER_CLIMB = 1.5
_STANDARD_ERRORS_OF_A_CLIMB = 2.5
_RATIO_OF_A_COINAGE = 10
_RATIO_OF_A_NEW_WORD = 4
# What a phrase needs to replace its word: a share of its strength, and strength beyond it.
_STRENGTH_SHARE_OF_A_PHRASE, _STRENGTH_BEYOND_ITS_WORD = 0.6, 2
_BEST_TITLE_LENGTH = 60


@dataclass(frozen=True, eq=False)
class _Candidate:
    term: Term
    evidence: Evidence
    papers: Sequence[Paper]  # Those in the window, newest week first.

    @cached_property
    def titles(self) -> list[str]:
        return [paper.title for paper in self.papers[:_TITLES_SAMPLED]]

    def overlaps(self, other: "_Candidate") -> bool:
        return contains(self.term, other.term) or contains(other.term, self.term)


def find_rises(
    history: History, find_papers: FindPapers, earlier: Sequence[WeeklyEdition], most: int
) -> list[Buzzword]:
    """The week's buzzwords, strongest first. `earlier` says what was announced before."""
    return _Selection(history, find_papers, earlier).choose(most)


class _Selection:
    def __init__(
        self, history: History, find_papers: FindPapers, earlier: Sequence[WeeklyEdition]
    ) -> None:
        self._history = history
        self._counts = Counts(history)
        self._find_papers = find_papers
        self._papers: dict[str, Paper] = {}
        # For each term, the age and the window of its latest announcement.
        self._announced = {
            key_of(term_of(rise.term)): (age, rise.weeks)
            for edition in sorted(earlier, key=lambda edition: edition.day)
            if 0 < (age := (history.week - edition.day).days // 7) <= PAST_WEEKS
            for rise in edition.buzzwords
        }

    def choose(self, most: int) -> list[Buzzword]:
        candidates = [
            candidate
            for evidence in self._counts.significant()
            if (candidate := self._candidate(evidence)) and self._is_a_trend(candidate)
        ]
        chosen: list[_Candidate] = []
        for candidate in candidates:
            if len(chosen) == most:
                break
            if not self._is_news(candidate, chosen) or _is_shared_word(candidate, candidates):
                continue
            named = self._sharper(candidate, candidates, chosen) or self._full_name(candidate)
            if self._is_news(named, chosen):
                chosen.append(named)
        return sorted(map(self._rise, chosen), key=lambda rise: -rise.strength)

    def _candidate(self, evidence: Evidence) -> _Candidate | None:
        ids = [self._history.ids[title] for title in evidence.recent_titles]
        self._papers |= self._find_papers(set(ids) - self._papers.keys())
        papers = [self._papers[paper_id] for paper_id in ids]
        term = term_with_key(evidence.key, papers[0].title)
        return _Candidate(term, evidence, papers) if term else None

    def _is_a_trend(self, candidate: _Candidate) -> bool:
        term, evidence = candidate.term, candidate.evidence
        if has_loose_end(term, candidate.titles):
            return False
        # Common words make a name, such as `One for All`, when they were never put so before.
        is_coined = len(term) > 1 and evidence.count >= _RATIO_OF_A_COINAGE * max(1, evidence.usual)
        if is_empty_talk(term) and (not is_coined or leads_on(term, candidate.titles)):
            return False
        if is_contest(candidate.papers) or not self._stands_out(candidate):
            return False
        independent = evidence.without(evidence.recent_titles[sequels(candidate.papers)])
        # Series are taken out of the window but not out of its past, so the bar is lower.
        bar = self._counts.threshold(evidence.key) - 1
        return independent.count >= FEWEST_TITLES and independent.strength >= bar

    def _stands_out(self, candidate: _Candidate) -> bool:
        """Real titles are clumpier than chance, in two ways that the test knows nothing of."""
        evidence = candidate.evidence
        # A workshop's proceedings arrive together: a small burst must last a second week.
        weeks_seen = len(set(self._history.age_of_title[evidence.recent_titles]))
        if evidence.count < _FEWEST_IN_A_BURST and weeks_seen == 1:
            return False
        if len(candidate.term) > 1 or evidence.strength >= _STRENGTH_BEYOND_DOUBT:
            return True
        # Plain words such as `hybrid` drift in and out of fashion.
        if evidence.strength < _STRENGTH_OF_A_WORD or evidence.count < 2 * evidence.usual:
            return False
        return not _is_plain_word(candidate) or self._has_a_theme(candidate)

    def _has_a_theme(self, candidate: _Candidate) -> bool:
        """Whether its titles are about one thing, as those with `filter` or `positive` are not."""
        titles, weeks = candidate.titles, candidate.evidence.weeks
        others = Counter(word for title in titles for word in set(term_of(title)) - EMPTY_WORDS)
        return any(
            number / len(titles) >= 2 * self._counts.share(key_of((word,)), 0, weeks)
            for word, number in others.items()
            if number >= _SHARE_OF_A_THEME * len(titles) and word not in candidate.term
        )

    def _is_news(self, candidate: _Candidate, chosen: Sequence[_Candidate]) -> bool:
        evidence = candidate.evidence
        if any(candidate.overlaps(other) for other in chosen):
            return False
        told = [other.evidence.key for other in chosen]
        if evidence.key not in self._announced:
            told += self._announced
        elif not self._has_climbed(evidence):
            return False
        for key in told:
            titles = self._counts.titles_with(key)
            if _share(evidence.recent_titles, titles) >= 0.5 and self._is_whole(evidence, titles):
                return False
            evidence = evidence.given(titles)
        return evidence.strength >= max(_STRENGTH_OF_ITS_OWN, candidate.evidence.strength / 2)

    def _is_whole(self, evidence: Evidence, titles: Numbers) -> bool:
        """Whether it fills most of these titles in its window, and so is their term renamed."""
        recent = titles[self._history.age_of_title[titles] < evidence.weeks]
        return _share(recent, evidence.recent_titles) >= 0.5

    def _has_climbed(self, evidence: Evidence) -> bool:
        age, window = self._announced[evidence.key]
        then = max(
            self._counts.share(evidence.key, age, weeks) for weeks in (min(2, window), window)
        )
        since = min(age, evidence.weeks)
        count = self._counts.per_week(evidence.key)[:since].sum()
        expected = then * self._history.papers[:since].sum()
        return bool(
            count
            >= max(
                _FURTHER_CLIMB * expected, expected + _STANDARD_ERRORS_OF_A_CLIMB * sqrt(expected)
            )
        )

    def _sharper(
        self, broad: _Candidate, candidates: Sequence[_Candidate], chosen: Sequence[_Candidate]
    ) -> _Candidate | None:
        """`vision transformer`, when it rises about as clearly as `transformer` and faster."""
        for other in candidates:
            if (
                other.term != broad.term
                and contains(other.term, broad.term)
                and other.evidence.strength >= _STRENGTH_SHARE_OF_A_PHRASE * broad.evidence.strength
                and other.evidence.given(broad.evidence.titles).strength
                >= _STRENGTH_BEYOND_ITS_WORD
                and self._is_news(other, chosen)
            ):
                return self._full_name(other)
        return None

    def _full_name(self, candidate: _Candidate) -> _Candidate:
        """`gaussian splatting` for `splatting`."""
        names = list(self._longer_names(candidate))
        return max(names, key=lambda name: (len(name.term), len(name.papers)), default=candidate)

    def _longer_names(self, candidate: _Candidate) -> Iterator[_Candidate]:
        short = candidate.evidence
        phrases = Counter(term for title in candidate.titles for term in set(terms_in(title)))
        for term, number in sorted(phrases.items()):
            if len(term) <= len(candidate.term) or not contains(term, candidate.term):
                continue
            if 3 * number < len(candidate.titles):
                continue
            if not len(self._counts.titles_with(key_of(term))):
                continue
            evidence = self._counts.evidence(key_of(term), short.weeks)
            if evidence.count < FEWEST_TITLES or evidence.excess < _SHARE_OF_A_NAME * short.excess:
                continue
            longer = self._candidate(evidence)
            if longer and not has_loose_end(term, longer.titles):
                yield longer

    def _rise(self, candidate: _Candidate) -> Buzzword:
        evidence = candidate.evidence
        weeks = min(_CURVE_WEEKS, max(self._history.ages) + 1)
        return Buzzword(
            term=spelling(candidate.term, candidate.titles),
            count=evidence.count,
            usual=round(evidence.usual, 1),
            weeks=evidence.weeks,
            strength=round(evidence.strength, 1),
            curve=tuple(self._counts.per_week(evidence.key)[:weeks][::-1].tolist()),
            examples=self._examples(candidate.papers),
        )

    def _examples(self, papers: Sequence[Paper]) -> tuple[Paper, ...]:
        """This week's papers first, from the term's main subject, with titles that fit a post."""
        subjects = Counter(paper.categories[:1] for paper in papers)
        ranked = sorted(
            (paper for paper in papers if not paper.withdrawn),
            key=lambda paper: (
                paper.day < self._history.week,
                -subjects[paper.categories[:1]],
                abs(len(paper.title) - _BEST_TITLE_LENGTH),
                paper.id,
            ),
        )
        return tuple(ranked[:_EXAMPLES])


def _is_plain_word(candidate: _Candidate) -> bool:
    """Neither new to titles, nor spelt as a name such as `CLIP` or `3D`."""
    evidence = candidate.evidence
    is_new = (
        2 * evidence.count >= len(evidence.titles)
        and evidence.count >= _RATIO_OF_A_NEW_WORD * evidence.usual
    )
    return not is_new and not is_spelt_as_a_name(spelling(candidate.term, candidate.titles))


def _is_shared_word(broad: _Candidate, candidates: Sequence[_Candidate]) -> bool:
    """An old word that only rises as part of several names, each of which will have its turn."""
    names = [
        other for other in candidates if contains(other.term, broad.term) and other is not broad
    ]
    if len(names) < 2 or _RATIO_OF_A_COINAGE * broad.evidence.usual < broad.evidence.count:
        return False
    rest = broad.evidence.without(np.concatenate([name.evidence.titles for name in names]))
    return rest.excess < (1 - _SHARE_OF_A_NAME) * broad.evidence.excess


def _share(titles: Numbers, among: Numbers) -> float:
    return float(np.isin(titles, among).mean()) if len(titles) else 0
