"""Repeats as people say them, and as they are told back. It is Monday 4 January 2027, 08:00."""

import random
from datetime import datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from msgspec.structs import replace

from assistant.language.dates import DateError, TimesNeeded, find_dates, read_when
from assistant.tasks import occurrences
from assistant.tasks.repeat_words import describe
from assistant.tasks.task import Task

NOW = datetime(2027, 1, 4, 8, tzinfo=ZoneInfo("America/New_York"))


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


def series(phrase, now=NOW):
    when = read_when(phrase, now, day_first=False)
    return Task(
        title="Chore",
        created_at=now,
        due_date=when.day,
        due_time=when.time,
        due_at=when.instant,
        repeat=when.repeat,
        repeat_after_done=when.after_done,
        repeat_zone=when.zone,
    )


def coming(task, limit=500):
    found = islice(occurrences.after(task, NOW - timedelta(2)), limit)
    return [f"{each.day} {each.time or ''}".strip() for each in found]


SEVERAL_TIMES = """
    mornings and evenings                  | every day at 09:00 and 19:00
    morning, noon and night                | every day at 09:00, 12:00 and 21:00
    every morning at 7 and evening at 9    | every day at 07:00 and 21:00
    every morning and before bed           | every day at 09:00 and 22:00
    6:00 and 18:45                         | every day at 06:00 and 18:45
    daily at 7pm & 7am                     | every day at 07:00 and 19:00
    at 6 and 9 every evening               | every day at 18:00 and 21:00
    3x daily at 7, 1 and 7                 | every day at 07:00, 13:00 and 19:00
    twice a day at 6 and 6                 | every day at 06:00 and 18:00
    twice daily at 10am 10pm               | every day at 10:00 and 22:00
    thrice a day at breakfast, lunch and dinner | every day at 08:00, 12:00 and 18:00
    every tue and sat at 9 and 5           | every Tuesday and Saturday at 09:00 and 17:00
    every other Friday at 8:00 and 20:30   | every other Friday at 08:00 and 20:30
    every last workday at 9am and 4:30pm   | monthly on the last weekday at 09:00 and 16:30
    3 times a day every 8 hours            | every 8 hours
    twice an hour                          | every 30 minutes
    twice a week on Monday and Thursday    | every Monday and Thursday
"""
WINDOWS = """
    every 45 minutes between 9 and 5       | every 45 minutes from 09:00 to 16:30
    hourly 9-5                             | every hour from 09:00 to 17:00
    from 10am until 2pm every half hour    | every 30 minutes from 10:00 to 14:00
    every 2 hours between 10pm and 6am     | every 2 hours from 22:00 to 06:00
    every hour from 9 to 5 mon-fri         | every weekday, every hour from 09:00 to 17:00
    on Sundays every 90 min from 8 to 8    | every Sunday, every 90 minutes from 08:00 to 20:00
"""
EXCEPTIONS = """
    weekdays except Wednesday              | every weekday except Wednesday
    every workday at 10 but not on Mondays | every weekday except Monday
    daily except weekends                  | every weekday
    every night apart from fri or sat      | every day except Friday and Saturday
    every other day (except Sunday)        | every other day except Sunday
    every Monday except in July and August | every Monday except in July and August
    monthly on the 30th except December    | monthly on the 30th except in December
    every school night                     | every day except Friday and Saturday
"""
DATES = """
    every October on the 9th               | yearly on the 9th of October
    on the 9th every October               | yearly on the 9th of October
    every 2 feb, 2 aug                     | yearly on the 2nd of February and August
    every 4/15 and 10/15                   | yearly on the 15th of April and October
    every June 1 and Dec 15                | yearly on the 1st of June and the 15th of December
    the last day of each quarter | yearly on the last day of March, June, September and December
    every November on the third Friday     | yearly on the 3rd Friday of November
    last Monday in May at 9 every year     | yearly on the last Monday of May
    every Halloween                        | yearly on the 31st of October
    every 15th and 30th                    | monthly on the 15th and 30th
    every 10th workday, last workday       | monthly on the 10th and last weekday
    every second to last Friday            | monthly on the 2nd last Friday
"""


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        *rows(SEVERAL_TIMES),
        *rows(WINDOWS),
        *rows(EXCEPTIONS),
        *rows(DATES),
        (
            "every 2nd tue feb, 3rd fri sep",
            "yearly on the 2nd Tuesday of February and the 3rd Friday of September",
        ),
    ],
)
def test_a_rule_is_told_back_in_words_that_mean_the_same(phrase, words):
    task = series(phrase)
    assert describe(task) == words
    assert series(words).repeat == task.repeat
    start = datetime.fromisoformat(coming(task, 1)[0])
    judged = islice(rrulestr(task.repeat, dtstart=start), 30)
    assert [datetime.fromisoformat(each) for each in coming(task, 30)] == list(judged)


