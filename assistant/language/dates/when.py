"""From the facts of a phrase to the day, time and repeat that they mean."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from assistant.clock import utc
from assistant.language.dates.clocks import PART_HOURS, Clock
from assistant.language.dates.days import Days, narrow
from assistant.language.dates.grammar import DateError, Look, Scan, reading
from assistant.language.dates.holidays import is_movable
from assistant.language.dates.lengths import Length
from assistant.language.dates.phrase import Facts, Part, read_parts
from assistant.language.dates.rules import Repeat
from assistant.tasks import repeats
from assistant.tasks.rrule import read_rule
from assistant.text import clip

_DAY = 24 * 60  # minutes


class When(Struct, frozen=True):
    day: date
    time: str | None = None  # HH:MM on the local clock
    instant: datetime | None = None  # in UTC, for a time given with a zone or as a duration
    repeat: str | None = None  # an RRULE; the day and time are its first occurrence
    after_done: bool = False
    zone: str | None = None  # the zone whose clock a repeat follows
    names_day: bool = True  # False when only a time or a rate was said


class Phrase(Struct, frozen=True):
    """Everything that a phrase says."""

    days: Days | None = None
    clock: Clock | None = None
    part: str | None = None  # of the day
    usual_hour: int | None = None  # of an early or late part, when no time is given
    zone: tzinfo | None = None
    elapsed: timedelta | None = None
    repeat: Repeat | None = None
    after_done: bool = False
    until: date | None = None
    count: int | None = None
    lasting: Length | None = None


def read_when(
    text: str, now: datetime, *, look: Look = "ahead", day_first: bool | None = None
) -> When:
    """What a whole phrase means at `now`. Raises DateError with the reason if it cannot be read."""
    with reading(text, "a date") as words:
        if stamp := _timestamp(words, now):
            return stamp
        scan = Scan(words, now, look=look, day_first=day_first)
        return resolve(scan, whole_phrase(scan))


def whole_phrase(scan: Scan) -> Phrase:
    parts = read_parts(scan, 0)
    # "5" and "4.22" could be anything, but "17.30" is a time.
    round_time = scan.means(0, "dotted") and scan.word(0)[-1] in "05"
    lone_number = len(scan.tokens) == 1 and scan.means(0, "count") and not round_time
    if not parts or (lone_number and "clock" in parts[0].facts):
        raise DateError('try "tomorrow at 5", "17 Aug" or "every Monday"')
    phrase = _combine(scan, parts)
    if not scan.ends_at(parts[-1].end):
        raise DateError(f'"{clip(scan.text[scan.tokens[parts[-1].end].start :], 30)}" does not fit')
    return phrase


def _combine(scan: Scan, parts: list[Part]) -> Phrase:
    facts: Facts = {}
    for part in parts:
        for name, value in part.facts.items():
            if isinstance(value, DateError):
                raise value
            both = name == "days" and name in facts
            facts[name] = narrow(scan, facts[name], value) if both else value
        if any(scan.word(at) in ("every!", "ev!") for at in range(part.start, part.end)):
            facts["after_done"] = True  # Todoist's way to say it
    return Phrase(**facts)


def resolve(scan: Scan, phrase: Phrase) -> When:
    if phrase.repeat:
        return _series(scan, phrase, phrase.repeat)
    if phrase.elapsed is not None:
        if phrase.clock or phrase.part or (phrase.days and phrase.days.due != scan.today):
            raise DateError("it names two different times")
        return _timed(utc(scan.now) + phrase.elapsed, scan.now, UTC)
    if not (phrase.clock or phrase.part):
        assert phrase.days
        return When(phrase.days.due)
    moment = _moment(scan, phrase)
    if not phrase.clock and moment.date() == scan.today and moment <= scan.now:
        return When(scan.today)  # "tonight", said at ten, is not overdue
    return replace(_timed(moment, scan.now, phrase.zone), names_day=phrase.days is not None)


def _timestamp(text: str, now: datetime) -> When | None:
    """An ISO timestamp, as models and other programs write them."""
    if not (text[:4].isdecimal() and ("T" in text[8:11].upper() or text[10:14:3] == " :")):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return _timed(moment, now, moment.tzinfo)


def _timed(moment: datetime, now: datetime, zone: tzinfo | None) -> When:
    """A moment on the user's clock. One that was given in a zone keeps its instant."""
    if zone is None:
        return When(moment.date(), f"{moment:%H:%M}")
    local = utc(moment).astimezone(now.tzinfo)
    return When(local.date(), f"{local:%H:%M}", utc(moment))


