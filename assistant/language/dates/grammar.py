"""A small parser whose forms are data.

A form is a row of steps: "the? {day} of? {month} {year}?". A step is a word, a choice of words
(`at|by`) or a `{slot}`, and `?` makes it optional. A slot is a meaning of a token or the name of a
grammar; it reaches the form's function as a keyword argument, which `{name:slot}` renames. A step
that begins with `!` takes no words, and says what must not come next.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import IntEnum
from functools import cache, cached_property
from typing import Generic, Literal, TypeVar, cast

from msgspec import Struct

from assistant.errors import UserError
from assistant.language.dates.tokens import Kind, Token, tokenize
from assistant.text import clip, one_line, unquote
from config import settings

T = TypeVar("T", covariant=True)
Build = TypeVar("Build", bound=Callable[..., object])
Look = Literal["ahead", "after_today", "back"]

_DEEPEST = 20  # forms within forms; real phrases need far fewer
_LONGEST_PHRASE = 200
_PAST_THE_END = Token("", 0, 0, {}, frozenset())
_OUT_OF_RANGE = "that is outside the calendar"


class DateError(UserError):
    """A phrase that is no date, or an impossible one."""


class TimesNeeded(DateError):
    """A repeat such as "twice a day", which can be read once "at 8am and 8pm" is put after it."""

    def __init__(self, message: str, times: int) -> None:
        super().__init__(message)
        self.times = times


@contextmanager
def reading(text: str, kind: str) -> Iterator[str]:
    """Gives a phrase tidied for reading, and makes any failure a DateError that quotes it."""
    words = unquote(one_line(text))
    if words[:1].isdecimal():
        for mark in "/.:":  # "1 / 5 / 2028"
            words = words.replace(f" {mark} ", mark)
    try:
        if len(words) > _LONGEST_PHRASE:
            raise DateError("it is too long")
        yield words
    except (UserError, OverflowError, ValueError) as error:
        if isinstance(error, UserError):
            reason = str(error).rstrip(".")
        else:
            reason = _OUT_OF_RANGE
        message = f'I can\'t read "{clip(words, 60)}" as {kind}: {reason}.'
        if isinstance(error, TimesNeeded):
            raise TimesNeeded(message, error.times) from None
        raise DateError(message) from None


class Weight(IntEnum):
    """How surely a form is a date when it is met inside a sentence."""

    TERSE = 0  # never: "3d", "tom"
    WEAK = 1  # if its neighbours say so: "sat", "weekly", "at 5"
    FIRM = 2


class Match(Struct, Generic[T], frozen=True, gc=False):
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
        self.matches: dict[tuple[str, int], Match[object] | None] = {}
        self.depth = 0
        self._day_first = day_first

    @property
    def day_first(self) -> bool:
        if self._day_first is None:
            return settings().day_first
        return self._day_first

    def word(self, at: int) -> str:
        return self.tokens[at].word if 0 <= at < len(self.tokens) else ""

    def means(self, at: int, slot: str) -> bool:
        return 0 <= at < len(self.tokens) and slot in self.tokens[at].meanings

    def ends_at(self, at: int) -> bool:
        """Whether only punctuation is left."""
        return all(token.word in ".,!?" for token in self.tokens[at:])


class _Step(Struct, frozen=True, gc=False):
    words: tuple[str, ...]
    slot: str
    grammar: "Grammar[object] | None"
    name: str
    optional: bool
    forbidden: bool


class _Form(Struct, frozen=True, gc=False):
    steps: tuple[_Step, ...]
    build: Callable[..., object]
    weight: Weight


class _Fit(Struct, gc=False):
    form: _Form
    end: int
    slots: dict[str, object]


_GRAMMARS: dict[str, "Grammar[object]"] = {}


class Grammar(Generic[T]):
    """The ways to write one kind of thing. The longest form that fits wins, then the first."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._patterns: list[tuple[str, Callable[..., object], Weight]] = []
        self._forms_by_kind: dict[Kind, list[_Form]] = {}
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
        kind = scan.tokens[at].kind & self.openers
        if not kind:
            return None
        key = (self.name, at)
        if key not in scan.matches:
            scan.depth += 1
            scan.matches[key] = _longest(scan, at, self._forms(kind))
            scan.depth -= 1
        return cast("Match[T] | None", scan.matches[key])

    def read_all(self, scan: Scan) -> T | None:
        """The value of a text that is one form and nothing else."""
        match = self.read(scan, 0)
        if match is None or not scan.ends_at(match.end):
            return None
        if isinstance(match.value, DateError):
            raise match.value
        return match.value

    @cached_property
    def openers(self) -> Kind:
        """The words and meanings that can begin one of its forms."""
        return frozenset(self._openings)

    @cached_property
    def _openings(self) -> dict[str, list[int]]:
        """The patterns' numbers, by the words and meanings that can begin them."""
        index: dict[str, list[int]] = {}
        for number, (pattern, _, _) in enumerate(self._patterns):
            for step in map(_step, pattern.split()):
                if step.forbidden:
                    continue
                for key in _keys(step):
                    index.setdefault(key, []).append(number)
                if not step.optional:
                    break
        return index

    def _forms(self, kind: Kind) -> list[_Form]:
        """The forms that a kind of token can begin. Each is compiled when it is first needed."""
        if kind not in self._forms_by_kind:
            numbers = sorted({number for key in kind for number in self._openings[key]})
            self._forms_by_kind[kind] = [_form(*self._patterns[number]) for number in numbers]
        return self._forms_by_kind[kind]