@pytest.mark.parametrize(
    ("phrase", "first", "last", "times"),
    rows("""
        at 7am and 7pm for 5 days             | 01-04 19:00 | 01-09 07:00 | 10
        for a week, twice a day at 9 and 9    | 01-04 09:00 | 01-10 21:00 | 14
        every 8 hours for a week              | 01-04 16:00 | 01-11 08:00 | 21
        every 20 minutes for 2 hours          | 01-04 08:20 | 01-04 10:00 | 6
        every hour until 5pm                  | 01-04 09:00 | 01-04 17:00 | 9
        every hour tomorrow from 9 to 1       | 01-05 09:00 | 01-05 13:00 | 5
        Friday at noon and midnight           | 01-08 12:00 | 01-09 00:00 | 2
        every night for 3 nights              | 01-04 21:00 | 01-06 21:00 | 3
        every day next week                   | 01-11       | 01-17       | 7
        every Monday in March                 | 03-01       | 03-29       | 5
        until Thursday every day              | 01-04       | 01-07       | 4
        daily from Jan 10 to Jan 20           | 01-10       | 01-20       | 11
        daily 9 times until Wednesday         | 01-04       | 01-06       | 3
        daily 2 times until Wednesday         | 01-04       | 01-05       | 2
        the next 3 Fridays                    | 01-08       | 01-22       | 3
        every 15th and 30th until 1 March     | 01-15       | 02-28       | 4
    """),
)
def test_a_course_has_each_of_its_occurrences(phrase, first, last, times):
    task = series(phrase)
    found = coming(task)
    assert (found[0], found[-1], len(found)) == (f"2027-{first}", f"2027-{last}", int(times))
    assert not ("COUNT" in task.repeat and "UNTIL" in task.repeat)


def test_dates_of_the_year_hold_in_leap_years():
    expected = ["2027-02-10", "2027-03-29", "2028-02-10", "2028-03-29"]
    assert coming(series("every 10 Feb and 29 March"), 4) == expected


@pytest.mark.parametrize(
    ("phrase", "times", "answer"),
    [
        ("twice a day for 10 days", 2, "8am and 8pm"),
        ("three times daily on weekdays", 3, "9, 1 and 5"),
        ("2x/day until Friday", 2, "morning and evening"),
    ],
)
def test_so_many_times_a_day_asks_for_the_times(phrase, times, answer):
    for _ in range(2):  # the second refusal is a remembered one
        with pytest.raises(TimesNeeded, match=r"^I can't read .* say at which") as refusal:
            read_when(phrase, NOW)
        assert refusal.value.times == times
    assert len(occurrences.times_of_day(series(f"{phrase} at {answer}"))) == times
    with pytest.raises(TimesNeeded):
        read_when(f"{phrase} at 9am", NOW)


@pytest.mark.parametrize(
    ("phrase", "reason"),
    rows("""
        every weekday except holidays            | only weekdays and months
        daily except weekends and bank holidays  | only weekdays and months
        every Friday except the last Friday      | only weekdays and months
        monthly on the 1st except Sundays        | can leave out a weekday
        every Monday except Monday               | leaves no day
        every Monday at 9 and Thursday at 5      | add a task for each
        every 1st and last Friday and 15th       | add a task for each
        every hour on weekdays                   | between which times
        every hour during work hours             | between which times
        every 7 minutes between 9 and 5          | more different times
        every 3 hours between 1pm and 2pm        | would not come round
        hourly from 10pm to 2am on Fridays       | both sides of midnight
        every 4 to 6 hours                       | say when it repeats
        twice a week                             | say when it repeats
        every 2 working days                     | can't count working days
        every 3 days on weekdays                 | two different repeats
        daily for a week until Friday            | two different ends
        every Easter                             | different date each year
        every! day at 8am and 8pm                | when it is done
        every February on the 30th               | no 30 February
    """),
)
def test_a_rule_that_would_be_bent_is_refused(phrase, reason):
    with pytest.raises(DateError, match=reason):
        read_when(phrase, NOW)


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    rows("""
        inhaler at 7am and 7pm for 5 days please   | at 7am and 7pm for 5 days
        walk Rex every morning and evening         | every morning and evening
        look away every 20 minutes between 9 and 5 | every 20 minutes between 9 and 5
        school run weekdays except Tuesday at 8:15 | weekdays except Tuesday at 8:15
        every weekday feed the cat except Friday   | every weekday; except Friday
        use the cream for 10 days twice a day      | for 10 days twice a day
        twice a day use the cream for 10 days      | twice a day; for 10 days
        every Sunday cook for 5 days               | every Sunday
        water plants every day except the cactus   | every day
        at 5 and 3 other things                    | at 5
        every Monday 5 x squats                    | every Monday
        rent a cabin for 3 nights                  |
        rent a cabin on Friday for two nights      | on Friday
        block out a few Saturdays                  |
        check every second item                    |
    """),
)
def test_rules_inside_sentences(sentence, phrases):
    assert "; ".join(sentence[start:end] for start, end in find_dates(sentence, NOW)) == phrases


def test_any_window_is_kept_to_the_minute():
    rng = random.Random(1)
    for _ in range(60):
        step, start = rng.choice([15, 20, 30, 45, 50, 90, 120]), rng.randrange(0, 600, 5)
        end = start + step * rng.randint(1, 6) + rng.choice([0, 0, 10])
        clock = [f"{minutes // 60:02}:{minutes % 60:02}" for minutes in range(1440)]
        task = series(f"every {step} minutes from {clock[start]} to {clock[end]} on Tuesdays")
        expected = [f"2027-01-05 {each}" for each in clock[start : end + 1 : step]]
        assert coming(task, len(expected) + 1) == [*expected, f"2027-01-12 {clock[start]}"]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ("BYWEEKNO=20;BYDAY=MO", "yearly on Monday of the 20th week"),
        ("INTERVAL=2;BYWEEKNO=1,-1", "every other year in the 1st and last week"),
        ("BYWEEKNO=20;BYMONTHDAY=15", "yearly on the 15th in the 20th week"),
    ],
)
def test_another_apps_rule_by_week_number_is_told_as_that(parts, words):
    assert describe(replace(series("every day"), repeat=f"FREQ=YEARLY;{parts}")) == words
