"""Which deadlines to give up, going by sums of minutes alone.

That ignores blockers, hiding and the shape of the gaps, so it is only where the search starts.
"""

import heapq
from itertools import accumulate

from assistant.planning.jobs import Job
from assistant.planning.overload import free_by_day
from assistant.planning.problem import Problem

MOST_WEIGHED_EXACTLY = 150  # deadlines; the exact method's time grows as their square


def give_up(problem: Problem) -> tuple[dict[Job, None], int]:
    """Those goals, and a weight that no plan can miss less than."""
    time_by = list(accumulate(free_by_day(problem, problem.goals)))
    goals = sorted(problem.goals, key=lambda goal: goal.deadline)
    limits = {goal: time_by[problem.days.of(goal.deadline - 1)] for goal in goals}
    if len(goals) > MOST_WEIGHED_EXACTLY:
        return dict.fromkeys(_least_worth(limits)), 0
    weight, chosen = _least_weight(limits)
    return dict.fromkeys(chosen), weight


def worth(job: Job) -> float:
    return job.weight / (job.minutes + 1)


def _least_weight(limits: dict[Job, int]) -> tuple[int, tuple[Job, ...]]:
    """After Lawler and Moore: for each weight given up, the choice that leaves the least work."""
    choices: dict[int, tuple[int, tuple[Job, ...]]] = {0: (0, ())}
    for goal, limit in limits.items():
        after = {
            weight + goal.weight: (work, (*given_up, goal))
            for weight, (work, given_up) in choices.items()
        }
        for weight, (work, given_up) in choices.items():
            work += goal.minutes
            if work <= limit and (weight not in after or work < after[weight][0]):
                after[weight] = work, given_up
        choices = after
    return min(choices), choices[min(choices)][1]


def _least_worth(limits: dict[Job, int]) -> list[Job]:
    """After Moore and Hodgson: whenever the work runs over, drop the least weight per minute."""
    kept: list[tuple[float, int, Job]] = []
    given_up, work = [], 0
    for goal, limit in limits.items():
        heapq.heappush(kept, (worth(goal), goal.number, goal))
        work += goal.minutes
        while work > limit:
            *_, cheapest = heapq.heappop(kept)
            given_up.append(cheapest)
            work -= cheapest.minutes
    return given_up
