"""What a reader may know beyond the words: the time, the list and the conversation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from assistant.calls import Call
from assistant.tasks.task import Task
from assistant.tasks.view import View


class Context(Struct, frozen=True):
    now: datetime

    knows: Callable[[str], bool] = lambda name: False  # is there a task by this name?
    has_project: Callable[[str], bool] = lambda name: False
    named: Callable[[str], Sequence[Task]] = lambda name: ()  # the open tasks that it fits
    listed: Callable[[View], Sequence[Task]] = lambda view: ()
    has_any: Callable[[View], bool] = lambda view: False
    numbered: Callable[[Iterable[int]], Mapping[int, Task]] = lambda ids: {}

    it: tuple[int, ...] = ()
    shown: tuple[int, ...] = ()  # the last list
    previous: Call | None = None  # the last that changed or showed tasks
    unanswered: Call | None = None  # what a yes to the open question would run
    offered: Call | None = None  # the add that is waiting for a yes, however stray its words
    model_has_asked: bool = False
