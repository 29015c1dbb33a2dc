"""Reminders that go on until a task is done, stopping them, and those that were missed."""

import re
from datetime import datetime, timedelta
from typing import Annotated

from msgspec.structs import replace

import database
from assistant import clock
from assistant.language import slots
from assistant.language.candidates import Reader
from assistant.language.dates import DateError, read_when
from assistant.language.references import read_ids
from assistant.language.reminder_words import (
    MONTHS_BEFORE,
    ON_TIME,
    USUAL_GAP,
    nagging,
    one_by_one,
    read_ahead,
)
from assistant.language.schedule import muted
from assistant.storage import outbox
from assistant.tasks import pauses, series, wording
from assistant.tasks.names import are_one_habit
from assistant.tasks.reminders import ON_THE_DAY
from assistant.tasks.task import Task
from assistant.toolkit import Author, Context, Filling, Receipt, Text, tool
from task_tools.receipts import receipt
from task_tools.targets import OpenTasks, require_open

MISSED_LATELY = timedelta(days=7)

_KNOWN = "<task_id:known>"
_ABOUT = f"(about|of|to|for) {_KNOWN}"
_EVERY = "(every <every:gap>|hourly)"
_DONE = "(done|finished|complete|completed|taken)"
_UNTIL = (
    f"(until|till|til) ((its|it is|theyre|they are|thats) {_DONE}|{_DONE}"
    "|(i|ive|i have) (do|did|done|finish|finished|take|taken|complete|completed) [it|them|that]"
    "|i (tick|check|cross) (it|them) off|i mark it [as] done)"
)
_NAG = "(keep [on] (reminding|nagging|bugging)|nag|bug) me"
_REMINDERS = "(reminder|reminders|alerts|notifications)"
_DROP = "(cancel|delete|remove|clear|drop|get rid of)"
_REMIND = "[also] (remind me|send me a reminder|(add|set) a reminder)"

# These are among `add_task`'s.
ADD_FORMS = (
    f"(remind me|{_NAG}) <thing> [every <remind:apart>|hourly] {_UNTIL} -> remind=until done",
    f"{_NAG} <thing> [every <remind:apart>|hourly] -> remind=until done",
    f"(remind me|{_NAG}) (every <remind:apart>|hourly) <thing> {_UNTIL} -> remind=until done",
    f"{_NAG} every <remind:apart> <thing>",
    "remind me <:timed> and <remind:another>",
)
# And these among `edit_task`'s.
EDIT_FORMS = (
    f"{_REMIND} <remind:ahead> [(about|of|for|on) {_KNOWN}] -> task_id=it",
    f"{_REMIND} that <remind:that> -> task_id=it",
    f"{_REMIND} <remind:ahead> {_KNOWN} [is due]",
    f"{_REMIND} (about|of|for|on|to) {_KNOWN} <remind:ahead>",
    f"{_REMIND} <:before_its_deadline>",
    f"{_REMIND} (about|of) <task_id:open_one> <remind:when>",
    f"{_REMIND} <remind:when> (about|of) <task_id:open_one>",
    f"{_REMIND} (about|of) <task_id:open_one> <remind:twice>",
    f"{_REMIND} <remind:twice> [(about|of) <task_id:open_one>] -> task_id=it",
    f"{_REMIND} about <task_id:open_one> -> remind=on time",
    f"{_DROP} [the|my] {_REMINDERS} (for|about|of|to) <task_id:reminded> -> clear=remind",
    f"{_DROP} <task_id:reminded> {_REMINDERS} -> clear=remind",
    "change <task_id:repeat_task> to <repeat:time_alone>",
    "(move|reschedule|push|change) <:dose> to <due_date:target>",
    "(push|postpone|delay) <:dose> [back] [by] <due_date:later>",
    "(move|reschedule|push) <occurrence:whose> <task_id:single> to <due_date:when>",
    "(move|reschedule|push) <task_id:single> on <occurrence:when> to <due_date:when>",
)


def ahead(text: str, context: Context) -> str | None:
    """ "the night before", "a week before the deadline"."""
    words = text.rstrip(".!?,")
    try:
        if words.lower() == "on the day" or read_ahead(words, context.now):
            return words
        return None
    except DateError:
        if re.match(MONTHS_BEFORE, words):  # the tool counts them from the task's day
            return words
        has_a_number = re.match(r"(?i)(an?|the|one|\d\S*) ", words)
        if has_a_number and "deadline" in words.lower():  # the tool says what is wrong
            return words
        return None


