"""Starting, renaming, finishing and clearing a project or a checklist."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.schedule import stopped
from assistant.storage import projects, revisions, views
from assistant.tasks import names, series
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.text import clip, plural
from assistant.toolkit import (
    UNLISTED,
    Alteration,
    Author,
    Consent,
    Context,
    Filling,
    Focus,
    Noted,
    Picks,
    Receipt,
    Text,
    tool,
)
from config import settings
from task_tools import checklist_sentences, preferences
from task_tools.details import label

_MY = "[my|the|our]"
_CALLED = "[called|named|for]"
_NAMED = f"[the] project <project>|{_MY} <project> (project|list|checklist)"
_PROJECT = f"({_NAMED}|[the] <project:marked_project>)"
_LIST = f"{_MY} <project:checklist> [list|checklist]"
_IS_OVER = "is [now] (done|finished|complete|over)"
_BUT = "[(but|except) [for] <but:known>]"
_ALL = "(everything [else]|it all|them all|the lot)"

Spared = Annotated[Sequence[Task], Picks(argument=None)]


def marked_project(text: str, context: Context) -> str | None:
    if not text.startswith("#"):
        return None
    return slots.project(text, context)


def only_project(text: str, context: Context) -> str | None:
    """A project's bare name, unless that is also all that a task is called."""
    is_a_title = any(names.is_exactly(text, task.title) for task in context.named(text))
    if is_a_title:
        return None
    return slots.project(text, context)


def lone_project(text: str, context: Context) -> str | None:
    """ "Acme is finished" is about the project only if no open task has the name in its title."""
    if context.named(text):
        return None
    return slots.project(text, context)


def finished(text: str, context: Context) -> str | None:
    name = text.rstrip(".!").lstrip("#")
    if projects.left_at_finish(name) is None:
        return None
    return name


def new_name(text: str, context: Context) -> str | None:
    name = slots.as_typed(text, context)
    if len(name.split()) <= 3 and not slots.when(name.split()[-1], context):
        return name
    return None


def new_list(text: str, context: Context) -> Filling:
    found = checklist_sentences.list_name(text, context)
    if isinstance(found, dict):
        return str(found["project"])
    return found


_READERS = {
    **checklist_sentences.READERS,
    **{reader.__name__: reader for reader in (marked_project, only_project, lone_project)},
    **{reader.__name__: reader for reader in (finished, new_name, new_list)},
}


def _renaming(project: str, to: str) -> list[Alteration]:
    old, new = _known(project), label(to, "#")
    asked_by = rf"(rename|call|change the name of) {_naming(old)} .*"
    return [Alteration(action=f"rename #{old} to #{new}", asked_by=asked_by, words=new)]


def _finishing(project: str | None, author: Author) -> list[Alteration]:
    if not project:
        return []  # the checklist at hand has items, and the guard judges the changes to those
    name = _known(project)
    verbs = "finish|finished|complete|close|archive|wrap up|done with"
    asked_by = rf"({verbs}) {_naming(name)}$|{_naming(name)} is (now )?(done|finished|over)"
    tasks = _open_tasks(name, author.now)
    return [Alteration(action=f"finish {_called(name)}", asked_by=asked_by, preview=tasks)]


def _clearing(project: str, for_good: bool, author: Author) -> list[Alteration]:
    name = _known(project)
    verbs = "delete|remove|drop|get rid of"
    action = f"delete {_called(name)}"
    if not for_good:
        verbs += "|clear|clear out|empty|wipe"
        action = f"clear {_called(name)}"
    tasks = _open_tasks(name, author.now)
    return [Alteration(action=action, asked_by=rf"({verbs}) {_naming(name)}$", preview=tasks)]


def _naming(name: str) -> str:
    """A pattern for the project itself. Its bare name may be meant as a task's."""
    name = re.escape(name.lower())
    return rf"((the|my|our) )?(#{name}|project #?{name}|#?{name} (project|list|checklist))"


