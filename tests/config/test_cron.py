from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.config.cron import cron

NEW_YORK = ZoneInfo("America/New_York")


def moments(line, start, days):
    schedule, moment = cron(line, NEW_YORK.key), start
    while (moment := schedule.after(moment)) < start + timedelta(days):
        yield moment.astimezone(NEW_YORK)


@pytest.mark.parametrize(
    ("weekdays", "names"),
    [
        ("1-5", "Mon Tue Wed Thu Fri"),
        ("0-4", "Sun Mon Tue Wed Thu"),
        ("SUN-thu", "Sun Mon Tue Wed Thu"),
        ("0", "Sun"),
        ("7", "Sun"),
        ("5-7", "Sun Fri Sat"),
        ("fri-mon", "Sun Mon Fri Sat"),
        ("*/2", "Sun Tue Thu Sat"),
        ("1,3-4", "Mon Wed Thu"),
    ],
)
def test_weekdays_mean_what_cron_users_expect(weekdays, names):
    sunday = datetime(2026, 2, 1, tzinfo=NEW_YORK)
    found = moments(f"0 9 * * {weekdays}", sunday, 7)
    assert " ".join(f"{moment:%a}" for moment in found) == names


def test_a_day_and_a_weekday_are_alternatives():
    found = moments("0 9 4 * mon", datetime(2026, 2, 1, tzinfo=NEW_YORK), 10)
    assert [moment.day for moment in found] == [2, 4, 9]


@pytest.mark.parametrize("line", ["30 1 * * *", "30 2 * * *", "45 22 * * *"])
def test_each_day_of_a_year_has_one_run_whatever_the_clocks_do(line):
    found = moments(line, datetime(2026, 1, 1, tzinfo=NEW_YORK), 365)
    assert [moment.timetuple().tm_yday for moment in found] == list(range(1, 366))


@given(
    st.sampled_from(["30 1 * * *", "30 2 * * 0", "*/20 * * * *", "0 0 29 2 *", "0 6 1 * 1"]),
    st.sampled_from([datetime(2026, 3, 8, tzinfo=UTC), datetime(2026, 11, 1, tzinfo=UTC)]),
    st.integers(0, 24 * 60),
)
@example("30 2 * * 0", datetime(2026, 3, 8, tzinfo=UTC), 7 * 60 + 10)
def test_now_lies_between_the_latest_run_and_the_next(line, day, minutes):
    schedule, now = cron(line, NEW_YORK.key), day + timedelta(minutes=minutes)
    assert schedule.latest(now) <= now < schedule.after(now)
    assert schedule.after(schedule.latest(now)) == schedule.after(now)


@pytest.mark.parametrize(
    ("setting", "value", "hint"),
    [
        ("daily", "22:45", "five fields"),
        ("daily", "0 25 * * *", "crontab line"),
        ("weekly", "0 9 * * 8", "not a weekday"),
        ("weekly", "0 9 * * */0", "crontab line"),
        ("sync", "0 0 30 2 *", "never comes"),
        ("timezone", "Europe/Berln", "did you mean Europe/Berlin"),
    ],
)
def test_a_bad_time_is_named(bot, setting, value, hint):
    bot.configure(service={setting: value})
    error = bot.run("migrate", expect=2).err
    assert f"service.{setting}" in error
    assert hint in error
