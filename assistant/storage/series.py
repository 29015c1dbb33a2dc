"""The tasks of a series: handing it on, taking it back, and keeping one of them open."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from assistant import clock
from assistant.storage import journal, reading
from assistant.storage.reading import descendants, select
from assistant.storage.rows import AMONG, encode
from assistant.tasks import identity, series
from assistant.tasks.occurrences import Occurrence
from assistant.tasks.task import Change, Task

_REMEMBERED = 500  # changes of one task


def open_task(name: str | None) -> Task | None:
    """The open task of a series."""
    return next(select("status = 'pending' AND series = ?", name), None)


def done(task: Task, limit: int) -> list[Task]:
    """The completed occurrences of this task's series, latest first."""
    query = "series = ? AND +status = 'completed' ORDER BY completed_at DESC, id DESC LIMIT ?"
    return list(select(query, task.series, limit))


def moves_by_sync(tasks: Iterable[Task]) -> list[tuple[Task, Task]]:
    """Each time that sync put one of these off while it was an open repeat: before, and after."""
    moves = []
    for task in tasks:
        for entry, change in journal.history(task.id, _REMEMBERED):
            before, after = change.before, change.after
            if entry.channel != "sync" or entry.message == journal.CONFLICT:
                continue
            if before and after and before.repeat and after.status == "pending":
                moves.append((before, after))
    return [(before, after) for before, after in moves if _by_date(after) > _by_date(before)]


def with_rule_back(task: Task, now: datetime) -> Task:
    """A closed occurrence as it must be to be the open one, since only that one has the rule."""
    if task.repeat or not task.series:
        return task
    query = "series = ? AND repeat NOT NULL ORDER BY status = 'pending' DESC, id DESC LIMIT 1"
    holder = next(select(query, task.series), None)
    if holder is None:
        return task
    return series.taking_over(task, holder, now)


def with_one_open(changes: Sequence[Change], now: datetime) -> list[Change]:
    """The changes, and those that leave each series one open task: the one that they open.

    Any other is withdrawn to the trash, with its open subtasks.
    """
    opened = sorted((c.task for c in changes if _opens_series(c)), key=_by_date)
    winners = {task.series: task for task in opened}
    if not winners:
        return list(changes)
    by_id = {change.task.id: change for change in changes}

    def as_changed(task: Task) -> Task:
        if task.id in by_id:
            return by_id[task.id].task
        return task

    def put(task: Task, changed: Task) -> None:
        earlier = by_id.get(task.id, Change(task, task))
        by_id[task.id] = replace(earlier, after=changed)

    among = f"status = 'pending' AND series {AMONG}"
    for rival in [*opened, *map(as_changed, select(among, encode(list(winners))))]:
        winner = winners.get(rival.series)
        if rival.status != "pending" or winner is None or winner.id == rival.id:
            continue
        leaving = {rival.id}
        put(rival, _withdrawn(rival, now))
        for task in map(as_changed, descendants([rival])):
            if task.parent_id not in leaving or task.status != "pending" or task in opened:
                continue
            if task.repeat and task.series not in winners:  # its own series goes on
                put(task, replace(task, parent_id=winner.id))
            else:
                leaving.add(task.id)
                put(task, _withdrawn(task, now))
    return [change for change in by_id.values() if change.before != change.after]


def with_subtasks_in_step(tasks: Iterable[Task], now: datetime, *, afresh: bool) -> list[Task]:
    """Changed tasks, with the subtasks of each series that has gone on to another day.

    With `afresh`, an occurrence has been left behind, and what was ticked off belonged to it.
    """
    changed = {task.id: task for task in tasks}
    for stored in reading.with_ids(task.id for task in changed.values() if task.repeat):
        later = changed[stored.id]
        shift = _days_between(stored, later)
        is_another = bool(shift) or stored.usual_time != later.usual_time
        if not (stored.repeat and is_another):
            continue
        moving = {stored.id}
        for task in descendants([stored]):
            if task.parent_id not in moving or task.status == "deleted" or task.series:
                continue
            moving.add(task.id)
            if shift:
                task = task.shifted(shift, now.tzinfo)
            if afresh:
                task = _unticked(task)
            changed.setdefault(task.id, task)
    return list(changed.values())


