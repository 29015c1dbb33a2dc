"""A plan in the making: where each job is, with a way to take a move back."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from assistant.planning.board import Board
from assistant.planning.days import NEVER, Span, length
from assistant.planning.jobs import Job


class Place(NamedTuple):
    pieces: tuple[Span, ...]
    start: int
    end: int


class Schedule:
    """A job is placed whole or not at all, and only after all of its blockers."""

    def __init__(self, board: Board) -> None:
        self.board, self.days = board.copy(), board.days
        self.places: dict[Job, Place] = {}
        self.since = self.days.now  # work that can wait until then does
        self.kept: set[Job] = set()  # the user has seen these, so they move only if they must
        # How many more jobs may be moved, or tried, for the sake of another. Each step of planning
        # sets its own allowance: a bound in steps, not in time, so that plans repeat.
        self.detours = 0
        self._by_day: defaultdict[int, dict[Job, None]] = defaultdict(dict)
        self._history: list[tuple[Job, Place | None]] = []

    @property
    def is_tired(self) -> bool:
        return self.detours <= 0

    def is_kept(self, job: Job) -> bool:
        return job in self.kept and job in self.places

    def is_on_time(self, job: Job) -> bool:
        return job in self.places and self.places[job].end <= job.deadline

    def is_late(self, job: Job) -> bool:
        """Whether it has a deadline that is missed, or already past."""
        if job.deadline < NEVER:
            return not self.is_on_time(job)
        return job.task.deadline is not None and job.task.deadline < self.days.today

    def missed(self, goals: Iterable[Job]) -> int:
        return sum(goal.weight for goal in goals if not self.is_on_time(goal))

    def jobs_in(self, window: Span) -> list[Job]:
        first, last = self.days.of(window[0]), self.days.of(window[1] - 1)
        return list({job: None for day in range(first, last + 1) for job in self._by_day[day]})

    def earliest(self, job: Job) -> int:
        """When it can start; NEVER while a blocker has no place."""
        start = job.release
        for blocker in job.blockers:
            if blocker not in self.places:
                return NEVER
            start = max(start, self.places[blocker].end)
        return start

    def needed_at(self, job: Job) -> int:
        """When the first of the jobs that wait for it starts."""
        starts = (self.places[other].start for other in job.waiting if other in self.places)
        return min(starts, default=NEVER)

    def latest(self, job: Job) -> int:
        """When it must end, for a move to harm neither its deadline nor another job."""
        if self.is_on_time(job):
            return min(job.deadline, self.needed_at(job))
        return self.needed_at(job)

    def spends_reserve(self, job: Job) -> bool:
        days = (self.days.of(start) for start, _ in self.places[job].pieces)
        return any(self.board.spare(job.need, day) < 0 for day in days)

    def put(self, job: Job, pieces: Iterable[Span], moment: int = 0) -> None:
        """A job with no pieces is put at `moment`."""
        joined = self._joined(pieces)
        start = end = moment
        if joined:
            start, end = joined[0][0], joined[-1][1]
        if job.fixed:
            end = max(end, job.fixed[-1][1])
        self._history.append((job, self.places.get(job)))
        self._set(job, Place(joined, start, end))

    def lift(self, job: Job) -> None:
        if job in self.places:
            self._history.append((job, self.places[job]))
            self._set(job, None)

    def lift_with_waiting(self, job: Job) -> None:
        lifting = [job]
        while lifting:
            job = lifting.pop()
            if job in self.places:
                self.lift(job)
                lifting += job.waiting

    def fit(
        self,
        job: Job,
        window: Span,
        *,
        spend: bool = False,
        backward: bool = False,
        kept: Iterable[Span] = (),
    ) -> bool:
        """Move a job into a window, with the pieces in `kept`, or else leave it where it is."""
        start, end = max(window[0], self.earliest(job)), window[1]
        if start == NEVER or start > end:
            return False
        if job.fixed and job.fixed[-1][1] > end:
            return False
        if not job.minutes:
            self.put(job, (), end if backward else start)
            return True
        mark, pieces = self.mark(), list(kept)
        if pieces:
            self.put(job, pieces)
        else:
            self.lift(job)
        if left := job.minutes - length(pieces):
            pieces += self.board.find(job.need, left, (start, end), spend=spend, backward=backward)
        if length(pieces) < job.minutes:
            self.go_back(mark)
            return False
        self.put(job, pieces)
        return True

    def fit_sparingly(
        self, job: Job, window: Span, *, backward: bool = False, kept: Iterable[Span] = ()
    ) -> bool:
        """Like `fit`, taking from the reserve only what it lacks, on the last days that it can."""
        pieces = list(kept)
        if self.fit(job, window, backward=backward, kept=pieces):
            return True
        window = max(window[0], self.earliest(job)), window[1]
        if not job.minutes or window[0] >= window[1]:
            return False
        mark = self.mark()
        self.put(job, pieces)
        left = job.minutes - length(pieces)
        more = self.board.find(job.need, left, window, spend=False, backward=backward)
        self.go_back(mark)
        if more and self.fit(job, window, spend=True, backward=True, kept=pieces + more):
            return True
        return self.fit(job, window, spend=True, backward=True, kept=pieces)

    def blockers_to_move(self, job: Job, stays: Callable[[Job], bool]) -> list[Job]:
        """All that a job waits for, near or far, short of those that stay. Blockers first."""
        found: dict[Job, None] = {}
        unread = [job]
        while unread:
            for blocker in unread.pop().blockers:
                if blocker not in found and not stays(blocker):
                    found[blocker] = None
                    unread.append(blocker)
        self.detours -= len(found)
        return sorted(found, key=lambda blocker: blocker.number)

    def mark(self) -> int:
        return len(self._history)

    def go_back(self, mark: int) -> None:
        while len(self._history) > mark:
            self._set(*self._history.pop())

    def _joined(self, pieces: Iterable[Span]) -> tuple[Span, ...]:
        """In order, with those that touch made one, except across midnight."""
        joined: list[Span] = []
        for start, end in sorted(pieces):
            if joined and joined[-1][1] == start != self.days.start(self.days.of(start)):
                start = joined.pop()[0]
            joined.append((start, end))
        return tuple(joined)

    def _set(self, job: Job, place: Place | None) -> None:
        if old := self.places.pop(job, None):
            self.board.release(old.pieces)
            for start, _ in old.pieces:
                self._by_day[self.days.of(start)].pop(job, None)
        if place:
            self.places[job] = place
            self.board.take(place.pieces)
            for start, _ in place.pieces:
                self._by_day[self.days.of(start)][job] = None
