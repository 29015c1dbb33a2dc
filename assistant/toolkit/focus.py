"""What a conversation is about just now. A tool gets it by a parameter of this type."""

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.calls import Call, Pointers
from assistant.tasks import series
from assistant.tasks.task import Change
from assistant.tasks.view import View
from assistant.toolkit.results import Noted, Receipt, Result, Table, Text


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
        if isinstance(result, Table):
            self.view = result.view
            repeats = (task for task in reversed(result.tasks) if series.runs(task))
            self.occurrences = {task.id: series.label(task) for task in repeats}
        elif isinstance(result, Receipt):
            for change in result.changes:
                self.occurrences.pop(change.task.id, None)
        has_started_a_list = isinstance(result, Noted) and "checklist" in call.arguments
        names_tasks = isinstance(result, Text) and result.tasks
        if isinstance(result, Receipt | Table) or names_tasks or has_started_a_list:
            self.previous = Call(call.tool, call.arguments)
        match result:
            case Receipt(changes=[_, *_]):
                self.point_at(*_leading(list(result.changes)))
            case Text(tasks=[task]):
                self.point_at(task.id)
            case Table() | Text(tasks=[_, *_]):
                self.more = result.more if isinstance(result, Table) else None
                ids = tuple(task.id for task in result.tasks)
                self.pointers = Pointers(tuple(dict.fromkeys(ids)), ids, self.more is None)


def _leading(changes: list[Change]) -> list[int]:
    """The tasks that a receipt is about: the open ones if there are any, less their subtasks."""
    present = [change.after for change in changes if change.after]
    leading = [task for task in present if task.status == "pending"] or present
    ids = {task.id for task in leading}
    return [task.id for task in leading if task.parent_id not in ids]
