"""Unrelated tasks that have one uid.

Release 0.1 named a task by its number and the second that it was made, which for a row of a
todo.txt is midnight. So two lists can give one name to different tasks. Copies of one task have had
a title in common, and the item of such a task therefore carries a hash of each of its titles.
"""

import re
import zlib
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.formats.contentlines import Component
from assistant.storage import journal, rows
from assistant.storage.connection import connect
from assistant.storage.reading import select
from assistant.sync import ledger, local, marks
from assistant.sync.arrivals import Arrival
from assistant.tasks.identity import new_uid
from assistant.tasks.task import Change, Task

_FORMAT_1 = re.compile(r"[0-9]+-[0-9]+")
_WAS_SYNCED = """EXISTS (SELECT 1 FROM sync_items WHERE uid = tasks.uid
    AND (state != 'gone' OR json_type(copies, '$.synced') NOT NULL))"""


def mark(item: Component, task: Task) -> None:
    """For a task's first item."""
    if _may_clash(task):
        marks.put_titles(item, _titles(task))


def make_way(batch: Sequence[Arrival], now: datetime) -> None:
    """Give a new uid to each task here that was never synced, and whose namesake has come."""
    theirs = {}
    for arrival in batch:
        if arrival.item and arrival.todo and (titles := marks.titles(arrival.item)):
            theirs[arrival.todo.task.uid] = titles | {_hashed(arrival.todo.task.title)}
    if not theirs:
        return
    for uid in local.numbers(theirs):
        task = next(select(f"uid = ? AND NOT {_WAS_SYNCED}", uid), None)
        if not (task and _is_another(task, theirs[uid])):
            continue
        if task.series == uid or not _FORMAT_1.fullmatch(uid):  # the series' name clashes too
            whole = select(f"series = ? AND NOT {_WAS_SYNCED}", task.series)
            _rename(list(whole), None, now)
        else:
            _rename([task], task.series, now)


def _may_clash(task: Task) -> bool:
    """An occurrence's uid comes from that of the one before it."""
    return any(_FORMAT_1.fullmatch(name or "") for name in (task.uid, task.series))


def _is_another(task: Task, their_titles: set[str]) -> bool:
    if not _may_clash(task) or their_titles & _titles(task):
        return False
    if _FORMAT_1.fullmatch(task.uid):
        return True
    # Both machines may have ticked off a series that they share, and one has renamed it.
    return not any(select(f"series = ? AND {_WAS_SYNCED} LIMIT 1", task.series))


def _titles(task: Task) -> set[str]:
    """All that it has had, with those of the first of its series."""
    tasks = local.tasks({task.uid, task.series or task.uid})
    versions = [*tasks, *journal.versions_of([each.id for each in tasks])]
    return {_hashed(version.title) for version in versions}


def _hashed(title: str) -> str:
    return f"{zlib.crc32(title.encode()):08x}"


def _rename(tasks: list[Task], series: str | None, now: datetime) -> None:
    """They keep their numbers, history and undo. Their series is renamed too, if not given."""
    uids = {task.uid: new_uid() for task in tasks}
    if series is None:
        series = uids.get(tasks[0].series or tasks[0].uid, new_uid())
    changes = [
        Change(task, replace(task, uid=uids[task.uid], series=task.series and series))
        for task in tasks
    ]
    rows.write(connect(), changes, now)
    for task in tasks:
        journal.rename(task.id, uids[task.uid], series)
        ledger.rename_unsent(task.uid, uids[task.uid])
