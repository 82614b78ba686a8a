import re
from datetime import UTC, date, datetime, timedelta

import lxml.html
import pytest

from brundage.domain import Pick, Verdict
from brundage.models.hit_rate import hit_rate_history
from brundage.scoring.card import Card, Validation
from brundage.store.models import add_version, use_version
from brundage.store.picks import save_picks
from tests.support.papers import make_paper, weekdays
from tests.support.site import build, contents, text_of
from tests.support.stored_editions import make_day, store_editions

DAYS = weekdays(date(2026, 2, 2), 25)
PAPERS = {
    day: [make_paper(f"2602.{number:03}{rank:02}", day) for rank in range(50)]
    for number, day in enumerate(DAYS)
}


def follow(bot, judged=20, learnt_until=date(2026, 1, 30), validation=None):
    """A curator who picks each day's first five papers, and has been through `judged` days."""
    bot.configure(feeds={"main": {"model": "ada", "on_site": True}})
    bot.clock.time = datetime(2026, 3, 6, 12, tzinfo=UTC)
    bot.store(paper for papers in PAPERS.values() for paper in papers)
    card = Card(
        curator="ada",
        kind="logistic",
        trained_at=datetime(2026, 2, 1, tzinfo=UTC),
        first_day=date(2025, 6, 2),
        last_day=learnt_until,
        papers=9000,
        picks=450,
        uses_authors=True,
        validation=validation,
    )
    with bot.context() as context, context.db.write() as tx:
        use_version(tx, "ada", add_version(tx, "ada", card.model_dump(mode="json"), b""))
    pick(bot, *(Pick(paper.id, day) for day in DAYS[:judged] for paper in PAPERS[day][:5]))


def pick(bot, *picks):
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "ada", picks)


def edition(day, verdicts=None, **fields):
    """Four papers, of which the curator picks the first."""
    return make_day(PAPERS[day][4:8], verdicts, **{"model": "ada", "papers_read": 50} | fields)


def record_of(bot, **window):
    with bot.context() as context:
        return hit_rate_history(context, "main", **window)


def test_picks_are_checked_on_judged_days_alone(any_bot):
    follow(any_bot)
    store_editions(any_bot, *map(edition, DAYS))

    record = record_of(any_bot)

    assert (record.total.editions, record.total.picks, record.total.hits) == (20, 80, 20)
    assert record.total.chance == pytest.approx(0.1)
    assert (record.unjudged_editions, record.last_picked) == (5, DAYS[19])
    assert record.between(DAYS[0], DAYS[4]).picks == 20
    assert record_of(any_bot, since=DAYS[15]).total.picks == 20


def test_the_page_gives_the_shares_but_names_no_paper(bot):
    follow(bot)
    store_editions(bot, *map(edition, DAYS))

    page = build(bot) / "feeds/main/record.html"

    text = text_of(page)
    assert "25% of its picks were chosen by its curator too: 20 of 80, in 20 editions" in text
    assert "10% is what papers drawn at random" in text
    assert "learnt from 450 picks" in text
    assert "trained on 1 February 2026" in text
    assert "2602." not in page.read_text()


def test_a_private_curator_and_their_picks_show_only_if_the_operator_says_so(any_bot):
    follow(any_bot)
    store_editions(any_bot, *map(edition, DAYS))
    hit = PAPERS[DAYS[0]][4]
    page = any_bot.folder / "public" / f"feeds/main/{hit.day}.html"

    assert "set curator_name" in any_bot.run("site", any_bot.folder / "public").err
    for text in contents(build(any_bot)).values():
        assert not re.search(r"\bada\b|Chosen by", text)

    any_bot.configure(feeds={"main": {"curator_name": "The Reading Group"}})
    build(any_bot)
    assert "the taste of The Reading Group" in text_of(page)
    assert "Chosen by" not in text_of(page)

    any_bot.configure(feeds={"main": {"show_hits": True}})
    build(any_bot)
    marked = lxml.html.parse(page).xpath("//li[contains(., 'Chosen by The Reading Group')]/@id")
    assert marked == [hit.id]

    any_bot.configure(feeds={"main": {"model": "daily-papers"}})
    build(any_bot)
    assert "Reading Group" not in text_of(page)
    assert "Chosen by" not in text_of(page)


