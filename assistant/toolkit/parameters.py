"""A tool's parameters: those that a caller gives, and those that it is handed."""

import inspect
from collections.abc import Callable, Mapping
from datetime import date, datetime
from enum import Enum
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import Struct

from assistant.calls import Author, Caller
from assistant.tasks.task import Status, Task
from assistant.toolkit.consent import Consent
from assistant.toolkit.focus import Focus
from assistant.toolkit.reply import Listener
from assistant.toolkit.request import Options

Target = Callable[..., Any]  # a tool's function, or the Struct of one of its items
Reference = int | str | list[int | str]  # how a caller names tasks


class ByDate(Struct):
    """The occurrences of series that a selection such as "everything on Friday" takes in.

    A tool that doesn't ask for this gets a series only for its current occurrence.
    """

    current: set[int] = set()  # ids
    later: dict[int, list[date]] = {}

    def has(self, task: Task) -> bool:
        return task.id in self.current or task.id in self.later


# A parameter of one of these types is no argument: the registry hands it over.
HANDED = (datetime, Author, Caller, Consent, Focus, ByDate, Listener, Options)


class Mark(Enum):
    DATE = "date"  # words for a date, which are checked when they come from a model
    EACH = "each"  # a list of Structs: the first is given as arguments, and the others as `also`
    UNLISTED = "unlisted"  # left out of the schema, as it is of no use to a model


EACH, UNLISTED = Mark.EACH, Mark.UNLISTED
DateWords = Annotated[str | None, Mark.DATE]


class Picks(Struct, frozen=True):
    """Marks a `list[Task]` that callers give as ids, names, "it" or "everything overdue"."""

    among: tuple[Status, ...] = ("pending",)  # where names are looked up; an id is always itself
    argument: str | None = "task_id"  # what callers call it, if not by the parameter's name
    advertised: Any = Reference  # the type in the schema. Any reference is accepted


class Parameter(Struct, frozen=True, kw_only=True):
    name: str  # in the function
    hint: Any  # the type that a caller gives
    advertised: Any  # and the one that it is told to
    note: str = ""
    required: bool = False
    listed: bool = True
    picks: Picks | None = None
    is_date: bool = False


class Each(Struct, frozen=True):
    """The parameter that takes several items."""

    name: str
    item: Target
    note: str  # about `also`


class Signature(Struct, frozen=True):
    given: Mapping[str, Parameter]  # by the names that callers use
    handed: Mapping[str, type]
    each: Each | None = None


@cache
def signature(target: Target) -> Signature:
    given: dict[str, Parameter] = {}
    handed: dict[str, type] = {}
    each = None
    for name, declared in inspect.signature(target).parameters.items():
        hint, marks = declared.annotation, ()
        if get_origin(hint) is Annotated:
            hint, marks = hint.__origin__, hint.__metadata__
        if hint in HANDED:
            handed[name] = hint
        elif EACH in marks:
            each = Each(name, get_args(hint)[0], _note(marks))
            given |= signature(each.item).given
        else:
            parameter = _parameter(declared, hint, marks)
            if parameter.picks and parameter.picks.argument:
                name = parameter.picks.argument
            given[name] = parameter
    return Signature(given, handed, each)


def members(hint: Any) -> tuple[Any, ...]:
    """The types in a union, or the one type."""
    if get_origin(hint) in (Union, UnionType):
        return get_args(hint)
    return (hint,)


def _note(marks: tuple[object, ...]) -> str:
    return next((mark for mark in reversed(marks) if isinstance(mark, str)), "")


def _parameter(declared: inspect.Parameter, hint: Any, marks: tuple[object, ...]) -> Parameter:
    picks = next((mark for mark in marks if isinstance(mark, Picks)), None)
    advertised = hint
    if picks:
        hint, advertised = Reference, picks.advertised
    return Parameter(
        name=declared.name,
        hint=hint,
        advertised=advertised,
        note=_note(marks),
        required=declared.default is declared.empty,
        listed=UNLISTED not in marks,
        picks=picks,
        is_date=Mark.DATE in marks,
    )
