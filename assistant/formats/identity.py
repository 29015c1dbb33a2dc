"""What makes a row the same task as before. `Task.source` holds it."""

from datetime import datetime
from hashlib import blake2b

from assistant.formats.reading import Reading
from assistant.tasks.task import Task
from assistant.text import one_line, printable

OWN = "task-agent:"
ROW = "row:"


def uid(task_id: int, created_at: datetime) -> str:
    """A task's name in our exports."""
    return f"{task_id}-{int(created_at.timestamp())}"


def own_source(uid: str, title: str) -> str:
    """The title counts too: a row that was copied and retyped elsewhere is a new task."""
    return f"{OWN}{uid}:{_digest(title)}"


def source_of(task: Task) -> str:
    return own_source(uid(task.id, task.created_at), task.title)


def row_source(file: Reading, title: str, project: str | None, *dates: str | None) -> str:
    """For formats without ids: the file's name, the task's name, and its dates as written."""
    return f"{ROW}{_digest(file.path.stem)}:{_digest(title, project)}:{_digest(*dates)}"


def in_any_file(source: str) -> str | None:
    """What a row has in common with itself in a file of another name."""
    return source.split(":", 2)[-1] if source.startswith(ROW) else None


def on_any_date(source: str) -> str | None:
    """What a row has in common with itself after it was moved to another day."""
    return source.rpartition(":")[0] if source.startswith(ROW) else None


def _digest(*parts: str | None) -> str:
    text = "\n".join(one_line(printable(part or "")) for part in parts)
    return blake2b(text.encode(), digest_size=6).hexdigest()
