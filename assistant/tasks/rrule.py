"""A rule as RFC 5545 text, which is how it is stored, exported and synced.

An RRULE gives times as every pairing of its hours and minutes. For 8:00 and 20:30 that is four
times a day, so BYSETPOS picks the two that are meant. A `Rule` holds just the times.
"""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from functools import lru_cache

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks.rule import (
    MAX_COUNT,
    MAX_INTERVAL,
    Frequency,
    Rule,
    Weekday,
    in_order,
    weekdays_in_order,
)
from assistant.text import clip

_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_MAX_POSITION = 366


@lru_cache(maxsize=4096)
def read_rule(text: str, start: time | None = None) -> Rule:
    """The rule in an RRULE. `start` supplies the hour or minute that a list of times leaves out."""
    try:
        pairs = text.strip().upper().removeprefix("RRULE:").split(";")
        return _rule(dict(pair.strip().split("=") for pair in pairs if pair), start)
    except (ValueError, KeyError, OverflowError):
        raise UserError(f'"{clip(text, 60)}" is not a repeat that I can follow.') from None


def write_rule(rule: Rule) -> str:
    """The RRULE of a rule. Raises UserError for the few that the standard can't hold."""
    hours = sorted({each.hour for each in rule.times})
    minutes = sorted({each.minute for each in rule.times})
    parts = {"FREQ": rule.frequency.name}
    if rule.interval != 1:
        parts["INTERVAL"] = str(rule.interval)
    parts |= {
        "BYMONTH": _joined(rule.months),
        "BYWEEKNO": _joined(rule.week_numbers),
        "BYYEARDAY": _joined(rule.year_days),
        "BYMONTHDAY": _joined(rule.month_days),
        "BYDAY": _joined(f"{place or ''}{_DAY_CODES[day]}" for day, place in rule.weekdays),
        "BYHOUR": _joined(hours),
        "BYMINUTE": _joined(minutes),
        "BYSETPOS": _joined(_set_positions(rule, _pairings(hours, minutes))),
    }
    if rule.week_start:
        parts["WKST"] = _DAY_CODES[rule.week_start]
    if rule.count:
        parts["COUNT"] = str(rule.count)
    if rule.until:
        parts["UNTIL"] = _written_end(rule.until)
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def _rule(parts: dict[str, str], start: time | None) -> Rule:
    frequency = Frequency[parts.pop("FREQ")]
    if Rule(frequency).step and any(name.startswith("BY") for name in parts):
        raise ValueError("elapsed time has no days or times to choose from")
    rule = Rule(
        frequency,
        interval=_number(parts.pop("INTERVAL", "1"), 1, MAX_INTERVAL),
        months=_numbers(parts.pop("BYMONTH", None), 1, 12),
        week_numbers=_numbers(parts.pop("BYWEEKNO", None), -53, 53),
        year_days=_numbers(parts.pop("BYYEARDAY", None), -366, 366),
        month_days=_numbers(parts.pop("BYMONTHDAY", None), -31, 31),
        positions=_numbers(parts.pop("BYSETPOS", None), -_MAX_POSITION, _MAX_POSITION),
        week_start=_DAY_CODES.index(parts.pop("WKST", "MO")),
    )
    if "BYDAY" in parts:
        weekdays = (_weekday(code, frequency) for code in parts.pop("BYDAY").split(","))
        rule = replace(rule, weekdays=weekdays_in_order(weekdays))
    if "COUNT" in parts:
        rule = replace(rule, count=_number(parts.pop("COUNT"), 1, MAX_COUNT))
    if "UNTIL" in parts:
        rule = replace(rule, until=_end(parts.pop("UNTIL")))
    hours = _numbers(parts.pop("BYHOUR", None), 0, 23)
    minutes = _numbers(parts.pop("BYMINUTE", None), 0, 59)
    seconds = _numbers(parts.pop("BYSECOND", None), 0, 60)
    if parts or len(seconds) > 1:
        raise ValueError("a part that can't be followed")
    if len(hours) < 2 and len(minutes) < 2:
        return rule
    if start:
        hours, minutes = hours or (start.hour,), minutes or (start.minute,)
    return _with_times(rule, _pairings(hours, minutes))


