"""Which of the tasks that were read are new, and the ids that they and their links get."""

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats import identity
from assistant.formats.reading import Entry, Reading
from assistant.storage import sources
from assistant.tasks.task import Task
from assistant.text import clip

Likeness = Callable[[str], str | None]


class Merge(Struct):
    new: list[Task] = []
    known: int = 0
    moved: list[str] = []  # titles of known tasks whose dates have since changed in the file
    broken_links: int = 0


class _Known:
    """The list's tasks by source. Identical rows share one, so each has a list of ids."""

    def __init__(self) -> None:
        self.ids: dict[str, list[int]] = {}

    def learn(self, task_id: int, source: str) -> None:
        for name in filter(
            None, (source, identity.in_any_file(source), identity.on_any_date(source))
        ):
            self.ids.setdefault(name, []).append(task_id)

    def match(self, entries: list[Entry], found: dict[int, int], like: Likeness) -> dict[int, int]:
        """More ids, by position, for entries not yet `found`. No task answers for two rows."""
        taken, more = set(found.values()), {}
        queues: dict[str, Iterator[int]] = {}
        for place, entry in enumerate(entries):
            if place not in found and (name := like(entry.task.source or "")) and name in self.ids:
                queue = queues.setdefault(name, iter(self.ids[name]))
                if task_id := next((each for each in queue if each not in taken), None):
                    more[place] = task_id
                    taken.add(task_id)
        return more


def merge(files: Sequence[Reading], next_id: int) -> Merge:
    """Importing files together gives the tasks that importing them one by one would."""
    result, known = Merge(), _stored(files)
    fresh: list[Entry] = []
    ids: dict[str, int] = {}
    empty = sources.list_is_empty()
    for file in files:
        found = _recognised(file.entries, known, result)
        keep_ids = empty and not fresh and all(entry.task.id for entry in file.entries)
        for place, entry in enumerate(file.entries):
            task = entry.task
            if place not in found:
                task_id = task.id if keep_ids else next_id
                next_id = max(next_id, task_id + 1)
                # With its id and creation time, a task of ours is known without a source.
                itself = keep_ids and task.source == identity.source_of(task)
                entry.task = replace(task, id=task_id, source=None if itself else task.source)
                fresh.append(entry)
                if task.source and file is not files[-1]:
                    known.learn(task_id, task.source)
            if entry.key:
                ids[entry.key] = found.get(place, entry.task.id)
        result.known += len(found)
    for entry in fresh:
        if entry.parent or entry.blockers:
            result.broken_links += _link(entry, ids, known)
    result.new = [entry.task for entry in fresh]
    _refuse_loops(result.new)
    return result


def _stored(files: Sequence[Reading]) -> _Known:
    known = _Known()
    for task_id, source in sources.imported():
        known.learn(task_id, source)
    arriving = (entry.task.source or "" for file in files for entry in file.entries)
    if any(source.startswith(identity.OWN) for source in arriving):
        for task_id, created_at, title in sources.every_title():
            known.learn(task_id, identity.own_source(identity.uid(task_id, created_at), title))
    return known


def _recognised(entries: list[Entry], known: _Known, result: Merge) -> dict[int, int]:
    """The ids of the entries that are already in the list, by position."""
    found = known.match(entries, {}, lambda source: source)
    elsewhere = known.match(entries, found, identity.in_any_file)
    # A file that is mostly known is a renamed copy. Two lists may merely share a "Call Sam".
    copy = 2 * (len(found) + len(elsewhere)) > len(entries)
    found |= {at: task_id for at, task_id in elsewhere.items() if copy or entries[at].task.project}
    moved = known.match(entries, found, identity.on_any_date)
    result.moved += [entries[place].task.title for place in moved]
    return found | moved


def _link(entry: Entry, ids: dict[str, int], known: _Known) -> int:
    """Turn an entry's keys into ids. Gives the number that lead nowhere."""

    def find(key: str | None) -> int | None:
        return ids.get(key) or known.ids.get(key, [None])[0] if key else None

    blockers = tuple(dict.fromkeys(filter(None, map(find, entry.blockers))))
    entry.task = replace(entry.task, parent_id=find(entry.parent), blocked_by=blockers)
    return sum(not find(key) for key in (entry.parent, *entry.blockers) if key)


def _refuse_loops(tasks: list[Task]) -> None:
    links: dict[str, dict[int, tuple[int, ...]]] = {
        "a subtask of": {task.id: (task.parent_id,) for task in tasks if task.parent_id},
        "blocked by": {t.id: t.blocked_by for t in tasks if t.blocked_by and t.status == "pending"},
    }
    for relation, graph in links.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            title = next(task.title for task in tasks if task.id == error.args[1][0])
            raise UserError(
                f'"{clip(title, 60)}" would be {relation} itself, directly or through others.'
            ) from None
