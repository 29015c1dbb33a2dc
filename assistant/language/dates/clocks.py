"""Times of day, and the zones that they are given in."""

from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.lengths import Length

PART_HOURS = {"morning": 9, "afternoon": 14, "evening": 19, "night": 21}
SHADED_HOURS = {
    "early": {"morning": 7, "afternoon": 13, "evening": 18, "night": 20},
    "mid": {"morning": 10, "afternoon": 15, "evening": 20},
    "late": {"morning": 11, "afternoon": 17, "evening": 21, "night": 23},
}
_AREAS = ("Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic", "Indian")


class Clock(Struct, frozen=True):
    """A time as it was said. Hour 24 is the midnight that ends a day."""

    hour: int
    minute: int = 0
    exact: bool = False  # False while it could be either half of the day
    early: int = 0  # the minutes of "ten to six", taken off once the half is known
    worded: bool = False  # its half was given in words ("8pm", "noon"), not by a 24-hour clock

    def minutes(self, part: str | None) -> list[int]:
        """The minutes after midnight that it is likely to mean, earliest first."""
        return [self._minutes_at(hour) for hour in self._hours(part)]

    def both_halves(self) -> list[int]:
        """All the minutes after midnight that it could mean, earliest first."""
        if self.exact:
            return [self._minutes_at(self.hour)]
        return [self._minutes_at(self.hour % 12 + half) for half in (0, 12)]

    def in_part(self, part: str) -> "Clock":
        return replace(self, hour=self._hours(part)[0], exact=True, worded=True)

    def _minutes_at(self, hour: int) -> int:
        return hour * 60 + self.minute - self.early

    def _hours(self, part: str | None) -> list[int]:
        hour = self.hour % 12
        if part == "night" and (self.hour < 5 or (self.hour == 12 and not self.exact)):
            return [24 + hour]  # Friday night runs on into Saturday
        if self.exact:
            if part and self.hour < 24 and (part == "morning") != (self.hour < 12):
                raise DateError(f"{self.hour:02}:{self.minute:02} is not in the {part}")
            return [self.hour]
        if part == "morning":
            return [hour]
        if part or hour < 7:
            return [hour + 12]
        return [hour, hour + 12]


# The face of a clock, with nothing to say that it is a time: "5", "5.30", "five thirty".
FACE = Grammar[Clock]("face")
OFFSET = Grammar[int]("offset")  # the minutes of "ten past" and "quarter to"
SPOKEN = Grammar[Clock]("spoken")
CLOCK = Grammar[Clock]("clock")
ZONE = Grammar[tzinfo]("timezone")

_AT = "at|@|around|by|before|after|until|till"


@FACE.form("{hour}", "{hour:spelled} -? {minute} minutes?", "{hour} oh|o|zero {minute:spelled}")
@FACE.form("{hour} {oclock}")
def _face(scan: Scan, hour: int, minute: int = 0, oclock: bool = False) -> Clock:
    if minute > 59 or hour * 60 + minute > 24 * 60:
        raise DateError(f"there is no time {hour}:{minute:02}")
    return Clock(hour, minute, exact=not 1 <= hour <= 12)


@FACE.form("{time} {oclock}?", "{time:dotted}")
def figures(scan: Scan, time: str, oclock: bool = False) -> Clock:
    hour, minute = time.split(":")[:2]
    clock = _face(scan, int(hour), int(minute))
    return replace(clock, exact=True) if hour[0] == "0" else clock


@FACE.form("{digits}", weight=Weight.TERSE)
def _run_together(scan: Scan, digits: str) -> Clock | None:
    """As in "530", "0730" and "07"."""
    if len(digits) == 2 and digits[0] == "0":
        return figures(scan, f"{digits}:00")
    if len(digits) in (3, 4) and int(digits[:-2]) < 24 and int(digits[-2:]) < 60:
        return figures(scan, f"{digits[:-2]}:{digits[-2:]}")
    return None


@FACE.form("{named} time?", "12|12:00|twelve {oclock}? at? {named}")
def _named(scan: Scan, named: int, oclock: bool = False) -> Clock:
    return Clock(named, exact=True, worded=True)


@SPOKEN.form("{minutes:offset} past|after {face}")
def _past(scan: Scan, minutes: int, face: Clock) -> Clock | None:
    return None if face.minute else replace(face, minute=minutes)


@SPOKEN.form("{minutes:offset} to|till|til|before|of {face}")
def _to(scan: Scan, minutes: int, face: Clock) -> Clock | None:
    if face.minute or minutes == 30:
        return None
    return replace(face, early=minutes)


@SPOKEN.form("{face} and a half", "{number} after {face}", weight=Weight.TERSE)
@SPOKEN.form("{number} past {face}", "half -? past? {face}")
def _figures_past(scan: Scan, face: Clock, number: int = 30) -> Clock | None:
    return _past(scan, number, face) if number < 60 else None


@OFFSET.form("a? quarter", "{number} minutes|minute|mins|min")
def _offset(scan: Scan, number: int = 15) -> int | None:
    return number if number < 60 else None