def _number(text: str, low: int, high: int) -> int:
    number = int(text)
    counts_from_either_end = low < 0  # and so has no 0
    if not low <= number <= high or (counts_from_either_end and number == 0):
        raise ValueError(text)
    return number


def _numbers(text: str | None, low: int, high: int) -> tuple[int, ...]:
    if text is None:
        return ()
    return in_order(_number(each, low, high) for each in text.split(","))


def _weekday(code: str, frequency: Frequency) -> Weekday:
    day, place = _DAY_CODES.index(code[-2:]), code[:-2]
    if place and frequency in (Frequency.MONTHLY, Frequency.YEARLY):
        return Weekday(day, _number(place, -53, 53))
    return Weekday(day)


def _end(text: str) -> date | datetime:
    if "T" not in text:
        return date.fromisoformat(text)
    moment = datetime.fromisoformat(text)
    if moment.tzinfo:
        return moment.astimezone(UTC)
    return moment


def _written_end(until: date | datetime) -> str:
    if not isinstance(until, datetime):
        return until.isoformat().replace("-", "")
    if until.tzinfo:
        return f"{until.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return f"{until:%Y%m%dT%H%M%S}"


def _joined(values: Iterable[int | str]) -> str:
    return ",".join(map(str, values))


def _pairings(hours: Iterable[int], minutes: Iterable[int]) -> list[time]:
    return [time(hour, minute) for hour in hours for minute in minutes]


def _with_times(rule: Rule, pairings: list[time]) -> Rule:
    """A rule whose positions counted times, as one with times whose positions count days."""
    if not pairings:
        raise ValueError("its times depend on a start that was not given")
    if not rule.positions:
        return replace(rule, times=tuple(pairings))
    by_day: dict[int, set[time]] = {}
    for position in rule.positions:
        if position > 0:
            days_before, index = divmod(position - 1, len(pairings))
            day = days_before + 1
        else:
            day, index = divmod(position, len(pairings))
        by_day.setdefault(day, set()).add(pairings[index])
    times, *others = by_day.values()
    if len(times) < 2 or any(other != times for other in others):
        raise ValueError("its days have different times")
    days = in_order(by_day)
    if days == _all_positions(rule):
        days = ()
    return replace(rule, times=tuple(sorted(times)), positions=days)


def _set_positions(rule: Rule, pairings: list[time]) -> tuple[int, ...]:
    """BYSETPOS, which counts every pairing on every day of a turn."""
    if not rule.times:
        return rule.positions
    if not rule.positions and len(rule.times) == len(pairings):
        return ()  # every pairing is wanted
    indexes = [pairings.index(each) for each in rule.times]
    positions: list[int] = []
    for day in rule.positions or _all_positions(rule):
        if day > 0:
            first = (day - 1) * len(pairings) + 1
        else:  # counted from the end
            first = day * len(pairings)
        positions += [first + index for index in indexes]
    if max(map(abs, positions)) > _MAX_POSITION:
        raise UserError("That is more different times than a repeat can hold.")
    return in_order(positions)


def _all_positions(rule: Rule) -> tuple[int, ...]:
    """A position for each day that one turn of a rule could hold."""
    return tuple(range(1, _most_days_in_a_turn(rule) + 1))


def _most_days_in_a_turn(rule: Rule) -> int:
    if rule.frequency is Frequency.DAILY:
        return 1
    if rule.frequency is Frequency.WEEKLY:
        named_days = rule.weekdays or rule.month_days or rule.year_days
        return max(len(named_days), 1)
    if rule.year_days:
        return len(rule.year_days)
    if rule.week_numbers:
        return 7 * (len(rule.week_numbers) + 1)
    if rule.frequency is Frequency.YEARLY:
        return _most_days_in_a_month(rule) * (len(rule.months) or 12)
    return _most_days_in_a_month(rule)


def _most_days_in_a_month(rule: Rule) -> int:
    if rule.month_days:
        return len(rule.month_days)
    if rule.weekdays:
        return sum(1 if weekday.place else 5 for weekday in rule.weekdays)
    return 1
