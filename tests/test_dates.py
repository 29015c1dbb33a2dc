"""The date reader. Unless a test says otherwise, it is Monday 4 January 2027, 08:00 in New York."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

import config
from assistant.language.dates import (
    DateError,
    find_dates,
    find_lengths,
    read_duration,
    read_period,
    read_when,
)

ZONES = ["America/New_York", "Europe/London", "Australia/Lord_Howe", "Asia/Kathmandu", "Etc/GMT+12"]


def at(moment, zone="America/New_York"):
    return datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone))


NOW = at("2027-01-04 08:00")


def rows(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


def read(phrase, now=NOW, **options):
    when = read_when(phrase, now, **{"day_first": False} | options)
    return " ".join(filter(None, [str(when.day), when.time, when.repeat]))


DAYS = """
    tommorow                          | 2027-01-05
    the day after tomorrow            | 2027-01-06
    Monday                            | 2027-01-04
    coming Monday                     | 2027-01-11
    by Wensday                        | 2027-01-06
    next Friday                       | 2027-01-15
    last Friday                       | 2027-01-01
    Thursday next week                | 2027-01-14
    Friday 13th                       | 2027-08-13
    Friday, the 8th of January        | 2027-01-08
    a week from Friday                | 2027-01-15
    a week tomorrow                   | 2027-01-12
    in two weeks on Friday            | 2027-01-22
    in a week's time                  | 2027-01-11
    after 3 days                      | 2027-01-07
    in 5 working days                 | 2027-01-11
    2 days ago                        | 2027-01-02
    3d                                | 2027-01-07
    17 Aug                            | 2027-08-17
    January 2                         | 2028-01-02
    June twenty-first                 | 2027-06-21
    May fifth twenty twenty eight     | 2028-05-05
    29 February                       | 2028-02-29
    the 2nd                           | 2027-02-02
    next month on the 9th             | 2027-02-09
    3/4                               | 2027-03-04
    13/4                              | 2027-04-13
    04.01.2027                        | 2027-01-04
    4-Jan-27                          | 2027-01-04
    Monday, January 4, 2027           | 2027-01-04
    2026-12-31                        | 2026-12-31
    next week                         | 2027-01-11
    this weekend                      | 2027-01-09
    eow                               | 2027-01-10
    end of next month                 | 2027-02-28
    mid-March                         | 2027-03-15
    the first Monday in March         | 2027-03-01
    first Friday of the month         | 2027-02-05
    last working day of the month     | 2027-01-29
    Good Friday                       | 2027-03-26
    Thanksgiving 2028                 | 2028-11-23
    28 June in 2029                   | 2029-06-28
    the 20th day of next month        | 2027-02-20
    Friday in the first week of June  | 2027-06-04
    Friday 1.8                        | 2027-01-08
    the Monday before Christmas       | 2027-12-20
    Satruday                          | 2027-01-09
    3 Ocotber                         | 2027-10-03
    end of Q2                         | 2027-06-30
    early April                       | 2027-04-01
    day 9 of next month               | 2027-02-09
    on or before 9 March              | 2027-03-09
    a fortnight today                 | 2027-01-18
"""
TIMES = """
    at 5                              | 2027-01-04 17:00
    at 9                              | 2027-01-04 09:00
    at 7                              | 2027-01-04 19:00
    07:30                             | 2027-01-05 07:30
    tomorrow at 7                     | 2027-01-05 07:00
    at 5 tomorrow                     | 2027-01-05 17:00
    Monday 7am                        | 2027-01-11 07:00
    5 Jan 10 am                       | 2027-01-05 10:00
    half past six                     | 2027-01-04 18:30
    quarter to one                    | 2027-01-04 12:45
    Tuesday seven thirty in the evening | 2027-01-05 19:30
    around 4                          | 2027-01-04 16:00
    after 5 p.m.                      | 2027-01-04 17:00
    14h30                             | 2027-01-04 14:30
    1500 hours                        | 2027-01-04 15:00
    11-1pm                            | 2027-01-04 11:00
    2/9 11a                           | 2027-02-09 11:00
    Thursday EOD                      | 2027-01-07 23:59
    Thursday pm                       | 2027-01-07 14:00
    late on Thursday evening          | 2027-01-07 21:00
    Thursday after dinner             | 2027-01-07 19:00
    2 hours before 6pm                | 2027-01-04 16:00
    the evening before Halloween      | 2027-10-30 19:00
    Friday afternoon                  | 2027-01-08 14:00
    tonight                           | 2027-01-04 21:00
    tonight at 2                      | 2027-01-05 02:00
    Friday at midnight                | 2027-01-09 00:00
    in an hour and a half             | 2027-01-04 09:30
    5pm London time                   | 2027-01-04 12:00
    tomorrow 9am PST                  | 2027-01-05 12:00
    18:00 UTC+2                       | 2027-01-04 11:00
    Tue Jan 5 03:00:00 2027           | 2027-01-05 03:00
    2027-01-05T03:00                  | 2027-01-05 03:00
    2027-01-05T10:00:00Z              | 2027-01-05 05:00
