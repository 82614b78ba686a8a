"""Two months of two feeds, with one of each thing that the site can show."""

from dataclasses import replace
from datetime import UTC, date, datetime

from brundage.domain import Pick, TermState, Verdict
from brundage.scoring.card import Card
from brundage.store.models import add_version, use_version
from brundage.store.picks import save_picks
from brundage.trends.growth import refresh_growth
from tests.support.papers import generate_papers, weekdays
from tests.support.site import HOSTILE
from tests.support.stored_editions import keep_curves, make_day, make_week, store_editions

DAYS = weekdays(date(2026, 1, 5), 40)
LINKS = {"Bluesky": "https://bsky.app/profile/example.org", HOSTILE: "https://example.org/?a&b"}
SOUGHT = "Schrödinger Bridges for Zebra Herding"
NEAR_MISS = "The Last Quagga"
YI_MA = "Bridgeable Gaps"
TUNING = "Fine-Tuning Policies Without Pretraining"
CUDA = "CUDA Agent: Writing Kernels"
MEANING = "Moltbook is a social network for agents."
_VERDICTS = [Verdict.PASSED, Verdict.FILLED_IN, Verdict.BELOW_THRESHOLD]


def fill(bot):
    robots = {"on_site": True, "title": "Robots", "topic": {"keywords": ["walking", "grasping"]}}
    bot.configure(feeds={"main": {"on_site": True}, "robots": robots}, site={"links": LINKS})
    listings = _listings()
    bot.store(paper for listing in listings for paper in listing)
    store_editions(bot, *_days(listings), *_weeks(listings[-1][:2]))
    keep_curves(bot, date(2025, 8, 11), {"Moltbook": (TermState.COOLED, [*[0] * 25, 21, 9, 2, 0])})
    with bot.context() as context:
        with context.db.write() as tx:
            use_version(tx, "daily-papers", add_version(tx, "daily-papers", _card(), b""))
            liked = [paper for listing in listings for paper in listing[::3]]
            save_picks(tx, "daily-papers", [Pick(paper.id, paper.day) for paper in liked])
        refresh_growth(context)


def _listings():
    listings = [[] for _ in DAYS]
    for paper in generate_papers(DAYS, 10):
        listing = listings[DAYS.index(paper.day)]
        if paper.day.month == 2 and len(listing) >= 7:
            paper = replace(paper, title=f"Humanoid {paper.title}", categories=("cs.RO",))
        listing.append(paper)
    changes = {
        (0, 0): {"title": SOUGHT, "abstract": "With ungulates.", "withdrawn": True},
        (0, 2): {"title": NEAR_MISS},
        (1, 0): {"title": YI_MA, "authors": ("Łukasz Sørensen", "Yi Ma")},
        (2, 0): {"title": TUNING, "authors": ("Yi Zhang", "Lei Ma"), "abstract": "Many maps."},
        (-2, 0): {"title": "Unbroken" * 20},
        (-1, 0): {"title": HOSTILE, "abstract": HOSTILE, "authors": (HOSTILE,)},
        (-1, 1): {
            "title": CUDA,
            "authors": (*(f"Author {number}" for number in range(12)), "Ali Behrouz"),
            "comments": "Project page: https://example.github.io/kernels",
        },
    }
    for (day, position), fields in changes.items():
        listings[day][position] = replace(listings[day][position], **fields)
    return listings


def _days(listings):
    *usual, wednesday, thursday, friday = listings
    catch_up = make_day([wednesday[0], thursday[1], thursday[0]], _VERDICTS, day=DAYS[-2])
    latest = make_day([*friday[:3], wednesday[3]], [*_VERDICTS, Verdict.MISSED])
    first, second, near_miss, missed = latest.entries
    second = replace(second, summary="Kernels get faster.", machine_written=True)
    topic = {"feed": "robots", "model": "topic", "model_version": None}
    return [
        *(make_day(listing[:3], _VERDICTS) for listing in usual),
        catch_up,
        replace(latest, entries=(first, second, missed, near_miss)),
        *(make_day(listings[index][1:2], **topic) for index in (11, 15, -1)),
    ]


def _weeks(examples):
    new = make_week(date(2026, 2, 2), examples, ["Moltbook"])
    defined = replace(new.buzzwords[0], meaning=MEANING, meaning_from=examples[1].id)
    later = make_week(date(2026, 2, 16), examples, [HOSTILE, "Moltbook 2", "Moltbook"])
    cooled = replace(later.buzzwords[-1], state=TermState.COOLED, change=-0.9, last_listed=new.day)
    return [
        replace(new, buzzwords=(defined,)),
        replace(later, buzzwords=(*later.buzzwords[:-1], cooled)),
        make_week(date(2026, 2, 23), [], []),
    ]


def _card():
    """Trained before the first edition, so that every day is a fair test."""
    return Card(
        curator="daily-papers",
        kind="logistic",
        trained_at=datetime(2026, 1, 1, tzinfo=UTC),
        first_day=date(2025, 6, 2),
        last_day=date(2025, 12, 31),
        papers=9000,
        picks=450,
        uses_authors=True,
    ).model_dump(mode="json")
