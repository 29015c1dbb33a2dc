"""What every reader fills in: one file's tasks, and all that the preview has to say of them."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from functools import lru_cache
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.language.dates import When
from assistant.language.schedule import stopped
from assistant.tasks import repeats
from assistant.tasks.task import MAX_TITLE, Task
from assistant.text import clip, one_line

MAX_TASKS = 200_000
_FIRST_DAY, _LAST_DAY = date(1000, 1, 1), date(9999, 12, 30)  # reminders need room around a date

settle = lru_cache(maxsize=4096)(repeats.settle)  # it asks dateutil, and files reuse few rules


class Entry(Struct, gc=False):
    """A task that has no id yet. Entries refer to each other by key."""

    line: int
    task: Task
    key: str | None = None
    parent: str | None = None
    blockers: tuple[str, ...] = ()


class Reading:
    def __init__(self, path: PurePath, now: datetime, room: int = MAX_TASKS) -> None:
        self.path, self.now, self.room = path, now, room
        self.created = clock.utc(now)  # for tasks that don't say
        self.kind = ""  # the format, as people call it
        self.project: str | None = None  # for a format whose folders are its lists
        self.line = 0  # readers keep it current, so that whatever goes wrong is named by its line
        self.entries: list[Entry] = []
        self.remarks: dict[str, None] = {}  # each once, in order
        self.guesses: dict[str, When] = {}
        self.unreadable: list[tuple[int, str]] = []
        self.noted: Counter[str] = Counter()
        self._notes: list[str] = []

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
        return f"{self.path}:{key}" if key else None

    def repeating(self, when: When | None, rule: str, after_done: bool = False) -> When | None:
        """`when` as an occurrence of a series. A series with no date starts today."""
        try:
            start = when or When(repeats.first_day(rule, self.now.date()))
            settled = settle(rule, start.day)
        except UserError:
            self.give_up("Repeat", rule)
            return when
        # A series counted from completion has no day of the month to hold on to.
        rule = rule.replace(";INTERVAL=1;", ";").removesuffix(";INTERVAL=1")
        return replace(
            start,
            repeat=rule if after_done else settled,
            after_done=after_done,
            instant=start.instant if start.zone else None,
        )

    def add(
        self,
        task: Task,
        when: When | None = None,
        *,
        key: str | None = None,
        parent: str | None = None,
        blockers: Iterable[str | None] = (),
    ) -> None:
        if len(self.entries) >= self.room:
            raise UserError(f"one import takes {MAX_TASKS:,} tasks at most. Split the file.")
        if len(task.title) > MAX_TITLE:
            self.keep("Full title", task.title)
            task = replace(task, title=clip(task.title, MAX_TITLE))
        if when:
            task = replace(task, due_date=when.day, due_time=when.time, due_at=when.instant)
        if when and when.repeat and task.status == "pending":  # only the open task has the series
            task = replace(
                task, repeat=when.repeat, repeat_after_done=when.after_done, repeat_zone=when.zone
            )
        if task.due_date and not _FIRST_DAY <= task.due_date <= _LAST_DAY:
            self.give_up("Due", str(task.due_date))
            task = replace(stopped(task), due_date=None, due_time=None, due_at=None)
        if self._notes:
            task = replace(task, description="\n".join([task.description, *self._notes]).strip())
            self._notes = []
        task.check_limits()
        self.entries.append(Entry(self.line, task, key, parent, tuple(filter(None, blockers))))


def unique(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags as one word each, and each once whatever its case."""
    words = ("-".join(tag.strip().lstrip("@#+").split()) for tag in tags)
    return tuple({word.casefold(): word for word in words if word}.values())
