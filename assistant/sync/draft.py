"""Changes that sync is about to write, made to keep the list's rules first.

Two edits that were each in order can together make a loop, or open a series twice. Every machine
must mend that in the same way, so nothing here depends on which of them was made on this one.
"""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from msgspec.structs import replace

import database
from assistant import clock
from assistant.calls import Author
from assistant.formats.loops import closing_links
from assistant.formats.vtodo import Todo
from assistant.formats.vtodo.own import LOCAL
from assistant.storage import journal, links
from assistant.storage.connection import connect
from assistant.storage.reading import select
from assistant.sync import local, merge
from assistant.tasks.identity import next_uid
from assistant.tasks.series import named
from assistant.tasks.task import Change, Task
from assistant.text import random_key

_LONGEST_RUN = 5_000  # occurrences that one machine may be ahead of another


class Draft:
    """Use it inside a transaction."""

    def __init__(
        self, now: datetime, is_leaving: Callable[[str], bool] = lambda uid: False
    ) -> None:
        self.now = now
        self._is_leaving = is_leaving  # whether a task has vanished from the server
        self._stored: dict[str, Task | None] = {}
        self._todos: dict[str, Todo] = {}
        self._changed: dict[str, None] = {}  # in order
        self._overruled: list[Todo] = []

    def load(self, uids: Iterable[str]) -> None:
        """Read many tasks at once."""
        wanted = [uid for uid in uids if uid not in self._stored]
        if wanted:
            self._learn(local.tasks(wanted))
            self._stored |= {uid: None for uid in wanted if uid not in self._stored}

    def stored(self, uid: str) -> Task | None:
        self.load([uid])
        return self._stored[uid]

    def get(self, uid: str) -> Todo | None:
        self.load([uid])
        return self._todos.get(uid)

    def put(self, todo: Todo, overruled: Todo | None = None) -> None:
        task = todo.task
        todo = changed(todo, series=named(task).series)
        if todo != self.get(task.uid):
            self._todos[task.uid], self._changed[task.uid] = todo, None
        if overruled:
            self._overruled.append(overruled)

    def where(self, condition: str, *values: object) -> list[Todo]:
        """The stored tasks that meet a condition, as the draft has them."""
        found = list(select(condition, *values))
        self._learn([task for task in found if task.uid not in self._stored])
        return [self._todos[task.uid] for task in found]

    def trash(self, todo: Todo) -> None:
        self.put(changed(todo, status="deleted", deleted_at=clock.utc(self.now)))

    def fold(self, keepers: Mapping[str, str]) -> None:
        """Make twins one. Each goes to the trash, and leaves its keeper all that it had."""
        for twin_uid, keeper_uid in keepers.items():
            twin, keeper = self._todos[twin_uid], self._todos[keeper_uid]
            whole = merge.furthest(merge.filled(keeper, twin), twin)
            if twin.task.status == "completed" and not keeper.task.repeat:
                whole = merge.taking([merge.STATUS], twin, whole)
            self.put(changed(whole, series=keeper.task.series))
            self.trash(changed(twin, repeat=None))
        numbers = local.numbers(keepers)
        self.load(task.uid for task in links.linking_to(numbers.values()))
        for todo in list(self._todos.values()):
            blockers = tuple(sorted({keepers.get(uid, uid) for uid in todo.blockers}))
            self.put(Todo(todo.task, keepers.get(todo.parent or "", todo.parent), blockers))

    def write(self) -> list[Change]:
        """Store it. After this, `get` gives the tasks as they are in the list."""
        if not (self._changed or self._overruled):
            return []
        self._keep_one_open()
        self._free_subtasks()
        self._break_loops()
        todos = [*(self._todos[uid] for uid in self._changed), *self._overruled]
        numbers = local.numbers({uid for todo in todos for uid in (todo.task.uid, *todo.links)})
        new = [uid for uid in self._changed if uid not in numbers]
        new.sort(key=lambda uid: self._todos[uid].task.created_at)
        numbers |= {uid: number for number, uid in enumerate(new, database.next_id())}
        changes = [self._change(self._todos[uid], numbers) for uid in self._changed]
        changes = [change for change in changes if change.before != change.after]
        if changes:
            changes = database.receive(changes, author(self.now))
        if self._overruled:
            lost = [self._change(todo, numbers).task for todo in self._overruled]
            kept = database.get(task.id for task in lost)
            conflicts = [Change(task, kept[task.id]) for task in lost]
            journal.record(author(self.now, journal.CONFLICT), conflicts, "final")
        self._stored |= {change.task.uid: change.task for change in changes}
        self._changed, self._overruled = {}, []
        return changes

    def _learn(self, tasks: list[Task]) -> None:
        self._stored |= {task.uid: task for task in tasks}
        self._todos |= {todo.task.uid: todo for todo in local.travelling(tasks)}

    def _change(self, todo: Todo, numbers: dict[str, int]) -> Change:
        task, before = todo.task, self._stored[todo.task.uid]
        if before:
            task = replace(task, **{name: getattr(before, name) for name in LOCAL})
        task = replace(
            task,
            id=numbers[task.uid],
            parent_id=numbers.get(todo.parent or ""),
            blocked_by=tuple(sorted(numbers[uid] for uid in todo.blockers if uid in numbers)),
            foreign=before is None or before.foreign or before.texts != task.texts,
        )
        return Change(before, task)

    def _keep_one_open(self) -> None:
        rivals: dict[str, list[str]] = {}
        for uid in self._changed:
            task = self._todos[uid].task
            if task.series and task.status == "pending":
                rivals.setdefault(task.series, []).append(uid)
        for series, uids in rivals.items():
            for todo in self.where("status = 'pending' AND series = ?", series):
                if todo.task.uid not in self._changed:
                    uids.append(todo.task.uid)
            keeper, *others = sorted(uids)
            for other in others:
                keeper = self._settle(self._todos[keeper], self._todos[other])

    def _settle(self, first: Todo, second: Todo) -> str:
        """Leave the series to one of two open tasks, and give its uid.

        Only what never changes decides which, or two machines might each close a different one.
        """
        for one, other in ((first, second), (second, first)):
            if self._is_leaving(one.task.uid):
                self.trash(one)
                return other.task.uid
        for one, other in ((first, second), (second, first)):
            if _comes_before(one.task.uid, other.task.uid):
                at = other.task.created_at
                self.put(changed(one, status="completed", completed_at=at, repeat=None), one)
                return other.task.uid
        if first.task.title == second.task.title:
            self.fold({second.task.uid: first.task.uid})
            return first.task.uid
        # It was copied in another app, and is a series of its own.
        original, copy = first, second
        if second.task.uid == second.task.series:
            original, copy = second, first
        self.put(changed(copy, series=copy.task.uid))
        return original.task.uid

    def _free_subtasks(self) -> None:
        """One that was edited or added while its parent was deleted elsewhere stands alone."""
        for uid in list(self._changed):
            todo = self._todos[uid]
            if todo.parent and todo.task.status == "pending":
                parent = self.get(todo.parent)
                if parent and parent.task.status == "deleted":
                    self.put(replace(todo, parent=None))

    def _break_loops(self) -> None:
        if not any(self._todos[uid].links for uid in self._changed):
            return
        db = connect()
        of_parents = "SELECT a.uid, b.uid FROM tasks a JOIN tasks b ON b.id = a.parent_id"
        of_blockers = """SELECT a.uid, b.uid FROM blocks
            JOIN tasks a ON a.id = task_id JOIN tasks b ON b.id = blocker_id"""
        parents, blockers = _graph(db.execute(of_parents)), _graph(db.execute(of_blockers))
        for uid in self._changed:
            todo = self._todos[uid]
            parents[uid], blockers[uid] = [], [*todo.blockers]
            if todo.parent:
                parents[uid].append(todo.parent)
        for uid, _ in closing_links(dict(sorted(parents.items()))):
            linked = self.get(uid)
            assert linked
            self.put(replace(linked, parent=None), overruled=linked)
        for uid, blocker in closing_links(dict(sorted(blockers.items()))):
            linked = self.get(uid)
            assert linked
            left = tuple(other for other in linked.blockers if other != blocker)
            self.put(replace(linked, blockers=left), overruled=linked)


def author(now: datetime, label: str = "") -> Author:
    return Author(key=random_key(), now=now, conversation="", channel="sync", label=label)


def changed(todo: Todo, **fields: object) -> Todo:
    return replace(todo, task=replace(todo.task, **fields))


def _comes_before(earlier: str, later: str) -> bool:
    for _ in range(_LONGEST_RUN):
        earlier = next_uid(earlier)
        if earlier == later:
            return True
    return False


def _graph(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    graph: dict[str, list[str]] = {}
    for start, end in sorted(pairs):
        graph.setdefault(start, []).append(end)
    return graph