def before_its_deadline(text: str, context: Context) -> Filling:
    """ "A week before the taxes deadline". A task with none has its day for one."""
    found = re.fullmatch(r"(?i)(.+ (?:before|ahead of)) (.+?)(?:['’]s)? deadline\b(.*?)[.!]?", text)
    if not found or not (task := the_one(found[2], context)):
        return None
    what = "the due date"
    if task.deadline:
        what = "the deadline"
    if words := ahead(f"{found[1]} {what}{found[3]}", context):
        return {"task_id": task.id, "remind": words}
    return None


def twice(text: str, context: Context) -> str | None:
    """ "a day before and an hour before", "on Tuesday and Friday"."""
    words = text.rstrip(".!?,")
    if len(one_by_one(words, context.now)) > 1:
        return words
    return None


def another(text: str, context: Context) -> str | None:
    """After a new task and its date: "again on Friday", "3 days before"."""
    if text.lower().startswith(("again ", "then again ", "also ")) or ahead(text, context):
        return twice(f"{ON_TIME} and {text}", context)
    return None


def reminded(text: str, context: Context) -> int | None:
    """A task that is more than its reminder, because it was given reminders of its own."""
    task = the_one(text, context)
    if task is None:
        return None
    early = task.reminders != (0,) or set(task.remind_at) - set(task.snoozes)
    if early or set(task.alerts) - {ON_THE_DAY}:
        return task.id
    return None


def mere_reminder(text: str, context: Context) -> Filling:
    if reminded(text, context):
        return None
    return slots.task(text, context)


def repeat_task(text: str, context: Context) -> int | None:
    task = the_one(text, context)
    if task and task.repeat:
        return task.id
    return None


def the_series(text: str, context: Context) -> Filling:
    """A series, also if a moved occurrence has its name. Of two series, the tool asks which."""
    tasks = context.named(text)
    if not are_one_habit(tasks) or read_ids(text):
        return repeat_task(text, context)
    first, *more = (task for task in tasks if task.repeat)
    if more:
        return text
    return first.id


def the_one(text: str, context: Context) -> Task | None:
    tasks = list(context.numbered(read_ids(text) or []).values()) or context.named(text)
    if len(tasks) == 1:
        return tasks[0]
    return None


def time_alone(text: str, context: Context) -> str | None:
    words = slots.when(text, context)
    if not isinstance(words, str):
        return None
    when = read_when(words, context.now)
    if when.names_day or when.repeat or when.instant:
        return None
    return words


def that(text: str, context: Context) -> str | None:
    """After "remind me that", where "morning" is no new task."""
    return ahead(f"that {text}", context)


def open_one(text: str, context: Context) -> str | None:
    """The name of an open task, and not just of something like one."""
    if len(context.named(text)) == 1:
        return text
    return None


def whose(text: str, context: Context) -> str | None:
    """The day in "Wednesday's"."""
    day = text.lower().replace("’", "'").removesuffix("s").removesuffix("'")
    if day == text.lower():
        return None
    return slots.period(day, context)


def skipped(text: str, context: Context) -> Filling:
    from assistant.language import doses

    return _as("day", doses.with_days(text, context))


def rested(text: str, context: Context) -> Filling:
    from assistant.language import doses

    return _as("period", doses.with_days(text, context))


def called_off(text: str, context: Context) -> Filling:
    """After "no" or "cancel", which mean a skip only for a series."""
    from assistant.language import doses

    found = doses.of_a_repeat(text, context)
    if found and found[1].lower().startswith(("until ", "till ", "til ")):
        return None  # that is a pause, which "resume" can end
    return _as("day", found)


def quieted(text: str, context: Context) -> Filling:
    from assistant.language import doses

    return _as("period", doses.of_a_repeat(text, context))


def dose(text: str, context: Context) -> Filling:
    from assistant.language import doses

    return _as("occurrence", doses.one_dose(text, context))


def some_of_it(text: str, context: Context) -> Filling:
    """ "The evening pill", "Thursday's piano"."""
    from assistant.language import doses

    return _as("occurrence", doses.of_a_repeat(text, context))


def _as(argument: str, found: tuple[Filling, str] | None) -> Filling:
    if found is None:
        return None
    return {"task_id": found[0], argument: found[1]}


