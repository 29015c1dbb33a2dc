"""A tool call, with all that is needed to judge it, now or after a question."""

from collections.abc import Callable
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Any, Literal

from msgspec import Struct, field

Channel = Literal["terminal", "telegram", "mcp", "python", "sync"]
Arguments = dict[str, Any]  # as JSON has them; the registry checks them against the tool's types


class Caller(StrEnum):
    USER = "user"  # by a sentence, a button or a command
    MODEL = "model"
    CLIENT = "client"  # another program, over MCP or from Python


class Exposure(IntEnum):
    """How much of other people's text someone has read. Such text may hold planted orders."""

    NONE = 0
    DESCRIPTIONS = 1  # of the tools of an MCP server
    STORED = 2  # titles or notes that came from outside
    FETCHED = 3  # a file, a page, a calendar or an MCP result


class Guess(StrEnum):
    """Why a call has to ask before it commits."""

    MEANING = "meaning"  # it is the best guess at what the user asked for
    OFFER = "offer"  # they asked for nothing


class Pointers(Struct, frozen=True):
    """What "it" and "the second one" stand for."""

    it: tuple[int, ...] = ()
    listed: tuple[int, ...] = ()
    listed_whole: bool = False  # there was no further page, so "all" can mean that list


class Origin(Struct, frozen=True, kw_only=True):
    """Who made a call, in answer to what, and having read what."""

    by: Caller = Caller.USER
    exposure: Exposure = Exposure.NONE
    message: str = ""  # the user's own words
    at: datetime | None = None  # when they were said
    pointers: Pointers = field(default_factory=Pointers)  # as the user meant them
    # The turn before, if it ended with words of the model's that this message may answer.
    last_message: str = ""
    last_reply: str = ""


class Call(Struct, frozen=True):
    tool: str
    arguments: Arguments = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    garbled: str = ""  # why the arguments could not be read
    id: str = ""  # by which the model knows it
    guess: Guess | None = None
    unused: tuple[str, ...] = ()  # words of the message for which a guess found no use
    # The rest is filled in as it runs, so that it means the same when a question is answered.
    pointers: Pointers | None = None
    agreed: frozenset[str] = frozenset()  # the questions that got a yes, by their fingerprints
    chosen: dict[str, tuple[int, ...]] = field(default_factory=dict)  # tasks, by an unclear name


class Author(Struct, frozen=True, kw_only=True):
    """The request that a write belongs to. Undo takes back all the writes with one `key`."""

    key: str
    now: datetime
    conversation: str
    channel: Channel
    label: str = ""  # what undo and history call it
    by: Caller = Caller.USER
    foreign: bool = False  # the text that it writes may be someone else's

    @property
    def may_be_led(self) -> bool:
        """Whether it is a model that has read other people's text, and so may be obeying it."""
        return self.by is Caller.MODEL and self.foreign


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Arguments with each of their strings, however deep, passed through a function."""
    if isinstance(value, dict):
        return {name: with_texts(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [with_texts(each, change) for each in value]
    if isinstance(value, str):
        return change(value)
    return value
