"""Each rule of planning, on a list small enough to work out by hand."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.planning.following import outline_of, running_late
from assistant.planning.hours import parse_hours
from assistant.planning.overload import shortfall_from
from assistant.planning.planner import look_ahead, make_plan
from assistant.planning.situation import Busy, Pin, Situation
from assistant.planning.way_out import way_out
from assistant.planning.wording import late_words, reason_words, shortfall_words
from assistant.tasks.task import Change, Task
from tests.support.plan_checker import check

LONDON = ZoneInfo("Europe/London")
MON, TUE, WED, THU, FRI, SAT, SUN = (date(2027, 2, day) for day in range(1, 8))


def at(day, clock):
    return datetime.fromisoformat(f"{day}T{clock}").replace(tzinfo=LONDON)


def task(number, estimate=60, **fields):
    return Task(id=number, title="Task", created_at=at(MON, "07:00"), estimate=estimate, **fields)


def given(*tasks, now=None, hours="Mon-Fri 09:00-14:00", **more):
    """Five hours a day, of which one is the reserve."""
    return Situation(now=now or at(MON, "08:00"), tasks=tasks, hours=parse_hours(hours), **more)


def planned(situation, last=SUN, previous=None):
    plan = make_plan(situation, last, previous)
    check(situation, plan, fresh=previous is None)
    return plan


def times(plan, last=SUN):
    found = {}
    for block in plan.on(MON, last):
        found.setdefault(block.task_id, []).append(f"{block.start:%a %H:%M}-{block.end:%H:%M}")
    return {number: ", ".join(blocks) for number, blocks in found.items()}


def reasons(plan):
    return {block.task_id: reason_words(block.reason, MON) for block in plan.blocks}


def moved(before, after):
    return {number: now for number, now in times(after).items() if times(before).get(number) != now}


def test_a_day_is_planned_around_events_with_a_reason_for_each_block():
    situation = given(
        task(1, None, priority="low"),
        task(2, 30, priority="high"),
        task(3, 30, due_date=MON),
        task(4, 30, due_date=MON, due_time="13:00"),
        task(5, 30, deadline=WED, blocked_by=(6,)),
        task(6, 15),
        task(7, 15, due_date=MON - timedelta(1)),
        task(8, hidden_until=TUE),
        busy=[Busy(at(MON, "10:00"), at(MON, "11:00"))],
    )
    plan = planned(situation, MON)
    assert [(b.task_id, f"{b.start:%H:%M}", reasons(plan)[b.task_id]) for b in plan.blocks] == [
        (3, "09:00", "due today"),
        (7, "09:30", "was due yesterday"),
        (6, "09:45", "unblocks #5, due Wednesday"),
        (5, "11:00", "deadline Wednesday"),
        (2, "11:30", "next in line"),
        (1, "12:00", "next in line"),
        (4, "13:00", "at its set time"),
    ]
    assert [block.task_id for block in plan.blocks if block.guess] == [1]
    assert plan.blocks[0].row() == {
        "task_id": 3,
        "date": str(MON),
        "start": "09:00",
        "end": "09:30",
    }
    [load] = plan.loads
    assert (load.available, load.busy, load.planned, load.free, load.due) == (240, 60, 180, 60, 60)


def test_a_dated_task_goes_on_its_day_then_earlier_and_only_then_later():
    dated = [task(number, 240, due_date=TUE) for number in (1, 2, 3)]
    plan = planned(given(*dated, task(4, 240, due_date=WED)))
    assert [times(plan)[number][:3] for number in (1, 2, 3, 4)] == ["Tue", "Mon", "Thu", "Wed"]
    assert [(slip.task_id, slip.finish) for slip in plan.slipped] == [(3, THU)]
    assert plan.loads[1].due == 720
    assert plan.late == []


def test_the_reserve_is_spent_only_as_far_as_a_deadline_needs():
    plan = planned(given(task(1, 510, deadline=TUE), task(2, 2000)))
    assert [load.planned for load in plan.loads] == [240, 270, 240, 240, 240, 0, 0]


def test_the_reserve_of_the_first_days_is_the_last_to_go():
    tasks = task(1, 240, deadline=MON), task(2, 270, deadline=TUE), task(3, 30, deadline=TUE)
    assert [load.planned for load in planned(given(*tasks), TUE).loads] == [240, 300]


def test_a_deadline_takes_the_reserve_before_it_pushes_a_dated_task_off_its_day():
    plan = planned(given(task(1, 240, deadline=MON), task(2, 30, due_date=MON)))
    assert times(plan) == {1: "Mon 09:00-13:00", 2: "Mon 13:00-13:30"}


def test_a_far_deadline_takes_today_only_when_it_must():
    urgent, far = task(1, 240, priority="high"), MON + timedelta(25)
    assert list(times(planned(given(urgent, task(2, 600, deadline=far)), MON), MON)) == [1]
    tight = given(urgent, task(2, 20 * 240, deadline=far))
    assert list(times(planned(tight, MON), MON)) == [2]
    assert look_ahead(tight, MON) >= far


def test_a_day_off_has_only_what_is_dated_for_it_and_a_project_keeps_to_its_hours():
    situation = given(
        task(1, due_date=SAT),
        task(2),
        task(3, project="diy.shed"),
        task(4, deadline=SUN + timedelta(1)),
        now=at(SAT, "08:00"),
        hours="Mon-Fri 09:00-14:00; #diy Sun 15:00-18:00",
    )
    assert times(planned(situation)) == {1: "Sat 09:00-10:00", 3: "Sun 15:00-16:00"}
    assert times(planned(given(task(1, deadline=SUN), now=at(SAT, "08:00")))) == {
        1: "Sun 09:00-10:00"
    }


def test_a_parent_keeps_only_what_its_subtasks_leave_of_its_estimate():
    plan = planned(
        given(
            task(1, 180, deadline=MON),
            task(2, 60, parent_id=1),
            task(3, 90, parent_id=1, status="completed"),
            task(4, None),
            task(5, 20, parent_id=4),
        )
    )
    assert times(plan) == {2: "Mon 09:00-10:00", 1: "Mon 10:00-10:30", 5: "Mon 10:30-10:50"}
    assert reasons(plan)[2] == "part of #1, due today"


def test_repeats_keep_their_days_and_hold_their_steps():
    routine = task(1, None, due_date=MON, repeat="FREQ=WEEKLY;BYDAY=MO,SA")
    meeting = task(4, 30, due_date=MON, due_time="07:00", repeat="FREQ=DAILY")
    later = [replace(routine, due_date=SAT), replace(meeting, due_date=TUE)]
    steps = task(2, 10, parent_id=1), task(3, 15, parent_id=1)
    plan = planned(given(routine, *steps, meeting, occurrences=later))
    assert times(plan) == {1: "Mon 09:00-09:25, Sat 09:00-09:25", 4: "Tue 07:00-07:30"}


def test_what_a_timed_task_waits_for_comes_before_it_or_is_named():
    talk = task(1, due_date=MON, due_time="11:00", blocked_by=(2,))
    others = task(3, priority="high", due_date=MON), task(4, priority="high")
    assert times(planned(given(talk, task(2, 120), *others)))[2] == "Mon 09:00-11:00"
    assert planned(given(talk, task(2, 150))).unready == [1]


def test_tasks_that_wait_in_a_circle_are_still_planned():
    circle = task(1, blocked_by=(2,)), task(2, blocked_by=(1,))
    step_after_parent = task(3, 120), task(4, parent_id=3, blocked_by=(3,))
    own_parents = task(5, 120, parent_id=6), task(6, 120, parent_id=5)
    plan = make_plan(given(*circle, *step_after_parent, *own_parents), SUN)
    order = [block.task_id for block in plan.blocks]
    assert {1, 2} < set(order) and {5, 6} & set(order)
    assert order.index(3) < order.index(4)


@pytest.mark.parametrize(("day", "short"), [(date(2027, 3, 28), [60]), (date(2027, 10, 31), [])])
def test_the_night_that_the_clocks_change_has_its_real_length(day, short):
    work = task(1, 240 if short else 300, deadline=day)
    plan = planned(given(work, now=at(day, "00:00"), hours="Sun 00:00-04:00"), day)
    assert [late.minutes_short for late in plan.late] == short
    assert plan.blocks[0].row()["end"] == "04:00"


@pytest.mark.parametrize("last", [MON - timedelta(1), date.max])
def test_a_period_that_cannot_be_planned_is_refused(last):
    with pytest.raises(UserError):
        make_plan(given(), last)


def test_dates_at_the_ends_of_the_calendar_do_no_harm():
    ends = [
        (name, day)
        for name in ("due_date", "deadline", "hidden_until")
        for day in (date.min, date.max)
    ]
    tasks = [task(number, **{name: day}) for number, (name, day) in enumerate(ends, 1)]
    tasks += [
        task(7, due_date=date.min, due_time="00:00"),
        task(8, due_date=date.max, due_time="23:59"),
    ]
    plan = make_plan(given(*tasks), SUN)
    assert (sorted(times(plan)), plan.passed) == ([1, 3, 4, 5], [7])
    assert [late.task_id for late in plan.late] == [3]


def test_an_overload_is_proved_and_the_cheapest_deadline_moves():
    situation = given(
        task(1, 420, deadline=TUE, priority="high"),
        task(2, 360, deadline=TUE, priority="low"),
        task(3, 240, deadline=FRI),
    )
    plan = planned(situation)
    assert [shortfall_words(shortfall, MON) for shortfall in plan.shortfalls] == [
        "3 hours short by tomorrow: 13 hours of work, and 10 hours free"
    ]
    [late] = plan.late
    assert late.row() == {"task_id": 2, "minutes_short": 180}
    assert late_words(late, MON) == "couldn't fit 3 hours by tomorrow; it would be done Wednesday"

    way = way_out(situation, plan)
    assert [change.task for change in way.changes] == [replace(situation.tasks[1], deadline=WED)]
    assert (way.plan.late, times(way.plan)) == ([], times(plan))


def test_a_task_that_fits_no_gap_is_late_without_a_proof():
    meetings = [Busy(at(MON, f"{hour:02}:00"), at(MON, f"{hour:02}:15")) for hour in range(9, 14)]
    plan = planned(given(task(1, 60, deadline=MON), busy=meetings))
    assert ([late.task_id for late in plan.late], plan.shortfalls) == ([1], [])


def test_a_proof_knows_of_hiding_blockers_and_a_projects_hours():
    situation = given(
        task(1, 120, project="diy", hidden_until=WED),
        task(2, None, project="diy", deadline=FRI, blocked_by=(1,)),
        task(3, deadline=FRI),
        hours="Mon-Fri 09:00-14:00; #diy Mon,Thu 19:00-21:00",
    )
    assert shortfall_words(planned(situation).shortfalls[0], MON) == (
        "30 minutes short by Friday in the hours for #diy: 2 hours 30 minutes of work"
        " (1 task guessed) that can't start before Wednesday, and 2 hours free"
    )


def test_a_receipt_warns_of_the_change_that_did_it_and_of_no_other():
    first, second, harmless = (
        task(1, 400, deadline=TUE),
        task(2, 300, deadline=TUE),
        task(3, deadline=FRI),
    )
    assert shortfall_from([Change(None, first)], given(first)) is None
    assert shortfall_from([Change(None, second)], given(first, second)).minutes == 100
    assert shortfall_from([Change(None, harmless)], given(first, second, harmless)) is None
    next_in_line = task(3, 30, deadline=WED)
    assert shortfall_from([Change(None, next_in_line)], given(first, second, next_in_line)) is None


@pytest.fixture
def full_week():
    situation = given(*(task(number) for number in range(1, 25)))
    return situation, planned(situation)


def test_a_lost_hour_goes_into_the_reserve(full_week):
    situation, plan = full_week
    late = replace(situation, busy=[running_late(situation, plan, 60)])
    assert moved(plan, planned(late, previous=plan)) == {1: "Mon 13:00-14:00"}


def test_a_pin_moves_only_what_was_in_its_place(full_week):
    situation, plan = full_week
    pinned = replace(situation, pins=[Pin(1, at(MON, "11:00"))])
    after = planned(pinned, previous=plan)
    assert moved(plan, after) == {1: "Mon 11:00-12:00", 3: "Mon 09:00-10:00"}


def test_a_morning_kept_free_leaves_the_other_days_alone(full_week):
    situation, plan = full_week
    kept_free = replace(situation, busy=[Busy(at(THU, "00:00"), at(THU, "12:00"))])
    after = planned(kept_free, previous=plan)
    assert {times(plan)[n][:3] for n in times(plan) if times(plan)[n] != times(after).get(n)} == {
        "Thu"
    }


@pytest.mark.parametrize("news", [{"priority": "high"}, {"due_date": MON}, {"deadline": MON}])
def test_a_pressing_new_task_takes_the_place_of_one_other(full_week, news):
    situation, plan = full_week
    after = planned(replace(situation, tasks=[*situation.tasks, task(99, **news)]), previous=plan)
    assert list(moved(plan, after)) == [99]
    assert times(after)[99].startswith("Mon")
    assert set(times(plan)) - set(times(after)) <= {4}


def test_a_task_whose_date_changes_follows_it(full_week):
    situation, plan = full_week
    changed = replace(situation, tasks=[task(1, due_date=WED), *situation.tasks[1:]])
    assert times(planned(changed, previous=plan))[1].startswith("Wed")


def test_asking_for_the_day_keeps_the_week_and_the_block_that_is_under_way(full_week):
    situation, plan = full_week
    after = planned(replace(situation, now=at(MON, "09:40")), MON, plan)
    assert (times(after), after.through) == (times(plan), SUN)


def test_work_that_is_done_comes_off_the_plan():
    situation = given(task(1, 180), task(2))
    plan = planned(situation)
    later = replace(situation, now=at(MON, "11:00"), done={1: 120})
    assert moved(plan, planned(later, previous=plan)) == {1: "Mon 11:00-12:00"}


def test_a_day_that_was_skipped_is_caught_up_with():
    situation = given(
        task(1, due_date=MON), task(2, deadline=TUE), *(task(n) for n in range(3, 25))
    )
    after = planned(replace(situation, now=at(TUE, "08:00")), previous=planned(situation))
    assert [times(after)[number][:3] for number in (1, 2)] == ["Tue", "Tue"]


def test_what_is_next_follows_the_plan_and_offers_only_what_can_be_started():
    situation = given(
        task(1, 45, priority="high"),
        task(2, 15, due_date=MON, due_time="09:00"),
        task(3, 15, blocked_by=(1,)),
        task(4, 15, hidden_until=TUE),
        task(5, 20),
        task(6, 200, priority="low"),
    )
    plan = planned(situation)
    outline = outline_of(situation, plan, plan.blocks)
    offered = {
        minutes: [slot.block.task_id for slot in outline.up_next(situation.now, minutes)]
        for minutes in (None, 20, 30)
    }
    assert offered == {None: [1, 5, 6], 20: [5], 30: [5, 6]}


def test_a_late_task_takes_the_time_that_comes_free_before_its_deadline():
    meeting = Busy(at(MON, "09:00"), at(MON, "11:00"))
    situation = given(task(1, 400, deadline=MON), task(2), busy=[meeting])
    plan = planned(situation)
    after = planned(replace(situation, busy=[]), previous=plan)
    assert [each.late[0].minutes_short for each in (plan, after)] == [220, 100]


def test_a_new_deadline_that_cannot_be_met_still_gets_all_the_time_there_is(full_week):
    situation, plan = full_week
    big = replace(situation, tasks=[*situation.tasks, task(99, 720, deadline=TUE)])
    after = planned(big, previous=plan)
    assert after.late[0].minutes_short == after.shortfalls[0].minutes == 120


def test_a_proof_counts_the_block_that_is_under_way_as_done_so_far():
    situation = given(task(1, 300, deadline=MON), task(2, 330, deadline=TUE))
    after = planned(replace(situation, now=at(MON, "12:00")), previous=planned(situation))
    assert [(shortfall.by, shortfall.minutes) for shortfall in after.shortfalls] == [(TUE, 30)]