class Completion:
    """What finishing some tasks comes to. Their subtasks go along, and repeats come back whole."""

    def __init__(
        self, tasks: Sequence[Task], occurrences: Mapping[int, Occurrence], now: datetime
    ) -> None:
        self._occurrences, self._now = occurrences, now
        self._free_id = reading.next_id()
        self._settled: dict[int, Task] = {}
        self._coming: dict[int, Task] = {}
        self._children: dict[int | None, list[Task]] = defaultdict(list)
        below = descendants(tasks)
        for task in below:
            self._children[task.parent_id].append(task)
        inner = {task.id for task in below}
        for task in sorted(tasks, key=lambda task: task.id in inner):
            if task.id not in self._settled:
                self._finish(task, task.parent_id)

    @property
    def tasks(self) -> list[Task]:
        """The finished tasks, and then those that follow them."""
        return [*self._settled.values(), *self._coming.values()]

    def _finish(self, task: Task, next_parent: int | None) -> None:
        now = self._now
        occurrence = self._occurrences.get(task.id) or series.meant(task, now)
        here, following = task, None
        if occurrence:
            here = series.standing_on(task, occurrence, now)
        if task.repeat:
            following = series.after_doing(task, occurrence, now)
        if following is None:  # and a subtask's series ends with it
            self._close(here)
            self._close_below(task)
            return
        self._close(replace(here, repeat=None))
        following = self._copy(replace(following, parent_id=next_parent))
        self._bring_back(task, here, following)

    def _bring_back(self, parent: Task, finished: Task, following: Task) -> None:
        shift = _days_between(parent, following)
        last_day = max(finished.day or self._now.date(), self._now.date())
        copies = {parent.id: following}
        waiting = deque(self._children[parent.id])
        while waiting:
            task = waiting.popleft()
            if task.id in self._settled or task.status == "deleted":
                continue
            assert task.parent_id
            new_parent = copies[task.parent_id].id
            if not task.series:
                self._close(task)
                copy = replace(task.shifted(shift, self._now.tzinfo), parent_id=new_parent)
                copies[task.id] = self._copy(_unticked(copy))
                waiting += self._children[task.id]
            elif task.status == "pending":
                self._hand_on(task, new_parent, ahead=_day_shown(task, self._now) > last_day)
        new_ids = {old_id: copy.id for old_id, copy in copies.items()}
        for copy in copies.values():
            blockers = (new_ids.get(other, other) for other in copy.blocked_by)
            self._coming[copy.id] = replace(copy, blocked_by=tuple(sorted(blockers)))

    def _hand_on(self, task: Task, new_parent: int, *, ahead: bool) -> None:
        """A subtask with a series of its own. If it is done for now, it only changes parents."""
        if ahead:
            self._settled[task.id] = replace(task, parent_id=new_parent)
        else:
            self._finish(task, new_parent)

    def _close(self, task: Task) -> None:
        if task.status == "pending":
            task = replace(task, status="completed", completed_at=clock.utc(self._now))
        self._settled[task.id] = task

    def _close_below(self, parent: Task) -> None:
        waiting = deque(self._children[parent.id])
        while waiting:
            task = waiting.popleft()
            if task.id not in self._settled:
                self._close(task)
                waiting += self._children[task.id]

    def _copy(self, task: Task) -> Task:
        """The task under its next uid. One that was withdrawn gives back its number."""
        uid = identity.next_uid(task.uid)
        while (earlier := reading.with_uid(uid)) and earlier.status != "deleted":
            uid = identity.next_uid(uid)
        if earlier:
            number = earlier.id
        else:
            number, self._free_id = self._free_id, self._free_id + 1
        copy = replace(task, id=number, uid=uid, created_at=clock.utc(self._now), source=None)
        self._coming[number] = copy
        return copy


def _opens_series(change: Change) -> bool:
    before, after = change.before, change.after
    if after is None or after.series is None or after.status != "pending":
        return False
    return before is None or (before.status, before.series) != ("pending", after.series)


def _by_date(task: Task) -> tuple[str, str, int]:
    return str(task.day or ""), task.due_time or "", task.id


def _withdrawn(task: Task, now: datetime) -> Task:
    return replace(task, status="deleted", deleted_at=clock.utc(now), repeat=None)


def _unticked(task: Task) -> Task:
    return replace(task, status="pending", completed_at=None, postponed=0)


def _days_between(task: Task, later: Task) -> timedelta:
    first, second = task.slot_day, later.slot_day
    if first and second:
        return second - first
    return timedelta()


def _day_shown(task: Task, now: datetime) -> date:
    return series.shown(task, now).day or now.date()