@pytest.mark.parametrize(("hit_rate", "figure"), [(0.7, "70% of each day’s ten"), (None, "54% of")])
def test_until_a_day_is_fair_the_page_leads_with_the_models_own_trial(bot, hit_rate, figure):
    held_out = {"first_day": date(2026, 1, 5), "last_day": date(2026, 1, 30), "papers": 900}
    trial = Validation(**held_out, picks=54, average_precision=0.54, chance=0.06, hit_rate=hit_rate)
    follow(bot, learnt_until=DAYS[-1], validation=trial)
    store_editions(bot, *map(edition, DAYS))

    text = text_of(build(bot) / "feeds/main/record.html")

    assert figure in text
    assert re.findall(r"[\d.]+%", text) == [figure[:3], "6.0%"]


def test_today_is_never_judged(bot):
    follow(bot, judged=25)
    store_editions(bot, *map(edition, DAYS))

    assert record_of(bot).judged[-1][0] == bot.clock.now().date() - timedelta(1)


def test_with_no_picks_nothing_is_claimed(bot):
    follow(bot, judged=0)
    store_editions(bot, *map(edition, DAYS))

    text = text_of(build(bot) / "feeds/main/record.html")

    assert "None of its picks can be checked yet" in text
    assert "%" not in text


def test_an_operators_review_does_not_flatter_the_record(any_bot):
    follow(any_bot)
    day = DAYS[3]
    verdicts = [Verdict.PASSED, Verdict.DROPPED, Verdict.ADDED, Verdict.BELOW_THRESHOLD]
    store_editions(any_bot, edition(day, verdicts))
    pick(any_bot, Pick(PAPERS[day][5].id, day, liked=False), Pick(PAPERS[day][6].id, DAYS[-1]))

    record = record_of(any_bot)

    assert (record.total.picks, record.total.hits) == (2, 1)
    assert record.total.chance == pytest.approx(0.1)
    assert record.last_picked == DAYS[19]


def test_days_that_the_model_was_trained_on_are_kept_apart(bot):
    follow(bot, learnt_until=DAYS[4])
    store_editions(bot, *map(edition, DAYS))

    record = record_of(bot)

    assert (record.seen.editions, record.total.editions) == (5, 15)
    assert "no fair test" in text_of(build(bot) / "feeds/main/record.html")


def test_editions_of_a_version_that_is_gone_count_only_if_made_in_time(bot):
    follow(bot)
    store_editions(bot, *(edition(DAYS[n], model_version=7) for n in (0, 19)))

    record = record_of(bot)

    assert ([day for day, _ in record.judged], record.seen.editions) == ([DAYS[19]], 1)


def test_held_editions_and_other_models_do_not_count(bot):
    follow(bot)
    store_editions(bot, edition(DAYS[0]), edition(DAYS[1], model="other"))
    store_editions(bot, edition(DAYS[2]), awaiting_approval=True)

    assert [day for day, _ in record_of(bot).judged] == [DAYS[0]]


def test_a_catch_up_counts_once_all_its_days_are_judged(bot):
    follow(bot)
    catch_ups = (edition(DAYS[n], first_day=DAYS[n - 1], papers_read=100) for n in (5, 20))
    store_editions(bot, *catch_ups)

    record = record_of(bot)

    assert [day for day, _ in record.judged] == [DAYS[5]]
    assert record.total.chance == pytest.approx(0.1)


def test_a_paper_added_to_another_curators_feed_is_still_this_curators_choice(any_bot):
    follow(any_bot)
    added = make_day(PAPERS[DAYS[3]][4:5], [Verdict.ADDED], feed="other", model="bob")
    store_editions(any_bot, edition(DAYS[3]), added)

    assert record_of(any_bot).total.hits == 1
