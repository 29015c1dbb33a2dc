"""Where a series ends: "until March", "for 14 days", "for 3 more days", "forever"."""

import re
from datetime import date, datetime, timedelta

from assistant.errors import UserError
from assistant.language.dates import read_when
from assistant.language.dates.grammar import Scan
from assistant.language.dates.lengths import LENGTH, Length
from assistant.language.dates.words import CARDINALS
from assistant.language.schedule import as_it_stands
from assistant.tasks import occurrences
from assistant.tasks.occurrences import rule_of
from assistant.tasks.rule import MAX_COUNT
from assistant.tasks.rule_changes import ending, last_one
from assistant.tasks.task import Task
from assistant.tasks.wording import day_words, name

_NO_END = ("forever", "for ever", "indefinitely", "with no end")
_LONGER = r"\+(.+)|(?:for )?(?:another|an extra) (.+)|(?:for )?(\w+) (?:more|extra) (\w+)"
_TIMES = r"(\w+) (?:times?|doses?|sessions?|lessons?)"


def with_end(task: Task, words: str, now: datetime) -> Task | None:
    """The series with the end that the words give it. None if they say something else."""
    words, task = words.lower(), as_it_stands(task, now)
    if words in _NO_END:
        return ending(task)
    if words.startswith("until ") and not read_when(words, now).repeat:
        return _until(task, read_when(words, now).day, now)
    if longer := read_longer(words, now):
        return _extended(task, longer, now)
    if words.startswith("for ") and (amount := read_amount(words.removeprefix("for "), now)):
        return _lasting(task, amount, now)
    return None


def read_amount(words: str, now: datetime) -> Length | int | None:
    """ "2 weeks", or the number of "5 doses"."""
    if times := re.fullmatch(_TIMES, words):
        if times[1].isdecimal():
            return int(times[1])
        return {"a": 1, **CARDINALS}.get(times[1])
    length = LENGTH.read_all(Scan(words, now)) or LENGTH.read_all(Scan(f"a {words}", now))
    if length is None or length.seconds:
        return None
    return length


def read_longer(words: str, now: datetime) -> Length | int | None:
    if found := re.fullmatch(_LONGER, words):
        return read_amount(" ".join(filter(None, found.groups())), now)
    return None


def _until(task: Task, last: date, now: datetime) -> Task:
    if task.slot_day and last < task.slot_day:
        day = day_words(last, now.date())
        raise UserError(f'{name(task)} has none left by {day}. "delete {task.id}" ends it now.')
    return ending(task, until=last)


def _lasting(task: Task, amount: Length | int, now: datetime) -> Task:
    """As for a new task, twice a day for ten days is twenty doses, from the one that is open."""
    if isinstance(amount, int):
        return _counted(task, amount)
    table = occurrences.timetable_of(ending(task), now)
    first = table.anchor
    if not (table.rule.times or table.rule.step):
        return _until(task, amount.shift(max(first.date(), now.date())) - timedelta(1), now)
    end = datetime.combine(amount.shift(first.date()), first.timetz())
    return _counted(task, table.count_until(end - timedelta(minutes=1)) + 1)


def _extended(task: Task, amount: Length | int, now: datetime) -> Task:
    rule, last = rule_of(task), last_one(task, now)
    if last is None:
        raise UserError(f'{name(task)} has no end. Say "repeat {task.id} until" a day.')
    table = occurrences.timetable_of(ending(task), now)
    end = last.start.astimezone(table.anchor.tzinfo)
    if isinstance(amount, int):
        return _counted(task, table.count_until(end) + 1 + amount)
    if until := rule.end(now.tzinfo):
        return ending(task, until=amount.shift(until.date()))
    end = datetime.combine(amount.shift(end.date()), end.timetz())
    return _counted(task, table.count_until(end) + 1)


def _counted(task: Task, count: int) -> Task:
    if count > MAX_COUNT:
        raise UserError(f"That is over {MAX_COUNT:,} times, so give a last day instead.")
    return ending(task, count=count)
