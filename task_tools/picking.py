"""From "3", "it", "the dentist one" or "everything overdue" to the tasks that are meant."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any

import database
from assistant.errors import UserError
from assistant.language.dates import read_period
from assistant.language.filters import read_selection
from assistant.language.references import THESE, THIS_ONE, read_ids, read_places
from assistant.storage import views
from assistant.storage.views import View
from assistant.tasks import names
from assistant.tasks.task import MAX_ID, STATUSES, Priority, Status, Task
from assistant.text import clip, plural
from assistant.toolkit import Ask, Memory, confirm, current_turn

Reference = int | str | list[int | str]
TaskId = Annotated[Reference, "ids, or title words"]

OPEN: tuple[Status, ...] = ("pending",)
MAX_CHOICES = 8
_CANDIDATES = 200


def pick(reference: Reference, among: Sequence[Status] = OPEN) -> list[Task]:
    """The tasks referred to. Names are looked up `among` those statuses; an id is always itself."""
    parts = reference if isinstance(reference, list) else [reference]
    found = [task for part in parts for task in _pick(part, among)]
    return list({task.id: task for task in found}.values())


def pick_open(reference: Reference) -> list[Task]:
    tasks = pick(reference)
    for task in tasks:
        if task.status == "completed" and (following := database.successor(task)):
            raise UserError(f"Task {task.id} is completed. Its series goes on as #{following.id}.")
        if task.status != "pending":
            raise UserError(f'Task {task.id} is {task.status}. "reopen {task.id}" brings it back.')
    return tasks


def knows(name: str) -> bool:
    """Whether any task, open or closed, has the words of this name in their order."""
    found = (task for status in STATUSES for task in _candidates(name, status))
    return any(names.fits(name, task.title, in_order=True) for task in found)


def has_project(name: str) -> bool:
    view = View(project=name, with_hidden=True)
    return name not in ("", "none") and bool(views.page(view, current_turn().now, 1))


def view_of(
    now: datetime,
    status: Status = "pending",
    due: str | None = None,
    project: str | None = None,
    tags: Sequence[str] = (),
    priority: Priority | None = None,
) -> View:
    dates: dict[str, Any] = {}
    match (due or "").lower():
        case "" | "all" | "any":
            pass
        case "overdue" | "undated" | "hidden" | "blocked" | "repeating" as only:
            dates["only"] = only
        case "none":
            dates["only"] = "undated"
        case "upcoming":
            dates["period"] = now.date(), date.max
        case words:
            dates["period"] = read_period(words, now, back=status != "pending")
    return View(
        status=status,
        project=project and project.lstrip("#"),
        tags=tuple(tag.lstrip("@+#") for tag in tags),
        priority=priority,
        **dates,
    )


def _pick(part: int | str, among: Sequence[Status]) -> list[Task]:
    if isinstance(part, bool):
        raise UserError(f"{part} is not a task's number.")
    if isinstance(part, int):
        return _by_ids([part])
    turn = current_turn()
    if ids := read_ids(part) or _pointed_at(part, turn.memory):
        tasks = _by_ids(ids)
        return _only(part, tasks) if part.lower() in THIS_ONE else tasks
    if (selection := read_selection(part, turn.now)) is not None:
        tasks = views.page(view_of(turn.now, **{"status": among[0], **selection}), turn.now)
        if not tasks:
            raise UserError(f'"{part}" takes in no tasks.')
        if part.lower() == "all":  # there is no list that it could be all of
            confirm(f"Do you mean all {plural(len(tasks), 'task')}?", tasks)
        return tasks
    return _by_name(part, among)


def _pointed_at(words: str, memory: Memory) -> list[int] | None:
    """The ids that "it", "the second one" or "all" stand for."""
    listed, places = memory.listed, read_places(words)
    newer_than_list = places == [-1] and len(memory.it) == 1 and memory.it[0] not in listed
    if words.lower() in THIS_ONE or words.lower() in THESE or newer_than_list:
        if not memory.it:
            raise UserError(f'I don\'t know which task "{words}" is. Give its number or its name.')
        return memory.it
    if places and not all(-len(listed) <= place < len(listed) for place in places):
        raise UserError(f'"{words}" is not in the list that I last showed. Give its number.')
    if places:
        return [listed[place] for place in places]
    return listed if words.lower() == "all" and not memory.more else None


def _by_ids(ids: Sequence[int]) -> list[Task]:
    found = database.get(task_id for task_id in ids if 0 < task_id < MAX_ID)
    if missing := [str(task_id) for task_id in ids if task_id not in found]:
        raise UserError(f"There is no task {clip(', '.join(missing), 60)}.")
    return [found[task_id] for task_id in ids]


def _by_name(name: str, among: Sequence[Status]) -> list[Task]:
    if not names.key_words(name):
        raise UserError("Which task? Give its number or its name.")
    similar: list[Task] = []
    for status in among:
        candidates = _candidates(name, status)
        fitting = [task for task in candidates if names.fits(name, task.title)]
        exact = [task for task in fitting if names.is_exactly(name, task.title)]
        if exact or (fitting and not (among == OPEN and _was_finished(name))):
            return _only(name, exact or fitting)
        similar += candidates
    similar = similar or _by_ids(names.near_misses(name, database.titles(among[0])))
    if similar:
        raise Ask(f'No task is called "{name}". Did you mean this?', similar[:MAX_CHOICES], name)
    kind = "open" if among == OPEN else " or ".join(among).replace("pending", "open")
    raise UserError(f'No {kind} task matches "{clip(name, 60)}".')


def _candidates(name: str, status: Status) -> list[Task]:
    """What the search index offers for a name. It goes by stems, so some only look alike."""
    words = names.key_words(name)
    search = View(status=status, words=words, words_in="title")
    return views.page(search, current_turn().now, _CANDIDATES) if words else []


def _was_finished(name: str) -> bool:
    """Whether the name is that of a task done today, rather than part of an open one's."""
    now = current_turn().now
    done = (task for task in _candidates(name, "completed") if names.is_exactly(name, task.title))
    return any(task.completed_at and (now - task.completed_at).days < 1 for task in done)


def _only(name: str, tasks: Sequence[Task]) -> list[Task]:
    if len(tasks) > 1:
        raise Ask(f'Which task do you mean by "{name}"?', tasks[:MAX_CHOICES], name)
    return list(tasks)
