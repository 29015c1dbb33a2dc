"""Our own JSON, which holds every field of every task."""

from collections.abc import Iterable, Iterator

import msgspec

from assistant.tasks.task import Task


def write(tasks: Iterable[Task]) -> Iterator[str]:
    """A list with one task a line, which suits `diff` and `grep`."""
    yield "["
    for number, task in enumerate(tasks):
        yield f"{',' if number else ''}\n{msgspec.json.encode(task).decode()}"
    yield "\n]\n"
