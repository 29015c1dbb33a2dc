"""The shapes that tools return. Front ends render shapes, and know nothing of tools."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from assistant.language.sentences import Call
from assistant.tasks.task import Change, Task


class Receipt(Struct, frozen=True):
    """What was written, as the database has it."""

    changes: Sequence[Change]
    heading: str = ""
    notes: Sequence[str] = ()


class Table(Struct, frozen=True):
    """One page of tasks."""

    heading: str
    tasks: Sequence[Task]
    total: int
    reasons: dict[int, str] = field(default_factory=dict)  # by task id
    by_day: bool = False
    notes: Sequence[str] = ()
    more: Call | None = None  # fetches the next page


class Text(Struct, frozen=True):
    """Plain text for people. The model gets `digest` in its place, if there is one."""

    text: str
    digest: str | None = None
    tasks: Sequence[Task] = ()  # those that the text names
    outside: bool = False  # what the model gets holds other people's words
    ok: bool = True


class Prose(Text, frozen=True):
    """The model's own words, which are never evidence that something happened."""


class Question(Struct, frozen=True):
    """Ends the turn; the next message may answer it.

    A yes runs `call`. When `name` is set, the answer picks among `tasks` for that name instead.
    """

    text: str
    call: Call
    tasks: Sequence[Task] = ()
    name: str | None = None
    yes_label: str = "Yes"
    about: str = ""  # the message that led to it
    by_model: bool = False

    def choosing(self, ids: Sequence[int]) -> Call:
        """The call, with the chosen tasks in place of the name that was unclear."""

        def settle(value: Any) -> Any:
            parts = value if isinstance(value, list) else [value]
            if self.name not in parts:
                return value
            return [*(part for part in parts if part != self.name), *ids]

        arguments = self.call.arguments
        about_tasks = {"task_id", "parent", "blocked_by"} & arguments.keys()
        return Call(
            self.call.tool, arguments | {key: settle(arguments[key]) for key in about_tasks}
        )


class Failure(Struct, frozen=True):
    text: str


Result = Receipt | Table | Text | Question | Failure


class Ask(Exception):
    """Raised in a tool to stop it, roll it back and put a question about the same call."""

    def __init__(
        self, text: str, tasks: Sequence[Task] = (), name: str | None = None, **pinned: Any
    ) -> None:
        super().__init__(text)
        self.text, self.tasks, self.name = text, tasks, name
        self.pinned = pinned  # arguments that keep a later yes about the same thing
