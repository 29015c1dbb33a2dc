"""Going by a plan as the day goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from assistant.planning.board import (
    RESERVE_SHARE,
    SHORTEST_PIECE,
    TIDY,
    Board,
    Need,
    shortest_piece,
)
from assistant.planning.days import ROUND_START, Days, minute_of
from assistant.planning.fixed import SITTING
from assistant.planning.hours import GENERAL
from assistant.planning.outline import Outline, slots_of, threat_of
from assistant.planning.plan import Block, Load, Plan, Why
from assistant.planning.planner import DATES_AHEAD
from assistant.planning.problem import Problem
from assistant.planning.situation import Busy, Situation
from assistant.planning.wishes import Wishes
from assistant.planning.work import Work, work_of
from assistant.tasks.task import Task

_PASSED = 3
_OVERBOOKED = 2  # times the work that a day has room for


def outline_of(situation: Situation, plan: Plan, blocks: Sequence[Block]) -> Outline:
    """With a slot for each of these blocks. The situation needs only their tasks and their kin."""
    works, today = work_of(situation), situation.now.date()
    slots = []
    for slot in slots_of(plan, blocks):
        if work := works.get(slot.block.task_id):
            slots.append(
                replace(
                    slot,
                    is_timed=slot.block.is_at_time_of(work.task),
                    is_ready=_is_ready(slot.block, work, works, situation.now),
                    shortest=shortest_piece(work.minutes),
                )
            )
    minutes: Counter[date] = Counter()
    for block in plan.on(today, plan.through):
        minutes[block.start.date()] += block.minutes
    overbooked = (load.day for load in plan.loads if load.due > _OVERBOOKED * load.available)
    return Outline(
        through=plan.through,
        slots=slots,
        minutes=dict(minutes),
        overbooked=frozenset(overbooked),
        threat=threat_of(plan, today),
        passed=plan.passed[:_PASSED],
    )


def running_late(situation: Situation, plan: Plan | None, minutes: int) -> Busy:
    """The time that is lost: from now or, before the day's work has begun, from its start."""
    start = situation.now.astimezone(UTC).replace(second=0, microsecond=0)
    today = situation.now.date()
    todays = plan.on(today, today) if plan else []
    timed = _at_set_times(situation, todays)
    if first := next((block for block in todays if block not in timed), None):
        start = max(start, first.start.astimezone(UTC))
    return lost_from(start, minutes)


def lost_from(start: datetime, minutes: int) -> Busy:
    end = start.astimezone(UTC) + timedelta(minutes=minutes)
    return Busy(start, end + timedelta(minutes=-end.minute % ROUND_START))


def idle_from(situation: Situation, plan: Plan, start: datetime) -> datetime:
    """The first free moment of today before a delay. Who is late can't use that either."""
    today = situation.now.date()
    board = _board(situation, plan.on(today, today))
    gaps = board.gaps(situation.hours.weeks, 0, dated=True)
    return board.days.moment(min([minute_of(start), *(opens for opens, _ in gaps)]))


def clear_from(situation: Situation, plan: Plan, moment: datetime) -> datetime:
    """The first time from then on that no event or timed task is in the way of a sitting."""
    board = _board(situation, _at_set_times(situation, plan.blocks))
    start, _ = board.clear_from(minute_of(moment), SHORTEST_PIECE)
    return board.days.moment(start)


def settled(wishes: Wishes, unwished: Situation) -> Wishes:
    """With each pin that gives way to another at its new time, so that it stays there."""
    problem = Problem(wishes.applied_to(unwished))
    pins = []
    for pin in wishes.pins:
        if span := problem.fixed.pinned.get(pin):
            pin = replace(pin, start=problem.days.moment(span[0]))
        pins.append(pin)
    return replace(wishes, pins=tuple(pins))


