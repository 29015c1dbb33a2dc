"""Rules as values and as RRULE text, and their occurrences, with dateutil as the judge."""

import random
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks import occurrences
from assistant.tasks.repeats import first_day, following, settle
from assistant.tasks.rrule import read_rule, write_rule
from assistant.tasks.rule import Frequency, Rule
from assistant.tasks.task import Task

ZONES = ["America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago"]
DAYS = [
    "DAILY",
    "DAILY;BYDAY=MO,TU,WE,TH",
    "DAILY;BYMONTH=3,4,10,11",
    "WEEKLY",
    "WEEKLY;BYDAY=TU,SU",
    "WEEKLY;BYDAY=MO,SA,SU;WKST=SU",
    "MONTHLY;BYMONTHDAY=1,14,-1",
    "MONTHLY;BYDAY=2SU,-1SU",
    "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=2,-1",
    "MONTHLY;BYMONTHDAY=13;BYDAY=FR,SA,SU",
    "YEARLY;BYMONTH=3,11;BYDAY=1SU",
    "YEARLY;BYYEARDAY=15,-200",
    "YEARLY;BYDAY=11SU",
    "YEARLY;BYWEEKNO=1,13;BYDAY=MO,SU",
]
# Some are in the hours that a clock change skips or repeats.
TIMES = [time(0), time(1, 30), time(2, 15), time(8), time(20), time(20, 30), time(23, 45)]


def at(moment, zone="America/New_York"):
    return datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone))


NOW = at("2027-01-04 08:00")


def series(rule, due="2027-01-04 09:00", **fields):
    day, _, clock = due.partition(" ")
    return Task(
        title="Chore",
        created_at=NOW,
        repeat=rule,
        due_date=date.fromisoformat(day),
        due_time=clock or None,
        **fields,
    )


def short(occurrence):
    return f"{occurrence.day:%d} {occurrence.time or ''}".strip()


def in_january(task, first, last):
    found = occurrences.on_days(task, date(2027, 1, first), date(2027, 1, last), NOW)
    return [short(each) for each in found]


def random_series(seed):
    """Tasks, each with the instants that dateutil gives for its rule over two years."""
    rng = random.Random(seed)
    for _ in range(120):
        rule = read_rule(f"FREQ={rng.choice(DAYS)};INTERVAL={rng.choice([1, 1, 2, 3])}")
        times = sorted(rng.sample(TIMES, rng.choice([1, 1, 2, 3])))
        rule = replace(rule, times=tuple(times) if len(times) > 1 else ())
        day = first_day(write_rule(rule), date(2027, 1, 1) + timedelta(rng.randrange(365)))
        start = datetime.combine(day, rng.choice(times), ZoneInfo(rng.choice(ZONES)))
        limit = rng.choice([{}, {"count": rng.randint(1, 60)}, {"until": day + timedelta(300)}])
        text = write_rule(replace(rule, **limit))
        judged = f"{text}T235959" if "until" in limit else text
        end = start.replace(tzinfo=None) + timedelta(730)
        wall = takewhile(end.__ge__, rrulestr(judged, dtstart=start.replace(tzinfo=None)))
        instants = sorted(each.replace(tzinfo=start.tzinfo).astimezone(UTC) for each in wall)
        yield rng, series(text, f"{start:%Y-%m-%d %H:%M}"), start, instants


def test_occurrences_agree_with_dateutil():
    for rng, task, start, instants in random_series(1):
        for _ in range(4):
            instant = rng.choice(instants) + timedelta(minutes=rng.choice([-1, 0, 0, 90, 9000]))
            now = min(instant, start.astimezone(UTC) + timedelta(690)).astimezone(start.tzinfo)
            stamp = now.timestamp()
            past = [each for each in instants if each.timestamp() <= stamp]
            month = [each for each in instants if 0 < each.timestamp() - stamp <= 30 * 86_400]
            end = now.astimezone(UTC) + timedelta(30)
            found = takewhile(lambda each, end=end: each.start <= end, occurrences.after(task, now))
            assert [each.start for each in found] == month, task
            latest = occurrences.latest(task, now)
            expected = (past[-1], len(past) - 1) if past else None
            assert (latest and (latest[0].start, latest[1])) == expected, task


def test_a_series_is_the_same_from_each_of_its_occurrences():
    for rng, task, start, instants in random_series(2):
        coming = list(islice(occurrences.after(task, start - timedelta(1)), 40))
        number = rng.randrange(min(len(coming), len(instants)))
        moved_on = occurrences.standing_on(task, coming[number], start)
        rest = islice(occurrences.after(moved_on, start - timedelta(1)), 40 - number)
        assert list(rest) == coming[number:], task
        assert write_rule(read_rule(task.repeat)) == task.repeat


