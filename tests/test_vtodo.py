"""A task as a VTODO: what phones see of it, and what survives of other apps' items."""

import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from dateutil.rrule import rrulestr
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats.vtodo import Todo, new_item, parse, read, split, write
from assistant.tasks import repeats
from assistant.tasks.reminders import next_reminder
from assistant.tasks.task import MAX_NOTES, SOMEDAY, Alert, Task

ZONE, PACIFIC = ZoneInfo("America/New_York"), ZoneInfo("America/Los_Angeles")
NOW = datetime(2027, 1, 4, 8, tzinfo=ZONE)
MADE = datetime(2026, 12, 1, 12, tzinfo=UTC)
WORDS = ["null", "a,b", "c;d", "back\\n", "Café", "🙂", "買い物" * 9, '"x"', "e:f", "1"]
RULES = """FREQ=DAILY FREQ=WEEKLY;INTERVAL=2 FREQ=WEEKLY;BYDAY=MO,TH FREQ=MONTHLY;BYDAY=2TU
    FREQ=YEARLY;COUNT=3 FREQ=DAILY;UNTIL=20280110 FREQ=MONTHLY""".split()
TIMED_RULES = ["FREQ=HOURLY;INTERVAL=8", "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0;UNTIL=20280110"]
OTHERS = """LOCATION:Hall\\, upstairs
X-APPLE-SORT-ORDER:545
ATTACH;FMTTYPE=text/plain:https://example.org/a
RELATED-TO;RELTYPE=SIBLING:twin
BEGIN:VALARM
ACTION:NONE
TRIGGER;VALUE=DATE-TIME:19760401T005545Z
X-APPLE-PROXIMITY:ARRIVE
END:VALARM"""
OTHER_SCHEDULES = [
    "",
    "DUE;VALUE=DATE:20270108",
    "DTSTART;VALUE=DATE:20270105",
    "DTSTART:20270105T140000Z\nDURATION:P2D",
    "DTSTART:20270108T000000\nDUE:20270108T000000\nRRULE:FREQ=DAILY;INTERVAL=1",
    "DTSTART;VALUE=DATE:20270104\nDUE;VALUE=DATE:20270108\nRRULE:FREQ=WEEKLY;BYDAY=MO",
    "DTSTART:20270108T200000\nDUE:20270108T200000\nRRULE:FREQ=DAILY\n"
    "EXDATE:20270108T200000,20270110T200000,20270301T200000,20270302T200000",
    "DTSTART;TZID=Europe/Berlin:20270108T150000\nDUE;TZID=Europe/Berlin:20270108T150000\n"
    "BEGIN:VALARM\nTRIGGER;VALUE=DATE-TIME:20270108T140000Z\nEND:VALARM\n"
    "BEGIN:VALARM\nTRIGGER:-PT1H\nEND:VALARM",
]


