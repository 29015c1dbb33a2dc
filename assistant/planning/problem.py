"""A situation turned into what the planner and the proofs work on."""

from collections.abc import Sequence

from assistant.planning.board import Board
from assistant.planning.days import NEVER, Days
from assistant.planning.fixed import Fixed
from assistant.planning.jobs import jobs_of
from assistant.planning.plan import Block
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
