"""The shapes that tools return. Front ends render shapes, and know nothing of tools."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.calls import Call, Exposure
from assistant.tasks.task import Change, Task
from assistant.tasks.view import View
from assistant.text import random_key
from assistant.toolkit.layout import Section


class Receipt(Struct, frozen=True):
    """What was written, as the database has it."""

    changes: Sequence[Change]
    heading: str = ""
    notes: Sequence[str] = ()
    mentions: Sequence[Task] = ()  # the unchanged tasks that the notes name
    in_brief: bool = False  # the heading says it all, so no task has a line


class Table(Struct, frozen=True):
    """One page of tasks."""

    heading: str
    tasks: Sequence[Task]
    total: int
    reasons: dict[int, str] = field(default_factory=dict)  # by task id
    notes: Sequence[str] = ()
    sections: Sequence[Section] = ()  # if they have no rows, the tasks come before them
    title: str = ""  # in place of the heading and the total
    summary: str = ""
    view: View | None = None
    more: View | None = None  # the next page
    tickable: Sequence[Task] = ()  # those for doing now, which the phone gives a button
    checklist: bool = False  # then the buttons are the list


class Text(Struct, frozen=True):
    """Plain text for people."""

    text: str
    digest: str | None = None  # what a model that asked for it gets in its place
    tasks: Sequence[Task] = ()  # those that the text names
    exposure: Exposure = Exposure.NONE  # to other people's words in the digest, beyond `tasks`
    gist: str | None = None  # all that the model is told when the user asked for it directly
    ok: bool = True
    fields: Mapping[str, object] = {}  # that the --json line gains


class Report(Text, frozen=True):
    """A screen that is no page of a list, such as the briefing. Its text is the title."""

    summary: str = ""
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()
    tickable: Sequence[Task] = ()  # those that the phone gives a button
    offer: "Question | None" = None  # put to the user after it, if the request has no more to do


class Prose(Text, frozen=True):
    """The model's own words, which are never evidence that something happened."""


class Excerpt(Text, frozen=True):
    """A piece of a file. A model mostly reads it in order to answer, and not to show it."""


class Noted(Text, frozen=True):
    """The receipt for a change to something other than a task."""

    forgets: bool = False  # the last turns go too, since they may hold what was taken away


class Forgetting(Text, frozen=True):
    """After this, the conversation starts afresh."""


class Question(Struct, frozen=True):
    """Ends the reply; the next message may answer it.

    A yes runs `calls`. When `name` is set, the answer picks among `tasks` for that name instead.
    When `blank` is set, the answer is the times of day that those words in the call are lacking.
    """

    text: str
    calls: Sequence[Call]
    tasks: Sequence[Task] = ()
    total: int = 0  # how many tasks it is about, if more than are shown
    name: str | None = None
    blank: str | None = None
    preface: str = ""  # what to read before answering
    changes: Sequence[Change] = ()  # what a yes would do, when the user did not ask for it
    actions: Sequence[str] = ()  # the same for what is no task: "keep Thursday free"
    then: Sequence[Call] = ()  # the rest of the request, which waits for the answer
    otherwise: Sequence[Call] = ()  # what a no runs
    yes_label: str = "Yes"
    offer: bool = False  # nothing was asked for, so it is dropped without a word
    key: str = field(default_factory=random_key)

    def cut_to(self, size: int) -> "Question":
        """With no more tasks than fit a page. A choice is always whole."""
        if self.name:
            return self
        return replace(self, tasks=self.tasks[:size], changes=self.changes[:size])


class Failure(Struct, frozen=True):
    text: str
    exposure: Exposure = Exposure.NONE  # it may quote a title


Result = Receipt | Table | Text | Question | Failure


def exposure_to(tasks: Iterable[Task]) -> Exposure:
    """What it means for a model to have read these tasks."""
    if any(task.foreign for task in tasks):
        return Exposure.STORED
    return Exposure.NONE