def item_of(*todos):
    body = "".join(f"BEGIN:VTODO\nUID:u\n{todo}\nEND:VTODO\n" for todo in todos)
    return parse(f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n")


def task_in(item):
    return read(parse(item.written()), NOW).task


def stored(**fields):
    return new_item(Todo(Task(title="Pills", uid="u", created_at=MADE, **fields)), NOW)


def as_a_phone_sees(item):
    return icalendar.Calendar.from_ical(item.written()).todos[0]


def edited(item, **fields):
    todo = read(item, NOW)
    assert write(item, replace(todo, task=replace(todo.task, **fields)), NOW)
    return item.written()


def reworded(item, old, new):
    assert old in item.written()
    return parse(item.written().replace(old, new))


def random_todo(rng):
    def maybe(value):
        return value if rng.random() < 0.5 else None

    def day():
        return date(2027, 1, 1) + timedelta(rng.randrange(400))

    status = rng.choice(["pending", "pending", "completed", "deleted"])
    task = Task(
        uid="u",
        title=" ".join(rng.choices(WORDS, k=rng.randint(1, 9))),
        description="\n ".join(rng.choices(WORDS, k=rng.randint(0, 3))),
        status=status,
        priority=rng.choice(["low", "medium", "high"]),
        project=maybe(rng.choice(WORDS)),
        tags=tuple(rng.sample(WORDS, rng.randint(0, 2))),
        created_at=MADE,
        completed_at=maybe(MADE) if status != "pending" else None,
        deleted_at=MADE if status == "deleted" else None,
        due_date=rng.choice([None, day(), day()]),
        deadline=maybe(day()),
        hidden_until=maybe(day()),
        estimate=maybe(rng.randint(1, 2000)),
        reminders=tuple(sorted(rng.sample([0, 5, 540, 1440], rng.randint(0, 3)))),
        remind_at=tuple(MADE + timedelta(days=n) for n in range(rng.randint(0, 2))),
        postponed=rng.randrange(3),
        source=maybe("row:a:b:c"),
    )
    if task.due_date and maybe(True):
        task = replace(task, due_time=rng.choice(["00:00", "01:30", "08:00", "20:00", "23:59"]))
        if maybe(True):
            due_at = task.due_moment(ZONE).astimezone(UTC) + timedelta(seconds=rng.choice([0, 59]))
            task = replace(task, due_at=due_at)
    if task.day and maybe(True):
        task = replace(
            task,
            repeat=rng.choice(RULES + TIMED_RULES if task.due_time else RULES),
            series="s",
            repeat_after_done=rng.random() < 0.2,
            repeat_zone=task.due_time and maybe(rng.choice([PACIFIC.key, ZONE.key])),
        )
        if task.due_date and rng.random() < 0.2:
            task = replace(task, slot_date=day(), slot_time=task.due_time and "07:00")
    if rng.random() < 0.3:
        alerts = [
            Alert(),
            Alert(days_before=1, time="20:00"),
            Alert(days_before=7, of_deadline=True),
        ]
        task = replace(task, alerts=tuple(rng.sample(alerts, 2)), nag=maybe(60))
    if task.repeat and rng.random() < 0.1:
        task = replace(task, hidden_until=SOMEDAY, paused_on=task.day)
    return Todo(task, maybe("parent"), tuple(rng.sample(["b", "c,d"], rng.randint(0, 2))))


def test_any_task_survives_a_round_trip_and_a_servers_rewording():
    rng = random.Random(1)
    for number in range(600):
        todo = random_todo(rng)
        text = new_item(todo, NOW).written()
        assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
        if number % 10 == 0:
            text = icalendar.Calendar.from_ical(text).to_ical().decode()
        item = parse(text)
        assert read(item, NOW) == todo, text
        assert not write(item, todo, NOW)


def test_any_item_can_be_edited_into_any_task_and_keeps_what_is_not_ours():
    rng = random.Random(2)
    for _ in range(150):
        item = item_of(f"SUMMARY:Old\n{rng.choice(OTHER_SCHEDULES)}\n{OTHERS}")
        for _ in range(3):
            todo, before = random_todo(rng), item.written()
            write(item, todo, NOW)
            text = item.written()
            assert read(parse(text), NOW) == todo, f"{before}\n{text}"
            assert set(OTHERS.splitlines()) <= set(text.splitlines())


@pytest.mark.parametrize("schedule", OTHER_SCHEDULES)
def test_a_new_title_changes_nothing_else_that_another_app_wrote(schedule):
    theirs = f"PRIORITY:3\nSTATUS:IN-PROCESS\nPERCENT-COMPLETE:40\n{schedule}\n{OTHERS}"
    item = item_of(f"SUMMARY:Old\nSEQUENCE:4\n{theirs}")
    was = read(item, NOW).task
    lines = edited(item, title="New").splitlines()
    assert {*filter(None, theirs.splitlines()), "SUMMARY:New", "SEQUENCE:5"} <= set(lines)
    assert task_in(item) == replace(was, title="New")


def test_a_priority_and_a_category_keep_their_spelling_until_they_change():
    item = item_of("SUMMARY:a\nPRIORITY:3\nCATEGORIES:Deep work")
    assert "CATEGORIES:Deep work,home" in edited(item, tags=("Deep-work", "home"))
    assert "PRIORITY:3" in item.written()
    assert "PRIORITY:9" in edited(item, priority="low")


def test_apples_alarm_moves_with_the_task_and_keeps_its_name():
    at = "TZID=America/New_York:20270108T150000"
    alarm = "BEGIN:VALARM\nUID:bell\nTRIGGER;VALUE=DATE-TIME:20270108T200000Z\nEND:VALARM"
    item = item_of(f"SUMMARY:a\nDTSTART;{at}\nDUE;{at}\n{alarm}")
    assert (task_in(item).reminders, task_in(item).remind_at) == ((0,), ())
    edited(item, due_date=date(2027, 1, 6), due_at=None)
    todo = as_a_phone_sees(item)
    (bell,) = todo.subcomponents
    assert bell["UID"] == "bell" and bell["TRIGGER"].dt == timedelta() and "DTSTART" not in todo


def test_notes_past_our_limit_keep_their_end():
    item = item_of(f"SUMMARY:a\nDESCRIPTION:{'a' * MAX_NOTES}the end")
    edited(item, description="Short. ")
    assert task_in(item).description == "Short. the end"


def test_a_rule_that_we_cannot_follow_stays_when_the_task_is_moved():
    item = item_of("SUMMARY:a\nDUE;VALUE=DATE:20270108\nRRULE:FREQ=SECONDLY")
    assert task_in(item).repeat is None
    assert "RRULE:FREQ=SECONDLY" in edited(item, due_date=date(2027, 1, 9))


def test_a_series_in_another_zone_follows_the_standard_to_its_last_occurrence():
    due = datetime(2027, 1, 4, 20, tzinfo=PACIFIC)
    item = stored(
        due_date=date(2027, 1, 4),
        due_time="23:00",
        due_at=due.astimezone(UTC),
        repeat="FREQ=DAILY;UNTIL=20270110",
        repeat_zone=PACIFIC.key,
    )
    todo = as_a_phone_sees(item)
    starts = list(rrulestr(todo["RRULE"].to_ical().decode(), dtstart=todo["DTSTART"].dt))
    assert [start.day for start in starts] == list(range(4, 11))
    assert todo["DTSTART"].dt < todo["DUE"].dt == due
    assert todo.subcomponents[0]["TRIGGER"].dt == timedelta()
    assert item.inside("VTIMEZONE")[0].text("TZID") == PACIFIC.key


def test_a_series_with_several_times_starts_on_its_rule():
    rule = "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0;COUNT=3"
    todo = as_a_phone_sees(stored(due_date=date(2027, 1, 4), due_time="20:00", repeat=rule))
    starts = rrulestr(todo["RRULE"].to_ical().decode(), dtstart=todo["DTSTART"].dt)
    assert [start.hour for start in starts] == [20, 8, 20]
    assert timedelta() < todo["DUE"].dt - todo["DTSTART"].dt < timedelta(minutes=1)


def test_a_deadline_and_hiding_are_what_a_phone_shows_and_moves():
    item = stored(deadline=date(2027, 2, 1), hidden_until=date(2027, 1, 20))
    todo = as_a_phone_sees(item)
    assert (todo["DTSTART"].dt, todo["DUE"].dt) == (date(2027, 1, 20), date(2027, 2, 1))
    moved = task_in(reworded(item, "DATE:20270201", "DATE:20270203"))
    assert (moved.due_date, moved.deadline) == (None, date(2027, 2, 3))
    assert task_in(reworded(item, "DUE;VALUE=DATE:20270201\r\n", "")).day is None


@pytest.mark.parametrize(
    ("due", "expected"),
    [
        ("DUE;TZID=Europe/London:20270108T150001", ("15:00", None)),  # only given the phone's zone
        ("DUE:20270108T200000Z", ("15:00", None)),
        ("DUE:20270108T163000", ("16:30", None)),
        ("DUE;TZID=Europe/London:20270108T160000", ("11:00", datetime(2027, 1, 8, 16, tzinfo=UTC))),
        ("DUE;VALUE=DATE:20270108", (None, None)),
    ],
)
def test_a_reworded_time_is_no_edit_and_a_changed_one_is(due, expected):
    item = stored(due_date=date(2027, 1, 8), due_time="15:00")
    task = task_in(reworded(item, "DUE:20270108T150000", due))
    assert (task.due_time, task.due_at) == expected


def test_a_phone_can_advance_a_repeat_stop_it_or_silence_it():
    item = stored(due_date=date(2027, 1, 8), due_time="15:00", repeat="FREQ=DAILY;COUNT=3")
    later = reworded(item, "20270108T", "20270109T")
    task = task_in(reworded(later, "RRULE:FREQ=DAILY;COUNT=3", "RRULE:FREQ=DAILY;COUNT=2"))
    assert (task.due_date, task.repeat) == (date(2027, 1, 9), "FREQ=DAILY;COUNT=2")
    assert task_in(reworded(item, "RRULE:FREQ=DAILY;COUNT=3\r\n", "")).repeat is None
    item.parts[0].parts.clear()
    assert task_in(item).reminders == ()


@pytest.mark.parametrize(
    ("trigger", "rings"),
    [
        ("TRIGGER;RELATED=END:-PT4H", datetime(2027, 3, 9, 20)),
        ("TRIGGER:-P1DT15H", datetime(2027, 3, 8, 9)),
        ("TRIGGER;RELATED=END:PT7H", datetime(2027, 3, 10, 7)),
        ("TRIGGER;RELATED=END:PT18H", datetime(2027, 3, 10, 18)),
    ],
)
def test_an_all_day_tasks_alarm_counts_from_midnight(trigger, rings):
    item = item_of(f"DUE;VALUE=DATE:20270310\nBEGIN:VALARM\n{trigger}\nEND:VALARM")
    task = task_in(item)
    task = replace(task, reminders=tuple(lead for lead in task.reminders if lead))
    assert next_reminder(task, NOW) == rings.replace(tzinfo=ZONE)


@pytest.mark.parametrize(
    ("start", "due", "rule", "then"),
    [
        ("20270110", "20270115", "FREQ=MONTHLY;BYMONTHDAY=10", "2027-02-15"),
        ("20270125", "20270205", "FREQ=YEARLY;BYMONTH=1,7;BYMONTHDAY=25", "2027-08-05"),
        ("20270105", "20270107", "FREQ=WEEKLY;BYDAY=TU,SA", "2027-01-11"),
        ("20270105", "20270107", "FREQ=WEEKLY;UNTIL=20270112", "2027-01-14"),
        ("20270105", "20270108", "FREQ=MONTHLY;BYDAY=1TU", "2027-02-05"),
        ("20270105", "20270108", "FREQ=WEEKLY;BYDAY=FR", "2027-01-15"),  # counted from DUE
    ],
)
def test_a_rule_counts_from_the_start_and_the_due_day_keeps_its_distance(start, due, rule, then):
    task = task_in(item_of(f"DTSTART;VALUE=DATE:{start}\nDUE;VALUE=DATE:{due}\nRRULE:{rule}"))
    after = repeats.following(task, NOW)
    assert str(after.deadline or after.due_date) == then


def test_tasks_org_counts_a_rule_from_the_due_day():
    item = item_of(
        "DTSTART;VALUE=DATE:20270104\nDUE;VALUE=DATE:20270105\nRRULE:FREQ=DAILY;BYDAY=MO,TU"
    )
    assert task_in(item).repeat == "FREQ=DAILY;BYDAY=TU,WE"
    theirs = reworded(item, "VERSION:2.0", "PRODID:+//IDN tasks.org//android//EN")
    assert task_in(theirs).repeat == "FREQ=DAILY;BYDAY=MO,TU"


def test_occurrences_that_another_app_keeps_in_the_item_become_items():
    item = item_of(
        "SUMMARY:Pills\nDTSTART:20270104T090000\nDUE:20270104T100000\nRRULE:FREQ=DAILY;COUNT=5",
        "SUMMARY:Pills\nRECURRENCE-ID:20270104T090000\nSTATUS:COMPLETED\nX-MOZ-GENERATION:2",
        "SUMMARY:Late\nRECURRENCE-ID:20270106T090000\nDUE:20270106T220000",
    )
    items = split(item, NOW)
    series, done, moved = map(task_in, items)
    assert all(len(each.inside("VTODO")) == 1 for each in items)
    assert (series.uid, series.due_date, series.due_time) == ("u", date(2027, 1, 5), "10:00")
    assert series.repeat == "FREQ=DAILY;COUNT=4" and series == task_in(item)
    assert (done.status, done.series, moved.series) == ("completed", "u", None)
    assert len({series.uid, done.uid, moved.uid}) == 3
    assert "X-MOZ-GENERATION:2" in items[1].written()
    assert as_a_phone_sees(items[0])["DUE"].dt == datetime.combine(series.due_date, time(10))


def test_an_occurrence_that_is_left_out_stays_out_when_the_series_gets_another_time():
    times = "DTSTART:20270108T200000\nDUE:20270108T200000"
    item = item_of(f"{times}\nRRULE:FREQ=DAILY;COUNT=4\nEXDATE:20270108T200000,20270110T200000")
    edited(item, due_time="21:00")
    todo = as_a_phone_sees(item)
    starts = set(rrulestr(todo["RRULE"].to_ical().decode(), dtstart=todo["DTSTART"].dt))
    assert sorted(start.day for start in starts - {todo["EXDATE"].dts[0].dt}) == [9, 11]
    assert (task_in(item).due_date.day, task_in(item).due_time) == (9, "21:00")


def test_a_skipped_day_is_left_out_for_phones_and_can_be_brought_back():
    item = item_of("DUE;VALUE=DATE:20270108\nRRULE:FREQ=DAILY\nEXDATE;VALUE=DATE:20270110")
    assert task_in(item).skipped_days == (date(2027, 1, 10),)
    edited(item, skipped_days=(date(2027, 1, 12),))
    assert as_a_phone_sees(item)["EXDATE"].dts[0].dt == date(2027, 1, 12)
    edited(item, skipped_days=())
    assert "EXDATE" not in item.written()


def test_a_phone_rings_the_night_before_and_not_while_a_series_is_paused():
    def triggers():
        return sorted(alarm["TRIGGER"].dt for alarm in as_a_phone_sees(item).subcomponents)

    item = item_of("DUE:20270108T090000\nRRULE:FREQ=WEEKLY")
    edited(item, alerts=(Alert(days_before=1, time="20:00"),))
    assert triggers() == [-timedelta(hours=13), timedelta()]
    item = parse(item.written().replace("X-TASK-AGENT-ALERT:TRUE\r\n", ""))  # as Tasks.org does
    assert task_in(item).reminders == (0,)
    edited(item, due_time="10:00")
    assert triggers() == [-timedelta(hours=14), timedelta()]
    edited(item, hidden_until=SOMEDAY, paused_on=date(2027, 1, 8))
    assert triggers() == [] and task_in(item).is_halted


def test_a_key_is_never_written():
    key = "gsk_" + "k" * 40
    assert key not in stored(description=f"The key is {key}").written().replace("\r\n ", "")


def test_any_damaged_item_is_read_or_refused():
    rng = random.Random(3)
    junk = ["", "x", "-1", "0", "9" * 30, "00010101", "99991231T235959Z", "P9999999W", "[", "UTC"]
    junk += ["FREQ=DAILY", "FREQ=HOURLY;UNTIL=00010101T000000Z", "20270108", "2027-01-08T25:00"]
    for _ in range(600):
        lines = list(new_item(random_todo(rng), NOW).lines())
        lines.insert(-2, f"EXDATE:{rng.choice(junk)}")
        for place in rng.sample(range(3, len(lines)), 3):
            lines[place] = f"{lines[place].partition(':')[0]}:{rng.choice(junk)}"
        try:
            item = parse("\n".join(lines))
            todo = read(item, NOW)
        except UserError:
            continue
        todo.task.check_limits()
        write(item, replace(todo, task=replace(todo.task, title="New")), NOW)
        assert task_in(item).title == "New"
