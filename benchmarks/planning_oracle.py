"""The optimum of a generated list, by OR-Tools CP-SAT. It shares no logic with the planner."""

from datetime import date, timedelta
from typing import NamedTuple

from ortools.sat.python import cp_model

from assistant.planning.situation import Situation
from assistant.tasks.task import Task
from benchmarks.planning_lists import NOW, WEIGHTS, gaps, last_deadline

UNIT = 15  # minutes; every estimate and gap is a multiple
EFFORT = 5.0  # in the solver's own measure of time, which repeats from run to run


class Gap(NamedTuple):
    day: date
    room: int


class Choice(NamedTuple):
    """What the solver decides about one task."""

    task: Task
    size: int
    pieces: dict[int, cp_model.IntVar]  # how much of it is in each gap
    first: cp_model.IntVar  # the gaps that those lie between
    last: cp_model.IntVar
    done: cp_model.IntVar
    on_time: cp_model.IntVar


def least_missed_weight(situation: Situation) -> tuple[int, bool]:
    """The least that the solver found, and whether it proved that there is no less.

    Work is shared out among the gaps. Within one, the pieces can always be put blockers first.
    """
    count = (last_deadline(situation) - NOW.date()).days + 1
    days = [NOW.date() + timedelta(number) for number in range(count)]
    days = [day for day in days if day.weekday() < 5]
    free = [Gap(day, (b - a) // UNIT) for day in days for a, b in gaps(day, situation.busy)]

    model = cp_model.CpModel()
    choices = {task.id: _choice(model, task, free) for task in situation.tasks}
    for number, gap in enumerate(free):
        model.add(sum(choice.pieces.get(number, 0) for choice in choices.values()) <= gap.room)
    for choice in choices.values():
        for blocker in map(choices.__getitem__, choice.task.blocked_by):
            model.add_implication(choice.done, blocker.done)
            model.add(blocker.last <= choice.first).only_enforce_if(choice.done)
    goals = [choice for choice in choices.values() if choice.task.deadline]
    for since in days:
        for by in days[days.index(since) :]:  # implied already, but it shortens the proofs
            inside = (goal for goal in goals if _is_within(goal.task, since, by))
            room = sum(gap.room for gap in free if since <= gap.day <= by)
            model.add(sum(goal.size * goal.on_time for goal in inside) <= room)
    model.minimize(sum(WEIGHTS[goal.task.priority] * (1 - goal.on_time) for goal in goals))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = EFFORT
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return sum(WEIGHTS[goal.task.priority] for goal in goals), False
    return round(solver.objective_value), status == cp_model.OPTIMAL


def _choice(model: cp_model.CpModel, task: Task, free: list[Gap]) -> Choice:
    size = (task.estimate or 0) // UNIT
    shortest = size if size <= 60 // UNIT else 30 // UNIT
    first, last = model.new_int_var(0, len(free), ""), model.new_int_var(0, len(free), "")
    pieces = {}
    for number, gap in enumerate(free):
        if gap.day >= (task.hidden_until or date.min) and gap.room >= shortest:
            most, used = min(size, gap.room), model.new_bool_var("")
            pieces[number] = model.new_int_var(0, most, "")
            model.add(pieces[number] >= shortest * used)
            model.add(pieces[number] <= most * used)
            model.add(first <= number).only_enforce_if(used)
            model.add(last >= number).only_enforce_if(used)
    done, on_time = model.new_bool_var(""), model.new_bool_var("")
    deadline = task.deadline or date.max
    model.add(sum(pieces.values()) == size * done)
    model.add(sum(pieces[n] for n in pieces if free[n].day <= deadline) >= size * on_time)
    model.add_implication(on_time, done)
    return Choice(task, size, pieces, first, last, done, on_time)


def _is_within(task: Task, since: date, by: date) -> bool:
    return (task.hidden_until or NOW.date()) >= since and (task.deadline or date.max) <= by
