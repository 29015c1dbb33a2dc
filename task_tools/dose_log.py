"""Ticking off doses after the fact: one that was passed over, or all of a day's."""

import re
from datetime import date, datetime
from itertools import islice, takewhile

from msgspec.structs import replace

import database
from assistant import clock
from assistant.errors import UserError
from assistant.language.dates import DateError, read_period
from assistant.language.dates.words import CARDINALS
from assistant.language.schedule import stopped
from assistant.storage import series as stored
from assistant.tasks import occurrences, series
from assistant.tasks.occurrences import Occurrence, times_of_day
from assistant.tasks.task import Change, Task
from assistant.tasks.wording import day_words, due_words, moment_words, name, task_line
from assistant.text import plural
from assistant.toolkit import Author, Consent, Context, Filling, Receipt, tool
from task_tools.occurrences import day_meant, dose_in, moved_apart, uid_apart
from task_tools.reminding import the_series
from task_tools.targets import OpenTasks, require_open

_RECENT = 400  # occurrences and completions that are looked through
_TOOK = "[i|ive|i have] (took|taken|had|gave|given|did)"


def course(text: str, context: Context) -> Filling:
    """A series with several times a day."""
    found = the_series(re.sub(r"(?i)^(doses )?of | doses$", "", text), context)
    if isinstance(found, int) and len(times_of_day(context.numbered([found])[found])) < 2:
        return None
    return found


def how_many(text: str, context: Context) -> int | None:
    if text.isdecimal():
        return int(text)
    return CARDINALS.get(text.lower())


def day_gone(text: str, context: Context) -> str | None:
    day = _one_day(text.rstrip(".!"), context.now)
    if day and day <= context.now.date() and not dose_in(text, context.now):
        return str(day)
    return None


@tool(
    f"{_TOOK} all [of] [my|the] [<count:how_many>] <task_id:course> <day:day_gone>",
    f"{_TOOK} all <count:how_many> <task_id:course> -> day=today",
    readers={"course": course, "how_many": how_many, "day_gone": day_gone},
    writes=True,
)
def complete_doses(
    tasks: OpenTasks, day: str, author: Author, consent: Consent, count: int = 0
) -> Receipt:
    require_open(tasks)
    task, now = tasks[0], author.now
    a_day = len(times_of_day(task))
    if count and count != a_day:
        raise UserError(
            f"{name(task)} comes {plural(a_day, 'time')} a day. "
            f'Name each that you took, as in "took the morning {task.title}".'
        )
    that_day = read_period(day, now, back=True)[0]
    doses = unticked_on(task, that_day, now)
    if not doses:
        raise UserError(f"{name(task)} has none open for {day_words(that_day, now.date())}.")
    if doses[-1].start > now + series.NEARLY_TIME:
        last = moment_words(doses[-1].start, now)
        consent.require(f"{name(task)} is not due yet for {last}. Tick that off too?")
    changes: list[Change] = []
    for dose in doses:
        task = stored.open_task(task.series) or task
        if dose in series.on_days(task, dose.day, dose.day, now):
            changes += database.complete([task], author, {task.id: dose})
        else:
            changes += database.save([_record(task, dose, now)], author)
    return _receipt(changes, now)


def unticked_on(task: Task, day: date, now: datetime) -> list[Occurrence]:
    """A day's doses that are open, or that the series went past without a tick."""
    doses = [*_passed_over(task, day, now), *series.on_days(task, day, day, now)]
    return sorted(doses, key=lambda each: each.start)


def task_for(task: Task, words: str, now: datetime) -> Task:
    """The series or, if the dose that is named was moved out of it, the task that it became."""
    if not (series.runs(task) and dose_in(words, now)):
        return task
    day = _day_named(words, now)
    scheduled = [*_gone_by(task, day, now), *occurrences.on_days(task, day, day, now)]
    doses = _those_named(scheduled, words, now)
    if len(doses) == 1 and (apart := moved_apart(task, doses[0])):
        return apart
    return task


def log_passed_over(task: Task, words: str, author: Author) -> Receipt | None:
    """Record the dose that the words name, if the series has gone past it without a tick."""
    now = author.now
    if not series.runs(task):
        return None
    day = _day_named(words, now)
    if _those_named(list(series.on_days(task, day, day, now)), words, now):
        return None
    doses = _those_named(_passed_over(task, day, now), words, now)
    if len(doses) != 1:
        return None
    return _receipt(database.save([_record(task, doses[0], now)], author), now)


def _day_named(words: str, now: datetime) -> date:
    if dose := dose_in(words, now):
        return day_meant(dose, now)
    return _one_day(words, now) or now.date()


def _one_day(words: str, now: datetime) -> date | None:
    try:
        first, last = read_period(words, now, back=True)
    except DateError:
        return None
    if first == last:
        return first
    return None


def _those_named(doses: list[Occurrence], words: str, now: datetime) -> list[Occurrence]:
    if span := dose_in(words, now):
        return [each for each in doses if span.day_of(each)]
    return [each for each in doses if each.day == _one_day(words, now)]


def _gone_by(task: Task, day: date, now: datetime) -> list[Occurrence]:
    earlier = takewhile(lambda each: each.day >= day, islice(series.earlier(task, now), _RECENT))
    return [each for each in earlier if each.day == day]


def _passed_over(task: Task, day: date, now: datetime) -> list[Occurrence]:
    done = stored.done(task, _RECENT)
    if not done or day < min(each.created_at for each in done).astimezone(now.tzinfo).date():
        return []
    gone = _gone_by(task, day, now)
    ticked = {each.usual_time for each in done if each.slot_day == day}
    if not ticked <= {each.time for each in gone}:  # its times were others then
        return []
    left = (each for each in gone if each.time not in ticked and each.start <= now)
    return [each for each in left if not moved_apart(task, each)]


def _record(task: Task, dose: Occurrence, now: datetime) -> Task:
    """A completed occurrence that leaves the series where it is."""
    return replace(
        stopped(task).shifted(dose.day - (task.slot_day or dose.day), now.tzinfo),
        id=0,
        uid=uid_apart(task, f"done {dose.wall}"),
        source=None,
        status="completed",
        due_date=dose.day,
        due_time=dose.time,
        due_at=None,
        created_at=clock.utc(now),
        completed_at=clock.utc(now),
        remind_at=(),
        missed=0,
        streak=0,
    )


def _receipt(changes: list[Change], now: datetime) -> Receipt:
    """A task that was brought up and then ticked off is named once."""
    lines = []
    for task in {change.task.id: change.task for change in changes}.values():
        if task.status == "completed":
            lines.append(f"Completed {name(task)} ({due_words(task, now)})")
        else:
            lines.append(f"Added {task_line(series.shown(task, now), now)}")
    return Receipt(changes, "\n".join(lines), in_brief=True)
