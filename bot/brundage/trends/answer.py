"""The long view: which words and subjects grew, and the curves of those that the user names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from brundage.context import Context
from brundage.errors import InputError
from brundage.store.papers import papers_per_day
from brundage.store.terms import Field, texts_of
from brundage.text.categories import canonical_category
from brundage.text.cleaning import one_line
from brundage.trends.census import Census, take_census
from brundage.trends.grammar import EMPTY_WORDS, contains, has_loose_end, is_a_prefix, is_empty_talk
from brundage.trends.index import Keys, Numbers, key_of, term_with_key
from brundage.trends.measures import pairs_compared, ranking, score_change, score_typical
from brundage.trends.periods import Period, periods_of
from brundage.trends.question import By, Of, Per, Question
from brundage.trends.recount import blocks_between, catch_up, tally_between
from brundage.trends.study import Row, Study
from brundage.trends.subjects import in_topic, names_in, subject_or_topic, topics_in
from brundage.trends.surprise import Floats
from brundage.trends.tally import Tally, commonest_terms
from brundage.trends.words import LONGEST_TERM, Term, spelling, term_of

# Most nominees turn out to be scraps such as `learning for`, or parts of one another.
_NOMINEES_PER_ROW = 8
_SPARE_NOMINEES = 60
# A word gives way to a phrase that accounts for this much of it.
_SHARE_OF_A_NAME = 0.8
_MOST_COUNTS_WEIGHED = 1_000_000
_MOST_NAMES = 100


def study(context: Context, question: Question) -> Study:
    if question.topic:
        topics = map(subject_or_topic, question.topic.split())
        question = replace(question, topic=" ".join(topics))
    elif question.by is By.TYPICAL and not question.names:
        raise InputError("--by typical needs a --topic, such as physics or cs.CL.")
    if len(question.names) > _MOST_NAMES:
        raise InputError(f"Name at most {_MOST_NAMES} terms or subjects at once.")
    return _Inquiry(context, question).answer()


class _Inquiry:
    def __init__(self, context: Context, question: Question) -> None:
        self.context, self.question = context, question
        self.field: Field = "abstract" if question.abstracts else "title"
        with context.db.read() as tx:
            days = papers_per_day(tx, question.first, question.last)
        if not days:
            raise InputError(
                "No papers are stored for that range. Store some with `brundage import FILE` or "
                "`brundage backfill --since DATE`."
            )
        self.per = question.per or (Per.YEAR if min(days).year < max(days).year else Per.MONTH)
        self.periods = periods_of(days, question.first, question.last, self.per)

    def answer(self) -> Study:
        question = self.question
        names = [_subject_or_term(name, question.of) for name in question.names]
        catch_up(self.context, self.field, self.periods[0].first, self.periods[-1].last)
        if names:
            census, rows = self._named(names)
        elif question.of is Of.WORDS:
            census, rows = self._top_words()
        else:
            census, rows = self._top_subjects()
        papers = tuple(census.papers[:-1].tolist())
        return Study(question, self.per, tuple(self.periods), papers, tuple(rows))

    def _named(self, names: Sequence[str | Term]) -> tuple[Census, list[Row]]:
        terms = list(dict.fromkeys(name for name in names if isinstance(name, tuple)))
        keys = np.array([key_of(term) for term in terms], np.uint64)
        census = self._census(keys, with_subjects=len(terms) < len(set(names)))
        subjects, rows = census.subjects(names_in), []
        for name, typed in dict(zip(names, self.question.names, strict=True)).items():
            if isinstance(name, str):
                shown, counts = name, subjects.get(name, np.zeros_like(census.papers))
            else:
                texts = self._texts(census, terms.index(name))
                shown = spelling(name, texts) if texts else one_line(typed)
                counts = census.terms[terms.index(name)]
            rows.append(Row(shown, tuple(counts[:-1].tolist())))
        return census, rows

    def _top_subjects(self) -> tuple[Census, list[Row]]:
        census = self._census(np.empty(0, np.uint64), with_subjects=True)
        listed: Callable[[str], Iterable[str]] = (
            topics_in if self.question.of is Of.TOPICS else str.split
        )
        subjects = census.subjects(lambda categories: set(listed(categories)))
        names = list(subjects)
        counts = np.array(list(subjects.values()), np.int64).reshape(-1, len(census.papers))
        ranked = [replace(row, name=names[n]) for n, row in self._ranked(counts, census.papers)]
        return census, ranked[: self.question.top]

    def _top_words(self) -> tuple[Census, list[Row]]:
        keys = self._nominees()
        census = self._census(keys, with_subjects=False)
        named: dict[Term, Row] = {}
        for number, row in self._ranked(census.terms, census.papers):
            texts = self._texts(census, number)
            term = term_with_key(int(keys[number]), texts[0]) if texts else None
            if term and not _is_a_scrap(term, texts):
                named[term] = replace(row, name=spelling(term, texts))
            if len(named) == 3 * self.question.top + 10:
                break
        rows = [row for term, row in named.items() if not _is_part_of_a_name(term, named)]
        return census, rows[: self.question.top]

    def _nominees(self) -> Keys:
        """The terms that rank best by the tallies, whose counts may be a few short."""
        topic = self.question.topic
        tallies = [self._tally(period, topic) for period in self.periods]
        keys = commonest_terms(tallies, _MOST_COUNTS_WEIGHED // len(tallies))
        keys = keys[~np.isin(keys, np.array([key_of((word,)) for word in EMPTY_WORDS], np.uint64))]
        counts = np.zeros((len(keys), len(tallies) + 1), np.int64)
        for column, tally in enumerate(tallies):
            counts[:, column] = tally.counts_of(keys)
        papers = np.array([*(tally.papers for tally in tallies), 0])
        if self.question.by is By.TYPICAL:
            overall = [self._tally(period, "") for period in self.periods]
            everywhere = sum(tally.counts_of(keys) for tally in overall)
            counts[:, -1] = (everywhere - counts.sum(axis=1)).clip(min=0)
            papers[-1] = sum(tally.papers for tally in overall) - papers.sum()
        self._check_there_are_papers(papers)
        most = _NOMINEES_PER_ROW * self.question.top + _SPARE_NOMINEES
        return keys[[number for number, _ in islice(self._ranked(counts, papers), most)]]

    def _ranked(self, counts: Numbers, papers: Numbers) -> Iterator[tuple[int, Row]]:
        """The number and figures of each row that has a score, best first."""
        by, inside = self.question.by, counts[:, :-1]
        totals = inside.sum(axis=1)
        if by in (By.TOTAL, By.TYPICAL):
            values = shown = totals
            if by is By.TYPICAL:
                values, shown = self._typical(totals, counts[:, -1], papers)
            for number in ranking(values):
                yield number, Row("", tuple(inside[number].tolist()), shown[number].item())
            return
        if not (pairs := pairs_compared(by, self.periods, papers[:-1])):
            raise InputError(
                f"There are not two {self.per}s with enough papers to compare. Widen the range, "
                "or try a shorter --per."
            )
        values, best = score_change(by, inside, self.periods, papers, pairs)
        for number in ranking(values):
            start, end = (self.periods[column].label for column in pairs[best[number]])
            yield (
                number,
                Row("", tuple(inside[number].tolist()), values[number].item(), (start, end)),
            )

    def _typical(self, inside: Numbers, outside: Numbers, papers: Numbers) -> tuple[Floats, Floats]:
        if not papers[-1]:
            raise InputError(
                f"Every stored paper is in {self.question.topic}, so there is nothing to set it "
                "against. Name a subject instead, such as cs.CL."
            )
        return score_typical(inside, int(papers[:-1].sum()), outside, int(papers[-1]))

    def _tally(self, period: Period, topic: str) -> Tally:
        return tally_between(self.context, self.field, period.first, period.last, topic)

    def _census(self, keys: Keys, *, with_subjects: bool) -> Census:
        chosen = partial(in_topic, self.question.topic)
        with self.context.db.read() as tx:
            blocks = blocks_between(tx, self.field, self.periods[0].first, self.periods[-1].last)
            census = take_census(blocks, self.periods, chosen, keys, with_subjects=with_subjects)
        self._check_there_are_papers(census.papers)
        return census

    def _check_there_are_papers(self, papers: Numbers) -> None:
        if not papers[:-1].any():
            where = f" in {self.question.topic}" if self.question.topic else ""
            raise InputError(f"No {self.field}s{where} are stored for that range.")

    def _texts(self, census: Census, number: int) -> list[str]:
        with self.context.db.read() as tx:
            return texts_of(tx, self.field, census.samples[number])


def _subject_or_term(name: str, of: Of) -> str | Term:
    """`cs.LG` and `hep-th` can only be subjects; `physics` is a word unless subjects are asked."""
    if of is not Of.WORDS or (canonical_category(name) and not name.isalpha()):
        return subject_or_topic(name)
    if not 0 < len(term := term_of(name)) <= LONGEST_TERM:
        raise InputError(f"{name[:60]!r} is not a term: give one to {LONGEST_TERM} words.")
    return term


def _is_a_scrap(term: Term, texts: Sequence[str]) -> bool:
    return is_empty_talk(term) or has_loose_end(term, texts) or is_a_prefix(term, texts)


def _is_part_of_a_name(term: Term, rows: dict[Term, Row]) -> bool:
    def size(row: Row) -> float:
        return row.score if row.compared and row.score else sum(row.counts)

    least = _SHARE_OF_A_NAME * size(rows[term])
    return any(
        other != term and size(row) >= least and contains(other, term)
        for other, row in rows.items()
    )
