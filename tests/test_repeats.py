"""Running a series: the next occurrence, the reminders' instants and the description."""

import random
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.schedule import scheduled
from assistant.tasks.occurrences import after
from assistant.tasks.repeat_words import describe
from assistant.tasks.repeats import following, settle
from assistant.tasks.task import Task

pytestmark = pytest.mark.in_process


def at(moment, zone="America/New_York"):
    return datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone))


NOW = at("2027-01-04 08:00")


def series(phrase, now=NOW, **fields):
    task = scheduled(Task(title="Chore", created_at=now), phrase, now)
    return replace(task, **fields)


def days(task, limit, now=NOW):
    found = []
    while task and len(found) < limit:
        found.append(task.due_date)
        task = following(task, now)
    return found


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("monthly on the 31st", "2027-01-31 2027-02-28 2027-03-31 2027-04-30"),
        ("monthly on the 30th", "2027-01-30 2027-02-28 2027-03-30 2027-04-30"),
        ("yearly from 29 Feb 2028", "2028-02-29 2029-02-28 2030-02-28 2031-02-28"),
        ("every 2 weeks on Mon and Thu", "2027-01-04 2027-01-07 2027-01-18 2027-01-21"),
        ("every Friday 2 times", "2027-01-08 2027-01-15"),
        ("daily at 9pm until Wednesday", "2027-01-04 2027-01-05 2027-01-06"),
    ],
)
def test_occurrences(phrase, expected):
    assert " ".join(map(str, days(series(phrase), 4))) == expected


def test_the_wall_clock_is_kept_across_a_clock_change():
    now = at("2027-03-09 19:30")
    task = following(series("every Tuesday 7pm"), now)
    assert task.due_moment(now.tzinfo) == datetime(2027, 3, 16, 23, tzinfo=UTC)


def test_a_daily_task_moves_on_at_a_clock_change():
    now = at("2027-10-02 09:00", "Australia/Sydney")
    assert following(series("daily", now), now).due_date == date(2027, 10, 3)


def test_moving_one_occurrence_leaves_the_series_alone():
    task = series("every Monday 9am", slot_date=date(2027, 1, 4), slot_time="09:00", postponed=1)
    moved = replace(task, due_date=date(2027, 1, 6), due_time="15:00")
    expected = series("every Monday 9am", due_date=date(2027, 1, 11))
    assert following(moved, at("2027-01-06 15:05")) == expected


def test_a_neglected_series_comes_back_once():
    task = following(series("every other Tuesday"), at("2127-01-01 12:00"))
    assert date(2127, 1, 1) <= task.due_date < date(2127, 1, 15)
    assert (task.due_date - date(2027, 1, 5)).days % 14 == 0


def test_missed_occurrences_use_up_a_count():
    task = series("daily 5 times")
    assert following(task, at("2027-01-07 12:00")).repeat == "FREQ=DAILY;COUNT=2"
    assert following(task, at("2027-01-09 12:00")) is None


def test_counting_from_completion_unless_skipped():
    task, now = series("every! 3 days"), at("2027-01-06 12:00")
    assert following(task, now).due_date == date(2027, 1, 9)
    assert following(task, now, skip=True).due_date == date(2027, 1, 7)


def test_the_deadline_and_the_hiding_move_along():
    task = series("every Friday", deadline=date(2027, 1, 10), hidden_until=date(2027, 1, 7))
    moved = following(task, NOW)
    assert (moved.deadline, moved.hidden_until) == (date(2027, 1, 17), date(2027, 1, 14))


def test_a_series_in_another_zone_follows_that_clock():
    task = following(series("every Monday 3pm London time"), at("2027-03-14 12:00"))
    assert (task.due_time, task.due_at) == ("11:00", datetime(2027, 3, 15, 15, tzinfo=UTC))


def test_hours_are_elapsed_time():
    now = at("2027-11-07 00:00")
    first, second, third = (each.start for each in islice(after(series("hourly", now), now), 3))
    assert second - first == third - second == timedelta(hours=1)


@pytest.mark.parametrize(
    "rule",
    [
        "",
        "weekly",
        "FREQ=SECONDLY",
        "FREQ=DAILY;INTERVAL=0",
        "FREQ=DAILY;UNTIL=soon",
        "FREQ=WEEKLY;BYDAY=XX",
        "FREQ=DAILY;BYHOUR=9,17",
        "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=DAILY;INTERVAL=7;BYDAY=TU",
    ],
)
def test_a_malformed_or_impossible_rule_is_refused(rule):
    with pytest.raises(UserError):
        settle(rule, NOW.date())


def test_counting_from_each_occurrence_gives_the_same_series():
    rng = random.Random(1)
    patterns = ["DAILY", "WEEKLY;BYDAY=SU,WE", "MONTHLY", "MONTHLY;BYDAY=-1FR", "YEARLY"]
    for _ in range(100):
        start = datetime(2028, rng.randint(1, 12), 1) - timedelta(rng.randint(0, 4))
        rule = settle(
            f"RRULE:FREQ={rng.choice(patterns)};INTERVAL={rng.randint(1, 3)}", start.date()
        )
        expected = [moment.date() for moment in islice(rrulestr(rule, dtstart=start), 8)]
        assert days(series("daily", repeat=rule, due_date=expected[0]), 8) == expected
        assert settle(rule, expected[-1]) == rule


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("daily", "every day"),
        ("weekdays", "every weekday"),
        ("every other tue", "every other Tuesday"),
        ("every 3 weeks on mon, wed, fri", "every 3 weeks on Monday, Wednesday and Friday"),
        ("every 31st", "monthly on the last day"),
        ("every 30th", "monthly on the 30th"),
        ("every last Friday", "monthly on the last Friday"),
        ("every 3 March", "yearly on the 3rd of March"),
        ("weekly until 1 March", "weekly, until 1 Mar 2027"),
        ("every! 3 days 5 times", "3 days after it is done, 4 more times"),
    ],
)
def test_descriptions(phrase, words):
    assert describe(series(phrase)) == words
