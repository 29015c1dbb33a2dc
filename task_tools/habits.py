"""Pausing and resuming repeats, and the record of when things were done."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.dates import read_period
from assistant.language.references import THIS_ONE, read_ids
from assistant.language.reminder_words import without_snoozes
from assistant.language.shifts import day_from
from assistant.policy.picking import candidates
from assistant.storage import series as stored
from assistant.tasks import names, pauses, series, track_record
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.task import MAX_ID, Task
from assistant.tasks.wording import day_words, name
from assistant.text import clip
from assistant.toolkit import UNLISTED, Author, Context, DateWords, Focus, Receipt, Text, tool
from task_tools.occurrences import is_in, part_of_day
from task_tools.targets import OpenTasks, require_open

_KNOWN = "<task_id:known>"
_REMINDERS = "(reminder|reminders|alerts|notifications)"
# "Did I take my pill?" is about the task "pills", but "did I buy pills?" is not.
_LIGHT_VERBS = frozenset(
    "take took taken do did done have had give gave given go went gone been get got use used "
    "finish finished complete completed remember".split()
)
_MOST_TOLD = 5
_RECENT = 400  # completions that are looked through


def length(text: str, context: Context) -> str | None:
    if slots.duration(text, context):
        return f"in {text}"
    return None


def habit(text: str, context: Context) -> str | None:
    """The name of something that is or was on the list."""
    text = text.rstrip("?.!")
    for words in _ways_to_name(text):
        if slots.pointed(words, context) or context.knows(words):
            return words
    return None


def past(text: str, context: Context) -> str | None:
    return slots.period(text.rstrip("?"), context)


@tool(
    f"(pause|suspend) {_KNOWN} [{_REMINDERS}] [(until|till|til) <until:when>|for <until:length>]",
    f"(pause|suspend) [the] {_REMINDERS} (for|about|on) {_KNOWN} [(until|till) <until:when>]",
    f"put {_KNOWN} on (hold|pause) [(until|till) <until:when>|for <until:length>]",
    f"(skip|stop|no) {_KNOWN} [{_REMINDERS}] ((until|till) <until:when>|for <until:length>)",
    examples=("pause 3 until February",),
    readers={"length": length},
    cues="paus|suspend|on hold|break from|for a while|away",
    writes=True,
)
def pause_task(
    tasks: OpenTasks,
    author: Author,
    until: Annotated[DateWords, "the day it starts again, if said"] = None,
) -> Receipt:
    """Pause repeating tasks and their reminders."""
    require_open(tasks)
    now = author.now
    day = None
    if until:
        day = day_from(now.date(), until, now)
    if day and day <= now.date():
        raise UserError(f"A pause until {day_words(day, now.date())} would be over already.")
    paused = [_paused(task, day, now) for task in tasks]
    changes = database.reschedule(paused, author, afresh=True)
    if not changes:
        return Receipt([], notes=["It is paused already."])
    if day:
        return Receipt(changes, notes=[f'"resume {tasks[0].id}" starts it again sooner.'])
    return Receipt(changes, notes=[f'"resume {tasks[0].id}" starts it again.'])


@tool(
    f"(resume|unpause|restart|reactivate) {_KNOWN} [{_REMINDERS}]",
    f"(resume|unpause|restart) [the] {_REMINDERS} (for|about|on) {_KNOWN}",
    f"(start|turn on) {_KNOWN} ({_REMINDERS} [again]|again)",
    examples=("resume 3",),
    cues="resum|unpaus|restart|again|back on",
    writes=True,
)
def resume_task(tasks: OpenTasks, author: Author) -> Receipt:
    """Start paused or muted tasks again."""
    require_open(tasks)
    resumed = [_resumed(task, author.now) for task in tasks]
    changes = database.reschedule(resumed, author, afresh=True)
    if not changes:
        return Receipt([], notes=["It is not paused."])
    return Receipt(changes)


@tool(
    "(did|have) i [already|remember to] <name:habit> [<period:past>] [yet|already] -> whether=true",
    "(when did i|when have i) last <name:habit>",
    "when did i <name:habit> last",
    "(when was|whens) the last time [that] i <name:habit>",
    "how long (has it been|is it) since i [last] <name:habit>",
    "when (was|were) <name:habit> last (done|taken)",
    "[whats|what is|hows|how is|how long is|show [me]] <name:habit> streak [going]",
    "[whats|what is|show [me]] [my|the] streak (for|on|of|with) <name:habit>",
    "how many (days|times) in a row (have|did) i <name:habit>",
    examples=("when did I last do 3?", "did I do 3 today?"),
    readers={"habit": habit, "past": past},
    cues="did i|have i|last time|when did|streak|in a row|how long",
)
def when_done(
    name: Annotated[int | str, "a task's id or title words"],
    focus: Focus,
    now: datetime,
    period: Annotated[str | None, "to ask whether it was done then: today, this week"] = None,
    whether: Annotated[bool, UNLISTED] = False,
) -> Text:
    """When a task or habit was last done, its streak, and whether it is still to do."""
    days, part = None, None
    if period:
        days, part = read_period(period, now, back=True), part_of_day(period)
    lines, told = [], []
    for open_task, done in _histories(str(name), focus, now)[:_MOST_TOLD]:
        here = None
        if open_task:
            here = series.shown(open_task, now)
        subject = here or done[0]
        if part and len(times_of_day(subject)) > 1:  # "this morning" is about the morning's alone
            done = [task for task in done if is_in(part, task.due_time)]
            if not is_in(part, subject.due_time):
                here = None
        line = track_record.account(subject, here, done, days, now)
        if days or whether:
            verdict = track_record.verdict(here, done, days, now)
            if verdict == "No." and _was_moved_past(open_task, done, days, now):
                verdict = "Can't tell: it was moved on elsewhere, and some apps record no tick."
            line = f"{verdict} {line}"
        lines.append(line.strip())
        told.append(subject)
    return Text("\n".join(lines), tasks=told)


def _was_moved_past(
    open_task: Task | None, done: list[Task], days: track_record.Period | None, now: datetime
) -> bool:
    days = days or (now.date(), now.date())
    later = [task for task in (open_task, *done) if task and task.day and task.day > days[0]]
    return track_record.is_unknown(done, stored.moves_by_sync(later), days, now)


def _paused(task: Task, until: date | None, now: datetime) -> Task:
    if not task.repeat:
        raise UserError(
            f'{name(task)} does not repeat. Say "move {task.id} to" a day, '
            f'or "no reminder for {task.id}".'
        )
    later = pauses.paused(without_snoozes(task), until, now)
    if later is None:
        raise UserError(f'{name(task)} ends before then. "delete {task.id}" ends it now.')
    return later


def _resumed(task: Task, now: datetime) -> Task:
    if not task.paused_on:
        if task.reminders:
            return task
        return replace(task, reminders=(0,))
    going = pauses.resumed(task, now)
    if going is None:
        raise UserError(f"{name(task)} ended while it was paused. Give it a new repeat.")
    return going


def _ways_to_name(words: str) -> list[str]:
    verb, _, rest = words.partition(" ")
    if verb.lower() in _LIGHT_VERBS and rest:
        return [words, rest]
    return [words]


def _histories(words: str, focus: Focus, now: datetime) -> list[tuple[Task | None, list[Task]]]:
    """For each thing that the words name: its open task, and its completions, latest first."""
    groups: dict[str, list[Task]] = {}
    for task in _named(words, focus, now):
        groups.setdefault(task.series or names.key_words(task.title), []).append(task)
    histories = []
    for tasks in groups.values():
        first = tasks[0]
        if first.series:
            histories.append((stored.open_task(first.series), stored.done(first, _RECENT)))
            continue
        done = [task for task in tasks if task.completed_at and task.status == "completed"]
        done.sort(key=lambda task: task.completed_at or now, reverse=True)
        histories.append((next((task for task in tasks if task.status == "pending"), None), done))
    histories = [(open_task, done) for open_task, done in histories if open_task or done]
    if not histories:
        raise UserError(f'Nothing called "{clip(words, 60)}" is open or was completed.')
    return histories


def _named(words: str, focus: Focus, now: datetime) -> Sequence[Task]:
    for way in _ways_to_name(words):
        if way.lower() in THIS_ONE:
            ids = list(focus.pointers.it)
        else:
            ids = read_ids(way) or []
        if ids:
            return list(database.get(number for number in ids if number < MAX_ID).values())
        found = [*candidates(way, "pending", now), *candidates(way, "completed", now)]
        if best := names.best_fits(way, found):
            return best
    return []
