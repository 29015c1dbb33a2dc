"""Why a task is where it is in the plan, or why it is not there."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from assistant.language.schedule import minutes_in
from assistant.planning import following
from assistant.planning.plan import Why
from assistant.planning.wording import blocks_words, late_words, length_words, weekday_words
from assistant.planning.work import Work, work_of
from assistant.storage import plans, projects
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.time_words import hours_words, time_words
from assistant.tasks.wording import name
from assistant.toolkit import Text
from task_tools.plans import making
from task_tools.plans.making import Planned

_MOST_BLOCKERS = 4
_MOST_GAPS = 3

_BECAUSE = {
    Why.TIMED: "It has that time of its own, and plans leave it there.",
    Why.PINNED: 'You put it there. "unpin {id}" lets it move.',
    Why.REPEAT: "It repeats on that day.",
    Why.DATED: "It is due {day}.",
    Why.EARLY: "It is due {day}, and that day has no room for it.",
    Why.SLIPPED: "It is due {day}, and neither that day nor those before it have room.",
    Why.OVERDUE: "It was due {day}.",
    Why.DEADLINE: "Its deadline is {day}, and the nearest deadlines go first.",
    Why.LATE: "It will miss its deadline.",
    Why.UNBLOCKS: "#{other} waits for it, and is due {day}.",
    Why.SUBTASK: "It is part of #{other}, which is due {day}.",
    Why.RANKED: "There was time left, and it was next in line: {ranking}.",
}


def explanation(task: Task, now: datetime) -> Text:
    """With no plan, it is of the one that the coming week would get."""
    has_plan = plans.current() is not None
    planned = _as_it_stands(now, or_until=now.date() + timedelta(6))
    works = work_of(planned.situation)
    if task.id not in works:
        return Text(f"{name(task, 60)} is not in the plan. {_takes_no_time(task)}", tasks=[task])
    lines = [" ".join(_sentences(planned, works[task.id], works)), *planned.diary.problems]
    if not has_plan:
        lines.insert(0, "There is no plan yet. If you planned your week now:")
    return Text("\n".join(lines), tasks=[task])


def free_times(length: str, now: datetime) -> Text:
    """The first gap of that length on each of the next few days that have one."""
    minutes = minutes_in(length)
    has_plan = plans.current() is not None
    planned = _as_it_stands(now, or_until=now.date())
    blocks = planned.plan.blocks
    if not has_plan:  # work that nobody has planned takes no time
        blocks = [block for block in blocks if block.is_fixed]
    gaps = islice(following.gaps_of(planned.situation, blocks, minutes), _MOST_GAPS)
    times = [
        f"{weekday_words(start.date(), now.date())} {hours_words(start, end)}"
        for start, end in gaps
    ]
    if times:
        line = f"There is room for {length_words(minutes)}: {', '.join(times)}."
    else:
        line = f"The next two weeks have no unbroken {length_words(minutes)} free in your hours."
    return Text("\n".join([line, *planned.diary.problems]))


def _as_it_stands(now: datetime, or_until: date) -> Planned:
    """The user's plan, or else one that is not kept."""
    if plans.current() is None:
        return making.made(now, or_until)
    return making.carried(now)


def _sentences(planned: Planned, work: Work, works: dict[int, Work]) -> Iterator[str]:
    task, plan, today = work.task, planned.plan, planned.today
    blocks = [block for block in plan.blocks if block.task_id == task.id]
    if task.repeat:
        blocks = [block for block in blocks if block.start.date() == blocks[0].start.date()]
    if blocks:
        yield f"{name(task, 60)} is planned for {blocks_words(blocks, today)}."
        for reason in {block.reason.why: block.reason for block in blocks}.values():
            yield _BECAUSE[reason.why].format(
                id=task.id,
                day=reason.day and weekday_words(reason.day, today),
                other=reason.for_task,
                ranking=ranking.reason(task, 0, today),
            )
    else:
        yield f"{name(task, 60)} has no time of its own in the plan."
        yield _has_no_block(planned, work)
    if task.hidden_until and task.hidden_until > today:
        yield f"It is hidden until {weekday_words(task.hidden_until, today)}."
    if blockers := [f"#{id_}" for id_ in (*task.blocked_by, *work.inherited) if id_ in works]:
        yield f"It waits for {', '.join(blockers[:_MOST_BLOCKERS])}."
    if done := planned.situation.done.get(task.id):
        yield f"You have worked {length_words(done)} on it."
    if blocks and work.guess:
        yield f"Its {length_words(work.minutes)} are a guess."
    for late in plan.late:
        if late.task_id == task.id:
            yield f"The plan: {late_words(late, today)}."
    if not (blocks or blockers or work.within or task.repeat or task.due_time):
        yield from _room_for(planned, work)


def _room_for(planned: Planned, work: Work) -> Iterator[str]:
    task = work.task
    start = following.first_room(planned.situation, planned.plan, work)
    if start:
        when = f"{weekday_words(start.date(), planned.today)} at {time_words(start)}"
        yield f'There is room for it {when}: say "pin {task.id} {when}".'


def _has_no_block(planned: Planned, work: Work) -> str:
    task, through = work.task, planned.plan.through
    last = weekday_words(through, planned.today)
    if work.within:
        return f"It is done as part of #{work.within}."
    if task.id in planned.plan.passed:
        return f'Its set time has passed: say "move {task.id} to …" for a new one.'
    if work.subtasks and not work.minutes:
        return "Its subtasks are planned in its place."
    if task.due_date and task.due_date > through:
        return f"It is due {weekday_words(task.due_date, planned.today)}; the plan ends {last}."
    if task.repeat:
        return "Its time is over, or its day has no room."
    return f"The plan ends {last}, and other work comes first until then."


def _takes_no_time(task: Task) -> str:
    if projects.is_checklist(task.project):
        return "A checklist's items take no time."
    if task.is_halted:
        return "It is paused."
    return "What comes several times a day takes no time, unless it has an estimate."
