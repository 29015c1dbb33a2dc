"""A message becomes tool calls, but only when every word of it is accounted for."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

from msgspec import Struct

from assistant.language import slots
from assistant.language.sentences import (
    Call,
    Context,
    Phrasebook,
    Sentence,
    Span,
    Unsure,
    fixed_arguments,
    plain,
)

MAX_JOINS = 4  # places that are tried for cutting a message into two requests

_ASKING = (
    "please|pls|plz|kindly|can you|could you|would you|will you|can u|can i|could i|may i|"
    "i want you to|i need you to|id like you to|i would like you to|id like for you to|"
    "go ahead and|do me a favor and|help me"
)
_OPENING = (
    "i said|hey|hi|hello|ok|okay|oh|so|um|also|and|now|then|just|agent|lets|thanks|"
    "i want to|id like to|i would like to|good morning|you can|"
    "be sure to|make sure to|make sure you"
)
_OPENERS = dict.fromkeys(_OPENING.split("|"), False) | dict.fromkeys(_ASKING.split("|"), True)
_CLOSING = re.compile(r"([ ,]*\b(please|pls|plz)|[,.?!] (thanks|thank you|thx|ty))[.!?]*$", re.I)
_JOIN = re.compile(r"(?:[,;.]? (?:and then|and also|and|then|after that)|;|(?<!\.\w)\.) ")


class Reading(Struct, frozen=True):
    calls: Sequence[Call]
    sure: bool
    changes: bool = False


def interpret(message: str, sentences: Phrasebook, context: Context) -> Reading | None:
    """The calls that the message asks for, or None if it is not understood."""
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    if len(lines) > 1:
        return _block(lines, sentences, context)
    return _requests(" ".join(message.split()), sentences, context, MAX_JOINS)


def _block(lines: list[str], sentences: Phrasebook, context: Context) -> Reading | None:
    """A pasted block: a request on each line, or "add these:" above a list."""
    if plain(lines[0].split()[0]) == "add" and lines[0].endswith(":"):
        heading = _request(lines[0], sentences, context)
        if heading and heading.sure:
            return None  # it says more than "add these", which the lines below would lose
        lines = [f"add a task: {without_bullet(line)}" for line in lines[1:]]
    readings = [interpret(line, sentences, context) for line in lines]
    understood = [reading for reading in readings if reading]
    calls = [call for reading in understood for call in reading.calls]
    sure = all(reading.sure for reading in understood)
    if len(understood) < len(lines) or not (sure or all(c.tool == "add_task" for c in calls)):
        return None
    return Reading(calls, sure, changes=any(reading.changes for reading in understood))


def without_bullet(line: str) -> str:
    return re.sub(r"^([-*•]|\d+[.)])\s+(\[ \]\s+)?", "", line.strip())


def _requests(text: str, sentences: Phrasebook, context: Context, joins: int) -> Reading | None:
    """One request, or several joined by "and" or "then" when each is certain."""
    whole = _request(text, sentences, context)
    for join in islice(_JOIN.finditer(text), joins):
        head, tail = text[: join.start()], text[join.end() :]
        if head.count('"') % 2 or head.count("“") > head.count("”"):
            continue
        first = _request(head, sentences, context)
        if first and not first.calls[0].arguments and whole and whole.sure:
            continue  # the first part was only a lead-in
        second = first and _requests(tail, sentences, context, joins // 2)
        if not (first and second and second.sure) or slots.period(tail, context):
            continue  # "on Monday and Tuesday" is one request
        if first.calls[0].tool != "add_task":
            both = [*first.calls, *second.calls]
            return Reading(both, True, first.changes or second.changes) if first.sure else None
        return _after_add(first, second, whole)
    return whole


def _after_add(add: Reading, rest: Reading, whole: Reading | None) -> Reading | None:
    """A title may go on past "and", so what follows an add is never certain."""
    call = rest.calls[0]
    target = call.arguments.get("task_id")
    if "search" in call.arguments or (isinstance(target, str) and target != "it"):
        return whole and Reading(whole.calls, sure=False, changes=True)  # "... and find my keys"
    if rest.changes and call.tool != "add_task" and target != "it":
        return None
    return Reading([*add.calls, *rest.calls], sure=False, changes=True)


def _request(text: str, sentences: Phrasebook, context: Context) -> Reading | None:
    """The form with the most literal words decides; a guess from it outranks a looser form."""
    typed, asked = _without_politeness(text)
    words = [plain(word) for word in typed]
    found = [
        (sum(end - start for _, start, end in spans), sentence, spans)
        for sentence, spans in sentences.fits(words)
    ]
    wondering = text.endswith("?") and not asked
    for _, equals in groupby(sorted(found, key=lambda fit: fit[0]), key=lambda fit: fit[0]):
        guess = None
        for _, sentence, spans in equals:
            reading = _fill(sentence, spans, typed, context)
            if reading and wondering and sentence.changes and sentence.tool != "add_task":
                continue  # "delete 3?" asks about a change
            if reading and reading.sure:
                return reading
            guess = guess or reading
        if guess:
            return guess
    return None


def _fill(
    sentence: Sentence, spans: tuple[Span, ...], typed: list[str], context: Context
) -> Reading | None:
    arguments: dict[str, Any] = {}
    sure = True
    for slot, start, end in reversed(spans):  # names come first, and cost a query to check
        read = sentence.readers.get(slot.reader) or slots.READERS.get(slot.reader, slots.as_typed)
        value = read(" ".join(typed[start:end]), context)
        if isinstance(value, Unsure):
            sure, value = False, value.value
        if value is None:
            return None
        found = value if isinstance(value, dict) else {slot.argument: value}
        if "due_date" in arguments.keys() & found.keys():  # "tomorrow, remind me at 5 to ..."
            found = found | {"due_date": f"{found['due_date']} {arguments['due_date']}"}
        arguments = found | {name: v for name, v in arguments.items() if name not in found}
    call = Call(sentence.tool, fixed_arguments(sentence.form) | arguments)
    return Reading([call], sure, sentence.changes)


def _without_politeness(text: str) -> tuple[list[str], bool]:
    """The words that matter, and whether "can you" or the like made a question a request."""
    typed = (text[:-20] + _CLOSING.sub("", text[-20:])).split()
    words = [plain(word) for word in typed[:12]]
    start, asked = 0, False
    for end in range(1, len(words) + 1):
        if (opener := " ".join(words[start:end])) in _OPENERS:
            start, asked = end, asked or _OPENERS[opener]
    typed = typed[start:] or typed
    if asked and typed:
        typed[-1] = typed[-1].rstrip("?") or typed[-1]
    return typed, asked
