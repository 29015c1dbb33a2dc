"""What a front end hands in."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import Struct, field

from assistant import clock
from assistant.calls import Author, Call, Caller, Channel, Exposure, Origin
from assistant.text import random_key
from assistant.toolkit.results import Question


class Conversation(Struct, frozen=True):
    """Whose "it", last list, open question and undo a request has."""

    name: str
    shared: bool = False  # by several processes, so that its memory is kept on disk

    @classmethod
    def new(cls) -> "Conversation":
        """One that ends with this process."""
        return cls(f"{os.getpid()}:{random_key()}")


SCRIPT = Conversation.new()  # of the Python program that imported us


class Options(Struct, frozen=True, kw_only=True):
    """How a request came, and how it is to be carried out."""

    channel: Channel = "python"
    yes: bool = False
    dry_run: bool = False
    attended: bool = False  # a person is at the keyboard
    page_size: int = 20  # tasks
    lines: int | None = None  # that a window has for those and their headings

    @property
    def has_a_person(self) -> bool:
        """Whether someone is there to answer: at the keyboard or on the phone."""
        return self.attended or self.channel == "telegram"


class Answer(Struct, frozen=True):
    """What is said to a question: yes or no, and for a choice, the tasks."""

    yes: bool
    task_ids: tuple[int, ...] = ()


class Request(Struct, frozen=True, kw_only=True):
    message: str = ""
    now: datetime = field(default_factory=clock.now)  # when the message was sent
    conversation: Conversation = SCRIPT
    options: Options = field(default_factory=Options)
    # Groups its changes for undo, and tells a replayed message from a new one.
    key: str = field(default_factory=random_key)
    # The tasks of the reminder or the quoted message that it replies to.
    about: tuple[int, ...] = ()
    occurrences: Mapping[int, str] = {}  # by task: the one of its series that it reminded of
    # What a button, a command or a client has settled already. The message is then only a label.
    calls: Sequence[Call] = ()
    answer: Answer | None = None
    question: Question | None = None  # the one that it answers, if not the open one

    def author(self, origin: Origin | None = None) -> Author:
        """Who the writes of a call in this request are put down to."""
        origin = origin or Origin(by=Caller.USER, message=self.message)
        return Author(
            key=self.key,
            now=self.now,
            conversation=self.conversation.name,
            channel=self.options.channel,
            label=origin.message,
            by=origin.by,
            foreign=origin.exposure > Exposure.NONE or self.options.channel == "mcp",
        )
