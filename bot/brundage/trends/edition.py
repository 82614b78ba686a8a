"""Choosing a week's buzzwords, and describing each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from brundage.domain import Buzzword, CountedIn, Paper, TermState
from brundage.trends.candidates import Candidate, Reading
from brundage.trends.index import key_of
from brundage.trends.lives import LEVEL_WEEKS, Mention, movement
from brundage.trends.meaning import companions, definition, expansion_of, in_rising_sense
from brundage.trends.names import as_written, counted_term
from brundage.trends.new_names import new_names
from brundage.trends.rises import new_terms
from brundage.trends.words import term_of, terms_in

Readings = Mapping[CountedIn, Reading]
Score = Callable[[Sequence[Paper]], Sequence[float]]

CURVE_WEEKS = 26
_TERMS_WORTH_A_POST = 3
_EXAMPLES, _MOST_SCORED = 3, 20
_FEWEST_READ, _RECENT_PAPERS_READ, _EARLIEST_PAPERS_READ = 40, 100, 10


def choose_buzzwords(
    readings: Readings, followed: Mapping[int, Mention], most: int, score: Score
) -> list[Buzzword]:
    """Newcomers have the first claim on the room. `followed` has the past year's terms."""
    new = [_newcomer(candidate) for candidate in _newcomers(readings, followed, most)]
    moved = _movers(readings, followed, _TERMS_WORTH_A_POST - len(new))
    states, fields = list(TermState), list(CountedIn)
    chosen = sorted(
        [*new, *moved][:most],
        key=lambda each: (states.index(each.state), fields.index(each.counted_in), -each.strength),
    )
    return [_described(buzzword, readings, score) for buzzword in chosen]


def _newcomers(readings: Readings, followed: Mapping[int, Mention], most: int) -> list[Candidate]:
    in_titles = [
        key for key, mention in followed.items() if mention.buzzword.counted_in is CountedIn.TITLES
    ]
    told = [(readings.get(each.buzzword.counted_in), key) for key, each in followed.items()]
    candidates = new_terms(readings[CountedIn.TITLES], in_titles, 2 * most)
    if abstracts := readings.get(CountedIn.ABSTRACTS):
        candidates += new_names(abstracts, [each.buzzword.term for each in followed.values()])
    chosen: list[Candidate] = []
    for candidate in candidates:
        if any(_is_the_same(candidate, reading, key) for reading, key in told):
            continue
        if not any(map(candidate.overlaps, chosen)):
            chosen.append(candidate)
            told.append((candidate.reading, candidate.evidence.key))
    return sorted(chosen, key=lambda candidate: -candidate.evidence.strength)[:most]


def _is_the_same(candidate: Candidate, reading: Reading | None, key: int) -> bool:
    """The term with that key, or another name for it: each is in most of the other's papers."""
    if key == candidate.evidence.key:
        return True
    if not reading:
        return False
    titles = reading.counts.titles_with(key)
    ids = set(
        reading.ids_of(titles[reading.history.age_of_title[titles] < candidate.evidence.weeks])
    )
    shared = sum(paper.id in ids for paper in candidate.papers)
    return 2 * shared >= max(len(ids), len(candidate.papers))


def _newcomer(candidate: Candidate) -> Buzzword:
    reading, evidence = candidate.reading, candidate.evidence
    name = candidate.spelling
    if reading.counted_in is CountedIn.ABSTRACTS:
        name = as_written(name, [paper.abstract for paper in candidate.papers])
    return _counted(name, reading, evidence.weeks, evidence.strength)


def _movers(readings: Readings, followed: Mapping[int, Mention], wanted: int) -> list[Buzzword]:
    """All that clearly climbed or cooled, strongest first. Slight moves make up `wanted`."""
    clear: list[Buzzword] = []
    slight: list[Buzzword] = []
    for key, mention in followed.items():
        reading = readings.get(mention.buzzword.counted_in)
        moved = movement(reading.counts, key, mention) if reading else None
        if reading and moved:
            counted = _counted(mention.buzzword.term, reading, LEVEL_WEEKS, moved.strength)
            buzzword = replace(
                counted, state=moved.state, change=round(moved.change, 2), last_listed=mention.week
            )
            (clear if moved.clear else slight).append(buzzword)
    clear.sort(key=lambda buzzword: -buzzword.strength)
    slight.sort(key=lambda buzzword: (buzzword.state is TermState.COOLED, -buzzword.strength))
    return [*clear, *slight][: max(wanted, len(clear))]


def _counted(name: str, reading: Reading, weeks: int, strength: float) -> Buzzword:
    key = key_of(counted_term(name, reading.counted_in))
    evidence = reading.counts.evidence(key, weeks)
    shown = min(CURVE_WEEKS, max(reading.history.ages) + 1)
    curve = tuple(reading.counts.per_week(key)[:shown][::-1].tolist())
    usual = round(evidence.usual, 1)
    return Buzzword(
        name,
        evidence.count,
        usual,
        weeks,
        round(strength, 1),
        curve,
        (),
        counted_in=reading.counted_in,
    )


def _described(buzzword: Buzzword, readings: Readings, score: Score) -> Buzzword:
    reading, name = readings[buzzword.counted_in], buzzword.term
    holders = reading.counts.titles_with(key_of(counted_term(name, buzzword.counted_in)))
    recent = reading.papers_of(holders[: min(buzzword.count, _RECENT_PAPERS_READ)])
    recent = [paper for paper in recent if not paper.withdrawn]
    # What a term goes with, and means, shows better in more papers than a short window has.
    latest = reading.papers_of(
        holders[: max(len(recent), _FEWEST_READ if buzzword.last_listed else 0)]
    )
    all_titles = readings[CountedIn.TITLES].counts
    expansion = expansion_of(name, latest)
    company = companions(
        term_of(f"{name} {expansion}"),
        [paper.title for paper in latest],
        lambda other: all_titles.share(key_of(other), 0, buzzword.weeks),
    )
    typical = in_rising_sense(recent, company)
    sources = in_rising_sense(latest, company)
    if buzzword.counted_in is CountedIn.ABSTRACTS:
        # The paper that brought the name in is among the first to use it.
        sources = [*latest, *reading.papers_of(holders[-_EARLIEST_PAPERS_READ:])]
        about = [paper for paper in recent if term_of(name) in set(terms_in(paper.title))]
        typical = about or typical
    meaning, source = definition(name, expansion, company, sources)
    typical = typical[:_MOST_SCORED]
    ranked = sorted(zip(score(typical), typical, strict=True), key=lambda pair: -pair[0])
    return replace(
        buzzword,
        examples=tuple(paper for _, paper in ranked[:_EXAMPLES]),
        meaning=meaning,
        meaning_from=source,
        expansion=expansion,
        companions=tuple(company),
    )
