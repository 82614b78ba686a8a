"""Choosing a week's buzzwords."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil

from brundage.domain import Buzzword, CountedIn, TermState
from brundage.trends.candidates import Candidate, Reading, Readings
from brundage.trends.index import key_of
from brundage.trends.lives import LEVEL_WEEKS, Mention, movement
from brundage.trends.names import as_written, counted_term
from brundage.trends.new_names import new_names
from brundage.trends.rises import new_terms

CURVE_WEEKS = 26
_TERMS_WORTH_A_POST = 3
_CHANGE_WORTH_A_THIN_POST = 0.2
_SHARE_FOR_TITLES = 0.6


def choose_buzzwords(
    readings: Readings, followed: Mapping[int, Mention], most: int
) -> list[Buzzword]:
    """Newcomers have the first claim on the room. `followed` has the past year's terms."""
    new = [_newcomer(candidate) for candidate in _newcomers(readings, followed, most)]
    moved = _movers(readings, followed, _TERMS_WORTH_A_POST - len(new))
    states, fields = list(TermState), list(CountedIn)
    return sorted(
        [*new, *moved][:most],
        key=lambda each: (states.index(each.state), fields.index(each.counted_in), -each.strength),
    )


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
    return _shared_out(chosen, most)


def _shared_out(candidates: Sequence[Candidate], most: int) -> list[Candidate]:
    """In a crowded week titles get most of the room, and the newest names the rest."""
    terms = [each for each in candidates if each.reading.counted_in is CountedIn.TITLES]
    names = sorted((each for each in candidates if each not in terms), key=_novelty, reverse=True)
    first = ceil(_SHARE_FOR_TITLES * most)
    return [*terms[:first], *names, *terms[first:]][:most]


def _novelty(candidate: Candidate) -> float:
    counts = candidate.reading.counts.per_week(candidate.evidence.key)
    return float(counts[:LEVEL_WEEKS].sum() / counts.sum())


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
                counted,
                state=moved.state,
                change=round(moved.change, 2),
                last_listed=mention.week,
                meaning=mention.buzzword.meaning,
                meaning_from=mention.buzzword.meaning_from,
            )
            (clear if moved.clear else slight).append(buzzword)
    clear.sort(key=lambda buzzword: -buzzword.strength)
    slight.sort(key=lambda buzzword: -buzzword.strength)
    if len(clear) + len(slight) < wanted:
        slight = [each for each in slight if abs(each.change or 0) >= _CHANGE_WORTH_A_THIN_POST]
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
