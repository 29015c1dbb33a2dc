"""A date given as a step from another: "+2 days", "-1 week", "3 days later"."""

import re
from datetime import date, datetime, time

from assistant.errors import UserError
from assistant.language.dates import read_when
from assistant.tasks import series
from assistant.tasks.task import Task

_LENGTH = r"(?:\d+|an?|one) ?[a-z]+"


def as_shift(words: str) -> str | None:
    """The words with their sign in front, if they are a shift."""
    words = words.strip().lower().replace("−", "-")
    if signed := re.fullmatch(r"([+-]) ?(\d+)", words):
        return f"{signed[1]}{signed[2]} days"
    if words.startswith(("+", "-")):
        return words[0] + words[1:].strip()
    if told := re.fullmatch(rf"({_LENGTH}) (later|earlier|sooner)", words):
        return f"{'+' if told[2] == 'later' else '-'}{told[1]}"
    return None


def without_sum(words: str) -> str:
    """ "Friday +2 days" as people say it."""
    parts = re.fullmatch(r"(.+) ([+-]) ?(\d+ ?(?:days?|weeks?|months?|d|w))", words, re.I)
    if parts is None:
        return words
    return f"{parts[3]} {'after' if parts[2] == '+' else 'before'} {parts[1]}"


def for_moving(task: Task, words: str, now: datetime) -> str:
    """Words that `schedule.moved` reads. It knows only steps forward."""
    shift = as_shift(words)
    if shift is None or shift.startswith("+"):
        return shift or words
    task = series.shown(task, now)
    if task.due_date is None:
        raise UserError(f'"{task.title}" has no date to move back from. Name a day.')
    start = task.due_moment(now.tzinfo) or datetime.combine(task.due_date, time(12), now.tzinfo)
    when = read_when(f"{shift[1:]} ago", start.astimezone(now.tzinfo))
    if when.time and not task.due_time:
        raise UserError(f'"{task.title}" has no time to move by {shift[1:]}. Name a time.')
    return f"{when.day} {when.time or ''}".strip()


def day_from(start: date | None, words: str, now: datetime) -> date:
    """The day that the words name. A shift counts from `start`, or else from today."""
    shift = as_shift(words)
    if shift is None:
        return read_when(words, now).day
    noon = datetime.combine(start or now.date(), time(12), now.tzinfo)
    return read_when(f"in {shift[1:]}" if shift[0] == "+" else f"{shift[1:]} ago", noon).day
