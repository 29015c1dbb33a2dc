"""A report's section: a few of a view's tasks, how many there are, and how to see the rest."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from assistant.tasks.task import Task
from assistant.text import clip, one_line
from assistant.toolkit.layout import Row, Section

TITLE_LENGTH = 56
SPARE = 8  # tasks that are read beyond those to be named, for `telling` to choose from


class Sample(Struct, frozen=True):
    tasks: Sequence[Task]
    total: int
    above: int = 0  # how many of them are named higher up

    def section(self, heading: str, see_all: str) -> Section:
        """`see_all` is what the user can say for the whole of it."""
        asides = [f"{self.above} above"] if self.above else []
        if self.total > len(self.tasks) + self.above:
            asides.append(f'say "{see_all}" for all')
        rows = [row(task) for task in self.tasks]
        return Section(f"{heading}: {self.total:,}", rows, "; ".join(asides))


def telling(tasks: Sequence[Task], limit: int) -> list[Task]:
    """The first few. A repeat is no news, so it only fills a place that is left, and just once."""
    once: dict[str, Task] = {}
    for task in tasks:
        once.setdefault(task.series or task.uid, task)
    chosen = sorted(once.values(), key=lambda task: bool(task.series))[:limit]
    return [task for task in once.values() if task in chosen]


def row(task: Task, note: str = "") -> Row:
    return Row(replace(task, title=clip(one_line(task.title), TITLE_LENGTH)), note=note)
