"""A situation turned into what the planner and the proofs work on."""

import zlib
from collections.abc import Sequence
from functools import cached_property

import msgspec

from assistant.planning.board import Board
from assistant.planning.days import HORIZON, NEVER, Days, Span
from assistant.planning.fixed import Fixed
from assistant.planning.jobs import Job, jobs_of
from assistant.planning.plan import Block, Footing
from assistant.planning.situation import Situation
from assistant.planning.work import work_of


class Problem:
    """The jobs to place, and a board that already holds all that can't move."""

    def __init__(self, situation: Situation, before: Sequence[Block] = ()) -> None:
        self.days = Days(situation.now)
        self.lanes = list(situation.hours.weeks)
        self.board = Board(self.days, situation)
        works = work_of(situation)
        self.fixed = Fixed(situation, works, self.board, before)
        self.jobs = jobs_of(works, self.fixed.spans, situation.hours, self.board)
        self.goals = [job for job in self.jobs if job.deadline < NEVER]

    @cached_property
    def footing(self) -> Footing:
        work = [self._terms(job) for job in self.jobs if job.needed_by < NEVER]
        last = self.days.of(max(goal.deadline for goal in self.goals))
        today, *later = (self._gaps(day) for day in range(min(last + 1, HORIZON)))
        return Footing(zlib.crc32(msgspec.json.encode((self.days.today, work, later))), today)

    def _terms(self, job: Job) -> tuple[object, ...]:
        """With nothing in them that changes as the day goes by."""
        task, blockers = job.task, [blocker.task.id for blocker in job.blockers]
        dates = task.deadline, task.hidden_until, task.due_date
        return task.id, job.minutes, job.weight, job.need, job.fixed, dates, blockers

    def _gaps(self, day: int) -> list[Span]:
        return [gap for lane in self.lanes for gap in self.board.gaps([lane], day, dated=True)]