@tool(
    f"(new|(start|create|make|add|begin|set up|open) (a|another) [new]) project {_CALLED} "
    "<project:new_name>",
    "(start|create|add) [new] project <project:new_name>",
    "new client [called|named] <project:new_name>",
    "(new|(start|create|make|begin) (a|my|our) [new]) <project:new_list> (list|checklist) "
    "-> checklist=true",
    "(new|(start|create|make) a [new]) (list|checklist) (called|named|for) <project:new_name> "
    "-> checklist=true",
    "(make|turn) <project> [into] a (checklist|list) -> checklist=true",
    f"(make|turn) {_LIST} [back] [into] a [normal|regular] project",
    examples=("start a project called garden", "start a packing list"),
    readers=_READERS,
    cues=r"(new|start|create|into|kick off|set up)\b.{0,24}\b(project|list)|checklist",
    writes=True,
)
def start_project(project: str, author: Author, consent: Consent, checklist: bool = False) -> Text:
    """Start an empty project or checklist, or turn one into the other."""
    name = label(project, "#")
    if checklist:
        name = projects.checklist_called(name) or name
    existed, was_checklist = projects.exists(name), projects.is_checklist(name)
    is_that_kind = existed and was_checklist == checklist
    if is_that_kind and (checklist or _open_tasks(name, author.now)):
        return Text(f"You have {_called(name)} already.")
    if existed and author.may_be_led:
        consent.insist_on(f"change what kind of list #{name} is")
    keep_as_checklist(name, checklist, author)
    _keep_started(name, not checklist, author)
    if was_checklist:
        return Noted(f"#{name} is a project now, so its tasks are in your main list.")
    if checklist and existed:
        return Noted(f"#{name} is a checklist now, so its items stay out of your main list.")
    if checklist:
        return Noted(f'Started your {name} list. Say "add … to my {name} list".')
    return Noted(f'Started #{name}. Say "add … to the {name} project".')


@tool(
    f"rename ({_PROJECT}|[the] <project:only_project>) (to|as) <to:new_name>",
    f"change the name of {_PROJECT} to <to:new_name>",
    examples=("rename #home to #house",),
    readers=_READERS,
    cues="renam|call (the|my) .{0,30}(project|list)",
    writes=True,
    asks_itself=True,
    alters=_renaming,
)
def rename_project(project: str, to: str, author: Author, consent: Consent) -> Receipt | Noted:
    """Rename a project or a checklist, with its finished tasks."""
    from assistant.sync import ledger

    old, new = _known(project), label(to, "#")
    was_checklist = projects.is_checklist(old)
    if was_checklist:
        new = new.removesuffix(" list")
    if any(place.takes(old) for place in ledger.places()):
        raise UserError(f'#{old} is shared under that name. First say "stop sharing #{old}".')
    merging = new.casefold() != old.casefold() and projects.exists(new)
    if merging:
        consent.require(f"You have #{new} already. Move everything in #{old} into it?")
    tasks = projects.every_task(old)
    renamed = [replace(task, project=new + (task.project or "")[len(old) :]) for task in tasks]
    changes = database.save(renamed, author)
    was_started = projects.is_started(old)
    _keep_started(old, False, author)
    if new.casefold() != old.casefold():
        keep_as_checklist(old, False, author)
    if not merging:
        keep_as_checklist(new, was_checklist, author)
        _keep_started(new, was_started, author)
        _hand_on_hours(old, new, author, consent)
    if merging:
        heading = f"Merged #{old} into #{new}"
    else:
        heading = f"Renamed #{old} to #{new}"
    if not changes:
        return Noted(f"{heading}.")
    return Receipt(changes, f"{heading}: {plural(len(changes), 'task')}.", in_brief=True)


