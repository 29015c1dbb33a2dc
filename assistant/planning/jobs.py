"""Tasks as the planner sees them: minutes to place, between two moments, after other jobs."""

from collections import Counter
from datetime import date, datetime

from msgspec import Struct

from assistant.planning.board import Board, Need, shortest_piece
from assistant.planning.days import HORIZON, NEVER, Days, Span
from assistant.planning.graph import blockers_first
from assistant.planning.hours import Hours
from assistant.planning.work import Work
from assistant.tasks import ranking
from assistant.tasks.task import Priority, Task

WEIGHTS: dict[Priority, int] = {"high": 9, "medium": 3, "low": 1}  # the cost of a missed deadline
WEIGHT_OF_A_REPEAT = 100  # its deadline can't be moved without moving all that follow

Rank = tuple[float, str, datetime, int]


class Job(Struct, eq=False, kw_only=True):
    """One with no minutes only marks a moment, such as when a parent's subtasks are all done."""

    task: Task
    minutes: int
    need: Need
    rank: Rank  # by the ranking of "what next", best first
    release: int  # it can't start before this
    guess: bool = False
    day: int | None = None  # the day that it is dated for, which may be past
    deadline: int = NEVER  # also NEVER when it is already past, or out of sight
    fixed: tuple[Span, ...] = ()  # its timed or pinned part, which is not in `minutes`
    is_gate: bool = False  # stands for the start of that part, which blockers must be done by
    blockers: list["Job"] = []
    waiting: list["Job"] = []
    number: int = 0  # its place in an order that has blockers first
    needed_by: int = NEVER  # the first deadline of its own, or of a job that waits for it
    needed_for: "Job | None" = None  # whose deadline that is
    wanted_on: int = HORIZON  # the first date or deadline of those same jobs, which may be past
    wanted_for: int = 0  # the id of the task that has it
    due_on: int = HORIZON  # the first of them that is not past

    def __repr__(self) -> str:
        return f"Job({self.task.id})"  # its fields lead to every other job

    @property
    def is_dated(self) -> bool:
        """For today or later. One that is overdue has no day to keep."""
        return self.day is not None and self.day >= 0

    @property
    def weight(self) -> int:
        if self.task.repeat:
            return WEIGHT_OF_A_REPEAT
        return WEIGHTS[self.task.priority]


def jobs_of(
    works: dict[int, Work], fixed: dict[int, list[Span]], hours: Hours, board: Board
) -> list[Job]:
    """A job for each open task, blockers first."""
    waits, ranks = _waits(works), _ranks(works, board.days.today)
    by_id: dict[int, Job] = {}
    jobs = []
    for task_id in blockers_first(waits, lambda id_, other: other in works[id_].task.blocked_by):
        job = _job(works[task_id], ranks[task_id], hours, board)
        job.fixed = tuple(sorted(fixed.get(task_id, ())))
        if job.fixed and not job.minutes:  # a set time outranks hiding
            job.release = board.days.now
        job.blockers = [by_id[blocker] for blocker in waits[task_id]]
        by_id[task_id] = job
        jobs.append(job)
        if job.fixed and job.blockers:
            jobs.append(_gate(job, board.days.now))

    for number, job in enumerate(jobs):
        job.number = number
        for blocker in job.blockers:
            blocker.waiting.append(job)
    for job in reversed(jobs):
        _take_days(job, board.days)
        if job.deadline < NEVER and job.deadline <= job.needed_by:
            job.needed_by, job.needed_for = job.deadline, job
        for blocker in job.blockers:
            if job.needed_by < blocker.needed_by:
                blocker.needed_by, blocker.needed_for = job.needed_by, job.needed_for
    return jobs


def _take_days(job: Job, days: Days) -> None:
    """A job is wanted by its own days, and by those of the jobs that wait for it."""
    if job.deadline < NEVER:
        job.due_on = days.of(job.deadline - 1)
    job.wanted_on, job.wanted_for = job.due_on, job.task.id
    if day := job.task.day:
        job.wanted_on = min(job.wanted_on, days.number(day))
    if job.wanted_on >= 0:
        job.due_on = job.wanted_on
    for other in job.waiting:
        job.due_on = min(job.due_on, other.due_on)
        if other.wanted_on < job.wanted_on:
            job.wanted_on, job.wanted_for = other.wanted_on, other.wanted_for


def _ranks(works: dict[int, Work], today: date) -> dict[int | None, Rank]:
    """A subtask ranks no lower than its parent."""
    unblocks = Counter(blocker for work in works.values() for blocker in work.task.blocked_by)
    ranks: dict[int | None, Rank] = {}
    for task_id, work in works.items():
        own = ranking.order(work.task, min(unblocks[task_id], ranking.MAX_UNBLOCKS), today)
        ranks[task_id] = min(own, ranks.get(work.task.parent_id, own))
    return ranks


def _waits(works: dict[int, Work]) -> dict[int, list[int]]:
    """Who waits for whom. A subtask that is done within its parent's block is that parent here."""
    waits: dict[int, dict[int, None]] = {id_: {} for id_, work in works.items() if not work.within}
    for task_id, work in works.items():
        waiter = work.within or task_id
        for other in (*work.task.blocked_by, *work.inherited, *work.subtasks):
            if other in works:
                blocker = works[other].within or other
                if blocker != waiter:
                    waits[waiter][blocker] = None
    return {task_id: list(blockers) for task_id, blockers in waits.items()}


def _job(work: Work, rank: Rank, hours: Hours, board: Board) -> Job:
    task, days = work.task, board.days
    release, day, deadline = days.soon, None, NEVER
    if task.hidden_until:
        release = max(release, days.start(days.number(task.hidden_until)))
    if task.due_date:
        day = days.number(task.due_date)
    if task.deadline and 0 <= days.number(task.deadline) < HORIZON:
        deadline = days.end(days.number(task.deadline))
        if day is not None:
            day = min(day, days.number(task.deadline))
    if task.repeat and day is not None:  # a repeat is never done ahead of its day
        release = max(release, days.start(day))
    lane = hours.lane(task.project)
    off_day = _off_day(lane, release, day, deadline, board)
    need = Need(lane, shortest_piece(work.minutes), off_day)
    return Job(
        task=task,
        minutes=work.minutes,
        guess=work.guess,
        need=need,
        rank=rank,
        release=release,
        day=day,
        deadline=deadline,
    )


def _off_day(lane: str, release: int, day: int | None, deadline: int, board: Board) -> int | None:
    """A deadline dates a task for a day off only when no usual hours come before it."""
    if day is not None and 0 <= day < HORIZON:
        return day if board.is_day_off(lane, day) else None
    if deadline == NEVER:
        return None
    first, last = board.days.of(release), board.days.of(deadline - 1)
    if not board.is_day_off(lane, last):
        return None
    if any(board.has_hours_left(lane, day) for day in range(first, last)):
        return None
    return last


def _gate(job: Job, now: int) -> Job:
    start = max(job.fixed[0][0], now)
    return Job(
        task=job.task,
        minutes=0,
        need=job.need,
        rank=job.rank,
        release=now,
        deadline=start,
        is_gate=True,
        blockers=job.blockers,
    )
