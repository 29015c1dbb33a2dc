"""What a conversation is about just now. A tool gets it by a parameter of this type."""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.calls import Call, Pointers
from assistant.tasks import series
from assistant.tasks.task import Change, Task
from assistant.tasks.view import View
from assistant.toolkit.results import Failure, Noted, Receipt, Result, Table, Text

# "No, an hour" and "what about Friday?" go on from these, though they may name no task.
_ABOUT_TIME = ("adjust_plan", "correct_plan", "check_fit", "plan_time")


class Bookmark(Struct, frozen=True):
    path: str
    part: int


class Focus(Struct):
    pointers: Pointers = field(default_factory=Pointers)
    previous: Call | None = None  # the last that changed or showed tasks, for follow-ups
    view: View | None = None  # the last list
    more: View | None = None  # its next page
    occurrences: dict[int, str] = {}  # by task: the one of its series that was shown last
    files: set[str] = set()  # that were read, and so need no naming again
    bookmark: Bookmark | None = None  # in the last file
    loaded: set[str] = set()  # tools that the model has asked for

    def point_at(self, *ids: int) -> None:
        self.pointers = replace(self.pointers, it=tuple(dict.fromkeys(ids)))

    def follow(self, call: Call, result: Result) -> None:
        """Note what "it", "the second one" and "more" mean to someone who has seen this."""
        if _can_be_followed_up(call, result):
            self.previous = Call(call.tool, call.arguments)
        elif isinstance(result, Noted):  # "oops" needs no arguments, which may be a forgotten fact
            self.previous = Call(call.tool)
        match result:
            case Receipt(changes=[_, *_]):
                self._note_changes(result.changes)
            case Table():
                self.view = result.view
                repeats = (task for task in reversed(result.tasks) if series.runs(task))
                self.occurrences = {task.id: series.label(task) for task in repeats}
                self._note_list(result.tasks, result.more)
            case Text(tasks=[task]):
                self.point_at(task.id)
            case Text(tasks=[_, *_]):
                self._note_list(result.tasks, None)
            case Failure() if call.tool == "add_task":
                self.point_at()  # "it" would be the task that was not added

    def _note_list(self, tasks: Sequence[Task], more: View | None) -> None:
        ids = tuple(task.id for task in tasks)
        self.more = more
        self.pointers = Pointers(tuple(dict.fromkeys(ids)), ids, listed_whole=more is None)

    def _note_changes(self, changes: Sequence[Change]) -> None:
        changed = {change.task.id for change in changes}
        for task_id in changed.intersection(self.occurrences):
            del self.occurrences[task_id]
        self.point_at(*_leading(changes))
        if changed.isdisjoint(self.pointers.listed):
            self.pointers = replace(self.pointers, listed_whole=False)  # the talk has left the list


def _can_be_followed_up(call: Call, result: Result) -> bool:
    if isinstance(result, Noted) and "checklist" in call.arguments:  # "and milk"
        return True
    if isinstance(result, Text):
        return bool(result.tasks) or call.tool in _ABOUT_TIME
    return isinstance(result, Receipt | Table)


def _leading(changes: Sequence[Change]) -> list[int]:
    """The tasks that a receipt is about: the open ones if there are any, less their subtasks."""
    present = [change.after for change in changes if change.after]
    leading = [task for task in present if task.status == "pending"] or present
    ids = {task.id for task in leading}
    return [task.id for task in leading if task.parent_id not in ids]
