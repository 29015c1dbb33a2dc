"""The stored plan's outline, which holds for as long as nothing that it rests on has changed.

On a long list, making a plan again takes a while, and several screens carry it.
"""

from datetime import date, datetime

from assistant.planning.outline import Outline
from assistant.storage import editions, plans, workload
from config import settings

_MOST_ADDED = 200  # tasks that can wait for the next change


def outline(now: datetime) -> Outline | None:
    """None if the user has no plan."""
    kept = plans.outlined()
    if kept and _stands(kept, now):
        return kept.outline
    if plans.current() is None:
        return None
    from task_tools.plans import making

    return making.made(now, now.date()).keep()


def _stands(kept: plans.Outlined, now: datetime) -> bool:
    basis = kept.basis
    if not basis.since <= now.timestamp() < kept.until:
        return False
    if basis.setting != plans.setting(now):
        return False
    added = editions.added_since(basis.tasks)
    if added is None or added > _MOST_ADDED:
        return False
    if added and not _only_wait(basis.tasks.next_id, kept.outline, now.date()):
        return False
    if not settings().calendars:
        return not kept.events
    from task_tools.plans.diary import read_diary

    return read_diary(basis.events_to, now).busy == kept.events


def _only_wait(first_id: int, outline: Outline, today: date) -> bool:
    """Whether the new tasks can only join those that the plan has no room for."""
    days = workload.days_of_plain_tasks(first_id)
    if days is None:
        return False
    return all(day > today and min(day, outline.through) in outline.overbooked for day in days)