def is_date_word(token: Token) -> bool:
    """Whether any form has a use for a token."""
    return token.meanings.keys() != {"word"} or token.word in _vocabulary()


@cache
def _vocabulary() -> frozenset[str]:
    text = " ".join(row[0] for grammar in _GRAMMARS.values() for row in grammar._patterns)
    return frozenset(text.replace("|", " ").replace("?", " ").split())


def _longest(scan: Scan, at: int, forms: list[_Form]) -> Match[object] | None:
    fits = []
    for form in forms:
        if scan.sentence and form.weight is Weight.TERSE:
            continue
        if fit := _fit(form, scan, at):
            fits.append(fit)
    if len(fits) > 1:
        fits.sort(key=lambda fit: (-fit.end, -fit.form.weight))
    for fit in fits:
        if (value := _build(fit, scan)) is not None:
            return Match(value, fit.end, fit.form.weight)
    return None


@cache
def _form(pattern: str, build: Callable[..., object], weight: Weight) -> _Form:
    return _Form(tuple(map(_step, pattern.split())), build, weight)


@cache
def _step(text: str) -> _Step:
    optional, forbidden = text.endswith("?"), text.startswith("!")
    body = text.removesuffix("?").removeprefix("!")
    if not body.startswith("{"):
        return _Step(tuple(body.split("|")), "", None, "", optional, forbidden)
    name, _, slot = body[1:-1].partition(":")
    slot = slot or name
    return _Step((), slot, _GRAMMARS.get(slot), name, optional, forbidden)


def _keys(step: _Step) -> Iterable[str]:
    """The words and meanings that can begin a step."""
    if step.grammar:
        return step.grammar.openers
    return step.words or (step.slot,)


def _fit(form: _Form, scan: Scan, at: int) -> _Fit | None:
    """Where a form ends and what fills its slots, if it fits the tokens from `at`."""
    slots: dict[str, object] = {}
    for step in form.steps:
        token = scan.tokens[at] if at < len(scan.tokens) else _PAST_THE_END
        if token.word in step.words:
            end = at + 1
        elif step.slot in token.meanings:
            slots[step.name], end = token.meanings[step.slot], at + 1
        elif step.grammar and (match := step.grammar.read(scan, at)):
            slots[step.name], end = match.value, match.end
        elif step.optional or step.forbidden:
            continue
        else:
            return None
        if step.forbidden:
            return None
        at = end
    return _Fit(form, at, slots)


def _build(fit: _Fit, scan: Scan) -> object:
    for value in fit.slots.values():
        if isinstance(value, DateError):
            return value
    try:
        return fit.form.build(scan, **fit.slots)
    except DateError as error:
        return error
    except (OverflowError, ValueError):
        return DateError(_OUT_OF_RANGE)
