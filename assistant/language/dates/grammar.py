"""A small parser whose forms are data.

A form is a row of steps: "the? {day} of? {month} {year}?". A step is a word, a choice of words
(`at|by`) or a `{slot}`, and `?` makes it optional. A slot is a meaning of a token or the name of a
grammar; it reaches the form's function as a keyword argument, which `{name:slot}` renames.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from assistant.errors import UserError
from assistant.language.dates.tokens import tokenize
from assistant.text import clip, one_line, unquote
from config import settings

T = TypeVar("T")
Build = TypeVar("Build", bound=Callable[..., Any])
Look = Literal["ahead", "after_today", "back"]

_DEEPEST = 20  # forms within forms; real phrases need far fewer
_LONGEST_PHRASE = 200
_OUT_OF_RANGE = "that is outside the calendar"


class DateError(UserError):
    """A phrase that is no date, or an impossible one."""


@contextmanager
def reading(text: str, kind: str) -> Iterator[str]:
    """Gives a phrase tidied for reading, and makes any failure a DateError that quotes it."""
    words = unquote(one_line(text))
    for mark in "/.:":  # "1 / 5 / 2028"
        words = words.replace(f" {mark} ", mark) if words[:1].isdecimal() else words
    try:
        if len(words) > _LONGEST_PHRASE:
            raise DateError("it is too long")
        yield words
    except (UserError, OverflowError, ValueError) as error:
        reason = str(error).rstrip(".") if isinstance(error, UserError) else _OUT_OF_RANGE
        raise DateError(f'I can\'t read "{clip(words, 60)}" as {kind}: {reason}.') from None


class Weight(IntEnum):
    """How surely a form is a date when it is met inside a sentence."""

    TERSE = 0  # never: "3d", "tom"
    WEAK = 1  # if its neighbours say so: "sat", "weekly", "at 5"
    FIRM = 2


class Match(Struct, Generic[T], gc=False):
    value: T | DateError  # an error has the shape of a date, but cannot be one
    end: int
    weight: Weight


class Scan:
    """A text that is being read, and the point of view that it is read from."""

    def __init__(
        self,
        text: str,
        now: datetime,
        *,
        look: Look = "ahead",
        day_first: bool | None = None,
        sentence: bool = False,
    ) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.now = now
        self.today = now.date()
        self.look = look
        self.sentence = sentence
        self.matches: dict[tuple[str, int], Match[Any] | None] = {}
        self.depth = 0
        self._day_first = day_first

    @property
    def day_first(self) -> bool:
        return settings().day_first if self._day_first is None else self._day_first

    def word(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def means(self, at: int, slot: str) -> bool:
        return at < len(self.tokens) and slot in self.tokens[at].meanings

    def ends_at(self, at: int) -> bool:
        """Whether only punctuation is left."""
        return all(token.word in ".,!?" for token in self.tokens[at:])


class _Step(Struct, frozen=True, gc=False):
    words: tuple[str, ...]
    slot: str
    name: str
    optional: bool


class _Form(Struct, frozen=True, gc=False):
    steps: tuple[_Step, ...]
    build: Callable[..., Any]
    weight: Weight


_GRAMMARS: dict[str, "Grammar[Any]"] = {}


class Grammar(Generic[T]):
    """The ways to write one kind of thing. The longest form that fits wins."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._patterns: list[tuple[str, Callable[..., Any], Weight]] = []
        _GRAMMARS[name] = self

    def form(self, *patterns: str, weight: Weight = Weight.FIRM) -> Callable[[Build], Build]:
        """Register a function of a scan and slots. It returns None if the form does not apply."""

        def register(build: Build) -> Build:
            self._patterns += [(pattern, build, weight) for pattern in patterns]
            return build

        return register

    def read(self, scan: Scan, at: int) -> Match[T] | None:
        if at >= len(scan.tokens) or scan.depth > _DEEPEST:
            return None
        if (self.name, at) not in scan.matches:
            scan.depth += 1
            scan.matches[self.name, at] = self._longest(scan, at)
            scan.depth -= 1
        return scan.matches[self.name, at]

    def read_all(self, scan: Scan) -> T | None:
        """The value of a text that is one form and nothing else."""
        match = self.read(scan, 0)
        if match is None or not scan.ends_at(match.end):
            return None
        if isinstance(match.value, DateError):
            raise match.value
        return match.value

    @cached_property
    def openings(self) -> dict[str, list[_Form]]:
        """The forms by the words and meanings that can begin them, so that few are ever tried."""
        index: dict[str, list[_Form]] = {}
        for pattern, build, weight in self._patterns:
            form = _Form(tuple(map(_step, pattern.split())), build, weight)
            for step in form.steps:
                inner = _GRAMMARS.get(step.slot)
                for key in inner.openings if inner else step.words or (step.slot,):
                    index.setdefault(key, []).append(form)
                if not step.optional:
                    break
        return index

    def _longest(self, scan: Scan, at: int) -> Match[T] | None:
        token = scan.tokens[at]
        fits = [
            (*fit, form)
            for key in (token.word, *token.meanings)
            for form in self.openings.get(key, ())
            if (form.weight or not scan.sentence) and (fit := _fit(form, scan, at))
        ]
        for end, slots, form in sorted(fits, key=lambda fit: (-fit[0], -fit[2].weight)):
            if (value := _build(form, scan, slots)) is not None:
                return Match(value, end, form.weight)
        return None


@cache
def _step(text: str) -> _Step:
    body = text.removesuffix("?")
    if not body.startswith("{"):
        return _Step(tuple(body.split("|")), "", "", body != text)
    name, _, slot = body[1:-1].partition(":")
    return _Step((), slot or name, name, body != text)


def _fit(form: _Form, scan: Scan, at: int) -> tuple[int, dict[str, Any]] | None:
    """Where a form ends and what fills its slots, if it fits the tokens from `at`."""
    slots: dict[str, Any] = {}
    for step in form.steps:
        if at < len(scan.tokens):
            token = scan.tokens[at]
            if token.word in step.words:
                at += 1
                continue
            if step.slot in token.meanings:
                slots[step.name] = token.meanings[step.slot]
                at += 1
                continue
            if step.slot in _GRAMMARS and (match := _GRAMMARS[step.slot].read(scan, at)):
                slots[step.name], at = match.value, match.end
                continue
        if not step.optional:
            return None
    return at, slots


def _build(form: _Form, scan: Scan, slots: dict[str, Any]) -> Any:
    for value in slots.values():
        if isinstance(value, DateError):
            return value
    try:
        return form.build(scan, **slots)
    except DateError as error:
        return error
    except (OverflowError, ValueError):
        return DateError(_OUT_OF_RANGE)
