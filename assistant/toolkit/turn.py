"""One value describes a turn: who said what and when, and what has come of it so far."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct, field

from assistant import clock
from assistant.language.sentences import Call
from assistant.tasks.task import Change, Task
from assistant.toolkit.results import Ask, Failure, Question, Receipt, Result, Table, Text

Channel = Literal["terminal", "telegram", "mcp", "python"]


class Listener:
    """Hears a turn while it happens. A front end overrides what it shows."""

    def calling(self, call: Call, by_model: bool) -> None:
        """A tool is about to run."""

    def result(self, result: Result) -> None:
        """Part of the reply is ready; a receipt is already committed."""

    def words(self, text: str) -> None:
        """The next piece of the model's reply. The whole of it follows as a result."""

    def waiting(self, reason: str) -> None:
        """Something slow has begun; it ends with whatever is heard next."""


class Memory(Struct):
    """What a channel remembers from one turn to the next, for a few minutes."""

    at: float = 0
    it: list[int] = []
    listed: list[int] = []
    question: Question | None = None
    more: Call | None = None
    recap: tuple[str, str] | None = None  # the last message and what came of it, for the model


class Turn(Struct, kw_only=True):
    message: str = ""
    now: datetime = field(default_factory=clock.now)  # when the message was sent
    channel: Channel = "python"
    yes: bool = False
    dry_run: bool = False
    # Groups the turn's changes for undo, and tells a replayed message from a new one.
    request: str = field(default_factory=lambda: os.urandom(8).hex())
    # Calls that a button or a command has already chosen; the message is then only a label.
    chosen: Sequence[Call] = ()
    page_size: int = 20
    listener: Listener = field(default_factory=Listener)
    memory: Memory = field(default_factory=Memory)

    via: Literal["local", "model", "none"] = "none"
    by_model: bool = False  # who chose the call that is running
    confirmed: bool = False  # the user has said yes to the call that is running
    tainted: bool = False  # other people's text is in the model's history
    loaded: set[str] = set()  # tools that the model has asked for

    calls: list[tuple[Call, Result]] = []
    parts: list[Result] = []  # the reply, in order

    def say(self, result: Result) -> None:
        self.parts.append(result)
        self.listener.result(result)

    @property
    def suspect(self) -> bool:
        """Whether the running call may come from planted instructions."""
        return self.by_model and self.tainted

    @property
    def changes(self) -> list[Change]:
        return [c for part in self.parts if isinstance(part, Receipt) for c in part.changes]

    @property
    def shown(self) -> list[Task]:
        listings = (part for part in self.parts if isinstance(part, Table | Text | Question))
        return list({task.id: task for part in listings for task in part.tasks}.values())

    @property
    def question(self) -> Question | None:
        return next((part for part in self.parts if isinstance(part, Question)), None)

    @property
    def ok(self) -> bool:
        """Understood, and not left with a failure that no retry made good."""
        unsound = any(isinstance(part, Text) and not part.ok for part in self.parts)
        failed = any(
            isinstance(result, Failure) and not _retried(call, self.calls[place + 1 :])
            for place, (call, result) in enumerate(self.calls)
        )
        return self.via != "none" and not failed and not unsound

    @contextmanager
    def running(self) -> Iterator["Turn"]:
        """Make this the turn that tools and storage see."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)


def _retried(call: Call, later: Sequence[tuple[Call, Result]]) -> bool:
    """Whether a later call of the same tool did what a failed one was for."""
    title = call.arguments.get("title")
    done = (made for made, result in later if not isinstance(result, Failure))
    return any(m.tool == call.tool and title in (None, m.arguments.get("title")) for m in done)


_current: ContextVar[Turn | None] = ContextVar("turn", default=None)


def current_turn() -> Turn:
    """The running turn. A call from outside any turn is a turn of its own."""
    return _current.get() or Turn()


def confirm(question: str, tasks: Sequence[Task] = (), **pinned: Any) -> None:
    """Go on only with the user's yes, given now, in advance or in the next message."""
    turn = current_turn()
    if not (turn.yes or turn.confirmed):
        raise Ask(question, tasks, **pinned)
