"""A repeat in words."""

from datetime import UTC, date

from assistant.tasks.repeats import UNITS, WEEKDAYS, Rule, end_moment, parsed
from assistant.tasks.task import Task
from assistant.text import plural

_DAY_NAMES = dict(
    zip(WEEKDAYS, "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(), strict=True)
)
_ADVERBS = {"HOURLY": "hourly", "WEEKLY": "weekly", "MONTHLY": "monthly", "YEARLY": "yearly"}
_DAY_SETS = {"MO,TU,WE,TH,FR": "weekday", ",".join(WEEKDAYS): "day"}


def describe(task: Task) -> str:
    """A task's repeat in words: "every other Tuesday", "monthly on the last day"."""
    if not task.repeat:
        return ""
    rule = parsed(task.repeat)
    interval = int(rule.get("INTERVAL", 1))
    if task.repeat_after_done and "BYDAY" not in rule:
        words = f"{plural(interval, UNITS[rule['FREQ']])} after it is done"
    else:
        words = _schedule(rule, interval) + (
            ", from when it is done" if task.repeat_after_done else ""
        )
    if task.repeat_zone:
        words += f", {task.repeat_zone.rpartition('/')[2].replace('_', ' ')} time"
    if "COUNT" in rule:
        more = int(rule["COUNT"]) - 1
        words += f", {plural(more, 'more time')}" if more else ", for the last time"
    if "UNTIL" in rule:
        end = end_moment(rule["UNTIL"], UTC)
        words += f", until {end.day} {end:%b %Y}"
    return words


def _schedule(rule: Rule, interval: int) -> str:
    frequency, days = rule["FREQ"], _chosen_days(rule)
    every = {1: "every", 2: "every other"}.get(interval)
    months = _listed(
        [f"{date(2000, int(n), 1):%B}" for n in rule.get("BYMONTH", "").split(",") if n]
    )
    if every and days and not days.startswith("the") and (frequency == "WEEKLY" or interval == 1):
        words = f"{every} {days}"
    else:
        words = f"{every} {UNITS[frequency]}" if every else f"every {interval} {UNITS[frequency]}s"
        if interval == 1:
            words = _ADVERBS.get(frequency, words)
        words += f" on {days}" if days else ""
    return f"{words} {'of' if days.startswith('the') else 'in'} {months}" if months else words


def _chosen_days(rule: Rule) -> str:
    place = rule.get("BYSETPOS")
    if "BYDAY" in rule:
        codes = rule["BYDAY"].split(",")
        days = _DAY_SETS.get(rule["BYDAY"]) or _listed(
            [f"{_places(code[:-2])} {_DAY_NAMES[code[-2:]]}".strip() for code in codes]
        )
        if "BYMONTHDAY" in rule:
            return f"the {_places(rule['BYMONTHDAY'])} if it is a {days}"
        return f"the {_places(place)} {days}" if place else f"the {days}" if codes[0][:-2] else days
    if "BYMONTHDAY" in rule:
        numbers = rule["BYMONTHDAY"].rpartition(",")[2] if place == "-1" else rule["BYMONTHDAY"]
        return f"the {_places(numbers)}{' day' if '-' in numbers else ''}"
    if "BYYEARDAY" in rule:
        return f"the {_places(rule['BYYEARDAY'])} day"
    return ""


def _places(numbers: str) -> str:
    ordered = sorted((int(n) for n in numbers.split(",") if n), key=lambda n: (n < 0, n))
    return _listed([_ordinal(n) for n in ordered])


def _ordinal(n: int) -> str:
    if n < 0:
        return "last" if n == -1 else f"{_ordinal(-n)} last"
    return (
        f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
    )


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