def test_times_that_share_no_minute_are_picked_by_position():
    rule = Rule(Frequency.DAILY, times=(time(8), time(20, 30)))
    assert write_rule(rule) == "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0,30;BYSETPOS=1,4"
    assert read_rule(write_rule(rule)) == rule


def test_hours_take_their_minute_from_the_start():
    settled = settle("FREQ=DAILY;BYHOUR=9,17", NOW.date(), time(9, 30))
    assert settled == "FREQ=DAILY;BYHOUR=9,17;BYMINUTE=30"


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=9,17;BYMINUTE=0;BYSETPOS=1,4",
        "FREQ=DAILY;BYHOUR=8,24;BYMINUTE=0",
        "FREQ=DAILY;BYSECOND=0,30",
        "FREQ=HOURLY;BYDAY=MO",
        "FREQ=MONTHLY;BYMONTHDAY=0",
        "FREQ=MONTHLY;RSCALE=HEBREW",
    ],
)
def test_a_rule_that_cannot_be_kept_is_refused(rule):
    with pytest.raises(UserError, match="not a repeat that I can follow"):
        read_rule(rule)


def test_a_moved_occurrence_leaves_the_others_in_place():
    task = series("FREQ=DAILY", "2027-01-06 15:00", slot_date=date(2027, 1, 4), slot_time="09:00")
    assert in_january(task, 4, 7) == ["05 09:00", "06 09:00", "06 15:00", "07 09:00"]
    occurrence, missed = occurrences.latest(task, at("2027-01-06 16:00"))
    assert (short(occurrence), missed) == ("06 15:00", 2)


def test_an_occurrence_moved_onto_another_is_one():
    task = series("FREQ=DAILY", "2027-01-05", slot_date=date(2027, 1, 4))
    assert in_january(task, 4, 6) == ["05", "06"]
    assert occurrences.latest(task, at("2027-01-06 00:00"))[1] == 1


def test_a_one_off_and_a_repeat_from_completion_occur_once():
    assert in_january(series(None), 1, 31) == ["04 09:00"]
    assert in_january(series("FREQ=DAILY", repeat_after_done=True), 1, 31) == ["04 09:00"]


def test_days_are_the_users_when_a_series_follows_another_clock():
    task = series("FREQ=WEEKLY;BYDAY=TU", "2027-01-04 19:00", repeat_zone="Asia/Tokyo")
    assert in_january(task, 11, 11) == ["11 19:00"]


@pytest.mark.parametrize(
    ("rule", "missed"),
    [("FREQ=DAILY", 365_242), ("FREQ=MINUTELY", 365_242 * 1440), ("FREQ=MONTHLY", 12_000)],
)
def test_a_thousand_missed_years_are_counted(rule, missed):
    occurrence, count = occurrences.latest(series(rule), at("3027-01-04 09:00"))
    assert (occurrence.day, occurrence.time, count) == (date(3027, 1, 4), "09:00", missed)


def test_a_pause_resumes_on_the_first_occurrence_after_it():
    task = series("FREQ=WEEKLY;BYDAY=MO,WE;COUNT=12", deadline=date(2027, 1, 5))
    resumed = occurrences.first_from(task, date(2027, 2, 2), NOW)
    paused = occurrences.standing_on(task, resumed, NOW)
    assert (paused.due_date, paused.deadline) == (date(2027, 2, 3), date(2027, 2, 4))
    assert paused.repeat == "FREQ=WEEKLY;BYDAY=MO,WE;COUNT=3"
    assert occurrences.first_from(task, date(2027, 3, 1), NOW) is None


def test_times_of_day():
    twice = series("FREQ=DAILY;BYHOUR=9,21;BYMINUTE=0")
    assert occurrences.times_of_day(twice) == ("09:00", "21:00")
    assert occurrences.times_of_day(series("FREQ=DAILY")) == ("09:00",)
    assert occurrences.times_of_day(series("FREQ=HOURLY;INTERVAL=5")) == ()
    assert following(twice, NOW).due_time == "21:00"


@pytest.mark.parametrize(
    ("rule", "done", "next_day"),
    [
        ("FREQ=WEEKLY;INTERVAL=4;BYDAY=SU", "2027-01-12", "2027-02-07"),
        ("FREQ=WEEKLY;INTERVAL=4;BYDAY=SU", "2027-01-10", "2027-02-07"),
        ("FREQ=WEEKLY;BYDAY=TU,FR", "2027-01-12", "2027-01-15"),
        ("FREQ=MONTHLY;INTERVAL=3;BYDAY=1MO", "2027-01-04", "2027-04-05"),
        ("FREQ=MONTHLY;INTERVAL=3;BYDAY=1MO", "2027-02-20", "2027-05-03"),
    ],
)
def test_an_interval_from_completion_holds_with_a_weekday(rule, done, next_day):
    task = series(rule, repeat_after_done=True)
    assert str(following(task, at(f"{done} 12:00")).due_date) == next_day