@tool(
    f"(finish|complete|close|archive|wrap up|[im|i am] done with|[i] finished) {_PROJECT}",
    "archive <project>",
    f"{_MY} <project> (project|list) {_IS_OVER}",
    f"[project] <project:marked_project> {_IS_OVER}",
    f"project <project> {_IS_OVER}",
    f"<project:lone_project> {_IS_OVER}",
    f"[im|i am|were] [all] (done|finished) [with] {_LIST}",
    f"[i|we|ive|weve] (got|bought) {_ALL} [(on|from) {_LIST}] {_BUT}",
    f"[i|we|ive|weve] packed {_ALL} [(on|from) {_LIST}] {_BUT} -> packed=true",
    f"(tick|check|cross) (off {_ALL}|{_ALL} off) [(on|from) {_LIST}]",
    examples=("finish project home", "got everything"),
    readers=_READERS,
    cues=r"archiv|(got|bought|packed) (every|it all)|(finish|done|clos|wrap).{0,30}project",
    writes=True,
    asks_itself=True,
    alters=_finishing,
)
def finish_project(
    author: Author,
    consent: Consent,
    focus: Focus,
    project: str | None = None,
    but: Spared = (),
    packed: Annotated[bool, UNLISTED] = False,
) -> Receipt | Text:
    """Complete all that is left in a project or a checklist."""
    if project:
        name = _known(project)
    else:
        name = _list_at_hand(focus, author.now, packed=packed)
    spared = {task.id for task in but}
    tasks = [task for task in _open_tasks(name, author.now) if task.id not in spared]
    if projects.holds_items(name):
        return _ticked_off(name, tasks, but, author)
    if tasks:
        consent.require(
            f"Finish #{name}, and complete its {plural(len(tasks), 'open task')}?", tasks
        )
    elif not projects.is_started(name):
        return Text(f"#{name} is finished: it has no open task.")
    changes = database.complete([_without_repeat(task, author.now) for task in tasks], author)
    _keep_started(name, False, author)
    revisions.put(projects.finished_key(name), [change.task.id for change in changes], author)
    if not changes:
        return Noted(f"Finished #{name}.")
    return Receipt(changes, f"Finished #{name}:")


@tool(
    f"(reopen|unarchive|unfinish|reactivate) ({_PROJECT}|[the] <project:finished> [project])",
    "(reopen|unarchive) [the] project <project:new_name>",
    readers=_READERS,
    writes=True,
)
def reopen_project(project: str, author: Author) -> Receipt | Text:
    name = label(project, "#")
    left = projects.left_at_finish(name)
    if left is None:
        name = _known(project)
    tasks = [task for task in database.get(left or ()).values() if task.status == "completed"]
    if not tasks and (projects.is_started(name) or _open_tasks(name, author.now)):
        return Text(f"#{name} is not finished.")
    revisions.put(projects.finished_key(name), None, author)
    _keep_started(name, not projects.is_checklist(name), author)
    if not tasks:
        return Noted(f"Reopened #{name}. It has no open task.")
    return Receipt(database.reopen(tasks, author), f"Reopened #{name}, with what was left in it:")


def _without_repeat(task: Task, now: datetime) -> Task:
    if task.repeat:
        return stopped(series.shown(task, now))
    return task


def _ticked_off(name: str, items: list[Task], spared: Spared, author: Author) -> Receipt:
    if not items:
        return Receipt([], notes=[f"Your {name} list has nothing else to tick off."])
    notes = []
    if spared:
        notes.append(f"Left: {', '.join(clip(task.title, 40) for task in spared)}.")
    heading = f"Completed {plural(len(items), 'item')} on your {name} list."
    return Receipt(database.complete(items, author), heading, notes, spared, in_brief=True)