def gap(text: str, context: Context) -> str | None:
    """What follows "every": "20 minutes", or "hour"."""
    return slots.duration(text, context) or slots.duration(f"a {text}", context)


def apart(text: str, context: Context) -> str | None:
    if length := gap(text, context):
        return f"every {length} until done"
    return None


_OF_TIMES = (ahead, before_its_deadline, twice, another, time_alone, that, whose, apart)
_OF_TASKS = (open_one, reminded, repeat_task, dose)
READERS: dict[str, Reader] = {reader.__name__: reader for reader in (*_OF_TIMES, *_OF_TASKS)}


@tool(
    f"{_NAG} [{_EVERY}] [{_UNTIL}] -> task_id=it",
    f"{_NAG} {_ABOUT} [{_EVERY}] [{_UNTIL}]",
    f"{_NAG} {_EVERY} {_ABOUT} [{_UNTIL}]",
    f"{_NAG} [{_ABOUT}] {_UNTIL} {_EVERY} -> task_id=it",
    f"remind me [{_ABOUT}] [again] [{_EVERY}] {_UNTIL} -> task_id=it",
    f"(keep [on] reminding|nag|remind) me [{_EVERY}] until {_KNOWN} is {_DONE}",
    examples=("keep reminding me until it's done",),
    readers={"gap": gap},
    cues=r"keep (on )?remind|nag|bug|pester|until (it|i|they|done)",
    writes=True,
)
def keep_reminding(
    tasks: OpenTasks, author: Author, every: Annotated[str, "e.g. 30 minutes"] = USUAL_GAP
) -> Receipt:
    """Go on reminding of tasks, from when they are due until they are done."""
    require_open(tasks)
    if changes := database.save([nagging(task, every) for task in tasks], author):
        return receipt(changes, author, [])
    return Receipt([], notes=["It is like that already."])


@tool(
    f"(stop|end|silence|turn off|switch off|no more) {_KNOWN} {_REMINDERS}",
    f"(stop|end|silence|no more) [the|my] {_REMINDERS} {_ABOUT}",
    f"stop (nagging|bugging|pestering) [me] [{_ABOUT}] -> task_id=it, only_nagging=true",
    examples=("stop the reminders for 3",),
    cues="stop|silence|no more|turn off|enough",
    writes=True,
)
def stop_reminders(tasks: OpenTasks, author: Author, only_nagging: bool = False) -> Receipt:
    """Stop tasks' reminders. A repeat is paused, and nothing is deleted."""
    require_open(tasks)
    quiet = [_stopped(task, only_nagging, author.now) for task in tasks]
    changes = database.save(quiet, author)
    if not changes:
        return Receipt([], notes=["It is like that already."])
    notes = [
        f'"resume {task.id}" starts it again, and "delete {task.id}" ends it for good.'
        for task in quiet
        if task.is_halted
    ]
    return Receipt(changes, notes=notes[:1])


@tool(
    f"[{slots.SHOW}|what are] [all] [my|the] missed reminders",
    "(what|which) reminders (did i miss|have i missed)",
    examples=("show missed reminders",),
    cues="missed|did i miss",
)
def missed_reminders(now: datetime) -> Text:
    """The open tasks whose reminders came late in the last week."""
    letters = outbox.missed_reminders(since=(now - MISSED_LATELY).timestamp())
    times = {letter.task_id: letter.at for letter in sorted(letters, key=lambda each: each.at)}
    tasks = [task for task in database.get(times).values() if task.status == "pending"]
    if not tasks:
        return Text("No open task has a missed reminder.")
    tasks.sort(key=lambda task: -times[task.id])
    lines = [f"Missed reminders: {len(tasks):,}"]
    for task in tasks:
        at = clock.at(times[task.id], now.tzinfo)
        lines.append(f"{wording.name(task, 70)} ({wording.moment_words(at, now)})")
    shown = [series.shown(task, now) for task in tasks]
    return Text("\n".join(lines), digest="\n".join(lines[:11]), tasks=shown)


def _stopped(task: Task, only_nagging: bool, now: datetime) -> Task:
    if only_nagging:
        return replace(task, nag=None)
    if task.repeat and (halted := pauses.paused(task, None, now)):
        return replace(halted, remind_at=(), snoozes=())
    return muted(task)
