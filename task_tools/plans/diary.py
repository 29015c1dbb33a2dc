"""The events that a plan is made around."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import Struct

from assistant.planning.situation import Busy
from assistant.storage import plans
from assistant.tasks.wording import near_day
from config import settings

if TYPE_CHECKING:
    from assistant.skills.calendar.events import Event


class Diary(Struct, frozen=True):
    """What the calendars have."""

    events: Sequence["Event"] = ()
    busy: list[Busy] = []
    read_on: date | None = None
    problems: Sequence[str] = ()


def read_diary(last: date, now: datetime, *, refetch: bool = False) -> Diary:
    """With `refetch`, a calendar on the web is read however lately it was."""
    if not settings().calendars:
        return Diary()
    from assistant.skills import outlook
    from assistant.skills.calendar.events import end_of

    # To the start of a month, so that plans for different periods share what was fetched.
    last = (last.replace(day=1) + timedelta(31)).replace(day=1)
    found = outlook.events_between(now.date(), last, now, refetch=refetch)
    busy = [Busy(event.start, end_of(event)) for event in found.events if event.busy]
    if found.all_read:
        return Diary(found.events, busy, now.date(), found.problems)
    stored = plans.stored(plans.wishes().edition)
    if stored.read_on is None:
        caution = "Its events are not counted, so some of this time may not be free."
    else:
        day = near_day(stored.read_on, now.date(), opening=False)
        caution = f"The events that it had when last read ({day}) are kept clear."
    busy = list(dict.fromkeys([*busy, *stored.events]))
    return Diary(found.events, busy, stored.read_on, [*found.problems, caution])