def making_use_of_time(before: Plan, after: Plan) -> Plan | None:
    """If days have gained time that stays unused, the plan without the next few tasks after them.

    Planning again from that brings those forward.
    """
    days = zip(before.loads, after.loads, strict=True)
    gains = {new.day: gain for old, new in days if (gain := _usable_gain(old, new)) >= TIDY}
    if not gains:
        return None
    room, freed = sum(gains.values()), set()
    for block in after.on(min(gains) + timedelta(1), date.max):
        if room > 0 and not block.is_fixed and block.reason.why is not Why.DATED:
            freed.add(block.task_id)
            room -= block.minutes
    if not freed:
        return None
    return replace(after, blocks=[block for block in after.blocks if block.task_id not in freed])


def free_time(situation: Situation, plan: Plan, day: date) -> list[tuple[datetime, datetime]]:
    """The stretches of a day's hours that nothing takes, other than the shortest."""
    board = _board(situation, plan.on(day, day))
    gaps = board.gaps(situation.hours.weeks, board.days.number(day))
    moment = board.days.moment
    return [(moment(start), moment(end)) for start, end in gaps if end - start >= TIDY]


def gaps_of(
    situation: Situation, blocks: Sequence[Block], minutes: int
) -> Iterator[tuple[datetime, datetime]]:
    """For each coming day that has one, the first free stretch that holds so many minutes."""
    board = _board(situation, blocks)
    days = board.days
    for day in range(DATES_AHEAD):
        for start, end in board.gaps([GENERAL], day):
            start = max(start, days.soon)
            if end - start >= minutes:
                yield days.moment(start), days.moment(end)
                break


def first_room(situation: Situation, plan: Plan, work: Work) -> datetime | None:
    """When a task that has no block could start, with nothing moved for it."""
    if not work.minutes:
        return None
    board, task = _board(situation, plan.blocks), work.task
    days = board.days
    start = max(days.soon, days.start(days.number(task.hidden_until or days.today)))
    sitting = min(work.minutes, SITTING)
    need = Need(situation.hours.lane(task.project), sitting, None)
    pieces = board.find(need, sitting, (start, days.start(DATES_AHEAD)), spend=True)
    if not pieces:
        return None
    return days.moment(pieces[0][0])


def first_free(
    situation: Situation, plan: Plan, task: Task, window: tuple[datetime, datetime]
) -> datetime | None:
    """When a task could start within a window, if all that can move made way for it."""
    fixed = [block for block in plan.blocks if block.is_fixed and block.task_id != task.id]
    board = _board(situation, fixed)
    shortest = shortest_piece(work_of(situation)[task.id].minutes) or situation.guess
    start, end = max(minute_of(window[0]), board.days.soon), minute_of(window[1])
    dated = None
    if board.days.of(start) == board.days.of(end - 1):
        dated = board.days.of(start)
    need = Need(situation.hours.lane(task.project), shortest, dated)
    pieces = board.find(need, shortest, (start, end), spend=True)
    return board.days.moment(pieces[0][0]) if pieces else None


def _at_set_times(situation: Situation, blocks: Sequence[Block]) -> list[Block]:
    timed = {task.id for task in situation.tasks if task.due_time}
    return [block for block in blocks if block.is_fixed and block.task_id in timed]


def _usable_gain(old: Load, new: Load) -> int:
    """What only restores a day's reserve is no room for more work."""
    if new.available <= old.available:
        return 0
    return min(new.free - old.free, new.free - new.available // RESERVE_SHARE)


def _board(situation: Situation, blocks: Sequence[Block]) -> Board:
    board = Board(Days(situation.now), situation)
    board.take((minute_of(block.start), minute_of(block.end)) for block in blocks)
    return board


def _is_ready(block: Block, work: Work, works: dict[int, Work], now: datetime) -> bool:
    task = work.task
    if block.reason.why is Why.PINNED:
        return False
    if task.due_time and not task.is_overdue(now):
        return False
    if block.reason.why is Why.REPEAT and (task.due_time or block.start.date() > now.date()):
        return False
    if task.hidden_until and task.hidden_until > now.date():
        return False
    awaited = (works.get(other) for other in (*task.blocked_by, *work.inherited, *work.subtasks))
    return all(other is None or other.within == task.id for other in awaited)
