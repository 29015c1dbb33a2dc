"""Meeting as many deadlines as can be met, with every free minute if need be.

Deadlines are taken in some order, each into the earliest time that is left, and one that can't be
met is passed over. The search is for the order that misses the least weight.
"""

from random import Random
from typing import NamedTuple

from assistant.planning.giving_up import give_up, worth
from assistant.planning.jobs import Job
from assistant.planning.problem import Problem
from assistant.planning.schedule import Schedule

STEPS = 10_000  # goals placed in all: a bound in steps, not in time, so that plans repeat
MOST_RIVALS = 3  # given up at once for one lost deadline


class Trial(NamedTuple):
    schedule: Schedule
    met: list[Job]  # in the order that they were placed in
    lost: list[Job]
    missed: int  # their weight


def best_schedule(problem: Problem) -> Schedule:
    by_deadline = sorted(problem.goals, key=lambda goal: (goal.needed_by, -goal.minutes))
    best = _try(problem, by_deadline)
    if not best.lost:
        return best.schedule

    given_up, least_possible = give_up(problem)
    kept = [goal for goal in by_deadline if goal not in given_up]
    trial = _try(problem, kept + sorted(given_up, key=worth, reverse=True))
    if trial.missed < best.missed:
        best = trial

    chance = Random(0)
    count = len(by_deadline)
    for _ in range(min(STEPS // count, 3 * count**2)):  # few goals have few orders
        if best.missed <= least_possible:
            break
        trial = _try(problem, _varied(best, chance))
        if trial.missed <= best.missed:  # a sideways step may lead somewhere better
            best = trial
    return best.schedule


def _varied(trial: Trial, chance: Random) -> list[Job]:
    """An order that gives one lost deadline another chance, perhaps in place of lesser ones."""
    order, lost = list(trial.met), list(trial.lost)
    chance.shuffle(lost)
    goal = lost.pop()
    if chance.random() < 0.3:  # pack the gaps in another way
        order.sort(key=lambda job: (job.needed_by, chance.random()))
    if chance.random() < 0.5:
        rivals = _rivals(goal, order, chance)
        order = [job for job in order if job not in rivals]
        lost += rivals
    place = sum(job.needed_by <= goal.needed_by for job in order)
    if chance.random() < 0.3:  # ahead of its turn
        place = chance.randint(0, place)
    order.insert(place, goal)
    return order + lost


def _rivals(goal: Job, met: list[Job], chance: Random) -> list[Job]:
    """A few deadlines that together weigh no more than this one."""
    lesser = [job for job in met if job.weight <= goal.weight]
    rivals, weight = [], 0
    for rival in chance.sample(lesser, min(len(lesser), MOST_RIVALS)):
        if weight + rival.weight <= goal.weight:
            rivals.append(rival)
            weight += rival.weight
    return rivals


def _try(problem: Problem, order: list[Job]) -> Trial:
    schedule = Schedule(problem.board)
    schedule.detours = STEPS + len(problem.jobs)
    for goal in order:
        if goal not in schedule.places:
            _meet(schedule, goal)
    met = [goal for goal in order if schedule.is_on_time(goal)]
    lost = [goal for goal in order if not schedule.is_on_time(goal)]
    return Trial(schedule, met, lost, schedule.missed(lost))


def _meet(schedule: Schedule, goal: Job) -> None:
    """Place a goal and what it waits for in time, or else none of them."""
    mark, jobs = schedule.mark(), [goal]
    if goal.blockers and not schedule.is_tired:
        jobs[:0] = schedule.blockers_to_move(goal, stays=schedule.places.__contains__)
    if not all(schedule.fit(job, (0, goal.deadline), spend=True) for job in jobs):
        schedule.go_back(mark)
