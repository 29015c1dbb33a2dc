"""Repeats: "every other Tuesday", "monthly on the 31st", "3 days after I finish it"."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.dates.days import calendar_day
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.lengths import Length

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FREQUENCIES = {
    "minute": ("MINUTELY", 1),
    "hour": ("HOURLY", 1),
    "day": ("DAILY", 1),
    "week": ("WEEKLY", 1),
    "fortnight": ("WEEKLY", 2),
    "month": ("MONTHLY", 1),
    "quarter": ("MONTHLY", 3),
    "year": ("YEARLY", 1),
}
_WORKDAYS = "BYDAY=MO,TU,WE,TH,FR"
_EVERY = "every|each|ev|every!|ev!"


class Repeat(Struct, frozen=True):
    frequency: str
    interval: int = 1
    on: str = ""  # the BY... parts of its rule

    def rule(self, until: date | None = None, count: int | None = None) -> str:
        parts = (
            f"FREQ={self.frequency}",
            self.interval != 1 and f"INTERVAL={self.interval}",
            self.on,
            count is not None and f"COUNT={count}",
            until and f"UNTIL={until:%Y%m%d}",
        )
        return ";".join(part for part in parts if part)

    def a_day_later(self) -> "Repeat":
        """The same repeat for a time after midnight: Friday at midnight falls on Saturday."""
        if self.frequency != "WEEKLY":
            raise DateError("for a repeat after midnight, name the day that it falls on")
        days = [WEEKDAYS[n] for n in range(7) if WEEKDAYS[n - 1] in self.on]
        return replace(self, on=f"BYDAY={','.join(days)}")


WEEKDAY_RUN = Grammar[list[int]]("weekday_run")
WEEKDAY_LIST = Grammar[list[int]]("weekdays")
MONTH_DAY = Grammar[list[int]]("month_day")
DAY_LIST = Grammar[list[int]]("day_list")
ON = Grammar[Repeat]("on")  # which days, with the frequency that they imply
RATE = Grammar[Repeat]("rate")  # how often, with no days named
REPEAT = Grammar[Repeat]("repeat")


@WEEKDAY_RUN.form("{first:weekday}", "{first:plural}")
@WEEKDAY_RUN.form("{first:weekday} -|to|through|thru {last:weekday}")
def _weekday_run(scan: Scan, first: int, last: int | None = None) -> list[int]:
    size = 1 if last is None else (last - first) % 7 + 1
    return [(first + n) % 7 for n in range(size)]


@WEEKDAY_LIST.form("{head:weekday_run}", "{head:weekday_run} ,|/? and|&? {rest:weekdays}")
@DAY_LIST.form("{head:month_day}", "{head:month_day} ,? and|&? {rest:day_list}")
def _joined(scan: Scan, head: list[int], rest: list[int] | None = None) -> list[int]:
    return sorted({*head, *(rest or ())})


@MONTH_DAY.form("the? {day:nth}", "the? last day")
@MONTH_DAY.form("the? {day}", weight=Weight.TERSE)
def _month_day(scan: Scan, day: int = -1) -> list[int]:
    if day > 31 or day == 0:
        raise DateError(f"no month has a day {day}")
    return [day]


@ON.form("{weekdays}")
def on_weekdays(scan: Scan, weekdays: list[int]) -> Repeat:
    return Repeat("WEEKLY", on="BYDAY=" + ",".join(WEEKDAYS[day] for day in weekdays))


@ON.form("weekdays|workdays|week_days|work_days|working_days|business_days")
def _on_workdays(scan: Scan) -> Repeat:
    return Repeat("WEEKLY", on=_WORKDAYS)


@ON.form("weekends")
def _on_weekends(scan: Scan) -> Repeat:
    return on_weekdays(scan, [5, 6])


@ON.form("weekend")
def _once_a_weekend(scan: Scan) -> Repeat:
    return on_weekdays(scan, [5])


@ON.form("{day_list}", "day {day_list}", "the? end")
def _on_days(scan: Scan, day_list: list[int] | None = None) -> Repeat:
    days = ",".join(str(-1 if day == 31 else day) for day in day_list or [-1])
    return Repeat("MONTHLY", on=f"BYMONTHDAY={days}")


@ON.form("the? first|1st day", "the? start|beginning")
def _on_the_first(scan: Scan) -> Repeat:
    return _on_days(scan, [1])


@ON.form("the? {place} {weekday}", "the? {place} and|, {second:place} {weekday}")
def _on_nth_weekday(scan: Scan, place: int, weekday: int, second: int | None = None) -> Repeat:
    days = ",".join(f"{n}{WEEKDAYS[weekday]}" for n in (place, second) if n)
    return Repeat("MONTHLY", on=f"BYDAY={days}")


@ON.form("the? {place} {unit}")
def _on_nth_workday(scan: Scan, place: int, unit: str) -> Repeat | None:
    return Repeat("MONTHLY", on=f"{_WORKDAYS};BYSETPOS={place}") if unit == "workday" else None


@ON.form("the? {place} {weekday} of|in {month}")
def _on_weekday_of_year(scan: Scan, place: int, weekday: int, month: int) -> Repeat:
    return Repeat("YEARLY", on=f"BYMONTH={month};BYDAY={place}{WEEKDAYS[weekday]}")


@ON.form("{month} the? {day}?", "the? {day} of? {month}")
def _on_date(scan: Scan, month: int, day: int = 1) -> Repeat:
    calendar_day(2000, month, day)  # a leap year, so only days that never come are refused
    return Repeat("YEARLY", on=f"BYMONTH={month};BYMONTHDAY={day}")


@RATE.form(f"{_EVERY} single? {{unit}}", "once a|an|per|every {unit}")
@RATE.form(f"once? {_EVERY} {{number}} {{unit}}")
def _rate(scan: Scan, unit: str, number: int = 1) -> Repeat | None:
    if unit == "workday":
        return _on_workdays(scan) if number == 1 else None
    if unit not in _FREQUENCIES:
        return None
    frequency, size = _FREQUENCIES[unit]
    return Repeat(frequency, number * size)


@RATE.form(f"{_EVERY} {{nth}} {{unit}}")
def _every_nth(scan: Scan, nth: int, unit: str) -> Repeat | None:
    """Every 3rd day is an interval, but every 1st day is a day of the month."""
    return _rate(scan, unit, nth) if nth > 1 else None


@RATE.form(f"{_EVERY} other|alternate {{unit}}", "alternate {unit}")
def _every_other(scan: Scan, unit: str) -> Repeat | None:
    return _rate(scan, unit, 2)


@RATE.form(f"{_EVERY} {{length}}")
def every_length(scan: Scan, length: Length) -> Repeat | None:
    sizes = {"month": length.months, "day": length.days, "minute": length.seconds // 60}
    given = [(unit, number) for unit, number in sizes.items() if number]
    if len(given) != 1 or length.workdays or length.seconds % 60:
        return None
    unit, number = given[0]
    for small, large, size in (("month", "year", 12), ("day", "week", 7), ("minute", "hour", 60)):
        if unit == small and number % size == 0:
            return _rate(scan, large, number // size)
    return _rate(scan, unit, number)


@REPEAT.form("{often}", weight=Weight.WEAK)
@REPEAT.form("on a {often} basis", "repeat|repeats|repeating|recurring {often}")
@REPEAT.form("once {often}")
def _often(scan: Scan, often: tuple[str, int]) -> Repeat | None:
    return _rate(scan, *often)


@REPEAT.form("repeat|repeats|repeating|recurring? {rate}")
def _plain(scan: Scan, rate: Repeat) -> Repeat:
    return rate


@REPEAT.form("{often} ,? on|in {on}", "{on} {often}")
@REPEAT.form("{often} {on}", weight=Weight.WEAK)
def _often_on(scan: Scan, often: tuple[str, int], on: Repeat) -> Repeat | None:
    rate = _rate(scan, *often)
    return rate and _rate_on(scan, rate, on)


@REPEAT.form("{rate} ,? on|in? {on}", "{on} of|in? {rate}")
def _rate_on(scan: Scan, rate: Repeat, on: Repeat) -> Repeat | None:
    if rate.frequency == on.frequency and not rate.on:
        return replace(rate, on=on.on)
    return on if rate == Repeat("DAILY") and on.frequency == "WEEKLY" else None


@REPEAT.form(
    f"repeat|repeats|repeating? {_EVERY} {{on}}", f"{_EVERY} {{on}} of the|each|every month"
)
def _every(scan: Scan, on: Repeat) -> Repeat:
    return on


@REPEAT.form(f"{_EVERY} other {{on}}", "alternate|alternating {on}")
@REPEAT.form(f"{_EVERY} {{number}} {{on}}")
def _every_other_on(scan: Scan, on: Repeat, number: int = 2) -> Repeat | None:
    return replace(on, interval=number) if on.frequency == "WEEKLY" else None


@REPEAT.form("{first:plural}", "{first:plural} ,|/? and|&? {weekdays}", weight=Weight.WEAK)
def _plurals(scan: Scan, first: int, weekdays: list[int] | None = None) -> Repeat:
    return on_weekdays(scan, _joined(scan, [first], weekdays))


REPEAT.form("weekdays|workdays|week_days|working_days|business_days", weight=Weight.WEAK)(
    _on_workdays
)
REPEAT.form("weekends", weight=Weight.WEAK)(_on_weekends)


@REPEAT.form(f"{_EVERY} day except|but on? {{on}}", "daily|everyday except|but on? {on}")
def _except(scan: Scan, on: Repeat) -> Repeat | None:
    days = [n for n, code in enumerate(WEEKDAYS) if code not in on.on]
    return on_weekdays(scan, days) if on.frequency == "WEEKLY" and days else None


@REPEAT.form("twice|thrice a|per|every|each {unit}", "{number} times a|per|every|each {unit}")
@REPEAT.form("twice|thrice|bi|semi -? {often}", "{number} times {often}", "biannually|biyearly")
def _unclear(scan: Scan, **slots: object) -> Repeat:
    raise DateError('say when it repeats, like "every Monday and Thursday" or "every 12 hours"')
