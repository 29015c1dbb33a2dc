"""Seeded lists with everything in them, planned and disturbed, against an independent checker."""

from datetime import datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

import msgspec
import pytest
from msgspec.structs import replace

from assistant.planning.following import gaps_of
from assistant.planning.hours import parse_hours
from assistant.planning.overload import shortfall_from
from assistant.planning.plan import Plan
from assistant.planning.planner import make_plan
from assistant.planning.situation import Busy, Overtime, Pin, Situation
from assistant.planning.way_out import way_out
from assistant.tasks.task import Change, Task
from tests.support.plan_checker import check

# A few days before the clocks change: at night, at midnight, and by half an hour.
STARTS = [
    ("Europe/London", "2027-03-26"),
    ("America/New_York", "2027-11-04"),
    ("America/Santiago", "2027-09-02"),
    ("America/Santiago", "2027-04-02"),
    ("Australia/Lord_Howe", "2027-10-02"),
    ("Asia/Kolkata", "2027-01-04"),
]
HOURS = [
    "",
    "Mon-Fri 09:00-12:00,13:00-16:00",
    "daily 00:00-05:00",
    "Thu-Mon 22:00-04:00",
    "Mon-Fri 09:00-14:00; #home Sat-Sun 10:00-16:00; #home Wed 13:00-20:00",
]


def random_situation(chance):
    zone, day = chance.choice(STARTS)
    now = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone))
    now += timedelta(minutes=chance.randrange(24 * 60))
    tasks = []
    for number in range(1, chance.randint(2, 22)):
        tasks.append(random_task(chance, number, now, tasks))
    occurrences = [
        replace(task, due_date=task.due_date + timedelta(step))
        for task in tasks
        if task.repeat
        for step in range(2, 12, 2)
        if task.due_date + timedelta(step) >= now.date()
    ]
    starts = [some_moment(chance, now) for _ in range(chance.randrange(10))]
    late_shifts = [some_moment(chance, now) for _ in range(chance.choice((0, 0, 2)))]
    plain = [t for t in tasks if t.status == "pending" and not (t.due_time or t.repeat)]
    return Situation(
        now=now,
        tasks=tasks,
        occurrences=occurrences,
        hours=parse_hours(chance.choice(HOURS)),
        busy=[Busy(start, start + timedelta(minutes=chance.randint(5, 200))) for start in starts],
        overtime=[Overtime(start, start + timedelta(hours=2)) for start in late_shifts],
        pins=[Pin(task.id, some_moment(chance, now)) for task in plain if chance.random() < 0.05],
        done={task.id: chance.randint(5, 90) for task in plain if chance.random() < 0.1},
    )


def random_task(chance, number, now, earlier):
    def sometimes(share, value):
        return value if chance.random() < share else None

    def day(first, last):
        return now.date() + timedelta(chance.randint(first, last))

    task = Task(
        id=number,
        title=f"Task {number}",
        created_at=now - timedelta(number),
        priority=chance.choice(("low", "medium", "high")),
        estimate=chance.choice((None, 10, 25, 45, 60, 70, 90, 150, 240, 500)),
        project=chance.choice((None, None, "work", "home", "home.garden")),
    )
    clock = f"{chance.randint(5, 20):02}:{chance.choice((0, 20, 30)):02}"
    if chance.random() < 0.12:
        timing = {"due_date": day(-1, 3), "due_time": sometimes(0.5, clock)}
        return replace(task, repeat="FREQ=DAILY;INTERVAL=2", estimate=20, **timing)
    task = replace(task, due_date=sometimes(0.35, day(-3, 8)), deadline=sometimes(0.5, day(-1, 9)))
    if task.due_date and chance.random() < 0.3:
        return replace(task, due_time=clock)
    task = replace(task, hidden_until=sometimes(0.15, day(-1, 5)))
    others = [other for other in earlier if other.status == "pending"]
    if others and chance.random() < 0.25 and not others[-1].repeat:
        status = chance.choice(("pending", "pending", "completed"))
        return replace(task, parent_id=others[-1].id, status=status)
    if others and chance.random() < 0.3:
        blockers = chance.sample(others, min(len(others), chance.randint(1, 2)))
        return replace(task, blocked_by=tuple(other.id for other in blockers))
    return task


def some_moment(chance, now):
    day = now.date() + timedelta(chance.randint(1, 6))
    return datetime.combine(day, time(chance.randint(4, 21), chance.choice((0, 30))), now.tzinfo)


