"""Changing the details of tasks."""

from datetime import date, datetime
from typing import Annotated

from msgspec import field
from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language.dates import read_when
from assistant.language.schedule import moved
from assistant.language.series_words import is_lasting, is_once_a_day, rule_from
from assistant.language.shifts import as_shift, for_moving
from assistant.storage.reading import descendants
from assistant.tasks import series
from assistant.tasks.occurrences import Occurrence, times_of_day
from assistant.tasks.task import Priority, Task
from assistant.text import one_line
from assistant.toolkit import (
    EACH,
    UNLISTED,
    Author,
    ByDate,
    Caller,
    Consent,
    DateWords,
    Focus,
    Question,
    Receipt,
    tool,
)
from task_tools import (
    checklist_sentences,
    edit_sentences,
    projects,
    reminding,
    series_edits,
    series_sentences,
)
from task_tools.details import Details, Field, detailed
from task_tools.occurrences import later_one, set_apart
from task_tools.receipts import receipt
from task_tools.targets import OpenTasks, require_open
from task_tools.weeks_meant import move_meant


class _Texts(Details, frozen=True, kw_only=True):
    tags: Annotated[list[str], "to add; -tag removes"] = field(default_factory=list)
    clear: Annotated[list[Field], "fields to empty"] = field(default_factory=list)
    note: Annotated[str | None, "is appended"] = None
    description: Annotated[str | None, "replaces the notes"] = None
    repeat: Annotated[str | None, "the series' rule, time or end"] = None
    occurrence: Annotated[str | None, "day or dose of a repeat to move"] = None
    starting: Annotated[str | None, UNLISTED] = None  # the day from which `repeat` holds
    checklist: Annotated[bool, UNLISTED] = False  # a project that is new is to be one


class Edit(_Texts, frozen=True):
    tasks: OpenTasks
    title: str | None = None
    due_date: Annotated[DateWords, "English, ISO, +1 week, -2 days"] = None
    priority: Priority | None = None


Edits = Annotated[list[Edit], EACH, "more edits: [{task_id, any field}]"]


@tool(
    *reminding.EDIT_FORMS,
    *series_sentences.FORMS,
    *edit_sentences.FORMS,
    *checklist_sentences.EDIT_FORMS,
    examples=(
        "move everything overdue to Monday",
        "make it urgent",
        "rename 3 to Call the bank",
        "add a note to 3: ask about fees",
        "4 is blocked by 3",
        "hide 3 until March",
        "set the deadline of 3 to Friday",
        "remind me 30 minutes before",
    ),
    readers={
        **edit_sentences.READERS,
        **series_sentences.READERS,
        **reminding.READERS,
        **checklist_sentences.READERS,
    },
    core=True,
    writes=True,
)
def edit_task(
    edits: Edits, author: Author, focus: Focus, by_date: ByDate, consent: Consent, now: datetime
) -> Receipt:
    """Change existing tasks."""
    edited: dict[int, Task] = {}
    apart: list[Task] = []
    notes: list[str] = []
    for edit in edits:
        if edit.checklist and edit.project:
            notes += projects.start_checklist(edit.project, author)
        if edit.due_date or edit.repeat or edit.remind:
            require_open(edit.tasks)
        if edit.title and len(edit.tasks) > 1:
            raise UserError("Rename one task at a time.")
        for task in edit.tasks:
            task = edited.get(task.id, task)
            if lasting := _as_lasting(task, edit, by_date, now):
                _ask_which_time(task, lasting.repeat or "", author, consent)
                edited[task.id], *new = _for_good(task, lasting, now)
                notes += series_edits.cautions(task, edited[task.id], now)
                apart += new
            elif changed := _this_time(task, edit, by_date, focus, now):
                edited[task.id], *new = changed
                apart += new
    _follow_into_projects(edited)
    changes = database.reschedule(edited.values(), author) + database.save(apart, author)
    if not edited:  # the receipt will say which series stay
        return Receipt([], notes=notes)
    if not changes:
        return Receipt([], notes=["It is like that already."])
    dates = [edit.due_date for edit in edits]
    result = receipt(changes, author, dates, asked=any(edit.remind for edit in edits))
    return replace(result, notes=[*notes, *result.notes])