"""
REPEATS = """
    daily                             | 2027-01-04 FREQ=DAILY
    every day at 7                    | 2027-01-05 07:00 FREQ=DAILY
    every evening                     | 2027-01-04 19:00 FREQ=DAILY
    every other Tuesday at 7          | 2027-01-05 07:00 FREQ=WEEKLY;INTERVAL=2;BYDAY=TU
    every workday                     | 2027-01-04 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR
    ev tue, fri                       | 2027-01-05 FREQ=WEEKLY;BYDAY=TU,FR
    every Friday at midnight          | 2027-01-09 00:00 FREQ=WEEKLY;BYDAY=SA
    every 2nd monday                  | 2027-01-11 FREQ=MONTHLY;BYDAY=2MO
    every first workday               | 2027-02-01 FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1
    the 1st and 15th of every month   | 2027-01-15 FREQ=MONTHLY;BYMONTHDAY=1,15
    monthly on the 31st               | 2027-01-31 FREQ=MONTHLY;BYMONTHDAY=-1
    every 3 March                     | 2027-03-03 FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=3
    every 2 hours                     | 2027-01-04 10:00 FREQ=HOURLY;INTERVAL=2
    every 3 days starting Friday      | 2027-01-08 FREQ=DAILY;INTERVAL=3
    every day until Friday            | 2027-01-04 FREQ=DAILY;UNTIL=20270108
    daily for 10 days                 | 2027-01-04 FREQ=DAILY;UNTIL=20270113
    Mondays 5 times                   | 2027-01-04 FREQ=WEEKLY;BYDAY=MO;COUNT=5
