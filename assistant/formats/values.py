"""Text on its way into a task, and out of one."""

from collections.abc import Iterable

from msgspec.structs import replace

from assistant.tasks.task import Task
from config import redact


def unique(tags: Iterable[str]) -> tuple[str, ...]:
    """Tags as one word each, and each once whatever its case."""
    words = {}
    for tag in tags:
        if word := "-".join(tag.strip().lstrip("@#+").split()):
            words[word.casefold()] = word
    return tuple(words.values())


def redacted(task: Task) -> Task:
    """The task without any key that was pasted into it."""
    text = "\n".join((task.title, task.description, task.project or "", *task.tags))
    if redact(text) == text:
        return task
    return replace(
        task,
        title=redact(task.title),
        description=redact(task.description),
        project=task.project and redact(task.project),
        tags=tuple(map(redact, task.tags)),
    )
