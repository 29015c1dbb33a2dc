"""What every reader fills in: one file's tasks, and all that the preview has to say of them."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.formats import rules
from assistant.formats.zones import is_in_range
from assistant.language.dates import When
from assistant.language.schedule import stopped
from assistant.tasks import repeats
from assistant.tasks.identity import keyless, with_keyless_names
from assistant.tasks.task import MAX_TITLE, SOMEDAY, Status, Task
from assistant.text import clip, one_line

MAX_TASKS = 200_000


class NotTasks(UserError):
    """A file that is no list of tasks that we can read. It says what to import instead."""


class Entry(Struct, gc=False):
    """A task that has no id yet. Entries refer to each other by uid, or else by key."""

    line: int
    task: Task
    key: str | None = None
    parent: str | None = None
    blockers: tuple[str, ...] = ()
    by_title: bool = False  # its uid may have been copied or reused, so the title must match too


class TaskFile:
    """One file of an import, as far as it has been read."""

    def __init__(self, path: PurePath, now: datetime, room: int = MAX_TASKS) -> None:
        self.path, self.now, self.room = path, now, room
        self.created = clock.utc(now)  # for tasks that don't say
        self.kind = ""  # the format, as people call it
        self.project: str | None = None  # for a format whose folders are its lists
        self.is_named = True  # by the user; otherwise it was found in a folder or a zip
        self.line = 0  # readers keep it current, so that whatever goes wrong is named by its line
        self.entries: list[Entry] = []
        self.checklists: set[str] = set()  # the projects that it says are
        self.remarks: dict[str, None] = {}  # each once, in order
        self.guesses: dict[str, When] = {}
        self.unreadable: list[tuple[int, str]] = []
        self.noted: Counter[str] = Counter()
        self.refusal: str | None = None  # why a file that was only found is left out
        self._notes: list[str] = []
        self._by_uid: dict[str, Task] = {}

    def remark(self, sentence: str) -> None:
        self.remarks[sentence] = None

    def keep(self, label: str, value: object) -> None:
        """Put a value that has no field here into the notes of the task being read."""
        if value not in (None, ""):
            self._notes.append(f"{label}: {value}")
            self.noted[label] += 1

    def give_up(self, label: str, value: str) -> None:
        """The same for a value that has a field but can't be read. The preview names its line."""
        self._notes.append(f"{label}: {value}")
        self.unreadable.append((self.line, f'{label.lower()} "{clip(one_line(value), 40)}"'))

    def local(self, key: object) -> str | None:
        """A key that means something in this file only."""
        if key:
            return f"{self.path}:{key}"
        return None

    def deleted_at(self, status: Status) -> datetime | None:
        """For a format that has no such date: a deleted task counts as deleted at the import."""
        if status == "deleted":
            return self.created
        return None

    def repeating(self, when: When | None, rule: str, after_done: bool = False) -> When | None:
        """`when` as an occurrence of a series. A series with no date starts today."""
        try:
            start = when or When(repeats.first_day(rule, self.now.date()))
            repeat = rules.kept(rule, start.day, start.time, after_done)
        except UserError:
            self.give_up("Repeat", rule)
            return when
        if not start.zone:  # the series follows the user's clock
            start = replace(start, instant=None)
        return replace(start, repeat=repeat, after_done=after_done)

    def add(
        self,
        task: Task,
        when: When | None = None,
        *,
        key: str | None = None,
        parent: str | None = None,
        blockers: Iterable[str | None] = (),
        by_title: bool = False,
    ) -> None:
        """Add a task that has a uid or a source. What was kept for it goes into its notes."""
        if len(self.entries) >= self.room:
            raise UserError(f"one import takes {MAX_TASKS:,} tasks at most. Split the file.")
        task = self._storable(task, when)
        if task.uid and not by_title:
            if self._by_uid.get(task.uid) == task:  # exports that were joined overlap
                self.remark("A task that the file lists twice is imported once.")
                return
            self._by_uid[task.uid] = task
        entry = Entry(self.line, task, by_title=by_title)
        # A link may go by a uid.
        if key:
            entry.key = keyless(key)
        if parent:
            entry.parent = keyless(parent)
        if blockers:
            entry.blockers = tuple(keyless(blocker) for blocker in blockers if blocker)
        self.entries.append(entry)

    def _storable(self, task: Task, when: When | None) -> Task:
        """The task with its date and its notes, and within the limits."""
        if len(task.title) > MAX_TITLE:
            self.keep("Full title", task.title)
            task = replace(task, title=clip(task.title, MAX_TITLE))
        if when:
            task = due(task, when)
        if task.repeat and task.hidden_until == SOMEDAY and not task.paused_on:
            task = replace(task, paused_on=task.due_date)
        if task.due_date and not is_in_range(task.due_date):
            self.give_up("Due", str(task.due_date))
            task = replace(stopped(task), due_date=None, due_time=None, due_at=None)
        task = self._with_real_stamps(task)
        if self._notes:
            task = replace(task, description="\n".join([task.description, *self._notes]).strip())
            self._notes = []
        task.check_limits()
        task = with_keyless_names(task)
        if task.project and "\0" in task.project:
            raise UserError("a project's name can't hold the NUL character.")
        return task

    def _with_real_stamps(self, task: Task) -> Task:
        """Some programs write the year 1 or 9999 for "unknown", which no time zone can shift."""
        for name in ("created_at", "completed_at", "deleted_at"):
            stamp = getattr(task, name)
            if stamp and not is_in_range(stamp.date()):
                task = replace(task, **{name: self.created})
        return task


def due(task: Task, when: When) -> Task:
    task = replace(task, due_date=when.day, due_time=when.time, due_at=when.instant)
    if when.minutes and not task.estimate:  # "Friday 14:00-16:00"
        task = replace(task, estimate=when.minutes)
    if not when.repeat or task.status != "pending":  # only the open task has the rule
        return task
    return replace(
        task, repeat=when.repeat, repeat_after_done=when.after_done, repeat_zone=when.zone
    )