"""


@pytest.mark.parametrize(("phrase", "expected"), rows(DAYS) + rows(TIMES) + rows(REPEATS))
def test_phrases(phrase, expected):
    assert read(phrase) == expected


@pytest.mark.parametrize(
    ("phrase", "reason"),
    rows("""
        February 30                 | no 30 February
        2027-02-29                  | no 29 February in 2027
        Friday 9 January            | is a Saturday
        25:00                       | no time 25:00
        15:00 in the morning        | not in the morning
        tomorrow or so              | "or so" does not fit
        today tomorrow              | two different days
        for 2 nights                | try
        9 to 5                      | does not fit
        every year on Easter        | different date each year
        daily until yesterday       | ends before it begins
        in 99999999 years           | outside the calendar
        in 10                       | try
        later                       | try
        5                           | try
    """),
)
def test_a_refusal_gives_its_reason(phrase, reason):
    with pytest.raises(DateError, match=reason):
        read(phrase)


@pytest.mark.parametrize(
    ("phrase", "now", "expected"),
    [
        ("today", at("2027-01-04 23:20", "Europe/Rome"), "2027-01-04"),
        ("tonight", at("2027-01-04 23:20", "Europe/Rome"), "2027-01-04"),
        ("at 7am", at("2027-01-04 22:45", "Europe/London"), "2027-01-05 07:00"),
        ("Saturday 9am", at("2027-01-10 12:00", "Europe/London"), "2027-01-16 09:00"),
        ("tonight at 2", at("2027-01-05 01:00"), "2027-01-05 02:00"),
        ("at 12:20", at("2027-01-04 23:40"), "2027-01-05 00:20"),
        ("at 2", at("2027-01-05 00:30"), "2027-01-05 02:00"),
        ("at 2", at("2027-01-04 20:00"), "2027-01-05 14:00"),
        ("from 7 to 9 tonight", at("2027-01-04 10:00"), "2027-01-04 19:00"),
        ("hourly from 8", at("2027-01-04 18:00"), "2027-01-04 20:00 FREQ=HOURLY"),
        ("from 9 to 5", at("2027-01-04 10:00"), "2027-01-05 09:00"),
        ("in 2 hours", at("2027-03-14 01:00"), "2027-03-14 04:00"),
        ("in a month", at("2027-01-31 09:00"), "2027-02-28"),
    ],
)
def test_awkward_moments(phrase, now, expected):
    assert read(phrase, now) == expected


def test_the_point_of_view():
    assert read("3/4", day_first=True) == "2027-04-03"
    assert read("Monday", look="after_today") == "2027-01-11"
    assert read("Friday", look="back") == "2027-01-01"
    assert read("20 Dec", look="back") == "2026-12-20"


def test_only_a_zone_or_a_duration_fixes_the_instant():
    assert read_when("at 5pm", NOW).instant is None
    assert read_when("5pm CET", NOW).instant == datetime(2027, 1, 4, 16, tzinfo=UTC)
    assert read_when("in 20 minutes", NOW).instant == NOW + timedelta(minutes=20)
    assert read_when("daily at 9am Tokyo time", NOW).zone == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("phrase", "names_day"),
    [("5pm", False), ("weekly", False), ("Friday 5pm", True), ("every Friday", True)],
)
def test_whether_a_day_was_named(phrase, names_day):
    assert read_when(phrase, NOW).names_day is names_day


@pytest.mark.parametrize("phrase", ["every! 3 days", "3 days after I finish it"])
def test_repeats_counted_from_completion(phrase):
    when = read_when(phrase, NOW)
    assert (when.repeat, when.after_done) == ("FREQ=DAILY;INTERVAL=3", True)


@pytest.mark.parametrize(
    ("phrase", "first", "last"),
    rows("""
        tonight                     | 2027-01-04 | 2027-01-04
        this week                   | 2027-01-04 | 2027-01-10
        last week                   | 2026-12-28 | 2027-01-03
        this weekend                | 2027-01-09 | 2027-01-10
        in March                    | 2027-03-01 | 2027-03-31
        the next 3 days             | 2027-01-04 | 2027-01-07
        last 7 days                 | 2026-12-29 | 2027-01-04
        by Friday                   | 0001-01-01 | 2027-01-08
        before Friday               | 0001-01-01 | 2027-01-07
        after next week             | 2027-01-18 | 9999-12-31
        since Friday                | 2027-01-01 | 2027-01-04
        between Friday and Monday   | 2027-01-08 | 2027-01-11
        between 5 and 9 March       | 2027-03-05 | 2027-03-09
    """),
)
def test_periods(phrase, first, last):
    assert read_period(phrase, NOW) == (date.fromisoformat(first), date.fromisoformat(last))


def test_periods_of_finished_work_look_back():
    assert read_period("in March", NOW, back=True) == (date(2026, 3, 1), date(2026, 3, 31))


@pytest.mark.parametrize(
    ("phrase", "minutes"),
    rows("""
        20 minutes      | 20
        45m             | 45
        half an hour    | 30
        1h30            | 90
        ~1h 15m         | 75
        1.5 hrs         | 90
        about 6 hours   | 360
        an hour or so   | 60
        2-3 hours       | 180
        2 days          | 2880
    """),
)
def test_durations(phrase, minutes):
    assert read_duration(phrase) == int(minutes)


@pytest.mark.parametrize(
    ("phrase", "start", "minutes"),
    rows("""
        Tuesday 13:00-15:30      | 2027-01-05 13:00 | 150
        2027-01-05 10:00-11:00   | 2027-01-05 10:00 | 60
        3-5pm                    | 2027-01-04 15:00 | 120
        from 10 to 1             | 2027-01-04 10:00 | 180
        tomorrow 2-4             | 2027-01-05 14:00 | 120
        6:00-14:00 tomorrow      | 2027-01-05 06:00 | 480
        tonight from 10 till 2   | 2027-01-04 22:00 | 240
        at 5 for 1h30            | 2027-01-04 17:00 | 90
        Thursday, 3h             | 2027-01-07       | 180
    """),
)
def test_a_range_gives_a_start_and_a_length(phrase, start, minutes):
    assert (read(phrase), read_when(phrase, NOW).minutes) == (start, int(minutes))


@pytest.fixture
def locale(monkeypatch):
    def use(name):
        monkeypatch.setenv("LC_ALL", f"{name}.UTF-8")
        config.reload()

    yield use
    monkeypatch.undo()
    config.reload()


@pytest.mark.parametrize(
    ("name", "holiday", "day"),
    rows("""
        en_US | Mother's Day  | 2027-05-09
        en_GB | Mother's Day  | 2027-03-07
        en_AU | Father's Day  | 2027-09-05
        en_CA | Thanksgiving  | 2027-10-11
        en_GB | Thanksgiving  | 2027-11-25
        el_GR | Easter        | 2027-05-02
    """),
)
def test_holidays_follow_the_country(locale, name, holiday, day):
    locale(name)
    assert read(holiday) == day


def test_a_holiday_that_is_not_known_for_the_country_is_refused(locale):
    locale("en_AU")
    with pytest.raises(DateError, match="country"):
        read("Labour Day")


def test_the_same_instant_in_another_zone_is_read_afresh():
    assert read("today") == "2027-01-04"
    assert read("today", NOW.astimezone(ZoneInfo("Pacific/Auckland"))) == "2027-01-05"


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        ("on Friday ring the vet at 5", ["on Friday", "at 5"]),
        ('file "the May 5 report" by tomorrow noon', ["by tomorrow noon"]),
        ("open notes-friday.txt and example.com/2027/01/05", []),
        ("2:1 review 2/9 11a", ["2/9 11a"]),
        ("take seat 14a tomorrow", ["tomorrow"]),
        ("ship v2 2027-02-01T09:30:00Z to staging", ["2027-02-01T09:30:00Z"]),
        ("rehearsal Tuesday 13:00-15:30 upstairs", ["Tuesday 13:00-15:30"]),
        ("rehearsal from 10 to 1", ["from 10 to 1"]),
        ("read pages from 10 to 12 and Psalm 23:1-4", []),
        ("paint the fence Saturday 4h", ["Saturday 4h"]),
        ("email Sun about the rota", []),
        ("dinner with Sun on Friday", ["on Friday"]),
        ("mow the lawn Sun", ["Sun"]),
        ("send the EOD report by eod", ["by eod"]),
    ],
)
def test_finding_dates(sentence, phrases):
    assert [sentence[start:end] for start, end in find_dates(sentence, NOW)] == phrases


@pytest.mark.parametrize(
    ("sentence", "lengths"),
    [
        ("proofread 45m", ["45m"]),
        ("tax return, about 6 hours, by Friday", ["about 6 hours"]),
        ("1h30 tomorrow for the slides", ["1h30"]),
        ("swim 400m and buy a 5m cable", []),
        ("in 2 hours, leave 10 minutes before Jo", []),
    ],
)
def test_finding_lengths(sentence, lengths):
    assert [sentence[found.start : found.end] for found in find_lengths(sentence, NOW)] == lengths


def moments(seed):
    """Moments in many zones, half of them around a year's end."""
    rng = random.Random(seed)
    for _ in range(300):
        days = rng.choice([2, 180])
        start = datetime(rng.randint(2024, 2040), 1, 1, tzinfo=UTC)
        instant = start + timedelta(minutes=rng.randint(-days * 1440, days * 1440))
        yield rng, instant.astimezone(ZoneInfo(rng.choice(ZONES)))


