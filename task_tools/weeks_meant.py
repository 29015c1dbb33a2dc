"""Which week a move of a series' occurrence is about."""

import re
from datetime import datetime, timedelta

from assistant.language.dates import read_period, read_when
from assistant.tasks import series
from assistant.tasks.task import Task
from task_tools.occurrences import named

_WEEKDAY = r"(?:on )?\b(?P<day>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)"
_WEEK = r"\b(?:next week|the week after next)\b"
_AT = r"(?P<at>,? (?:at .+|\d\d?(?::\d\d)? ?[ap]m|morning|afternoon|evening|night))?"


def move_meant(task: Task, which: str | None, to: str, now: datetime) -> tuple[str | None, str]:
    """The words for the occurrence and for its new day. A week that one names goes for both."""
    if which:
        return which, _beside(task, which, to, now)
    week = re.search(_WEEK, to.lower())
    if week and re.search(_WEEKDAY, to.lower()):  # "to next week" alone puts the current one off
        first, last = read_period(week[0], now)
        if any(series.on_days(task, first, last, now)):
            return week[0], to
    return None, to


def _beside(task: Task, which: str, to: str, now: datetime) -> str:
    """For an occurrence that is a week or more away, "Wednesday" is not the coming one."""
    bare = re.fullmatch(_WEEKDAY + _AT, to.lower())
    if bare is None:
        return to
    old = named(task, which.removeprefix("from "), now)[0].day
    if week := re.search(_WEEK, which.lower()):
        first = read_period(week[0], now)[0]
    elif (old - now.date()).days >= 7:
        first = old - timedelta(3)
    else:
        return to
    weekday = read_when(bare["day"], now).day.weekday()
    return f"{first + timedelta((weekday - first.weekday()) % 7)}{bare['at'] or ''}"
