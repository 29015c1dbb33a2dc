"""What stays where it is: timed tasks, pinned work and repeats."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from assistant.planning.board import Board, Need, piece_size, shortest_piece
from assistant.planning.days import HORIZON, Span, length, minute_of
from assistant.planning.plan import Block, Reason, Slip, Why
from assistant.planning.situation import GUESS, Pin, Situation
from assistant.planning.work import Work
from assistant.tasks.task import Task

SITTING = 120  # the most that a pin outside the hours holds, unless it says how long


class Routine(NamedTuple):
    """An occurrence with no time of day. It keeps its day, and is given a time."""

    task: Task
    day: date
    minutes: int
    guess: bool


class Fixed:
    """Takes that time on the board, and takes its minutes off each task's work."""

    def __init__(
        self, situation: Situation, works: dict[int, Work], board: Board, before: Sequence[Block]
    ) -> None:
        self.blocks: list[Block] = []
        self.spans: defaultdict[int, list[Span]] = defaultdict(list)  # of each open task
        self.crowded_out: list[Slip] = []
        self.passed: list[tuple[int, int]] = []  # the start and id of each whose time is over
        self.routine_days: set[tuple[int, str]] = set()  # each with a lane that it has them in
        self.pinned: dict[Pin, Span] = {}
        self.unplaced: Counter[int] = Counter()  # the minutes that are crowded out of each day
        self._board, self._days, self._hours = board, board.days, situation.hours
        self._routines: list[Routine] = []

        back_soon = set()
        for occurrence in situation.occurrences:
            occurrence = occurrence.seen_from(self._days.zone)
            self._add_occurrence(occurrence, works.get(occurrence.id))
            if occurrence.due_date and self._is_soon(occurrence, occurrence.due_date):
                back_soon.add(occurrence.id)
        for work in works.values():
            if work.task.due_time:
                self._add_timed(work)
        for pin in situation.pins:
            if pin.task_id in works:
                self._add_pin(pin, works[pin.task_id])
        for work in works.values():
            if work.task.repeat and not work.task.deadline:
                self._add_open_repeat(work, works, work.task.id in back_soon)
        self._place_routines(before, works)

    def _is_soon(self, task: Task, on: date) -> bool:
        """By tomorrow, or with no working day before it."""
        day, lane = self._days.number(on), self._hours.lane(task.project)
        if day <= 1:
            return day >= 0
        return all(self._board.is_day_off(lane, n) for n in range(day))

    def _add_occurrence(self, task: Task, work: Work | None) -> None:
        if not task.due_date or task.due_date < (task.hidden_until or date.min):
            return
        minutes, guess = task.estimate or GUESS, not task.estimate
        if work:
            if (task.due_date, task.due_time) == (work.task.due_date, work.task.due_time):
                return
            minutes = work.whole
            if work.subtasks:
                guess = work.guess
        if moment := task.due_moment(self._days.zone):
            start = minute_of(moment)
            self._hold(task.id, (start, start + minutes), Why.REPEAT, guess)
        elif task.due_date >= self._days.today:
            self._routines.append(Routine(task, task.due_date, minutes, guess))

    def _add_timed(self, work: Work) -> None:
        """One whose time is over may have been a meeting. Only a deadline makes it work to do."""
        moment = work.task.due_moment(self._days.zone)
        if moment is None:
            return
        span = minute_of(moment), minute_of(moment) + work.minutes
        why = Why.REPEAT if work.task.repeat else Why.TIMED
        if self._hold(work.task.id, span, why, work.guess):
            self.spans[work.task.id].append(span)
            work.minutes = 0
        elif not work.task.deadline:
            work.minutes = 0
            if not work.task.repeat:
                self.passed.append((span[0], work.task.id))

    def _add_pin(self, pin: Pin, work: Work) -> None:
        """One that runs into a newer pin follows it."""
        span = self._pinned_from(minute_of(pin.start), pin, work)
        while ends := [b for a, b in self.pinned.values() if a < span[1] and span[0] < b]:
            least = pin.minutes or shortest_piece(work.minutes)
            start, _ = self._board.clear_from(max(ends), min(least, work.minutes))
            span = self._pinned_from(start, pin, work)
        if work.minutes and self._hold(pin.task_id, span, Why.PINNED, work.guess):
            self.pinned[pin] = span
            self.spans[pin.task_id].append(span)
            work.minutes -= length([span])

    def _pinned_from(self, start: int, pin: Pin, work: Work) -> Span:
        return start, start + min(pin.minutes or self._sitting(work, start), work.minutes)

    def _sitting(self, work: Work, start: int) -> int:
        """As much of a task as can be done from `start` until the next break in the free time."""
        shortest = shortest_piece(work.minutes)
        begun = max(0, self._days.now - start)
        need = self._need(work.task, shortest, self._days.of(start))
        room = self._board.room_at(need, start + begun)
        if room and (minutes := piece_size(work.minutes, begun + room, shortest)):
            return minutes
        opens, closes = self._board.clear_from(start + begun, 1)
        minutes = piece_size(work.minutes, min(closes - start, SITTING), shortest)
        if minutes and opens == start + begun:  # outside the hours, up to what comes next
            return minutes
        return piece_size(work.minutes, SITTING, shortest)

    def _add_open_repeat(self, work: Work, works: dict[int, Work], back_soon: bool) -> None:
        """One that must wait for a task is left as ordinary work, and so is one that is overdue,
        unless it comes round again soon.
        """
        task = work.task
        if not task.due_date or not work.minutes:
            return
        if task.due_date < max(self._days.today, task.hidden_until or date.min):
            if back_soon:
                work.minutes = 0
        elif not any(blocker in works for blocker in task.blocked_by):
            self._routines.append(Routine(task, task.due_date, work.minutes, work.guess))
            work.minutes = 0

    def _place_routines(self, before: Sequence[Block], works: dict[int, Work]) -> None:
        """Each goes where it was before, or else where it disturbs no other block, or anywhere."""
        quiet = self._board.copy()
        was: defaultdict[tuple[int, date], list[Span]] = defaultdict(list)
        for block in before:
            span = minute_of(block.start), minute_of(block.end)
            quiet.take([span])
            if block.reason.why is Why.REPEAT:
                was[block.task_id, block.start.date()].append(span)

        self._routines.sort(key=lambda routine: (routine.task.id, routine.day) not in was)
        for task, on, minutes, guess in self._routines:
            day = self._days.number(on)
            if day >= HORIZON:
                continue
            need = self._need(task, shortest_piece(minutes), day)
            self.routine_days.add((day, need.lane))
            window = max(self._days.start(day), self._days.soon), self._days.end(day)
            pieces = self._still_free(was.get((task.id, on), ()), need, minutes)
            for board in (quiet, self._board):
                if length(pieces) != minutes:
                    pieces = board.find(need, minutes, window, spend=True)
            if length(pieces) != minutes:
                pieces = []
                self.crowded_out.append(Slip(task.id, on, None))
                self.unplaced[day] += minutes
            quiet.take(pieces)
            for span in pieces:
                self._hold(task.id, span, Why.REPEAT, guess)
            if task.id in works and works[task.id].task is task:
                self.spans[task.id] += pieces

    def _still_free(self, spans: Sequence[Span], need: Need, minutes: int) -> list[Span]:
        """Work that has become shorter keeps the start of its block."""
        if len(spans) == 1 and length(spans) > minutes:
            spans = [(spans[0][0], spans[0][0] + minutes)]
        return [span for span in spans if self._board.is_free(need, span)]

    def _need(self, task: Task, shortest: int, day: int) -> Need:
        return Need(self._hours.lane(task.project), shortest, day)

    def _hold(self, task_id: int, span: Span, why: Why, guess: bool) -> bool:
        """False if that time is over."""
        if span[1] <= self._days.now:
            return False
        self._board.take([span])
        for day, (start, end) in self._days.split(span):
            reason = Reason(why, self._days.date(day))
            moments = self._days.moment(start), self._days.moment(end)
            self.blocks.append(Block(task_id, *moments, reason, guess))
        return True
