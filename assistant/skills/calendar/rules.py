"""Keeps the cost of following a calendar's repeat rules small, whatever they say."""

import math
from datetime import date, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from assistant.errors import UserError
from assistant.tasks import repeats

MAX_A_DAY = 48
MAX_STEPS = 50_000

_A_DAY = {"SECONDLY": 86_400, "MINUTELY": 1_440, "HOURLY": 24}
_TIMES = ("BYHOUR", "BYMINUTE", "BYSECOND")


def check_rule(rule: str, first: date, days: int = 1) -> None:
    """Refuse a rule that repeats too often to be followed for so many days.

    Also one that never comes round, for which dateutil would search to the year 9999.
    """
    parts = dict(part.partition("=")[::2] for part in rule.upper().split(";") if part)
    times = math.prod(parts.pop(name, "").count(",") + 1 for name in _TIMES)
    if parts.get("FREQ") in _A_DAY:
        times *= math.ceil(_A_DAY[parts["FREQ"]] / max(1, int(parts.pop("INTERVAL", 1))))
        parts["FREQ"] = "DAILY"
    if times > MAX_A_DAY or times * days > MAX_STEPS:
        raise UserError("It repeats too often.")
    parts.pop("UNTIL", None)
    repeats.settle(";".join(f"{name}={value}" for name, value in parts.items()), first)


def wind_forward(entry: Any, day: date) -> None:
    """Start a series shortly before `day`, so that its past years need not be counted through."""
    rule, start, end = entry["RRULE"], entry.start, entry.end
    if "COUNT" in rule:
        return
    interval = max(1, rule.get("INTERVAL", [1])[0])
    days_behind = day.toordinal() - end.toordinal() - 1
    if rule["FREQ"][0] in ("MONTHLY", "YEARLY"):
        step = 4 * interval  # in years, so that 29 February stays itself
        shift: Any = relativedelta(years=days_behind // 366 // step * step)
    else:
        step = 7 * interval
        shift = timedelta(days_behind // step * step)
    if days_behind > 0:
        entry.pop("DURATION", None)
        entry.start, entry.end = start + shift, start + shift + (end - start)
