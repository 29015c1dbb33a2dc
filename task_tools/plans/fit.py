"""Whether the work fits a day or a week, in figures."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from assistant.planning.plan import Block, Load, Why, in_all
from assistant.planning.wording import length_words, short_by_words
from assistant.planning.work import Work, work_of
from assistant.tasks.time_words import short_length
from assistant.tasks.wording import day_words
from assistant.text import plural
from assistant.toolkit import Report
from assistant.toolkit.layout import BETWEEN, Line, Section, tasks_in
from task_tools.plans import timeline, trouble
from task_tools.plans.making import Planned
from task_tools.plans.periods import Period, period_words

_MOST_DAYS_NAMED = 3


def report(planned: Planned, period: Period) -> Report:
    plan = planned.plan
    loads = [load for load in plan.loads if period.first <= load.day <= period.last]
    total = in_all(loads)
    verdict, figures = _verdict(planned, period, total), _figures(total)
    remarks = list(_remarks(planned, period, loads))
    sections = [Section("", [Line(remark) for remark in remarks])]
    if loads[1:]:
        sections.append(timeline.bars(planned, loads))
    sections += trouble.sections(planned, period)
    return Report(
        verdict,
        "\n".join([f"Shown. {verdict}. {figures}.", *remarks, *trouble.digest(planned, period)]),
        tasks_in(sections),
        fields={"late": timeline.fields(planned, [])["late"]},
        summary=figures,
        sections=[section for section in sections if section.items],
    )


def _verdict(planned: Planned, period: Period, total: Load) -> str:
    plan, today = planned.plan, planned.today
    when = period_words(period, today)
    when = when[0].upper() + when[1:]
    for shortfall in plan.shortfalls:
        if period.first <= shortfall.by <= period.last:
            return short_by_words(shortfall, today)
    if total.due > total.available:
        return f"{when}: overbooked by {length_words(total.due - total.available)}"
    if any(period.first <= late.deadline <= period.last for late in plan.late):
        return f"{when}: I couldn't fit every deadline"
    if trouble.slipped(planned, period):
        return f"{when}: not everything fits"
    return f"{when}: everything fits"


def _figures(total: Load) -> str:
    parts = list(_due_and_free(total, length_words))
    if total.busy:
        parts.append(f"{length_words(total.busy)} busy")
    return BETWEEN.join(parts)


def _due_and_free(load: Load, in_words: Callable[[int], str]) -> tuple[str, str]:
    due, free = "nothing", "no time"
    if load.due:
        due = in_words(load.due)
    if load.available:
        free = in_words(load.available)
    return f"{due} due", f"{free} free"


def _full_days(loads: Sequence[Load], today: date) -> Iterator[str]:
    over = [load for load in loads if load.due > load.available]
    for load in over[:_MOST_DAYS_NAMED]:
        due, free = _due_and_free(load, short_length)
        remark = f"{day_words(load.day, today)} has {due} and {free}"
        if load.day > today:
            remark += ", so it needs an early start"
        yield f"{remark}."


def _remarks(planned: Planned, period: Period, loads: Sequence[Load]) -> Iterator[str]:
    """What the sums alone don't show."""
    plan, today = planned.plan, planned.today
    works = work_of(planned.situation)
    days = {task_id: work.task.day for task_id, work in works.items() if work.task.day}
    due = {task_id for task_id, day in days.items() if period.first <= day <= period.last}

    ahead = sum(
        b.minutes for b in plan.blocks if b.task_id in due and b.start.date() < period.first
    )
    if ahead:
        unmet = {late.task_id for late in plan.late} | {slip.task_id for slip in plan.slipped}
        outcome = "" if unmet & due else ", and then it all fits"
        yield f"The plan does {length_words(ahead)} of it on earlier days{outcome}."
    if len(loads) > 1 and not plan.shortfalls:
        yield from _full_days(loads, today)
    if trouble.slipped(planned, period):
        blocks = plan.on(period.first, period.last)
        if others := sum(b.minutes for b in blocks if b.task_id not in due and _is_urgent(b)):
            yield f"Work for other deadlines takes {length_words(others)} of the time."
        else:
            yield "Deadlines go first, and a fifth of each day stays free unless one needs it."
    if period.first == today and (minutes := _overdue_minutes(planned, works)):
        yield f"Overdue work is another {length_words(minutes)}."
    if guesses := sum(works[task_id].guess for task_id in due):
        yield f"{plural(guesses, 'task')} with no estimate, guessed at 30 minutes each."
    dateless = (work for work in works.values() if not (work.task.day or work.within))
    undated = sum(work.minutes for work in dateless if work.task.parent_id not in days)
    if undated and period.first != period.last:
        yield f"Tasks with no date are another {length_words(undated)}."


def _overdue_minutes(planned: Planned, works: dict[int, Work]) -> int:
    passed = set(planned.plan.passed)
    return sum(
        work.minutes
        for task_id, work in works.items()
        if work.task.day and work.task.day < planned.today
        if not (work.task.repeat or work.within or task_id in passed)
    )


def _is_urgent(block: Block) -> bool:
    return block.reason.why in (Why.DEADLINE, Why.LATE, Why.UNBLOCKS, Why.SUBTASK)
