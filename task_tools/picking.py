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
from assistant.tasks.task import MAX_ID, Priority, Status, Task
from assistant.text import clip
from assistant.toolkit import Ask, current_turn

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
        if task.status != "pending":
            raise UserError(f'Task {task.id} is {task.status}. "reopen {task.id}" brings it back.')
    return tasks


def knows(name: str) -> bool:
    """Whether any task, open or closed, has this name."""
    now, words = current_turn().now, names.key_words(name)
    statuses: tuple[Status, ...] = ("pending", "completed", "deleted")
    searches = (View(status=status, words=words, words_in="title") for status in statuses)
    return bool(words) and any(views.page(search, now, 1) for search in searches)


def has_project(name: str) -> bool:
    return bool(name and views.page(View(project=name, with_hidden=True), current_turn().now, 1))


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
    if isinstance(part, int):
        return _by_ids([part])
    turn = current_turn()
    memory = turn.memory
    if ids := read_ids(part):
        return _by_ids(ids)
    if part.lower() == "all" and memory.listed and not memory.more:
        return _by_ids(memory.listed)  # "mark all as done", said of a list just shown
    if part.lower() in THIS_ONE or part.lower() in THESE:
        if not memory.it:
            raise UserError(f'I don\'t know which task "{part}" is. Give its number or its name.')
        tasks = _by_ids(memory.it)
        return tasks if part.lower() in THESE else _only(part, tasks)
    if places := read_places(part):
        if not all(-len(memory.listed) <= place < len(memory.listed) for place in places):
            raise UserError(f'"{part}" is not in the list that I last showed. Give its number.')
        return _by_ids([memory.listed[place] for place in places])
    if (selection := read_selection(part, turn.now)) is not None:
        tasks = views.page(view_of(turn.now, **{"status": among[0], **selection}), turn.now)
        if not tasks:
            raise UserError(f'"{part}" takes in no tasks.')
        return tasks
    return _by_name(part, among)


def _by_ids(ids: Sequence[int]) -> list[Task]:
    found = database.get(task_id for task_id in ids if 0 < task_id < MAX_ID)
    if missing := [str(task_id) for task_id in ids if task_id not in found]:
        raise UserError(f"There is no task {clip(', '.join(missing), 60)}.")
    return [found[task_id] for task_id in ids]


def _by_name(name: str, among: Sequence[Status]) -> list[Task]:
    now, words = current_turn().now, names.key_words(name)
    if not words:
        raise UserError("Which task? Give its number or its name.")
    for status in among:
        search = View(status=status, words=words, words_in="title")
        if candidates := views.page(search, now, _CANDIDATES):
            return _only(name, names.closest(name, candidates))
    if near := names.near_misses(name, database.titles(among[0])):
        raise Ask(f'No task matches "{name}". Did you mean:', _by_ids(near), name)
    kind = "open" if among == OPEN else " or ".join(among).replace("pending", "open")
    raise UserError(f'No {kind} task matches "{clip(name, 60)}".')


def _only(name: str, tasks: Sequence[Task]) -> list[Task]:
    if len(tasks) > 1:
        raise Ask(f'Which task do you mean by "{name}"?', tasks[:MAX_CHOICES], name)
    return list(tasks)