def test_a_duration_is_elapsed_time_everywhere():
    for rng, now in moments(1):
        hours = rng.randint(1, 5000)
        when = read_when(f"in {hours} hours", now)
        assert when.instant - now.astimezone(UTC) == timedelta(hours=hours)
        assert f"{when.day} {when.time}" == f"{when.instant.astimezone(now.tzinfo):%Y-%m-%d %H:%M}"


def test_a_weekday_and_time_is_the_next_to_come():
    for rng, now in moments(2):
        target = now.replace(tzinfo=None) + timedelta(minutes=rng.randint(1, 7 * 1440))
        assert read(f"{target:%A at %I:%M %p}", now) == f"{target:%Y-%m-%d %H:%M}"


def test_a_day_and_month_is_the_next_to_come():
    for rng, now in moments(3):
        day = now.date() + timedelta(rng.randint(0, 364))
        spelling = rng.choice(["%d %B", "%b %d", "%m/%d", "%A %d %B %Y", "%d-%b-%y"])
        assert read(f"{day:{spelling}}", now) == str(day)


def test_any_jumble_of_date_words_is_read_or_refused():
    words = (
        DAYS
        + TIMES
        + REPEATS
        + "except between and twice for 9-5 0 00 31 9999-12-31 0001-01-01 ٣ ² İ ' ( - / +"
    ).split()
    for rng, now in moments(4):
        for _ in range(10):
            text = rng.choice([" ", " ", ""]).join(rng.choices(words, k=rng.randint(0, 5)))
            assert all(0 <= start < end <= len(text) for start, end in find_dates(text, now))
            for reader in (read_when, read_period, lambda text, _: read_duration(text)):
                try:
                    assert reader(text, now)
                except DateError as error:
                    assert str(error).startswith("I can't read")