@tool(
    f"(clear|empty|wipe) [out] ({_PROJECT}|{_LIST})",
    "(clear|empty) (my|the|our) <project:missing_list> list",
    f"(delete|remove|drop|get rid of) ({_PROJECT}) -> for_good=true",
    examples=("clear the shopping list",),
    readers=_READERS,
    cues=r"(clear|empty|wipe|delete|remove).{0,30}(project|list)",
    writes=True,
    asks_itself=True,
    alters=_clearing,
)
def clear_project(
    project: str, author: Author, consent: Consent, for_good: Annotated[bool, UNLISTED] = False
) -> Receipt | Text:
    """Delete the open tasks of one project or checklist."""
    name = _known(project)
    tasks, called = _open_tasks(name, author.now), _called(name)
    is_checklist = projects.is_checklist(name)
    if tasks and not is_checklist:
        consent.require(f"Delete {plural(len(tasks), 'task')} in #{name}?", tasks)
    is_kept_when_empty = is_checklist or projects.is_started(name)
    if not tasks and not (for_good and is_kept_when_empty):
        return Text(f"There is nothing in {called}.")
    changes = database.delete(tasks, author)
    if for_good:
        keep_as_checklist(name, False, author)
        _keep_started(name, False, author)
    if not changes:
        return Noted(f"Deleted {called}.")
    count = plural(len(changes), "task")
    if is_checklist:
        count = plural(len(changes), "item")
    if for_good:
        return Receipt(changes, f"Deleted {called}, with {count}.", in_brief=True)
    return Receipt(changes, f"Deleted {count} from {called}.", in_brief=True)


def _hand_on_hours(old: str, new: str, author: Author, consent: Consent) -> None:
    if f"#{old.casefold()}" not in settings().hours.casefold():
        return
    from task_tools.plans import making

    hours = str(making.hours().renamed(old, new))
    preferences.keep("TASK_AGENT_HOURS", hours, f"#{new} has the hours of #{old}.", author, consent)


def start_checklist(project: str, author: Author) -> list[str]:
    """Start one that is not there yet, with a note that says so."""
    name = label(project, "#")
    if projects.exists(name):
        return []
    keep_as_checklist(name, True, author)
    return [f'Started your {name} list. Say "{name} list" to see it.']


def keep_as_checklist(name: str, is_checklist: bool, author: Author) -> None:
    revisions.put(f"{revisions.CHECKLIST}{name}", is_checklist, author)


def _keep_started(name: str, is_started: bool, author: Author) -> None:
    if is_started:
        revisions.put(projects.started_key(name), name, author)
    else:
        revisions.put(projects.started_key(name), None, author)


def _known(project: str) -> str:
    name = label(project, "#")
    for spelling in (name, name.removesuffix(" list")):
        if checklist := projects.checklist_called(spelling):
            return checklist
        if projects.exists(spelling):
            return spelling
    raise UserError(f'There is no project or list called "{clip(name, 40)}". "projects" has them.')


def _called(name: str) -> str:
    if projects.is_checklist(name):
        return f"your {name} list"
    return f"#{name}"


def _open_tasks(name: str, now: datetime) -> list[Task]:
    return views.page(View(project=name, with_hidden=True), now)


def _list_at_hand(focus: Focus, now: datetime, *, packed: bool) -> str:
    """The one that was last spoken of, or else the only one that has items."""
    from assistant.storage import tallies

    filled = list(tallies.checklists())
    for name in projects.SHOPPING:
        if not projects.is_checklist(name) and views.page(View(project=name), now, 1):
            filled.append(name)
    if packed:
        filled = [name for name in filled if name.lower() not in projects.SHOPPING]
        filled = [name for name in filled if "pack" in name.lower()] or filled
    spoken_of = {(t.project or "").casefold() for t in database.get(focus.pointers.it).values()}
    filled = [name for name in filled if name.casefold() in spoken_of] or filled
    if packed and not filled:
        raise UserError("No list has anything to pack.")
    if not filled:
        raise UserError("No list has anything to tick off.")
    if len(filled) > 1:
        raise UserError(f'Which list? Say "got everything on the {filled[0]} list".')
    return filled[0]