def disturbed(chance, situation, plan):
    now, tasks = situation.now, list(situation.tasks)
    match chance.randrange(6):
        case 0:
            return replace(situation, now=now + timedelta(hours=chance.choice((1, 4, 24, 48))))
        case 1 if plan.blocks:
            start = chance.choice(plan.blocks).start
            return replace(situation, busy=[*situation.busy, Busy(start, start + timedelta(0.1))])
        case 2:
            return replace(situation, done={**situation.done, chance.choice(tasks).id: 35})
        case 3:
            return replace(situation, hours=parse_hours(chance.choice(HOURS)))
        case 4:
            number = chance.randrange(len(tasks))
            if not tasks[number].repeat:
                deadline = now.date() + timedelta(chance.randrange(4))
                tasks[number] = replace(tasks[number], deadline=deadline, estimate=120)
            return replace(situation, tasks=tasks)
    return replace(situation, tasks=[*tasks, random_task(chance, len(tasks) + 1, now, tasks)])


def stored(plan):
    return msgspec.json.decode(msgspec.json.encode(plan), type=Plan)


def times(plan):
    return [block.row() for block in plan.on(plan.loads[0].day, plan.through)]


@pytest.mark.parametrize("seed", range(40))
def test_plans_keep_the_rules_through_any_disturbance(seed):
    chance = Random(seed)
    situation = random_situation(chance)
    last = situation.now.date() + timedelta(chance.choice((0, 2, 7)))
    since = chance.choice((None, datetime.combine(last, time(12), situation.now.tzinfo)))
    plan = make_plan(situation, last, since=since)
    check(situation, plan)

    again = make_plan(situation, last, stored(plan))
    moved = {row["task_id"] for row in times(plan) if row not in times(again)}
    assert moved <= {late.task_id for late in plan.late}  # which may find more time

    for _ in range(2):
        situation = disturbed(chance, situation, plan)
        plan = make_plan(situation, max(last, situation.now.date()), stored(plan))
        check(situation, plan, fresh=False)


@pytest.mark.parametrize("seed", range(80, 100))
def test_pins_in_the_same_hours_follow_each_other(seed):
    chance = Random(seed)
    situation = random_situation(chance)
    start = some_moment(chance, situation.now)
    plain = [t for t in situation.tasks if t.status == "pending" and not (t.due_time or t.repeat)]
    pins = [
        Pin(task.id, start + timedelta(minutes=chance.choice((0, 30))), chance.choice((None, 60)))
        for task in plain[:4]
    ]
    situation = replace(situation, pins=pins)
    check(situation, make_plan(situation, start.date()))


@pytest.mark.parametrize("seed", range(100, 130))
def test_more_time_on_a_day_never_makes_its_work_miss_it(seed):
    chance = Random(seed)
    situation = replace(random_situation(chance), overtime=(), pins=())
    last = situation.now.date() + timedelta(7)
    before = make_plan(situation, last)
    start = some_moment(chance, situation.now)
    situation = replace(situation, overtime=[Overtime(start, start + timedelta(hours=1))])
    after = make_plan(situation, last, stored(before))
    for old, new in zip(before.loads, after.loads, strict=True):
        assert new.available >= old.available
    if {late.task_id for late in before.late} == {late.task_id for late in after.late}:
        was = {block.task_id: block.start.date() for block in before.blocks}
        now = {block.task_id: block.start.date() for block in after.blocks}
        assert all(now[id_] <= day for id_, day in was.items() if day <= last)


@pytest.mark.parametrize("seed", range(130, 150))
def test_work_that_is_past_its_deadline_waits_beside_no_free_time(seed):
    situation = replace(random_situation(Random(seed)), hours=parse_hours(""))
    today = situation.now.date()
    old = Task(
        id=99, title="Old", created_at=situation.now, estimate=60, deadline=today - timedelta(1)
    )
    situation = replace(situation, tasks=[*situation.tasks, old])
    plan = make_plan(situation, today + timedelta(7))
    (block,) = (block for block in plan.blocks if block.task_id == old.id)
    first_gap, _ = next(gaps_of(situation, plan.blocks, 60))
    assert first_gap.date() >= block.start.date()


@pytest.mark.parametrize("seed", range(40, 60))
def test_the_way_out_leaves_nothing_late(seed):
    situation = random_situation(Random(seed))
    last = situation.now.date() + timedelta(7)
    plan = make_plan(situation, last)
    way = way_out(situation, plan)
    moved = {change.task.id: change.task for change in way.changes}
    after = replace(situation, tasks=[moved.get(task.id, task) for task in situation.tasks])
    check(after, way.plan, fresh=False)
    assert way.plan.late == make_plan(after, last, stored(way.plan)).late == []


@pytest.mark.parametrize("seed", range(60, 80))
def test_a_receipt_warns_only_when_a_plan_is_late(seed):
    situation = random_situation(Random(seed))
    added = [Change(None, task) for task in situation.tasks]
    warning = shortfall_from(added, replace(situation, busy=[]))
    plan = make_plan(situation, situation.now.date())
    assert warning is None or any(late.deadline <= warning.by for late in plan.late)
