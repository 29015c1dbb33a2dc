"""Bringing the last plan up to date. It is given up only for one that meets more deadlines."""

from assistant.planning import filling, keeping
from assistant.planning.days import NEVER, minute_of
from assistant.planning.jobs import Job
from assistant.planning.making_room import make_room
from assistant.planning.plan import Plan
from assistant.planning.problem import Problem
from assistant.planning.schedule import Schedule
from assistant.planning.search import best_schedule

DETOURS = 1_500  # for each attempt at saving deadlines
MOVES = (1, 2, 3, 4, 6, 8)  # how many jobs may make way for one deadline, the fewest first
MOST_SWAPS = 6  # deadlines that are each tried as the one to give up


def mended(problem: Problem, previous: Plan) -> Schedule:
    schedule = Schedule(problem.board)
    if previous.through >= problem.days.today:
        schedule.since = max(schedule.since, minute_of(previous.since))
    former = keeping.former_places(previous, problem.jobs, schedule)
    keeping.keep(schedule, problem.jobs, former)

    goals = sorted(problem.goals, key=lambda goal: (goal.needed_by, -goal.weight))
    given_up = {*previous.unready, *(late.task_id for late in previous.late)}
    promised = [goal for goal in goals if goal.task.id not in given_up]
    schedule.detours = DETOURS
    for goal in promised:
        _rescue(schedule, goal)

    if schedule.missed(promised) or _may_do_better(schedule, problem, previous):
        fresh = best_schedule(problem)
        if not _catch_up(schedule, fresh, goals):
            schedule = fresh
            filling.hold_late(schedule)
            keeping.move_back(schedule, former)

    shown_until = problem.days.end(problem.days.number(previous.through))
    schedule.kept -= {job for job, spans in former.items() if spans[0][0] >= shown_until}
    for goal in promised:
        if goal.minutes and not schedule.is_on_time(goal):
            _clear_for(schedule, goal, is_new=goal not in former)
    return schedule


def _may_do_better(schedule: Schedule, problem: Problem, previous: Plan) -> bool:
    """With the same work and no more time, another search would give up as much as the last."""
    if not schedule.missed(problem.goals):
        return False
    return previous.footing is None or not problem.footing.is_no_better_than(previous.footing)


def _catch_up(schedule: Schedule, fresh: Schedule, goals: list[Job]) -> bool:
    """Miss no more than a fresh plan, by giving up one of the deadlines that it does, or all."""
    target = fresh.missed(goals)
    if schedule.missed(goals) <= target:
        return True
    wanted = [goal for goal in goals if fresh.is_on_time(goal)]
    spare = [goal for goal in goals if schedule.is_on_time(goal) and not fresh.is_on_time(goal)]
    for group in [[goal] for goal in spare[:MOST_SWAPS]] + [spare]:
        mark = schedule.mark()
        schedule.detours = DETOURS
        for goal in group:
            schedule.lift_with_waiting(goal)
        for goal in wanted:
            _rescue(schedule, goal)
        if schedule.missed(goals) <= target:
            return True
        schedule.go_back(mark)
    return False


def _rescue(schedule: Schedule, goal: Job) -> None:
    """First with its blockers where they are, and then with those brought forward too."""
    if schedule.is_on_time(goal) or (goal.blockers and schedule.is_tired):
        return
    for stays in (schedule.places.__contains__, lambda _: False):
        mark = schedule.mark()
        jobs = [*schedule.blockers_to_move(goal, stays), goal]
        if all(_fit_by(schedule, job, goal.deadline) for job in jobs):
            return
        schedule.go_back(mark)
        if not goal.blockers:
            return


def _fit_by(schedule: Schedule, job: Job, deadline: int) -> bool:
    window = 0, min(deadline, schedule.latest(job))

    def can_wait(other: Job) -> bool:
        return other.needed_by > deadline and not other.is_dated

    def is_no_sooner(other: Job) -> bool:
        return schedule.latest(other) >= deadline

    if make_room(schedule, job, window, can_wait, spend=False):
        return True
    if schedule.fit_sparingly(job, window):
        return True
    return any(
        make_room(schedule, job, window, is_no_sooner, spend=True, moves=moves) for moves in MOVES
    )


def _clear_for(schedule: Schedule, lost: Job, *, is_new: bool) -> None:
    """What can wait makes way for a deadline that can't be met, so that it is missed by less."""
    for job in schedule.jobs_in((lost.release, lost.deadline)):
        if job.is_dated:
            continue
        if job.needed_by == NEVER:
            schedule.lift_with_waiting(job)
        elif is_new and job.needed_by > lost.deadline:
            schedule.kept.discard(job)
