"""The new tasks of an import, with the ids, uids and links that they get here."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from assistant.formats.known import Known, Matches, spare_uids
from assistant.formats.loops import closing_links
from assistant.formats.task_file import Entry, TaskFile
from assistant.tasks.task import Task


class Merge(Struct):
    new: list[Task] = []
    known: int = 0
    broken_links: int = 0
    # The rest are titles, for the preview.
    moved: list[str] = []  # known tasks whose dates have since changed in the file
    again: list[str] = []  # tasks that were completed here, and are new on a later date
    running: list[str] = []  # occurrences of series that already have an open task here
    loops: list[str] = []  # what was dropped to break a loop, in words


def merge(files: Sequence[TaskFile], next_id: int) -> Merge:
    """Importing files together gives the tasks that importing them one by one would."""
    result, known = Merge(), Known()
    fresh: list[Entry] = []
    ids: dict[str, int] = {}  # by key, and by uid as the file has it
    for file in files:
        matches, new = _sort_out(file.entries, known, result)
        if known.by_uid or not all(entry.task.id for entry in new):
            numbers = list(range(next_id, next_id + len(new)))
        else:  # an empty list takes the file's own
            numbers = [entry.task.id for entry in new]
        next_id = max(next_id, max(numbers, default=0) + 1)
        for place, stored in matches.items():
            _remember(file.entries[place], stored.id, ids)
        for entry, number in zip(new, numbers, strict=True):
            _remember(entry, number, ids)
        _name(new, numbers, known)
        if file is not files[-1]:
            known.add([entry.task for entry in new])
        fresh += new
    for entry in fresh:
        if entry.parent or entry.blockers:
            result.broken_links += _link(entry, ids, known)
    result.new = _without_loops([entry.task for entry in fresh], result.loops)
    return result


def _sort_out(entries: list[Entry], known: Known, result: Merge) -> tuple[Matches, list[Entry]]:
    """The entries that are here already, and those to add."""
    found = known.recognise(entries)
    running = _running(entries, found.same, known)
    result.known += len(found.same)
    result.moved += [entries[place].task.title for place in found.moved]
    result.again += [entries[place].task.title for place in found.again if place not in running]
    result.running += [entries[place].task.title for place in running]
    left_out = {*found.same, *_with_subtasks(entries, running)}
    new = [entry for place, entry in enumerate(entries) if place not in left_out]
    return found.same | running, new


def _running(entries: list[Entry], same: Matches, known: Known) -> Matches:
    """The new entries that would give a series a second open task, each with the one it has.

    Where a file names no series, an open repeat follows on from a closed task of the same title.
    """
    if not known.open_in_series:
        return {}
    by_title = {}
    for place, stored in same.items():
        task = entries[place].task
        if task.status != "pending" and stored.series in known.open_in_series:
            by_title[task.title, task.due_time] = known.open_in_series[stored.series]
    running = {}
    for place, entry in enumerate(entries):
        task = entry.task
        if place in same or task.status != "pending":
            continue
        if task.series in known.open_in_series:
            running[place] = known.open_in_series[task.series]
        elif task.repeat and (task.title, task.due_time) in by_title:
            running[place] = by_title[task.title, task.due_time]
    return running


def _with_subtasks(entries: list[Entry], parents: Matches) -> set[int]:
    found = set(parents)
    if not found:
        return found
    children: dict[str | None, list[int]] = {}
    for place, entry in enumerate(entries):
        if entry.parent:
            children.setdefault(entry.parent, []).append(place)
    waiting = list(found)
    while waiting:
        entry = entries[waiting.pop()]
        below = [*children.pop(entry.key, ()), *children.pop(entry.task.uid, ())]
        found.update(below)
        waiting += below
    return found


def _remember(entry: Entry, task_id: int, ids: dict[str, int]) -> None:
    if entry.key:
        ids[entry.key] = task_id
    if entry.task.uid:
        ids.setdefault(entry.task.uid, task_id)


def _name(entries: list[Entry], numbers: list[int], known: Known) -> None:
    """Give the entries ids, uids that no other task has, one series each, and the foreign mark."""
    taken, running = set[str](), set[str]()
    spares: dict[tuple[str, str | None, str], Iterator[str]] = {}
    for entry, number in zip(entries, numbers, strict=True):
        task, uid = entry.task, entry.task.uid
        while not uid or uid in taken or uid in known.by_uid:
            uid = next(spares.setdefault((task.uid, task.source, task.title), spare_uids(task)))
        taken.add(uid)
        series = task.series or None
        if task.repeat and not series:
            series = uid
        if series and task.status == "pending":
            if series in running:  # a row that was copied
                series = uid
            running.add(series)
        entry.task = replace(task, id=number, uid=uid, series=series, foreign=True)


def _link(entry: Entry, ids: dict[str, int], known: Known) -> int:
    """Turn an entry's keys into ids. Gives the number that lead nowhere."""

    def find(key: str) -> int | None:
        if key in ids:
            return ids[key]
        if stored := known.by_uid.get(key):
            return stored.id
        return None

    blockers = [find(key) for key in entry.blockers]
    broken, parent_id = blockers.count(None), None
    if entry.parent:
        parent_id = find(entry.parent)
        if parent_id is None:
            broken += 1
    blocked_by = tuple(dict.fromkeys(filter(None, blockers)))
    entry.task = replace(entry.task, parent_id=parent_id, blocked_by=blocked_by)
    return broken


def _without_loops(tasks: list[Task], dropped: list[str]) -> list[Task]:
    """No task may be its own ancestor, and no open one may wait for itself."""
    by_id = {task.id: task for task in tasks}
    parents = {task.id: [task.parent_id] for task in tasks if task.parent_id}
    for child, parent in closing_links(parents):
        by_id[child] = replace(by_id[child], parent_id=None)
        dropped.append(f'"{by_id[child].title}" is no longer a subtask of "{by_id[parent].title}"')
    waits = {t.id: t.blocked_by for t in tasks if t.blocked_by and t.status == "pending"}
    freed: dict[int, set[int]] = {}
    for waiting, blocker in closing_links(waits):
        freed.setdefault(waiting, set()).add(blocker)
        dropped.append(f'"{by_id[waiting].title}" no longer waits for "{by_id[blocker].title}"')
    for waiting, blockers in freed.items():
        left = tuple(other for other in waits[waiting] if other not in blockers)
        by_id[waiting] = replace(by_id[waiting], blocked_by=left)
    return list(by_id.values())
