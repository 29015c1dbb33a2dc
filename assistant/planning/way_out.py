"""The cheapest way out of an overload, as changes to tasks."""

from msgspec import Struct
from msgspec.structs import replace

from assistant.planning.plan import Plan
from assistant.planning.planner import make_plan
from assistant.planning.situation import Situation
from assistant.tasks.task import Change, Task

ROUNDS = 4  # a second is needed when a move takes away the day off that a task was dated for


class WayOut(Struct, frozen=True):
    changes: list[Change]  # none if nothing needs to move
    plan: Plan  # the plan after them, which shows that the rest fits; it is stored with them


def way_out(situation: Situation, plan: Plan) -> WayOut:
    """Move each deadline and date that the plan gives up to the day on which the task is done.

    The plan has already given up the deadlines that matter least. One with no room in sight is
    removed. Repeats and timed tasks keep their dates.
    """
    before = {task.id: task for task in situation.tasks}
    after = dict(before)
    for _ in range(ROUNDS):
        moved = _moved(after, plan)
        if not moved:
            break
        after |= moved
        plan = make_plan(replace(situation, tasks=list(after.values())), plan.through, plan)
    return WayOut([Change(before[id_], t) for id_, t in after.items() if t != before[id_]], plan)


def _moved(tasks: dict[int, Task], plan: Plan) -> dict[int, Task]:
    moved = {}
    for late in plan.late:
        moved[late.task_id] = replace(tasks[late.task_id], deadline=late.finish)
    for slip in plan.slipped:
        task = moved.get(slip.task_id) or tasks.get(slip.task_id)
        if not task or task.repeat or task.due_time:
            continue
        if task.due_date and slip.finish and slip.finish > task.due_date:
            moved[task.id] = replace(task, due_date=slip.finish)
    return moved