@OFFSET.form("{spelled}")
def _spelled_offset(scan: Scan, spelled: int) -> int | None:
    return spelled if spelled in (5, 10, 20, 25) else None


@CLOCK.form("{face} {half} sharp|ish?", "{face:spoken} {half}")
def with_half(scan: Scan, face: Clock, half: str) -> Clock:
    if face.hour > 12 and (half == "am" or face.hour == 24):
        raise DateError(f"there is no time {face.hour} {half}")
    hour = face.hour % 12 + (12 if half == "pm" else 0)
    return replace(face, hour=hour, exact=True, worded=True)


@CLOCK.form("{digits} {half}")
def digits_with_half(scan: Scan, digits: str, half: str) -> Clock | None:
    face = _run_together(scan, digits)
    return with_half(scan, face, half) if face else None


@CLOCK.form("{digits} hours|hrs", weight=Weight.WEAK)
def _military(scan: Scan, digits: str) -> Clock | None:
    face = _run_together(scan, digits) if len(digits) == 4 else None
    return replace(face, exact=True) if face else None


@CLOCK.form("{time} hours|hrs|h", weight=Weight.TERSE)
def _on_24_hours(scan: Scan, time: str) -> Clock:
    return replace(figures(scan, time), exact=True)


@CLOCK.form("{hour} h {minute}", "at {hour} h {minute}?", weight=Weight.WEAK)
def _continental(scan: Scan, hour: int, minute: int = 0) -> Clock | None:
    """14h30 is a time, but 1h30 is a length."""
    if hour >= 7:
        return replace(_face(scan, hour, minute), exact=True)
    return None


@CLOCK.form("{hour} {minute} {half}")
def _spaced(scan: Scan, hour: int, minute: int, half: str) -> Clock | None:
    if hour <= 12:
        return with_half(scan, Clock(hour, minute), half)
    return None


@CLOCK.form("{face} {letter}", weight=Weight.TERSE)
@CLOCK.form(f"{_AT}? {{face}} {{letter:suffix}}", weight=Weight.WEAK)
def _with_letter(scan: Scan, face: Clock, letter: str) -> Clock:
    return with_half(scan, face, letter)


@CLOCK.form("{face:spoken}", f"{_AT} about|around? {{face}} -? ish?", weight=Weight.WEAK)
@CLOCK.form("{face} -? ish", "{face} sharp", weight=Weight.WEAK)
@CLOCK.form("{face}", weight=Weight.TERSE)
@CLOCK.form("after {face:clock}", weight=Weight.WEAK)
def _plain(scan: Scan, face: Clock) -> Clock:
    return face


CLOCK.form("{hour} {oclock}")(_face)
CLOCK.form("{time}", weight=Weight.WEAK)(figures)
CLOCK.form("12|12:00|twelve {oclock}? {named}", weight=Weight.WEAK)(_named)
CLOCK.form("{named}", "{named} -? ish", weight=Weight.WEAK)(_named)


@CLOCK.form("the eod", weight=Weight.TERSE)
@CLOCK.form("the? end of? the? day", "eod")
def _end_of_day(scan: Scan) -> Clock:
    return Clock(23, 59, exact=True)


@CLOCK.form("after work", weight=Weight.TERSE)
@CLOCK.form("cob|eob", "close|end of business|play day?", weight=Weight.WEAK)
@CLOCK.form("the? end of? the? workday|work_day|working_day|business_day")
def _close_of_business(scan: Scan) -> Clock:
    return Clock(17, exact=True)


@CLOCK.form("{hour:mealtime}", weight=Weight.WEAK)
@CLOCK.form("at|with|before|over {hour:meal}", weight=Weight.TERSE)
def at_meal(scan: Scan, hour: int) -> Clock:
    return Clock(hour, exact=True, worded=True)


@CLOCK.form("after {hour:meal} time?", weight=Weight.TERSE)
def _after_meal(scan: Scan, hour: int) -> Clock:
    return at_meal(scan, hour + 1)


@CLOCK.form("{length} {side} {clock}", weight=Weight.WEAK)
def _beside(scan: Scan, length: Length, side: int, clock: Clock) -> Clock | None:
    """As in "an hour after 3pm"."""
    if length != Length(seconds=length.seconds) or not 0 < length.minutes < 12 * 60:
        return None
    return replace(clock, early=clock.early - side * length.minutes)


@ZONE.form("{zone} standard|daylight? time?", "( {zone} time? )", "{zone:city} standard? time")
def _listed(scan: Scan, zone: str) -> tzinfo:
    return ZoneInfo(zone)


@ZONE.form("utc|gmt {sign} {face}")
def _utc_offset(scan: Scan, sign: int, face: Clock) -> tzinfo:
    return timezone(sign * timedelta(hours=face.hour, minutes=face.minute))


@ZONE.form("{word} time", "{area:word} / {word}")
def _city(scan: Scan, word: str, area: str | None = None) -> tzinfo | None:
    for name in _AREAS:
        if area in (None, name.lower()) and word.isascii() and len(word) < 30:
            try:
                return ZoneInfo(f"{name}/{word.title()}")
            except (KeyError, ValueError, OSError):
                continue
    return None
