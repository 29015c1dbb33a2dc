"""From the facts of a phrase to the day, time and repeat that they mean."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from msgspec import Struct
from msgspec.structs import replace

from assistant.clock import utc
from assistant.errors import UserError
from assistant.language.dates.clocks import PART_HOURS, Clock
from assistant.language.dates.days import Days, narrow
from assistant.language.dates.grammar import DateError, Look, Scan
from assistant.language.dates.lengths import Length
from assistant.language.dates.phrase import Facts, Part, read_parts
from assistant.language.dates.rules import Repeat
from assistant.tasks import repeats
from assistant.text import clip, one_line, unquote

LONGEST_PHRASE = 200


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
    words = unquote(one_line(text))
    try:
        if len(words) > LONGEST_PHRASE:
            raise DateError("it is too long")
        if stamp := _timestamp(words, now):
            return stamp
        scan = Scan(words, now, look=look, day_first=day_first)
        return resolve(scan, whole_phrase(scan))
    except UserError as error:
        reason = str(error).rstrip(".")
    except (OverflowError, ValueError):
        reason = "that is outside the calendar"
    raise DateError(f'I can\'t read "{clip(words, 60)}" as a date: {reason}.')


def whole_phrase(scan: Scan) -> Phrase:
    parts = read_parts(scan, 0)
    if not parts or (
        len(scan.tokens) == 1
        and "number" in scan.tokens[0].meanings
        and "days" not in parts[0].facts
    ):
        raise DateError('try "tomorrow at 5", "17 Aug" or "every Monday"')
    phrase = combine(scan, parts)
    if not scan.ends_at(parts[-1].end):
        raise DateError(f'"{clip(scan.text[scan.tokens[parts[-1].end].start :], 30)}" does not fit')
    return phrase


def combine(scan: Scan, parts: list[Part]) -> Phrase:
    facts: Facts = {}
    for part in parts:
        for name, value in part.facts.items():
            if isinstance(value, DateError):
                raise value
            facts[name] = narrow(scan, facts[name], value) if name in facts else value
        if any(scan.word(at) in ("every!", "ev!") for at in range(part.start, part.end)):
            facts["after_done"] = True  # Todoist's way to say it
    return Phrase(**facts)


def resolve(scan: Scan, phrase: Phrase) -> When:
    if phrase.repeat:
        return _series(scan, phrase, phrase.repeat)
    if phrase.elapsed is not None:
        if phrase.clock or phrase.part or (phrase.days and phrase.days.due != scan.today):
            raise DateError("it names two different times")
        return _fixed(scan.now.astimezone(UTC) + phrase.elapsed, scan.now)
    if not (phrase.clock or phrase.part):
        assert phrase.days
        return When(phrase.days.due)
    moment = _moment(scan, phrase)
    when = _fixed(moment, scan.now) if phrase.zone else When(moment.date(), f"{moment:%H:%M}")
    return replace(when, names_day=phrase.days is not None)


def _timestamp(text: str, now: datetime) -> When | None:
    """An ISO timestamp, as models and other programs write them."""
    if not (text[:4].isdecimal() and ("T" in text[8:11].upper() or text[10:14:3] == " :")):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return _fixed(moment, now) if moment.tzinfo else When(moment.date(), f"{moment:%H:%M}")


def _fixed(moment: datetime, now: datetime) -> When:
    local = moment.astimezone(UTC).astimezone(now.tzinfo)
    return When(local.date(), f"{local:%H:%M}", utc(moment))


def _minutes(phrase: Phrase) -> list[int]:
    """The times that a phrase can mean, in minutes after midnight."""
    if phrase.clock:
        return phrase.clock.minutes(phrase.part)
    return [PART_HOURS[phrase.part] * 60] if phrase.part else []


def _at(day: date, minutes: int, zone: tzinfo | None) -> datetime:
    return datetime.combine(day, time(), zone) + timedelta(minutes=minutes)


def _moment(scan: Scan, phrase: Phrase) -> datetime:
    """The first of the moments that a phrase can mean which is still to come."""
    zone, days, times = phrase.zone or scan.now.tzinfo, phrase.days, _minutes(phrase)
    if days is None:
        today = scan.now.astimezone(zone).date()
        choices = [
            _at(today + timedelta(n), minutes, zone) for n in (-1, 0, 1) for minutes in times
        ]
        if scan.look == "back":
            return max(moment for moment in choices if moment <= scan.now)
    elif scan.look == "back":
        return _at(days.due, times[0], zone)
    elif days.again:
        choices = [_at(day, times[0], zone) for day in (days.due, days.again)]
    else:
        choices = [_at(days.due, minutes, zone) for minutes in times]
        if days.due == scan.today and times[0] >= 24 * 60:  # "tonight at 2", said at 1am
            choices.insert(0, choices[0] - timedelta(1))
        if not phrase.clock and days.due == scan.today and choices[0] <= scan.now:
            return choices[0]
    return next(
        (moment for moment in choices if moment > scan.now),
        choices[-1 if days and days.due == scan.today else 0],
    )


def _series(scan: Scan, phrase: Phrase, repeat: Repeat) -> When:
    """A repeat, on its first occurrence."""
    if phrase.until and (phrase.count or phrase.lasting):
        raise DateError("it has two endings")
    repeats.settle(repeat.rule(), scan.today)
    zone = phrase.zone or scan.now.tzinfo
    minutes = next(iter(_minutes(phrase)), None)
    if repeat.frequency in repeats.ELAPSED and minutes is None:
        step = phrase.elapsed or repeats.ELAPSED[repeat.frequency] * repeat.interval
        first = (scan.now.astimezone(UTC) + step).astimezone(zone)
        if phrase.days and phrase.days.due != scan.today:
            raise DateError("say at what time it starts")
    elif phrase.elapsed:
        raise DateError("it names two different times")
    else:
        first = _first(scan, phrase, repeat, minutes, zone)

    timed = minutes is not None or repeat.frequency in repeats.ELAPSED
    until = phrase.lasting.shift(first.date()) - timedelta(1) if phrase.lasting else phrase.until
    if until and until < first.date():
        raise DateError("it ends before it begins")
    rule = repeat.rule(until, phrase.count)
    when = _fixed(first, scan.now) if phrase.zone else When(first.date(), f"{first:%H:%M}")
    return replace(
        when,
        time=when.time if timed else None,
        repeat=rule if phrase.after_done else repeats.settle(rule, first.date()),
        after_done=phrase.after_done,
        zone=_zone_name(phrase.zone) if phrase.zone else None,
        names_day=bool(phrase.days or repeat.on),
    )


def _first(
    scan: Scan, phrase: Phrase, repeat: Repeat, minutes: int | None, zone: tzinfo | None
) -> datetime:
    days = phrase.days
    start = days.due if days else scan.now.astimezone(zone).date()
    if (
        minutes is not None
        and _at(start, minutes, zone) <= scan.now
        and start >= scan.today - timedelta(1)
    ):
        start = (days and days.again) or start + timedelta(1)
    # "Every other Tuesday" starts on the next Tuesday, whichever week that is in.
    day = repeats.first_day(replace(repeat, interval=1).rule(), start) if repeat.on else start
    if repeat.on and (minutes or 0) >= 24 * 60:
        raise DateError("for a repeat after midnight, name the day that it falls on")
    return _at(day, minutes or 0, zone)


def _zone_name(zone: tzinfo) -> str:
    offset = zone.utcoffset(None)
    if not offset:
        return str(zone)
    hours, rest = divmod(offset, timedelta(hours=1))
    if rest or not -12 <= hours <= 14:
        raise DateError("name the zone's city, as in Asia/Kolkata")
    return f"Etc/GMT{-hours:+}"  # these names have the sign reversed
