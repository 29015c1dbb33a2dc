"""The check on dates that come from a model, which is meant to pass the user's words on."""

import re
from contextlib import suppress

from assistant.errors import UserError
from assistant.language.dates import DateError, find_dates, read_when
from assistant.language.schedule import NOTHING
from assistant.tasks.ranking import END_OF_DAY
from assistant.toolkit import current_turn


def own_words(words: str) -> str:
    """The words as given, unless the model worked out a past date that the user never typed."""
    turn = current_turn()
    no_date = words.lower() in NOTHING or words.lower() == "all day" or words.startswith("+")
    if not turn.by_model or no_date or words.lower() in turn.message.lower():
        return words
    when = read_when(words, turn.now)
    if (when.day, when.time or END_OF_DAY) >= (turn.now.date(), f"{turn.now:%H:%M}"):
        return words
    typed = [turn.message[start:end] for start, end in find_dates(turn.message, turn.now)]
    for phrase in typed:
        with suppress(DateError):
            if len(typed) == 1 or read_when(phrase, turn.now).day == when.day:
                return phrase
    raise UserError(f"{words} is in the past. Pass the user's own words for the date, or no date.")


def is_copied(words: str) -> bool:
    """Whether a model took a new task's date from the last receipt, though the user gave none."""
    turn = current_turn()
    in_receipt = turn.by_model and turn.memory.recap and f"({words}" in turn.memory.recap[1]
    refers_back = r"\b(same|too|also|that|then|it|well|another|and)\b"
    return bool(in_receipt) and not (
        find_dates(turn.message, turn.now) or re.search(refers_back, turn.message, re.I)
    )
