"""Which of a file's tasks the list already has."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count

from msgspec import Struct

from assistant.formats import identity
from assistant.formats.task_file import Entry
from assistant.storage import sources
from assistant.storage.sources import Stored
from assistant.tasks.identity import format_1_uid
from assistant.tasks.task import Task
from assistant.text import one_line, printable
from config import redact

Matches = dict[int, Stored]  # by an entry's place in its file
Likeness = Callable[[str], str | None]


class Recognised(Struct):
    same: Matches
    moved: list[int]  # those of them that the file now has on another date
    again: list[int]  # rows that were done here and have come round on a later date


class Known:
    """The list's tasks, and those that the files before this one are adding to it."""

    def __init__(self) -> None:
        self.by_uid: dict[str, Stored] = {}
        self.open_in_series: dict[str, Stored] = {}
        self._by_source: dict[str, list[Stored]] = {}  # identical rows share a source
        self._added_titles: dict[tuple[str, str], Stored] = {}
        for stored in sources.every_task():
            self._learn(stored)

    def add(self, tasks: list[Task]) -> None:
        for task in tasks:
            day = None
            if task.due_date:
                day = str(task.due_date)
            stored = Stored(task.id, task.uid, task.source, task.series, task.status, day)
            self._learn(stored)
            self._added_titles[task.uid, _plain(task.title)] = stored

    def recognise(self, entries: list[Entry]) -> Recognised:
        if not self.by_uid:
            return Recognised({}, [], [])
        same = self._by_name(entries)
        same |= self._rows(entries, same, lambda source: source)
        elsewhere = self._rows(entries, same, identity.in_any_file)
        # A file that is mostly known is a renamed copy. Two lists may merely share a "Call Sam",
        # though hardly in one project or on one day.
        is_copy = 2 * (len(same) + len(elsewhere)) > len(entries)
        for place, stored in elsewhere.items():
            task = entries[place].task
            if is_copy or task.project or task.due_date:
                same[place] = stored
        found = Recognised(same, [], [])
        redated = self._rows(entries, same, identity.on_any_date, newest_first=True)
        for place, stored in redated.items():
            if self._has_come_round(stored, entries[place].task):
                found.again.append(place)
            else:
                found.moved.append(place)
                same[place] = stored
        return found

    def _learn(self, stored: Stored) -> None:
        self.by_uid[stored.uid] = stored
        if stored.series and stored.status == "pending":
            self.open_in_series[stored.series] = stored
        if source := stored.source:
            for name in (source, identity.in_any_file(source), identity.on_any_date(source)):
                if name:
                    self._by_source.setdefault(name, []).append(stored)

    def _by_name(self, entries: list[Entry]) -> Matches:
        """Matches by uid. People copy a row to make a new one, so a uid may need its title too."""
        uses = Counter(entry.task.uid for entry in entries)
        queues: dict[tuple[str, str], Iterator[Stored]] = {}
        found = {}
        for place, entry in enumerate(entries):
            task = entry.task
            if task.uid and (entry.by_title or uses[task.uid] > 1):
                queue = queues.setdefault((task.uid, task.title), self._namesakes(task))
                stored = next(queue, None)
            else:
                stored = self.by_uid.get(task.uid)
            if stored:
                found[place] = stored
        return found

    def _namesakes(self, task: Task) -> Iterator[Stored]:
        """The task with this uid and title, and the copies that earlier imports made of it."""
        name = task.uid, _plain(task.title)
        if stored := self._titles.get(name) or self._added_titles.get(name):
            yield stored
        for uid in spare_uids(task):
            if uid not in self.by_uid:
                return
            yield self.by_uid[uid]

    @cached_property
    def _titles(self) -> dict[tuple[str, str], Stored]:
        """By each title that a task has had, with its uid or its name in release 0.1's exports."""
        by_id = {stored.id: stored for stored in self.by_uid.values()}
        titles = {}
        for task_id, created_at, title in sources.every_title():
            stored = by_id[task_id]
            for name in (stored.uid, format_1_uid(task_id, created_at, None)):
                titles[name, _plain(title)] = stored
        return titles

    def _rows(
        self, entries: list[Entry], found: Matches, like: Likeness, *, newest_first: bool = False
    ) -> Matches:
        """More matches, by source. No task answers for two rows."""
        taken = {stored.id for stored in found.values()}
        queues: dict[str, Iterator[Stored]] = {}
        more = {}
        for place, entry in enumerate(entries):
            name = None
            if entry.task.source:
                name = like(entry.task.source)
            if place in found or name not in self._by_source:
                continue
            if name not in queues:
                alike = self._by_source[name]
                if newest_first:
                    queues[name] = reversed(alike)
                else:
                    queues[name] = iter(alike)
            if stored := next((each for each in queues[name] if each.id not in taken), None):
                more[place] = stored
                taken.add(stored.id)
        return more

    def _has_come_round(self, stored: Stored, task: Task) -> bool:
        """Whether a row is next month's bill, and not last month's with a corrected date."""
        if stored.status != "completed" or stored.series in self.open_in_series:
            return False
        if task.status != "pending" or not (task.due_date and stored.due_date):
            return False
        return str(task.due_date) > stored.due_date


def spare_uids(task: Task) -> Iterator[str]:
    """The uids for a task that came without one, or with one that another task has."""
    row = identity.in_any_file(task.source or "")
    for number in count():
        yield identity.derived_uid(task.uid or row, task.title, str(number))


def _plain(title: str) -> str:
    return one_line(printable(redact(title)))
