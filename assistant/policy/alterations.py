"""Whether the user's own message asks for a change to something other than a task."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from assistant.calls import Origin
from assistant.language import asked
from assistant.language.dates import DateError, read_period
from assistant.policy.authority import named_tasks
from assistant.tasks.words import words_of
from assistant.toolkit import Alteration

_MOST_WORDS = 100  # of a message, that are searched for days
_LONGEST_PERIOD = 5  # words


def is_asked_for(alteration: Alteration, origin: Origin, now: datetime) -> bool:
    """The message must have its words and its days, and one part must ask it of all its tasks."""
    if not set(words_of(alteration.words)) <= set(words_of(origin.message)):
        return False
    if alteration.days and not _names_days(origin.message, alteration, now):
        return False
    wanted = {task.id for task in alteration.tasks}
    return any(
        wanted <= named_tasks(asked.mention(part, now), alteration.tasks, origin.pointers, now)
        for part in asked.parts_asking_for(alteration.asked_by, origin.message)
    )


def _names_days(message: str, alteration: Alteration, now: datetime) -> bool:
    """A message that names no day is about today."""
    periods = list(_periods_in(message, now))
    if not periods:
        periods = [(now.date(), now.date())]
    return all(any(first <= day <= last for first, last in periods) for day in alteration.days)


def _periods_in(message: str, now: datetime) -> Iterator[tuple[date, date]]:
    words = re.findall(r"[\w/:-]+", message)[:_MOST_WORDS]
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PERIOD, len(words)) + 1):
            phrase = " ".join(words[start:end])
            if not phrase.isdigit():  # "at 4" is not the 4th
                with suppress(DateError):
                    yield read_period(phrase, now)
