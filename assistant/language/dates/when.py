"""From what a phrase says to the day, time and repeat that it means."""

import re
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from assistant.clock import utc
from assistant.language.dates.grammar import DateError, Look, Scan, reading
from assistant.language.dates.hours import DAY, span, start_times
from assistant.language.dates.moment import When, on_clock, timed
from assistant.language.dates.parts import whole_phrase
from assistant.language.dates.phrase import Phrase
from assistant.language.dates.recent import remembered
from assistant.language.dates.series import first_of_series

# An ISO timestamp. After a space, "14:00-16:00" is a range and not a time with its offset.
_TIMESTAMP = re.compile(r"\d{4}-?\d\d-?\d\d(T| (?!\d\d:\d\d-)\d\d:)", re.IGNORECASE)
_SOON = timedelta(hours=3)


@remembered
def read_when(
    text: str, now: datetime, *, look: Look = "ahead", day_first: bool | None = None
) -> When:
    """What a whole phrase means at `now`. Raises DateError with the reason if it cannot be read."""
    with reading(text, "a date") as words:
        if stamp := _timestamp(words, now):
            return stamp
        scan = Scan(words, now, look=look, day_first=day_first)
        return resolve(scan, whole_phrase(scan))


def resolve(scan: Scan, phrase: Phrase) -> When:
    if phrase.repeats:
        return first_of_series(scan, phrase)
    if phrase.elapsed is not None:
        if phrase.clock or phrase.part or (phrase.days and phrase.days.due != scan.today):
            raise DateError("it names two different times")
        when = timed(utc(scan.now) + phrase.elapsed, scan.now, UTC)
        return replace(when, minutes=phrase.minutes)
    if not (phrase.clock or phrase.part):
        assert phrase.days
        return When(phrase.days.due, minutes=phrase.minutes)
    moment = _moment(scan, phrase)
    if not phrase.clock and moment.date() == scan.today and moment <= scan.now:
        return When(scan.today, minutes=phrase.minutes)  # "tonight", said at ten, is not overdue
    minutes = phrase.minutes
    if phrase.ends:
        minutes = span(moment.hour * 60 + moment.minute, phrase.ends)
    when = timed(moment, scan.now, phrase.zone)
    return replace(when, names_day=phrase.days is not None, minutes=minutes)


def _timestamp(text: str, now: datetime) -> When | None:
    """A timestamp to the second, as models and other programs write them."""
    if not _TIMESTAMP.match(text):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return timed(moment, now, moment.tzinfo)


def _moment(scan: Scan, phrase: Phrase) -> datetime:
    """The nearest of the moments that a phrase can mean which is still to come."""
    zone, days, times = phrase.zone or scan.now.tzinfo, phrase.days, start_times(phrase)
    if days is None:
        return _with_no_day(scan, phrase, times)
    if scan.look == "back":
        return on_clock(days.due, times[0], zone)
    if days.again:
        choices = [on_clock(day, times[0], zone) for day in (days.due, days.again)]
    elif days.due == scan.today:
        if times[0] >= DAY:  # "tonight at 2", said at one in the morning
            times = [times[0] - DAY, *times]
        choices = [on_clock(days.due, each, zone) for each in times]
    else:
        return on_clock(days.due, times[0], zone)
    return next((moment for moment in choices if moment > scan.now), choices[-1])


def _with_no_day(scan: Scan, phrase: Phrase, times: list[int]) -> datetime:
    zone = phrase.zone or scan.now.tzinfo
    today = scan.now.astimezone(zone).date()

    def around_today(times: list[int]) -> list[datetime]:
        return [on_clock(today + timedelta(n), each, zone) for n in (-1, 0, 1, 2) for each in times]

    if scan.look == "back":
        return max(moment for moment in around_today(times) if moment <= scan.now)
    if phrase.clock and not phrase.part and not phrase.ends:
        # "At 1" is in the afternoon, except to someone who is up at midnight.
        for moment in around_today(phrase.clock.both_halves()):
            if scan.now < moment <= scan.now + _SOON:
                return moment
    return min(moment for moment in around_today(times) if moment > scan.now)