def _as_lasting(task: Task, edit: Edit, by_date: ByDate, now: datetime) -> Edit | None:
    """If it changes the series itself and not one occurrence: the edit, with that as `repeat`."""
    if not task.repeat or _is_only_passed_by(task, by_date):
        return None
    if edit.repeat and edit.starting:
        return replace(edit, repeat=f"{edit.repeat} starting {edit.starting}")
    if edit.repeat and edit.due_date and (rule := rule_from(edit.repeat, edit.due_date, now)):
        return replace(edit, repeat=rule, due_date=None)
    if edit.repeat:
        return edit
    if edit.due_date and is_lasting(edit.due_date, now):
        return replace(edit, repeat=edit.due_date, due_date=None)
    return None


def _is_only_passed_by(task: Task, by_date: ByDate) -> bool:
    """Whether a selection's days have later occurrences of a series, and not its current one."""
    return task.id in by_date.later and task.id not in by_date.current


def _ask_which_time(task: Task, words: str, author: Author, consent: Consent) -> None:
    """Of several times a day, "once a day" does not say which."""
    if len(times_of_day(task)) < 2 or not is_once_a_day(words):
        return
    if read_when(words, author.now).time:
        return
    if author.by is Caller.CLIENT:  # a program can call again with the time
        raise UserError('Say at which time, like "once a day at 8am".')
    consent.insist(Question('At which time? Say "8am", for example.', [], blank=words))


def _for_good(task: Task, edit: Edit, now: datetime) -> list[Task]:
    """The series, and any that is to follow it."""
    assert edit.repeat
    changed, *following = series_edits.for_good(task, edit.repeat, edit.occurrence, now)
    details = replace(edit, repeat=None)
    following = [_edited(each, replace(details, due_date=None), now) for each in following]
    return [_edited(changed, details, now), *following]


def _this_time(task: Task, edit: Edit, by_date: ByDate, focus: Focus, now: datetime) -> list[Task]:
    """The task, and any occurrence that has become a task of its own. Nothing if it stays."""
    if _is_only_passed_by(task, by_date):
        later = _going_along(task, by_date.later[task.id], edit, now)
        if later is None:
            return []
    else:
        if series.runs(task) and edit.due_date and not by_date.has(task):
            which, words = move_meant(task, edit.occurrence, edit.due_date, now)
            edit = replace(edit, occurrence=which, due_date=words)
        later = later_one(task, edit.occurrence, focus, now)
    if later and _moves_only(edit, now):
        left, alone = set_apart(task, later, now)
        return [left, _edited(alone, edit, now)]
    return [_edited(task, edit, now)]


def _follow_into_projects(edited: dict[int, Task]) -> None:
    """Subtasks go with their parent to another project, unless they have one of their own."""
    before = database.get(edited)
    refiled = {id_: task for id_, task in edited.items() if task.project != before[id_].project}
    for subtask in descendants(list(refiled.values())):
        parent = refiled.get(subtask.parent_id or 0)
        if parent is None or subtask.id in edited:
            continue
        if subtask.project in (None, before[parent.id].project):
            before[subtask.id] = subtask
            edited[subtask.id] = refiled[subtask.id] = replace(subtask, project=parent.project)


def _going_along(task: Task, days: list[date], edit: Edit, now: datetime) -> Occurrence | None:
    """The one occurrence that moves with the rest of some days. No day gets a second dose by it."""
    later, *more = series.on_days(task, days[0], days[-1], now)
    if more or not _moves_only(edit, now):
        return None
    _, alone = set_apart(task, later, now)
    day = _edited(alone, edit, now).day
    if day and day != later.day and any(series.on_days(task, day, day, now)):
        return None
    return later


def _moves_only(edit: Edit, now: datetime) -> bool:
    """Whether it moves one occurrence, and gives the series no new rule."""
    if not edit.due_date or edit.repeat or edit.due_date.lower() == "all day":
        return False
    return bool(as_shift(edit.due_date)) or not read_when(edit.due_date, now).repeat


def _edited(task: Task, edit: Edit, now: datetime) -> Task:
    if edit.title:
        task = replace(task, title=one_line(edit.title))
    if edit.priority:
        task = replace(task, priority=edit.priority)
    if edit.description:
        task = replace(task, description=edit.description)
    if edit.note:
        task = replace(task, description=f"{task.description}\n{edit.note}".strip())
    if edit.due_date:
        task = moved(task, for_moving(task, edit.due_date, now), now)
    if edit.repeat:
        task = moved(task, edit.repeat, now)
    return detailed(task, edit, now)
