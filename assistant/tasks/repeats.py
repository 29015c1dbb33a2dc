"""Repeating tasks. A series is one open task and an RRULE that is counted from that task's day."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks.task import Task
from assistant.text import clip

Rule = dict[str, str]

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
# These run on elapsed time; the others follow the wall clock.
ELAPSED = {"MINUTELY": timedelta(minutes=1), "HOURLY": timedelta(hours=1)}

_DAYS = {"DAILY": 1, "WEEKLY": 7}
_MONTHS = {"MONTHLY": 1, "YEARLY": 12}
UNITS = dict(
    zip([*ELAPSED, *_DAYS, *_MONTHS], "minute hour day week month year".split(), strict=True)
)
_LIMITS = {
    "INTERVAL": (1, 1000),
    "COUNT": (1, 10_000),
    "BYMONTH": (1, 12),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYSETPOS": (-366, 366),
}
_TIME_PARTS = ("BYHOUR", "BYMINUTE", "BYSECOND")


def month_end(day: date) -> date:
    if day.month == 12:
        return day.replace(day=31)
    return date(day.year, day.month + 1, 1) - timedelta(1)


def add_months(day: date, months: int) -> date:
    """The same day of another month, or the last day of one that is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(date(year, month + 1, 1))
    return last.replace(day=min(day.day, last.day))


def settle(rule: str, first: date) -> str:
    """A checked rule that gives the same series when it is counted from any of its occurrences."""
    try:
        parts = _pinned(_checked(rule), first)
        possible = parts["FREQ"] in ELAPSED or _comes_round(parts, first)
    except (ValueError, KeyError, IndexError):
        raise UserError(f'"{clip(rule, 60)}" is not a repeat that I can follow.') from None
    if not possible:
        raise UserError(f'The repeat "{clip(rule, 60)}" never falls on a real day.')
    return _written(parts)


def first_day(rule: str, start: date) -> date:
    """The first day of a series that is on or after `start`."""
    return next(_days(parsed(settle(rule, start)), start))


def following(task: Task, now: datetime, *, skip: bool = False) -> Task | None:
    """The task on its next occurrence that is not already past, or None if the series has ended."""
    if not task.repeat:
        return None
    rule = parsed(task.repeat)
    if task.repeat_after_done and not skip:
        upcoming = _within_limits(rule, iter([_after_completion(task, rule, now)]))
    else:
        upcoming = _occurrences(task, rule, now)
    elapsed = rule["FREQ"] in ELAPSED
    timed = elapsed or bool(task.slot_time if task.slot_date else task.due_time)
    for passed, moment in upcoming:
        if moment.timestamp() > now.timestamp() if timed else moment.date() >= now.date():
            if "COUNT" in rule:
                rule["COUNT"] = str(int(rule["COUNT"]) - passed)
            fixed = elapsed or (timed and bool(task.repeat_zone))
            local = moment.astimezone(now.tzinfo) if fixed else moment
            return replace(
                _moved(task, local.date(), local.date() - _slot_day(task, now)),
                repeat=_written(rule),
                due_time=f"{local:%H:%M}" if timed else None,
                due_at=moment.astimezone(UTC).replace(microsecond=0) if fixed else None,
            )
    return None


def moments(task: Task, after: datetime) -> Iterator[datetime]:
    """The instants of a timed series' occurrences that are later than this one and than `after`."""
    current = task.due_moment(after.tzinfo)
    if task.repeat and current and not task.repeat_after_done:
        floor = max(current.astimezone(UTC), after.astimezone(UTC))
        later = _occurrences(task, parsed(task.repeat), after)
        instants = (moment.astimezone(UTC) for _, moment in later)
        yield from (instant for instant in instants if instant > floor)


