"""Whether the user's own message asks for a change to something other than a task."""

from datetime import datetime

from assistant.calls import Origin
from assistant.language.asked.days import periods_in
from assistant.language.asked.mentions import in_passing
from assistant.language.asked.parts import parts_asking_for
from assistant.policy.naming import Namer
from assistant.tasks.words import words_of
from assistant.toolkit import Alteration


def is_asked_for(alteration: Alteration, origin: Origin, now: datetime) -> bool:
    """The message must have its words and its days, and one part must ask it of all its tasks."""
    if not set(words_of(alteration.words)) <= set(words_of(origin.message)):
        return False
    if alteration.days and not _names_days(origin.message, alteration, now):
        return False
    wanted, namer = {task.id for task in alteration.tasks}, Namer(alteration.tasks, origin, now)
    return any(
        wanted <= namer.named([in_passing(part, now)])
        for part in parts_asking_for(alteration.asked_by, origin.message)
    )


def _names_days(message: str, alteration: Alteration, now: datetime) -> bool:
    """A message that names no day is about today."""
    periods = list(periods_in(message, now)) or list(periods_in("today", now))
    return all(any(period.has(day) for period in periods) for day in alteration.days)
