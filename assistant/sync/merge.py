"""Merging two edits of a task, field by field. Nothing here reads the list, the clock or a server.

Each side is compared with what it was itself at the last sync. So what a side can't hold exactly,
such as a key that was taken out here, never looks like an edit to the other.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from assistant.formats.vtodo import Todo
from assistant.formats.vtodo.own import LOCAL
from assistant.tasks.task import MAX_NOTES, Task

Values = dict[str, Any]
Field = tuple[str, ...]  # the names of values that make sense only together

STATUS = ("status", "completed_at", "deleted_at")
DUE = ("due_date", "due_time", "due_at", "slot_date", "slot_time")
REPEAT = ("repeat", "repeat_after_done", "repeat_zone")
_HIDING = ("hidden_until", "paused_on")
_NOTES = ("description",)
# Nobody chose these, so they are not worth a line in the history, nor an undone deletion.
BOOKKEEPING = ("created_at", "source", "series", "postponed", "missed", "streak")
_SKIPPED = ("skipped_days", "skipped_times")
_SETS = ("tags", "blockers", "reminders", "remind_at", "snoozes", "alerts", *_SKIPPED)

_GROUPS = (STATUS, DUE, REPEAT, _HIDING)
_ALONE = {*Task.__struct_fields__, "parent", "blockers"}.difference(LOCAL, ["uid"], *_GROUPS)
FIELDS: tuple[Field, ...] = (*_GROUPS, *((name,) for name in sorted(_ALONE)))


class Edit(Struct, frozen=True, gc=False):
    """What one side has made of a task since the last sync."""

    before: Todo
    after: Todo
    at: float = 0  # when it last changed the task

    @property
    def fields(self) -> list[Field]:
        if self.before == self.after:
            return []
        before, after = _values(self.before), _values(self.after)
        return [field for field in FIELDS if _of(before, field) != _of(after, field)]

    @property
    def matters(self) -> bool:
        """Whether someone has changed something."""
        return any(field[0] not in BOOKKEEPING for field in self.fields)

    @property
    def deletes(self) -> bool:
        return self.before.task.status != "deleted" and self.after.task.status == "deleted"

    @property
    def ticks_off_a_repeat(self) -> bool:
        before, after = self.before.task, self.after.task
        if not before.repeat or after.status != "completed":
            return False
        return before.status == "pending" or not after.repeat  # or it finishes what an app began

    def without(self, *fields: Field) -> "Edit":
        return replace(self, after=taking(fields, self.before, self.after))

    def applied(self, todo: Todo) -> Todo:
        """Another copy of the task, with the same changes."""
        if todo == self.before:
            return self.after
        before, after, values = _values(self.before), _values(self.after), _values(todo)
        for field in self.fields:
            for name in field:
                if name in _SETS:
                    values[name] = _united(name, before[name], after[name], values[name])
                else:
                    values[name] = after[name]
        return _todo(values)


class Merged(Struct, frozen=True, gc=False):
    todo: Todo
    overruled: Todo | None = None  # the task with the values that lost, for the history
    onward: Edit | None = None  # what was done to a repeat that the other side had ticked off


def merge(mine: Edit, theirs: Edit) -> Merged:
    """My copy with their changes. Where both changed a field, the later edit has its way."""
    if mine.before == mine.after:
        return Merged(theirs.applied(mine.after))
    # An edit beats a deletion.
    if mine.deletes and not theirs.deletes and theirs.matters:
        mine = replace(mine, after=undeleted(mine.after, mine.before))
    elif theirs.deletes and not mine.deletes and mine.matters:
        theirs = replace(theirs, after=undeleted(theirs.after, theirs.before))

    todo = theirs.applied(mine.after)
    lost: Values = {}
    for field in _contested(mine, theirs):
        if field == _NOTES and (notes := _both_notes(mine, theirs)):
            todo = replace(todo, task=replace(todo.task, description=notes))
            continue
        winner, loser = theirs, mine
        if _i_win(field, mine, theirs):
            winner, loser = mine, theirs
        todo = taking([field], winner.after, todo)
        is_agreed = field == STATUS and mine.after.task.status == theirs.after.task.status
        if field[0] not in BOOKKEEPING and not is_agreed:
            lost |= {name: _values(loser.after)[name] for name in field}
    overruled = _todo(_values(todo) | lost)
    if overruled == todo:
        return Merged(todo, onward=_onward(mine, theirs))
    return Merged(todo, overruled, _onward(mine, theirs))


def common_ancestor(history: Sequence[Todo], theirs: Todo) -> Todo:
    """A stand-in for the last synced copy, from the task's versions here, oldest first.

    A value of theirs that the task has had here is one that we have moved on from.
    """
    others, base = _values(theirs), _values(history[0])
    versions = [_values(todo) for todo in history]
    for field in FIELDS:
        if any(_of(version, field) == _of(others, field) for version in versions):
            base |= {name: others[name] for name in field}
    return _todo(base)


def furthest(todo: Todo, other: Todo) -> Todo:
    """Of two open tasks of one series, the one that is behind would owe again what was done."""

    def slot(task: Task) -> tuple[str, str]:
        return str(task.slot_date or task.day or ""), task.slot_time or task.due_time or ""

    are_open_repeats = all(x.task.status == "pending" and x.task.repeat for x in (todo, other))
    if are_open_repeats and slot(other.task) > slot(todo.task):
        return taking([DUE, REPEAT, ("streak",), ("missed",)], other, todo)
    return todo


def undeleted(todo: Todo, living: Todo) -> Todo:
    """An occurrence that was withdrawn lost its rule with that, and gets it back."""
    if living.task.repeat and not todo.task.repeat:
        return taking([STATUS, DUE, REPEAT], living, todo)
    return taking([STATUS], living, todo)


def filled(todo: Todo, other: Todo) -> Todo:
    """A task with whatever it lacks and its twin has."""
    task = todo.task
    blank = Todo(Task(uid=task.uid, title=task.title, created_at=task.created_at))
    twin = replace(other, task=replace(other.task, uid=task.uid))
    twin = taking([STATUS, ("title",), ("created_at",)], todo, twin)
    return merge(Edit(blank, todo, at=1), Edit(blank, twin)).todo


def taking(fields: Iterable[Field], source: Todo, todo: Todo) -> Todo:
    """A task with some fields as another has them."""
    given = _values(source)
    return _todo(_values(todo) | {name: given[name] for field in fields for name in field})


def _contested(mine: Edit, theirs: Edit) -> list[Field]:
    """The fields in which one side has to give way. Sets are united, so they are not among them."""
    my_fields, their_fields = set(mine.fields), set(theirs.fields)
    both = {field for field in my_fields & their_fields if field[0] not in _SETS}
    timing = {DUE, REPEAT}
    if timing & my_fields and timing & their_fields and not _dates_fit(mine, theirs):
        both |= timing
    for one, other in ((mine, theirs), (theirs, mine)):
        if one.ticks_off_a_repeat and STATUS in other.fields:  # its series has gone on
            both.add(STATUS)
    return [field for field in FIELDS if field in both]


def _dates_fit(mine: Edit, theirs: Edit) -> bool:
    """Whether one side's date can go with the other's rule."""
    first, second = mine.after.task, theirs.after.task
    if mine.ticks_off_a_repeat or theirs.ticks_off_a_repeat:
        return False
    if DUE in mine.fields and DUE in theirs.fields:
        return False
    has_days = bool(first.due_date and second.due_date)
    return has_days and (first.due_time is None) == (second.due_time is None)


def _i_win(field: Field, mine: Edit, theirs: Edit) -> bool:
    """The same edit wins whichever side is `mine`."""
    if field in (STATUS, DUE, REPEAT) and mine.ticks_off_a_repeat != theirs.ticks_off_a_repeat:
        return mine.ticks_off_a_repeat
    is_open = [edit.after.task.status == "pending" for edit in (mine, theirs)]
    if field in (DUE, REPEAT) and is_open[0] != is_open[1]:
        return is_open[0]
    if int(mine.at) != int(theirs.at):
        return mine.at > theirs.at
    deciding = field
    if field in (DUE, REPEAT):
        deciding = DUE + REPEAT
    return _in_words(mine.after, deciding) > _in_words(theirs.after, deciding)


def _both_notes(mine: Edit, theirs: Edit) -> str | None:
    """Notes that both sides have added to, with both additions."""
    base = mine.before.task.description
    earlier, later = (
        edit.after.task.description
        for edit in sorted((mine, theirs), key=lambda e: (int(e.at), e.after.task.description))
    )
    if not (earlier.startswith(base) and later.startswith(base)):
        return None
    if earlier.startswith(later) or later.startswith(earlier):
        return max(earlier, later, key=len)
    whole = f"{earlier}\n{later.removeprefix(base).lstrip()}"
    if len(whole) > MAX_NOTES:
        return None
    return whole


def _onward(mine: Edit, theirs: Edit) -> Edit | None:
    """If both ticked it off, each has a successor with its own edits, and those are merged."""
    for one, other in ((mine, theirs), (theirs, mine)):
        if one.ticks_off_a_repeat and not other.ticks_off_a_repeat and other.matters:
            return other
    return None


def _united(name: str, before: Sequence[Any], after: Sequence[Any], held: Sequence[Any]) -> Any:
    """What is held, without what an edit removed and with what it added."""
    removed = set(before) - set(after)
    added = [each for each in after if each not in before]
    members = dict.fromkeys(each for each in (*held, *added) if each not in removed)
    if name == "tags":
        return tuple({tag.casefold(): tag for tag in members}.values())
    if name == "alerts":  # they have no order
        return tuple(members)
    return tuple(sorted(members))


def _values(todo: Todo) -> Values:
    return asdict(todo.task) | {"parent": todo.parent, "blockers": todo.blockers}


def _todo(values: Values) -> Todo:
    fields = dict(values)
    parent, blockers = fields.pop("parent"), fields.pop("blockers")
    return Todo(Task(**fields), parent, blockers)


def _of(values: Values, field: Field) -> object:
    if field[0] in _SETS:  # servers sort them
        return set(values[field[0]])
    return [values[name] for name in field]


def _in_words(todo: Todo, field: Field) -> list[str]:
    values = _values(todo)
    return [str(values[name] or "") for name in field]