def _occurrences(task: Task, rule: Rule, now: datetime) -> Iterator[tuple[int, datetime]]:
    """The occurrences after the current one, numbered from 1. Those long past may be left out."""
    anchor = _anchor(task, now)
    rule = _pinned(rule, anchor.date())
    interval = int(rule.get("INTERVAL", 1))
    # A count needs every missed occurrence; otherwise whole turns are jumped over.
    missed = timedelta() if "COUNT" in rule else max(now - anchor - timedelta(2), timedelta())
    if rule["FREQ"] in ELAPSED:
        step = ELAPSED[rule["FREQ"]] * interval
        start = anchor.astimezone(UTC)
        later = ((start + n * step).astimezone(anchor.tzinfo) for n in count(missed // step + 1))
    else:
        day = anchor.date()
        if rule["FREQ"] in _DAYS:
            turn = timedelta(_DAYS[rule["FREQ"]] * interval)
            day += missed // turn * turn
        days = (each for each in _days(rule, day) if each > anchor.date())
        later = (datetime.combine(each, anchor.time(), anchor.tzinfo) for each in days)
    return _within_limits(rule, later)


def _within_limits(rule: Rule, later: Iterator[datetime]) -> Iterator[tuple[int, datetime]]:
    for number, moment in enumerate(later, 1):
        if "COUNT" in rule and number >= int(rule["COUNT"]):
            return
        if "UNTIL" in rule and moment > end_moment(rule["UNTIL"], moment.tzinfo):
            return
        yield number, moment


def end_moment(text: str, zone: tzinfo | None) -> datetime:
    end = datetime.fromisoformat(text if "T" in text else f"{text}T235959")
    return end if end.tzinfo else end.replace(tzinfo=zone)


def _slot_day(task: Task, now: datetime) -> date:
    return task.slot_date or task.due_date or task.deadline or now.date()


def _anchor(task: Task, now: datetime) -> datetime:
    """Where the series has the current occurrence, on the clock that the series follows."""
    clock = task.slot_time if task.slot_date else task.due_time
    local = datetime.combine(_slot_day(task, now), time.fromisoformat(clock or "00:00"), now.tzinfo)
    if task.due_at and not task.slot_date:
        local = task.due_at.astimezone(now.tzinfo)
    return local.astimezone(ZoneInfo(task.repeat_zone)) if task.repeat_zone and clock else local


def _after_completion(task: Task, rule: Rule, now: datetime) -> datetime:
    anchor, interval = _anchor(task, now), int(rule.get("INTERVAL", 1))
    today = now.astimezone(anchor.tzinfo).date()
    if rule["FREQ"] in ELAPSED:
        return (now.astimezone(UTC) + ELAPSED[rule["FREQ"]] * interval).astimezone(anchor.tzinfo)
    if "BYDAY" in rule:
        day = next(day for day in _days(rule, today) if day > today)
    elif rule["FREQ"] in _DAYS:
        day = today + timedelta(_DAYS[rule["FREQ"]] * interval)
    else:
        day = add_months(today, _MONTHS[rule["FREQ"]] * interval)
    return datetime.combine(day, anchor.time(), anchor.tzinfo)


def _moved(task: Task, day: date, shift: timedelta) -> Task:
    return replace(
        task,
        due_date=day,
        deadline=task.deadline and task.deadline + shift,
        hidden_until=task.hidden_until and task.hidden_until + shift,
        slot_date=None,
        slot_time=None,
        postponed=0,
        remind_at=(),
    )


def parsed(rule: str) -> Rule:
    pairs = rule.strip().upper().removeprefix("RRULE:").split(";")
    return dict(pair.strip().split("=") for pair in pairs if pair)


def _written(rule: Rule) -> str:
    return ";".join(f"{name}={value}" for name, value in rule.items())


def _checked(text: str) -> Rule:
    """The parts of a rule. Raises ValueError or KeyError for one that cannot be followed."""
    parts = parsed(text)
    rule = {"FREQ": parts.pop("FREQ")}
    for name, value in parts.items():
        if name in _LIMITS:
            low, high = _LIMITS[name]
            values = value.split(",") if name.startswith("BY") else [value]
            valid = all(low <= int(n) <= high and int(n) for n in values)
        elif name == "UNTIL":
            valid = bool(end_moment(value, UTC))
        elif name in _TIME_PARTS:
            valid = value.isdecimal()  # one time of day, which the task itself holds
        else:
            valid = name == "BYDAY" or (name == "WKST" and value in WEEKDAYS)
        if not valid or (name.startswith("BY") and rule["FREQ"] in ELAPSED):
            raise ValueError(name)
        if name not in _TIME_PARTS and (name, value) != ("INTERVAL", "1"):
            rule[name] = value
    if rule["FREQ"] not in UNITS:
        raise ValueError("FREQ")
    return rule


def _pinned(rule: Rule, first: date) -> Rule:
    """A rule for the 29th, 30th or 31st that takes the last day of a shorter month."""
    if rule["FREQ"] not in _MONTHS or rule.keys() & {"BYDAY", "BYSETPOS", "BYYEARDAY", "BYWEEKNO"}:
        return rule
    day = rule.get("BYMONTHDAY", str(first.day))
    if rule["FREQ"] == "YEARLY":
        leap_day = (rule.get("BYMONTH", str(first.month)), day) == ("2", "29")
        return rule | {"BYMONTH": "2", "BYMONTHDAY": "-1"} if leap_day else rule
    if day == "31" and "BYMONTH" not in rule:
        return rule | {"BYMONTHDAY": "-1"}
    if day in ("29", "30") and "BYMONTH" not in rule:
        return rule | {"BYMONTHDAY": "28,29" if day == "29" else "28,29,30", "BYSETPOS": "-1"}
    return rule


def _comes_round(rule: Rule, first: date) -> bool:
    """Whether a rule has occurrences.

    dateutil searches until the year 9999, so it is asked about a year like this one near that end.
    """
    if not any(name.startswith("BY") for name in rule):
        return True

    def shape(year: int) -> tuple[int, int]:
        return date(year, 1, 1).weekday(), date(year, 3, 1).weekday()

    year = next(year for year in range(9985, 0, -1) if shape(year) == shape(first.year))
    return next(_days(rule, first.replace(year=year)), None) is not None


def _days(rule: Rule, start: date) -> Iterator[date]:
    """The days of a series from `start`, whatever its count or end."""
    from dateutil.rrule import rrulestr

    endless = {name: value for name, value in rule.items() if name not in ("COUNT", "UNTIL")}
    series = rrulestr(_written(endless), dtstart=datetime.combine(start, time()))
    return (moment.date() for moment in series)
