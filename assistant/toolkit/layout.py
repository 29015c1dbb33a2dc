"""The pieces of a screen. A tool says what is on it, and each front end draws that its own way."""

from collections.abc import Iterable, Sequence
from datetime import date

from msgspec import Struct

from assistant.tasks.task import Task

BETWEEN = " · "  # the parts of a summary


class Progress(Struct, frozen=True):
    done: int
    total: int


class Row(Struct, frozen=True):
    """A task, with its details in columns."""

    task: Task
    depth: int = 0  # how many of its ancestors stand above it
    inherits: bool = False  # its parent above has the same project
    subtasks: Progress | None = None
    logged: int = 0  # minutes of work on it so far
    when: str = ""  # in place of its date, such as the hours of its block in a plan
    note: str = ""  # in place of its details, such as why it is here


class Entry(Struct, frozen=True):
    """Something in a day that is not a task, such as an event."""

    title: str
    when: str
    quiet: bool = False


class Bar(Struct, frozen=True):
    """A share of a whole. The note has the figures, so that it reads without the bar."""

    label: str
    part: int
    whole: int
    note: str
    alarming: bool = False


class Count(Struct, frozen=True):
    """One line of a chart. A section's counts are drawn to one scale."""

    label: str
    count: int
    note: str = ""


class Line(Struct, frozen=True):
    text: str
    label: str = ""  # what it is about, in a column of its own
    quiet: bool = False


Item = Row | Entry | Bar | Count | Line


class Section(Struct, frozen=True):
    heading: str
    items: Sequence[Item]
    aside: str = ""  # beside the heading
    alarming: bool = False
    timeline: bool = False  # each item's time comes first
    # What the heading says of all its rows, so that they need not.
    day: date | None = None
    project: str | None = None


class Tick(Struct, frozen=True):
    """A task's button on the phone."""

    task_id: int
    label: str
    words: str  # that name it in the message, and are struck through once it is done
    occurrence: str | None = None  # of its series


def tasks_in(sections: Iterable[Section]) -> list[Task]:
    return [item.task for section in sections for item in section.items if isinstance(item, Row)]
