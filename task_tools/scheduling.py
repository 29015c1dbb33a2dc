"""Planning the day and the week. The work is in plans/, which only these tools load."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.tasks.task import Task
from assistant.toolkit import (
    UNLISTED,
    Author,
    Caller,
    Consent,
    Noted,
    Options,
    Picks,
    Question,
    Receipt,
    Report,
    Text,
    tool,
)
from task_tools import plan_alterations, preferences
from task_tools import plan_sentences as said
from task_tools.targets import OpenTasks, Selection, require_open

NO_PLAN = 'There is no plan yet. Say "plan my day" or "plan my week".'

Words = str | None
OneTask = Annotated[list[Task] | None, Picks(advertised=int | str)]


@tool(
    *said.PLAN,
    examples=("plan my day", "plan my week"),
    readers=said.READERS,
    cues=r"(re)?plan\b|(a|my) schedule|schedule my|time.?(block|box)",
    alters=plan_alterations.of_planning,
)
def plan_time(
    author: Author,
    caller: Caller,
    now: datetime,
    period: Annotated[str, "today, this afternoon, this week, until Friday"] = "today",
    busy: Annotated[list[str] | None, "times to keep free: today 3-4, today after 5:30"] = None,
    look: Annotated[bool, "only a question: start no plan"] = False,
    afresh: Annotated[bool, UNLISTED] = False,
) -> Report:
    """Put the tasks into free time and show it, with reasons and what is late. Changes no task."""
    from assistant.storage import plans
    from task_tools.plans import making, periods, timeline, trouble

    asked = periods.period(period, now)
    since, _ = asked.on(asked.first, now.tzinfo)
    stored = plans.current()
    is_stored = stored is not None and asked.last <= max(stored.through, now.date())
    if look and is_stored:
        planned = making.made(now, asked.last, refetch=True)
    else:
        planned = making.made(now, asked.last, since=since, afresh=afresh, refetch=True)
    if busy:
        from task_tools.plans import adjusting, wishing

        wanted = [wishing.keeping_free(words, now) for words in busy]
        planned, _ = adjusting.granted(wanted, planned, author)
    report = timeline.report(planned, asked)
    if look and not is_stored:
        report = timeline.as_a_sketch(report, period)
    else:
        planned.keep()
    return trouble.with_offer(report, planned, asked, may_ask=caller is not Caller.MODEL)


@tool(
    *said.FIT,
    examples=("am I overbooked on Wednesday?", "can I fit everything in this week?"),
    readers=said.READERS,
    cues=r"over.?(book|load|commit)|fit\b|too (much|many)|enough time|on (time|track)|realistic"
    r"|workload|how (busy|full)",
)
def check_fit(
    author: Author,
    caller: Caller,
    options: Options,
    now: datetime,
    period: str = "this week",
    fix: Annotated[bool, "offer to move what is late"] = False,
) -> Report | Receipt | Question | Text:
    """Hours due against hours free, and what would be late."""
    from task_tools.plans import fit, making, moves, periods, trouble

    asked = periods.period(period, now)
    planned = making.made(now, asked.last, refetch=True)
    if not fix:
        report = fit.report(planned, asked)
        return trouble.with_offer(report, planned, asked, may_ask=caller is not Caller.MODEL)
    cheapest = trouble.cheapest(planned)
    if not (planned.plan.late or trouble.slipped(planned, asked) or cheapest):
        return Text("\n".join(["Everything fits as it is.", *planned.diary.problems]))
    if not cheapest:
        return fit.report(planned, asked)
    if options.yes and caller is Caller.USER:
        return moves.carry_out(cheapest, author)
    return replace(trouble.question(cheapest, planned), offer=False)


@tool(writes=True, asks_itself=True)
def move_dates(moves: list[dict[str, int | str | None]], author: Author) -> Receipt:
    from task_tools.plans.moves import Move, carry_out

    return carry_out(msgspec.convert(moves, list[Move]), author)


@tool(
    *said.ADJUST,
    examples=(
        "I'm running an hour late",
        "keep Thursday morning free",
        "I did 2 hours on 3",
        "pin 3 at 2pm",
    ),
    readers=said.READERS,
    cues=r"(running|hours?|min\w*) (late|behind)|(keep|leave)\b.{0,40}(free|clear)|(un)?pin\b"
    r"|\w*(day|morning|noon|week) off|block (out|off)|can work|worked|(hours?|min\w*) on\b",
    writes=True,
    sends=(),
    alters=plan_alterations.of_adjusting,
)
def adjust_plan(
    author: Author,
    now: datetime,
    late: Annotated[Words, "running late by"] = None,
    keep_free: Annotated[Words, "Thursday morning, today 2-4"] = None,
    can_work: Annotated[Words, "extra time, once"] = None,
    tasks: OneTask = None,
    at: Annotated[Words, "pin the task to this time"] = None,
    length: Annotated[Words, UNLISTED] = None,  # of the pinned block
    worked: Annotated[Words, "time spent on the task"] = None,
    day: Annotated[str, UNLISTED] = "today",  # on which it was spent
    on_time: Annotated[bool, "no longer running late"] = False,
    unpin: bool = False,
) -> Noted | Text:
    """Tell the plan what has changed. It moves as little as it can."""
    from assistant.storage import plans
    from task_tools.plans import adjusting, wishing

    wanted = []
    if (late or on_time) and plans.current() is None:
        return Text('There is no plan to move. "plan my day" makes one, from whenever you say it.')
    if late:
        wanted.append(wishing.late_by(late))
    if on_time:
        wanted.append(wishing.on_time)
    if keep_free:
        wanted.append(wishing.keeping_free(keep_free, now))
    if can_work:
        wanted.append(wishing.working(can_work, now))
    if worked:
        wanted.append(wishing.having_worked(_one_of_any(tasks), worked, day, author))
    if unpin:
        wanted.append(wishing.unpinning(_one(tasks)))
    elif at:
        wanted.append(wishing.pinning(_one(tasks), at, length, now))
    if not wanted:
        raise UserError("Give one of late, keep_free, can_work, at, worked, on_time or unpin.")
    return adjusting.adjust(wanted, tasks or [], author, now)


@tool(*said.CORRECT, readers=said.READERS, writes=True, sends=())
def correct_plan(
    author: Author,
    now: datetime,
    late: Words = None,
    keep_free: Words = None,
    was: str = "",  # what was kept free
    tasks: OneTask = None,
    worked: Words = None,
) -> Noted:
    from task_tools.plans import adjusting, correcting

    wanted = []
    if late:
        wanted.append(correcting.late_by(late))
    if keep_free:
        wanted.append(correcting.keeping_free(keep_free, was, now))
    if worked:
        wanted.append(correcting.having_worked(_one_of_any(tasks), worked, author))
    return adjusting.adjust(wanted, tasks or [], author, now)


@tool(*said.LEFT, readers=said.READERS, writes=True)
def set_time_left(tasks: OpenTasks, left: str, author: Author, now: datetime) -> Receipt:
    from task_tools.plans import wishing

    return wishing.with_time_left(_one(tasks), left, author, now)


@tool(
    *said.WHY,
    examples=("why is 3 there?", "when can I fit in 2 hours?"),
    readers=said.READERS,
    cues=r"when (will|should|can|could|am|do) i|(the|my) plan\b|planned|squeeze|fit\b.{0,40}\bin\b",
)
def explain_plan(
    now: datetime, tasks: OneTask = None, length: Annotated[Words, "with no task"] = None
) -> Text:
    """When one task is planned and why, or the first free times of some length."""
    from task_tools.plans import explaining

    if length and not tasks:
        return explaining.free_times(length, now)
    return explaining.explanation(_one(tasks), now)


@tool(*said.LOGGED, examples=("how many hours did I log this week?",), readers=said.READERS)
def time_logged(
    now: datetime, tasks: Selection = (), project: Words = None, period: str = "this week"
) -> Text:
    from task_tools.screens import logged

    if tasks:
        return logged.of_tasks(tasks, now)
    return logged.of_period(period, project, now)


@tool(*said.STOP, writes=True)
def stop_planning(author: Author) -> Noted | Text:
    from assistant.storage import plans

    if plans.current() is None:
        return Text(NO_PLAN)
    plans.drop(author)
    return Noted("The plan is cleared, and Today and the briefing go without one. No task changed.")


@tool(
    *said.SET_HOURS,
    examples=("I work 9 to 5 on weekdays", "#home hours are weekends 10 to 4"),
    readers=said.READERS,
    cues=r"(my|work\w*|office) hours|i (\w+ )?work\b|(don.t|never|only|no) (do )?work\b",
    writes=True,
)
def set_hours(
    author: Author,
    consent: Consent,
    hours: Annotated[Words, "Mon-Fri 9-12,13-18"] = None,
    project: Words = None,
    how: Literal["only", "also", "never", "reset"] | None = None,
) -> Noted | Text:
    """The weekly hours in which work is planned. With no arguments, shows them."""
    from task_tools.plans import making, weeks

    if not (hours or how):
        return show_hours(project)
    changed = weeks.changed(making.hours(), hours or "", project, how)
    return preferences.keep(
        "TASK_AGENT_HOURS", str(changed), weeks.in_words(changed), author, consent
    )


@tool(*said.SHOW_HOURS, readers=said.READERS)
def show_hours(project: Words = None) -> Text:
    from task_tools.plans import making, weeks

    return Text(weeks.in_words(making.hours(), project))


def _one(tasks: list[Task] | None) -> Task:
    task = _one_of_any(tasks)
    require_open([task])
    return task


def _one_of_any(tasks: list[Task] | None) -> Task:
    if not tasks or len(tasks) > 1:
        raise UserError("Name one task.")
    return tasks[0]
