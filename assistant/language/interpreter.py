"""A message becomes tool calls, but only when every word of it is accounted for."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

from msgspec import Struct

from assistant.calls import Call
from assistant.language import slots
from assistant.language.sentences import (
    Context,
    Phrasebook,
    Sentence,
    Span,
    Unsure,
    fixed_arguments,
    plain,
)

MAX_JOINS = 4  # places that are tried for cutting a message into two requests

# Words that open a message without changing what it asks for, by the mood that they give it.
_MOODS = {
    "plain": "i said|hey|hi|hello|ok|okay|oh|so|um|also|and|now|then|just|agent|thanks|"
    "good morning|you can",
    "asking": "please|pls|plz|kindly|can you|could you|would you|will you|can u|i want you to|"
    "i need you to|id like you to|i would like you to|id like for you to|go ahead and|"
    "do me a favor and",
    "wishing": "i want to|id like to|i would like to|lets|help me|be sure to|make sure to|"
    "make sure you",
    "wondering": "can i|could i|may i",
}
_OPENERS = {opener: mood for mood, openers in _MOODS.items() for opener in openers.split("|")}
_CLOSING = re.compile(
    r"((?<!\bsay)[ ,]+(please|pls|plz)|[,.?!] (thanks|thank you|thx|ty))[.!?]*$", re.I
)
_FREE_TEXT = frozenset({"title", "note"})  # arguments that may go on past an "and"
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
        if _FREE_TEXT.isdisjoint(first.calls[0].arguments):
            both = [*first.calls, *second.calls]
            return Reading(both, True, first.changes or second.changes) if first.sure else None
        return _after_text(first, second, whole)
    return whole


def _after_text(first: Reading, rest: Reading, whole: Reading | None) -> Reading | None:
    """A title or a note may go on past "and", so what follows one is never certain."""
    call = rest.calls[0]
    target = call.arguments.get("task_id")
    if "search" in call.arguments or (isinstance(target, str) and target != "it"):
        return whole and Reading(whole.calls, sure=False, changes=True)  # "... and find my keys"
    if rest.changes and call.tool != "add_task" and target != "it":
        return None
    return Reading([*first.calls, *rest.calls], sure=False, changes=True)


def _request(text: str, sentences: Phrasebook, context: Context) -> Reading | None:
    """The form with the most literal words decides; a guess from it outranks a looser form."""
    typed, moods = _without_politeness(text)
    words = [plain(word) for word in typed]
    found = [
        (sum(end - start for _, start, end in spans), sentence, spans)
        for sentence, spans in sentences.fits(words)
    ]
    if text.endswith("?") and "asking" not in moods:
        moods.add("wondering")
    for _, equals in groupby(sorted(found, key=lambda fit: fit[0]), key=lambda fit: fit[0]):
        guess = None
        for _, sentence, spans in equals:
            reading = _fill(sentence, spans, typed, context)
            if reading and not _is_meant(reading, moods):
                continue
            if reading and reading.sure:
                return reading
            guess = guess or reading
        if guess:
            return guess
    return None


def _is_meant(reading: Reading, moods: set[str]) -> bool:
    """ "Can I delete 3?" only asks, and "I want to complete the form" is not done yet."""
    tool = reading.calls[0].tool
    if not reading.changes or tool == "add_task":
        return True
    return "wondering" not in moods and not ("wishing" in moods and tool == "complete_task")


def _fill(
    sentence: Sentence, spans: tuple[Span, ...], typed: list[str], context: Context
) -> Reading | None:
    arguments: dict[str, Any] = {}
    sure = True
    # Cheap checks first: most fits fail, and a name costs a query.
    for slot, start, end in sorted(spans, key=lambda span: slots.COSTS.get(span[0].reader, 1)):
        value = sentence.readers[slot.reader](" ".join(typed[start:end]), context)
        if isinstance(value, Unsure):
            sure, value = False, value.value
        if value is None:
            return None
        found = (
            value if isinstance(value, dict) else {slot.argument: value} if slot.argument else {}
        )
        if "due_date" in arguments.keys() & found.keys():  # "tomorrow, remind me at 5 to ..."
            found = found | {"due_date": f"{arguments['due_date']} {found['due_date']}"}
        arguments |= found
    call = Call(sentence.tool, fixed_arguments(sentence.form) | arguments)
    return Reading([call], sure, sentence.changes)


def _without_politeness(text: str) -> tuple[list[str], set[str]]:
    """The words that matter, and the moods of those that came before them."""
    typed = (text[:-24] + _CLOSING.sub("", text[-24:])).split()
    words = [plain(word) for word in typed[:12]]
    start, moods = 0, set()
    for end in range(1, len(words) + 1):
        if mood := _OPENERS.get(" ".join(words[start:end])):
            start = end
            moods.add(mood)
    typed = typed[start:] or typed
    if typed and moods & {"asking", "wondering"}:
        typed[-1] = typed[-1].rstrip("?") or typed[-1]
    return typed, moods
