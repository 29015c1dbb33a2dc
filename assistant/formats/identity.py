"""What makes a row without an id the same task as before. `Task.source` holds it."""

from hashlib import blake2b

from assistant.formats.task_file import TaskFile
from assistant.text import one_line, printable

_ROW = "row:"


def row_source(file: TaskFile, title: str, project: str | None, *dates: str | None) -> str:
    """The file's name, the task's name, and its dates as written."""
    return f"{_ROW}{_digest(file.path.stem)}:{_digest(title, project)}:{_digest(*dates)}"


def in_any_file(source: str) -> str | None:
    """What a row has in common with itself in a file of another name."""
    if not source.startswith(_ROW):
        return None
    return source.split(":", 2)[-1]


def on_any_date(source: str) -> str | None:
    """What a row has in common with itself after it was moved to another day."""
    if not source.startswith(_ROW):
        return None
    return source.rpartition(":")[0]


def derived_uid(*content: str | None) -> str:
    """A uid that any machine derives alike from the same content."""
    return _digest(*content, size=16)


def _digest(*parts: str | None, size: int = 6) -> str:
    text = "\n".join(one_line(printable(part or "")) for part in parts)
    return blake2b(text.encode(), digest_size=size).hexdigest()