def _minutes(phrase: Phrase) -> list[int]:
    """The times that a phrase can mean, in minutes after midnight."""
    if phrase.clock:
        return phrase.clock.minutes(phrase.part)
    return [(phrase.usual_hour or PART_HOURS[phrase.part]) * 60] if phrase.part else []


def _at(day: date, minutes: int, zone: tzinfo | None) -> datetime:
    return datetime.combine(day, time(), zone) + timedelta(minutes=minutes)


def _moment(scan: Scan, phrase: Phrase) -> datetime:
    """The nearest of the moments that a phrase can mean which is still to come."""
    zone, days, times = phrase.zone or scan.now.tzinfo, phrase.days, _minutes(phrase)
    if days is None:
        today = scan.now.astimezone(zone).date()
        choices = [_at(today + timedelta(n), each, zone) for n in (-1, 0, 1) for each in times]
        if scan.look == "back":
            return max(moment for moment in choices if moment <= scan.now)
    elif days.again and scan.look != "back":
        choices = [_at(day, times[0], zone) for day in (days.due, days.again)]
    elif days.due == scan.today and scan.look != "back":
        # Last night's end counts too, for "tonight at 2" said at one in the morning.
        choices = [_at(days.due, each, zone) for each in (times[0] - _DAY, *times)]
    else:
        return _at(days.due, times[0], zone)
    return next((moment for moment in choices if moment > scan.now), choices[-1])


def _series(scan: Scan, phrase: Phrase, repeat: Repeat) -> When:
    """A repeat, on its first occurrence."""
    holidays = [token.meanings["holiday"] for token in scan.tokens if "holiday" in token.meanings]
    if repeat.frequency == "YEARLY" and any(map(is_movable, holidays)):
        raise DateError("that holiday falls on a different date each year")
    minutes = next(iter(_minutes(phrase)), None)
    if minutes is not None and minutes >= _DAY and repeat.on:
        repeat, minutes = repeat.a_day_later(), minutes - _DAY
    first = _first(scan, phrase, repeat, minutes)
    until = phrase.lasting.shift(first.date()) - timedelta(1) if phrase.lasting else phrase.until
    if until and until < first.date():
        raise DateError("it ends before it begins")
    rule = repeat.rule(until, phrase.count)
    settled = repeats.settle(rule, first.date())
    all_day = minutes is None and repeat.frequency not in repeats.ELAPSED
    return replace(
        When(first.date()) if all_day else _timed(first, scan.now, phrase.zone),
        repeat=rule if phrase.after_done else settled,
        after_done=phrase.after_done,
        zone=_zone_name(phrase.zone) if phrase.zone else None,
        names_day=bool(phrase.days or repeat.on),
    )


def _first(scan: Scan, phrase: Phrase, repeat: Repeat, minutes: int | None) -> datetime:
    zone, days = phrase.zone or scan.now.tzinfo, phrase.days
    today = scan.now.astimezone(zone).date()
    start = days.due if days else today
    if minutes is None and (turn := read_rule(repeat.rule()).step):
        if start != today:
            raise DateError("say at what time it starts")
        wait = turn if phrase.elapsed is None else phrase.elapsed
        return (utc(scan.now) + wait).astimezone(zone)
    if phrase.elapsed:
        raise DateError("it names two different times")
    if minutes is not None and start == today and _at(start, minutes, zone) <= scan.now:
        start = days.again if days and days.again else start + timedelta(1)
    if repeat.on:  # "every other Tuesday" starts on the next Tuesday, whichever week that is in
        start = repeats.first_day(replace(repeat, interval=1).rule(), start)
    return _at(start, minutes or 0, zone)


def _zone_name(zone: tzinfo) -> str:
    offset = zone.utcoffset(None)
    if not offset:
        return str(zone)
    hours, rest = divmod(offset, timedelta(hours=1))
    if rest or not -12 <= hours <= 14:
        raise DateError("name the zone's city, as in Asia/Kolkata")
    return f"Etc/GMT{-hours:+}"  # these names have the sign reversed
