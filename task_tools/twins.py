"""Whether the list already has what is being added."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from assistant.language import verbs
from assistant.storage import projects, views
from assistant.tasks import names
from assistant.tasks.task import Task
from assistant.tasks.view import View

_FETCHING = ("buy ", "get ")
_MOST_COMPARED = 20  # new tasks
_FEW = 2  # a word that more titles have names a subject, and no one task


def same_item(task: Task, now: datetime) -> Task | None:
    """The same thing on the same list. "Buy milk" and "milk" are."""
    item = _item(task)
    view = View(project=task.project, words=names.key_words(item) or item, words_in="title")
    for other in views.page(view, now):
        theirs = _item(other)
        alike = names.fits(item, theirs) and names.fits(theirs, item)
        if alike and len(item.split()) == len(theirs.split()):
            return other
    return None


def without_doubles(closed: Sequence[Task], now: datetime) -> tuple[list[Task], list[Task]]:
    """Those that can come back and be on no checklist twice, and the open items in the way."""
    lists = {project for project in {t.project for t in closed} if projects.is_checklist(project)}
    back: dict[object, Task] = {}
    there: dict[int, Task] = {}
    for task in sorted(closed, key=lambda task: task.id):
        if task.project not in lists or task.parent_id:
            back[task.id] = task
        elif twin := same_item(task, now):
            there[twin.id] = twin
        else:
            back[task.project, _item(task)] = task  # of several, the newest
    return list(back.values()), list(there.values())


def look_alikes(new: Sequence[Task], now: datetime) -> Iterator[tuple[Task, Task]]:
    """Each new task with an older one about the same thing: "sort out passport", "renew passport".

    Subtasks and tasks for another day are meant to resemble others.
    """
    ours = {task.id for task in new}
    for task in new[:_MOST_COMPARED]:
        subject = _subject(task)
        if task.parent_id or not subject:
            continue
        found = views.page(View(words=subject, words_in="title"), now, len(ours) + _FEW + 1)
        older = [other for other in found if other.id not in ours]
        if len(older) > _FEW:
            continue
        for other in older:
            if task.day in (None, other.day) and names.fits(_subject(other), subject):
                yield task, other
                break


def _item(task: Task) -> str:
    title = task.title.lower()
    if title.startswith(_FETCHING):
        return title.partition(" ")[2]
    return title


def _subject(task: Task) -> str:
    """The title's words, less the verb that opens it."""
    words = task.title.split()
    if verbs.verb_of(task.title):
        words = words[1:]
    if words[:1] in (["out"], ["up"]):
        words = words[1:]
    return names.key_words(" ".join(words))
