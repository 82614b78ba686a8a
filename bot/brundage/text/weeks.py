"""Weeks run from Monday to Sunday, and go by their Monday."""

from datetime import date, timedelta


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def sunday_of(day: date) -> date:
    return min(monday_of(day), date.max - timedelta(6)) + timedelta(6)


def weeks_before(week: date, weeks: int) -> date:
    return max(week, date.min + timedelta(weeks=weeks)) - timedelta(weeks=weeks)
