"""The merge, which is a pure function."""

import random
from datetime import UTC, date, datetime

import pytest

from assistant.formats.vtodo import Todo
from assistant.sync.draft import changed
from assistant.sync.merge import Edit, common_ancestor, merge
from assistant.tasks.task import Task
from tests.support.caldav_histories import facts

AT = datetime(2027, 1, 4, tzinfo=UTC)
MONDAY, FRIDAY = date(2027, 1, 4), date(2027, 1, 8)
BASE = Todo(Task(uid="u", title="Bins", created_at=AT, due_date=MONDAY, tags=("a", "b")))
DELETED = {"status": "deleted", "deleted_at": AT}
DONE = {"status": "completed", "completed_at": AT}


def merged(earlier, later, base=BASE):
    """Checks that it makes no difference which side is this machine."""
    first, second = Edit(base, changed(base, **earlier), 1), Edit(base, changed(base, **later), 2)
    here, there = merge(first, second), merge(second, first)
    assert facts([here.todo]) == facts([there.todo])
    return here


@pytest.mark.parametrize(
    ("earlier", "later", "result"),
    [
        ({"title": "Trash"}, {"priority": "high"}, {"title": "Trash", "priority": "high"}),
        ({"title": "Trash"}, DONE, {"title": "Trash", **DONE}),
        ({"title": "Trash"}, DELETED, {"title": "Trash"}),
        (DONE, DELETED, DONE),
        (DELETED, {"postponed": 1}, {**DELETED, "postponed": 1}),
        ({"tags": ("a", "b", "c")}, {"tags": ("b", "d")}, {"tags": ("b", "c", "d")}),
        ({"description": "one"}, {"description": "two"}, {"description": "one\ntwo"}),
        (
            {"due_date": FRIDAY},
            {"repeat": "FREQ=DAILY"},
            {"due_date": FRIDAY, "repeat": "FREQ=DAILY"},
        ),
    ],
)
def test_edits_that_can_both_be_kept_are(earlier, later, result):
    outcome = merged(earlier, later)
    assert (outcome.todo, outcome.overruled) == (changed(BASE, **result), None)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ({"title": "Zebra"}, {"title": "Apple"}),
        ({"due_date": FRIDAY}, {"due_time": "09:00"}),
        ({"repeat": "FREQ=DAILY"}, {"due_date": None}),
    ],
)
def test_in_a_conflict_the_later_edit_wins_and_the_other_is_handed_back(earlier, later):
    outcome = merged(earlier, later)
    assert outcome.todo == changed(BASE, **later)
    assert outcome.overruled == changed(BASE, **earlier)


def test_what_one_side_could_never_hold_is_no_edit():
    here, there = changed(BASE, title="key [secret]"), changed(BASE, title="key 123")
    outcome = merge(Edit(there, there), Edit(here, changed(here, priority="low")))
    assert outcome.todo == changed(there, priority="low")


def test_an_edit_of_a_repeat_that_was_ticked_off_meanwhile_is_meant_for_the_next():
    base = changed(BASE, repeat="FREQ=DAILY")
    outcome = merged({**DONE, "repeat": None}, {"title": "Trash", "due_date": FRIDAY}, base)
    assert outcome.todo == changed(BASE, title="Trash", **DONE)
    assert outcome.onward.after.task.title == "Trash"


def test_with_no_synced_copy_a_value_that_was_ours_is_an_old_one():
    history = [BASE, changed(BASE, title="Trash"), changed(BASE, title="Recycling")]
    theirs = changed(BASE, title="Trash", priority="low")
    base = common_ancestor(history, theirs)
    outcome = merge(Edit(base, history[-1], 1), Edit(base, theirs, 2))
    assert outcome.todo == changed(BASE, title="Recycling", priority="low")


def test_any_two_edits_merge_alike_on_both_sides_into_a_sound_task():
    rng = random.Random(1)
    edits = [
        *({"title": word} for word in "xy"),
        *({"description": word} for word in "xy"),
        {"tags": ("z",)},
        {"due_date": FRIDAY},
        {"due_date": MONDAY, "due_time": "08:00"},
        {"due_date": None, "due_time": None, "repeat": None},
        {"due_date": FRIDAY, "repeat": "FREQ=WEEKLY"},
        {**DONE, "repeat": None},
        DELETED,
    ]
    for _ in range(500):
        base = changed(BASE, repeat=rng.choice([None, "FREQ=DAILY"]))
        sides = [rng.choice(edits) | rng.choice(edits) for _ in range(2)]
        first, second = (Edit(base, changed(base, **side), rng.randrange(2)) for side in sides)
        todo = merge(first, second).todo
        assert facts([todo]) == facts([merge(second, first).todo]), sides
        assert todo.task.due_date or not (todo.task.repeat or todo.task.due_time), sides
