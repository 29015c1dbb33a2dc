"""A task added with "remind me" gets a reminder, whether the rules or a model read it."""

import re
from datetime import datetime

from assistant.calls import Arguments, Call, Caller
from assistant.errors import UserError
from assistant.language.dates import DateError, TimesNeeded, read_when
from assistant.language.reminder_words import ON_TIME
from assistant.toolkit import Ask, Question

_ASKS = r"(?i)\b(remind(ed|er)?|(ping|nudge|alert|notify) me|let me forget|be notified)\b"
_DATED = ("due_date", "repeat", "remind")
_EXAMPLE_TIMES = {2: "8am and 8pm", 3: "8am, 2pm and 8pm"}


def with_reminder(call: Call, items: list[Arguments]) -> list[Arguments]:
    """A task with no time has no reminder of its own, unless it was asked for as one."""
    if call.tool != "add_task" or not re.search(_ASKS, call.origin.message):
        return items
    return [{"remind": ON_TIME} | item for item in items]


def ask_for_times(call: Call, items: list[Arguments], now: datetime) -> None:
    """Stop a call that says "twice a day" until the user has said when."""
    for words in (item.get(name) for item in items for name in _DATED):
        if not isinstance(words, str):
            continue
        try:
            read_when(words, now)
        except TimesNeeded as needed:
            if call.origin.by is Caller.CLIENT:  # a program can call again with the times
                raise UserError(str(needed)) from None
            raise Ask(Question(_which_times(needed.times), [call], blank=words)) from None
        except DateError:
            continue  # the tool reads more than dates, and says what is wrong


def _which_times(count: int) -> str:
    question = f"At which {count} times?"
    if count in _EXAMPLE_TIMES:
        question += f' Say "{_EXAMPLE_TIMES[count]}", for example.'
    return question
