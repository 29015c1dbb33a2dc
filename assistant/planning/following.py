"""Going by a plan as the day goes on."""

from datetime import UTC, timedelta

from assistant.planning.board import shortest_piece
from assistant.planning.plan import Block, Plan, Why
from assistant.planning.situation import Busy, Situation
from assistant.planning.work import Work, work_of


def up_next(situation: Situation, plan: Plan, minutes: int | None = None) -> list[Block]:
    """The next block of each task that could be started now, in the plan's order.

    With `minutes`, only the tasks that fit in that time, whole or as a piece of a long one.
    """
    works = work_of(situation)
    blocks: dict[int, Block] = {}
    for block in _ahead(situation, plan):
        work = works.get(block.task_id)
        if not work or not _can_start(situation, block, work, works):
            continue
        if minutes is None or shortest_piece(work.minutes) <= minutes:
            blocks.setdefault(block.task_id, block)
    return list(blocks.values())


def running_late(situation: Situation, plan: Plan | None, minutes: int) -> Busy:
    """The time that is lost: from now or, before the day's work has begun, from its start."""
    start = situation.now.astimezone(UTC)
    today = situation.now.date()
    if plan and (blocks := plan.on(today, today)):
        start = max(start, blocks[0].start.astimezone(UTC))
    return Busy(start, start + timedelta(minutes=minutes))


def _ahead(situation: Situation, plan: Plan) -> list[Block]:
    now = situation.now
    blocks = plan.on(now.date(), plan.through)
    return [block for block in blocks if block.end.timestamp() > now.timestamp()]


def _can_start(situation: Situation, block: Block, work: Work, works: dict[int, Work]) -> bool:
    task, now = work.task, situation.now
    if block.start.timestamp() <= now.timestamp():
        return True
    if block.reason.why is Why.PINNED or (task.due_time and not task.is_overdue(now)):
        return False
    if block.reason.why is Why.REPEAT and (task.due_time or block.start.date() > now.date()):
        return False
    if task.hidden_until and task.hidden_until > now.date():
        return False
    awaited = (works.get(other) for other in (*task.blocked_by, *work.inherited, *work.subtasks))
    return all(other is None or other.within == task.id for other in awaited)
