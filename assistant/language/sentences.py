"""Sentence forms as data, and the matcher that fits a message to one.

    "(mark|set) <task_id:task> [as] urgent -> priority=high"

`[a]` is optional, `(a|b)` is a choice, and `<name>` or `<name:reader>` takes one or more words as
the argument `name`; with no name, they are only checked. `<name>` has the reader of that name,
or takes the words as typed. A slot that names nothing is refused at load. Fixed arguments follow
`->`. Literal words are written as `plain` gives them: in lower case, without apostrophes, hyphens
or the punctuation around them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice

from msgspec import Struct, field

from assistant.language.candidates import Reader

MAX_FITS = 16  # ways to split a message that are tried for one form
MAX_INNER_SLOT = 60  # words; bounding all slots but the last keeps matching linear

_TOKEN = re.compile(r"<[^>]+>|[\[\]()|]|[^\s\[\]()|]+")
_SLOT_FIRST = re.compile(r"(^\(?|\||^(\[[^\]]*\] )+)<")  # may match more; that only costs time
_SLOT = re.compile(r"<(\w*):?(\w*)>")
_BRACKETS = str.maketrans("[]()|", "     ")


class Sentence(Struct, frozen=True):
    form: str
    tool: str
    readers: Mapping[str, Reader]
    changes: bool  # whether the tool changes tasks


class Slot(Struct, frozen=True):
    argument: str
    reader: str


Span = tuple[Slot, int, int]  # a slot and the words that it took


class _State(Struct):
    """A place in a form: the words and slots that may come next, and whether it may end here."""

    words: dict[str, list["_State"]] = field(default_factory=dict)
    slots: list[tuple[Slot, "_State"]] = field(default_factory=list)
    final: bool = False


def plain(word: str) -> str:
    """A word as forms spell it: "What's" is "whats", and "to-do:" is "todo"."""
    core = word.lower().strip(".,;:!?")
    return core.replace("'", "").replace("’", "").replace("-", "") or word


class Phrasebook:
    """Sentences, found by a message's first word. Most are never compiled."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._spaced = [(s, f" {s.form.translate(_BRACKETS)} ") for s in sentences]
        self._opening_with = lru_cache(maxsize=256)(self._find)

    def fits(self, words: list[str]) -> Iterator[tuple[Sentence, tuple[Span, ...]]]:
        """The ways in which a form accounts for all of the words."""
        present = set(words)
        for sentence, state, needs in self._opening_with(words[0]) if words else ():
            if not needs or not present.isdisjoint(needs):
                yield from ((sentence, way) for way in islice(_walk(state, words, 0, ()), MAX_FITS))

    def _find(self, word: str) -> list[tuple[Sentence, _State, set[str]]]:
        """Each form that may open with the word, and words of which the message must have one."""
        found = []
        for sentence, spaced in self._spaced:
            if f" {word} " in spaced or _SLOT_FIRST.search(sentence.form):
                state = _compile(sentence.form)
                after = [following for _, following in state.slots]
                if word in state.words or any(then.final or then.slots for then in after):
                    found.append((sentence, state, set[str]()))
                elif after:
                    found.append((sentence, state, {w for then in after for w in then.words}))
        return found


def slots_in(forms: Sequence[str]) -> set[Slot]:
    return {Slot(name, reader or name) for name, reader in _SLOT.findall(" ".join(forms))}


def fixed_arguments(form: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in form.partition("->")[2].split(","))
    return {name.strip(): value for name, _, value in pairs if value}


def _walk(
    state: _State, words: list[str], at: int, spans: tuple[Span, ...]
) -> Iterator[tuple[Span, ...]]:
    if at == len(words):
        if state.final:
            yield spans
        return
    for following in state.words.get(words[at], ()):
        yield from _walk(following, words, at + 1, spans)
    for slot, following in state.slots:
        if following.final:
            yield (*spans, (slot, at, len(words)))
        for end in range(min(at + MAX_INNER_SLOT, len(words) - 1), at, -1):
            if following.slots or words[end] in following.words:
                yield from _walk(following, words, end, (*spans, (slot, at, end)))


@cache
def _compile(form: str) -> _State:
    return _sequence(_TOKEN.findall(form.partition("->")[0]), _State(final=True))


def _sequence(tokens: list[str], state: _State) -> _State:
    """Take tokens off the end, back to a bracket or a bar, and put them in front of `state`."""
    while tokens and tokens[-1] not in ("(", "[", "|"):
        token = tokens.pop()
        if token in (")", "]"):
            options = [_sequence(tokens, state)]
            while tokens.pop() == "|":
                options.append(_sequence(tokens, state))
            state = _either([*options, state] if token == "]" else options)
        elif token.startswith("<"):
            argument, _, reader = token[1:-1].partition(":")
            state = _State(slots=[(Slot(argument, reader or argument), state)])
        else:
            state = _State(words={token: [state]})
    return state


def _either(options: list[_State]) -> _State:
    merged = _State()
    for option in options:
        for word, states in option.words.items():
            merged.words.setdefault(word, []).extend(states)
        merged.slots += option.slots
        merged.final |= option.final
    return merged
