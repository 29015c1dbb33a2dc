"""What comes back to a front end. It only grows, and a listener hears each part as it comes."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from assistant.calls import Call
from assistant.tasks.task import Change, Task
from assistant.toolkit.results import Failure, Noted, Question, Receipt, Result, Table, Text


class Listener:
    """Hears a reply while it is made. A front end overrides what it shows."""

    def calling(self, call: Call) -> None:
        """A tool is about to run."""

    def called(self, result: Result) -> None:
        """It has run."""

    def part(self, result: Result) -> None:
        """Part of the reply is ready; a receipt is already committed."""

    def words(self, text: str) -> None:
        """The next piece of the model's prose. If it is to be kept, the whole follows as a part."""

    def waiting(self, reason: str) -> None:
        """Something slow has begun; it ends with whatever is heard next."""

    def held_up(self, reason: str) -> None:
        """The same for a wait with no limit, which even a script's user should learn of."""
        self.waiting(reason)


class Step(Struct, frozen=True):
    call: Call
    result: Result


def changes_in(results: Iterable[Result]) -> list[Change]:
    """What the receipts among these results say was written."""
    receipts = [result for result in results if isinstance(result, Receipt)]
    return [change for receipt in receipts for change in receipt.changes]


class Reply:
    def __init__(self, listener: Listener | None = None) -> None:
        self.listener = listener or Listener()
        self.via: Literal["local", "model", "none"] = "none"  # what understood the message
        self.answered: Question | None = None  # the question that the message settled
        self.steps: list[Step] = []  # each call that was made
        self.parts: list[Result] = []  # what the user is told, in order
        self.held: list[Step] = []  # the model's steps whose results may yet be shown

    def record(self, call: Call, result: Result) -> Step:
        self.steps.append(Step(call, result))
        self.listener.called(result)
        return self.steps[-1]

    def say(self, result: Result) -> None:
        self.parts.append(result)
        self.listener.part(result)

    @property
    def changes(self) -> list[Change]:
        return changes_in(self.parts)

    @property
    def shown(self) -> list[Task]:
        """The tasks that were listed. A series is there once for each day that it was shown on."""
        listings = [part for part in self.parts if isinstance(part, Table | Text | Question)]
        once = {(task.id, task.due_date): task for part in listings for task in part.tasks}
        return list(once.values())

    @property
    def question(self) -> Question | None:
        return next((part for part in self.parts if isinstance(part, Question)), None)

    @property
    def has_changed(self) -> bool:
        """Whether it stored anything, in a task or elsewhere."""
        return bool(self.changes) or any(isinstance(part, Noted) for part in self.parts)

    @property
    def ok(self) -> bool:
        """Understood, and not left with a failure that no retry made good."""
        for part in self.parts:
            if isinstance(part, Failure):
                return False
            if isinstance(part, Text) and not part.ok:
                return False
        return self.via != "none"
