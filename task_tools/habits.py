"""Pausing and resuming repeats, and the record of when things were done."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated

from msgspec.structs import replace

import database
from assistant.errors import UserError
from assistant.language import slots
from assistant.language.candidates import Reader
from assistant.language.dates import read_period
from assistant.language.references import THIS_ONE, read_ids
from assistant.language.reminder_words import without_snoozes
from assistant.language.shifts import as_shift, day_from
from assistant.policy.picking import candidates
from assistant.storage import series as stored
from assistant.storage import views
from assistant.tasks import names, pauses, series, track_record
from assistant.tasks.occurrences import advanced, own, times_of_day
from assistant.tasks.task import MAX_ID, Task, start_of
from assistant.tasks.view import View
from assistant.tasks.wording import day_words, name, occurrence_words
from assistant.text import clip
from assistant.toolkit import (
    UNLISTED,
    Author,
    Context,
    DateWords,
    Filling,
    Focus,
    Receipt,
    Text,
    tool,
)
from task_tools import reminding
from task_tools.occurrences import (
    day_meant,
    dose_in,
    leaving_out,
    moved_apart,
    named,
    spans_for,
    what_is_left_out,
    with_skips_undone,
)
from task_tools.targets import OpenTasks, require_open

if TYPE_CHECKING:
    from assistant.language.spans import Span

_KNOWN = "<task_id:known>"
_REMINDERS = "(reminder|reminders|alerts|notifications)"
# "Did I take my pill?" is about the task "pills", but "did I buy pills?" is not.
_LIGHT_VERBS = frozenset(
    "take took taken do did done have had give gave given go went gone been get got use used "
    "finish finished complete completed remember pay paid".split()
)
_MOST_TOLD = 5
_RECENT = 400  # completions that are looked through


def span(text: str, context: Context) -> str | None:
    from assistant.language.doses import spans_in

    if spans_in(text, context.now):
        return text.rstrip(".!")
    return None


def up_to(text: str, context: Context) -> str | None:
    if text.lower().startswith(("until ", "till ", "til ")):
        return span(text, context)
    return None


def a_while(text: str, context: Context) -> str | None:
    """Unlike "on Friday", which after "stop" is the end of a series."""
    if text.lower().startswith(("for ", "over ", "during ")):
        return span(text, context)
    return up_to(text, context)


def at_rest(text: str, context: Context) -> int | None:
    """A paused series. Any other that "is back on Friday" may be moving there."""
    task = reminding.the_one(text, context)
    if task and task.is_paused(context.now.date()):
        return task.id
    return None


def habit(text: str, context: Context) -> str | None:
    """The name of something that is or was on the list."""
    text = text.rstrip("?.!")
    for words in _ways_to_name(text):
        if slots.pointed(words, context) or context.knows(words):
            return words
    return None


def habit_dose(text: str, context: Context) -> Filling:
    """ "Take my morning pill", "take the 9pm pill yesterday"."""
    for words in _ways_to_name(text):
        found = reminding.dose(words, context)
        if isinstance(found, dict):
            return {"name": found["task_id"], "period": found["occurrence"]}
    return None


def past(text: str, context: Context) -> str | None:
    return slots.period(text.rstrip("?"), context)


_OF_A_PAUSE: tuple[Reader, ...] = (
    span,
    a_while,
    up_to,
    reminding.rested,
    reminding.quieted,
)


@tool(
    f"(pause|suspend) {_KNOWN} [{_REMINDERS}]",
    f"(pause|suspend) [the] {_REMINDERS} (for|about|on) ({_KNOWN}|<:rested>)",
    "(pause|suspend) <:rested>",
    f"put {_KNOWN} on (hold|pause) [<period:span>]",
    f"(stop|no) {_KNOWN} [{_REMINDERS}] <period:a_while>",
    f"(stop|no|no more|turn off|mute) [the|my] {_REMINDERS} (for|about) {_KNOWN} <period:span>",
    f"(stop|no|no more|turn off|mute|silence) {_KNOWN} {_REMINDERS} <period:span>",
    "(mute|silence|hold off on|stop reminding me (about|of|to [take])) <:quieted>",
    f"skip {_KNOWN} <period:up_to>",
    examples=("pause 3 until February", "pause 3 next week"),
    readers={each.__name__: each for each in _OF_A_PAUSE},
    cues="paus|suspend|on hold|break from|for a while|away",
    writes=True,
)
def pause_task(
    tasks: OpenTasks,
    author: Author,
    until: Annotated[DateWords, "the day it starts again, if said"] = None,
    period: Annotated[str | None, "or the days off, as said"] = None,
) -> Receipt:
    """Pause repeating tasks and their reminders."""
    require_open(tasks)
    now = author.now
    words = _pause_words(period, until, now)
    paused = [_paused(task, words, now) for task in tasks]
    changes = database.reschedule(paused, author, afresh=True)
    if not changes:
        return Receipt([], notes=["It is paused already."])
    if not words:
        return Receipt(changes, notes=[f'"resume {tasks[0].id}" starts it again.'])
    pairs = zip(tasks, paused, strict=True)
    lines = [f"Paused {what_is_left_out(*pair, now)}" for pair in pairs]
    note = f'"resume {tasks[0].id}" ends the pause.'
    return Receipt(changes, "\n".join(lines), notes=[note], in_brief=True)


@tool(
    f"(resume|unpause|restart|reactivate) {_KNOWN} [{_REMINDERS}]",
    f"(resume|unpause|restart) [the] {_REMINDERS} (for|about|on) {_KNOWN}",
    f"(start|turn on) {_KNOWN} ({_REMINDERS} [again]|again)",
    "(resume|unpause|restart) <task_id:the_series> [from] <day:when>",
    "start <task_id:the_series> again [from] <day:when>",
    "<task_id:the_series> (resumes|restarts|starts again) [from] <day:when>",
    "<task_id:at_rest> (is|are) back on <day:when>",
    examples=("resume 3",),
    readers={"at_rest": at_rest, "the_series": reminding.the_series},
    cues="resum|unpaus|restart|again|back on",
    writes=True,
)
def resume_task(
    tasks: OpenTasks, author: Author, day: Annotated[str | None, UNLISTED] = None
) -> Receipt:
    """Start paused or muted tasks again."""
    require_open(tasks)
    if day:
        return _resume_on(tasks, day, author)
    resumed = [_resumed(task, author.now) for task in tasks]
    changes = database.reschedule(resumed, author, afresh=True)
    if not changes:
        return Receipt([], notes=["It is not paused."])
    return Receipt(changes)


@tool(
    "(did|have) i [already|remember to] <name:habit> [<period:past>] [yet|already] -> whether=true",
    "(did|have) i [already|remember to] <:habit_dose> [yet|already] -> whether=true",
    "(when did i|when have i) last <name:habit>",
    "when did i <name:habit> last",
    "(when was|whens) the last time [that] i <name:habit>",
    "how long (has it been|is it) since i [last] <name:habit>",
    "when (was|were) <name:habit> last (done|taken)",
    "[whats|what is|what are|hows|how is|how long is|show [me]] [my] (streak|streaks) -> name=*",
    "[whats|what is|hows|how is|how long is|show [me]] <name:habit> streak [going]",
    "[whats|what is|show [me]] [my|the] streak (for|on|of|with) <name:habit>",
    "how many (days|times) in a row (have|did) i <name:habit>",
    examples=("when did I last do 3?", "did I do 3 today?"),
    readers={"habit": habit, "past": past, "habit_dose": habit_dose},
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
    days, dose = None, dose_in(period, now)
    if dose:
        days = day_meant(dose, now), day_meant(dose, now)
    elif period:
        days = read_period(period, now, back=True)
    lines, told = [], []
    for open_task, done in _histories(str(name), focus, now)[:_MOST_TOLD]:
        here = None
        if open_task:
            here = series.shown(open_task, now)
        subject = here or done[0]
        unticked = []
        if dose and len(times_of_day(subject)) > 1:  # "this morning" is about the morning's alone
            done = [task for task in done if _is_that_dose(task, dose, now)]
            if not _is_that_dose(subject, dose, now):
                here = None
        elif days or whether:
            unticked = track_record.unticked(subject, here, done, days, now)
        line = track_record.account(subject, here, done, days, now)
        if days or whether:
            verdict = track_record.verdict(here, done, days, now, unticked)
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


def _is_that_dose(task: Task, dose: "Span", now: datetime) -> bool:
    """One that was moved is still the dose that it was."""
    usual = replace(task, due_date=task.slot_day, due_time=task.usual_time, due_at=None)
    occurrence = own(usual, now)
    return occurrence is not None and dose.day_of(occurrence) == day_meant(dose, now)


def _pause_words(period: str | None, until: str | None, now: datetime) -> str:
    if not until:
        return period or ""
    if as_shift(until):
        until = str(day_from(now.date(), until, now))
    if re.match(r"(?i)(for|from|over|during|through|until|till) ", until):
        return f"{period or ''} {until}".strip()  # it says for itself which days it means
    return f"{period or ''} until {until}".strip()


def _paused(task: Task, words: str, now: datetime) -> Task:
    if not task.repeat:
        raise UserError(
            f'{name(task)} does not repeat. Say "move {task.id} to" a day, '
            f'or "no reminder for {task.id}".'
        )
    if not words:
        later = pauses.paused(without_snoozes(task), None, now)
    elif until := _end_of_rest(task, words, now):
        later = pauses.paused(without_snoozes(task), until, now)
    elif "COUNT=" in task.repeat:
        raise UserError(
            f"{name(task)} comes a set number of times, which only a pause from now can keep. "
            f'Pause it on the day, or say "skip {task.id} {words}" to do without those.'
        )
    else:
        later = leaving_out(task, named(task, words, now, whole_parts=True), now)
    if later is None:
        raise UserError(f'{name(task)} ends before then. "delete {task.id}" ends it now.')
    return later


def _end_of_rest(task: Task, words: str, now: datetime) -> datetime | None:
    """When the series goes on, if the words take in all that it has from now until then."""
    span, *more = spans_for(task, words, now)
    if span.names_only_a_dose:
        raise UserError(
            f'Say for how long, as in "pause {task.id} {words} until Friday". '
            "To drop one of its times for good, change it to a rule with only the others."
        )
    if more or span.doses or span.count or span.is_open_ended:
        return None
    if span.end <= now.replace(tzinfo=None):
        raise UserError(f'A pause "{words}" would be over already.')
    if task.is_paused(now.date()) and span.start.date() <= now.date():
        return span.end  # in place of the pause that it has
    here = next(pauses.still_open(task, now), None)
    if task.is_halted or here is None or span.start > max(here.wall, start_of(now.date())):
        return None
    put_off = own(task, now)
    if here.wall >= span.end or (put_off and put_off.wall >= span.end):
        return None
    return span.end


def _resumed(task: Task, now: datetime) -> Task:
    whole = with_skips_undone(task, now)
    if not task.is_paused(now.date()):
        if task.reminders or whole != task:
            return whole
        return replace(task, reminders=(0,))
    going = pauses.resumed(whole, now)
    if going is None:
        raise UserError(f"{name(task)} ended while it was paused. Give it a new repeat.")
    return going


def _resume_on(tasks: list[Task], words: str, author: Author) -> Receipt:
    now = author.now
    start = spans_for(tasks[0], f"from {words.removeprefix('from ')}", now)[0].start
    since = max(start.replace(tzinfo=now.tzinfo), now)
    resumed = [_resumed_from(task, since, now) for task in tasks]
    changes = database.reschedule(resumed, author, afresh=True)
    if not changes:
        day = day_words(since.date(), now.date())
        remedy = f'For none until then, say "pause {tasks[0].id} until {day}".'
        return Receipt([], notes=[f"Nothing is left out from {day} on. {remedy}"])
    lines = []
    for task in resumed:
        first = next(series.on_days(task, since.date(), date.max, now), None)
        if first is None:
            raise UserError(f"{name(task)} ends before then. Give it a new repeat.")
        lines.append(f"{name(task)} starts again on {occurrence_words(task, [first], now)}.")
    return Receipt(changes, "\n".join(lines), in_brief=True)


def _resumed_from(task: Task, since: datetime, now: datetime) -> Task:
    """Whether it was paused or skipped, it has none until then that it lacks now, and all after."""
    if task.is_paused(now.date()):
        return _paused(with_skips_undone(task, since), f"until {since:%Y-%m-%d}", now)
    if series.runs(task) and not task.slot_date:
        task = _wound_back(task, since, now)
    return with_skips_undone(task, since)


def _wound_back(task: Task, since: datetime, now: datetime) -> Task:
    """A skip of the current occurrence leaves no mark, so the rule says which there were."""
    done = [own(last, now) for last in stored.done(task, 1)]
    floor = max([since, *(each.start + timedelta(seconds=1) for each in done if each)])
    skipped = list(takewhile(lambda each: each.start >= floor, series.earlier(task, now)))
    skipped = list(takewhile(lambda each: not moved_apart(task, each), skipped))
    if not skipped:
        return task
    return advanced(task, skipped[-1], -len(skipped), now)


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
    # A "No" about a namesake that has yet to begin would pass for one about today's dose.
    begun = [(task, done) for task, done in histories if done or not _is_for_later(task, now)]
    if words != "*" and begun:
        histories = begun
    if not histories:
        raise UserError(f'Nothing called "{clip(words, 60)}" is open or was completed.')
    return histories


def _is_for_later(task: Task | None, now: datetime) -> bool:
    return bool(task and task.repeat and task.day and task.day > now.date())


def _named(words: str, focus: Focus, now: datetime) -> Sequence[Task]:
    if words == "*":  # "what's my streak?"
        habits = views.page(View(only="repeating"), now, _RECENT)
        if not habits:
            raise UserError("Nothing on the list repeats, so there is no streak yet.")
        return sorted(habits, key=lambda task: -series.shown(task, now).streak)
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
