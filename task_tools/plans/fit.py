"""Whether the work fits a day or a week, in figures."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta

from assistant.planning.days import HORIZON
from assistant.planning.plan import Block, Load, Why, in_all
from assistant.planning.problem import Problem
from assistant.planning.wording import length_words, short_by_words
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
        so_far = in_all([each for each in loads if each.day <= load.day])
        may_help = so_far.due <= so_far.available or loads[0].day > today
        if load.day > today and may_help:
            remark += ", so it needs an early start"
        yield f"{remark}."


def _remarks(planned: Planned, period: Period, loads: Sequence[Load]) -> Iterator[str]:
    """What the sums alone don't show."""
    plan, today = planned.plan, planned.today
    problem = Problem(planned.situation)
    first, last = problem.days.number(period.first), problem.days.number(period.last)
    jobs = [job for job in problem.jobs if not job.is_gate]
    due = {job.task.id for job in jobs if first <= job.due_on <= last}
    others = [job for job in jobs if job.task.id not in due]

    earlier = plan.on(today, period.first - timedelta(1))
    if ahead := sum(b.minutes for b in earlier if b.task_id in due and not b.is_fixed):
        is_short = any(today <= late.deadline <= period.last for late in plan.late)
        unmet = {late.task_id for late in plan.late} | {slip.task_id for slip in plan.slipped}
        outcome = ", and then it all fits"
        if is_short or unmet & due or trouble.slipped(planned, period):
            outcome = ""
        yield f"The plan does {length_words(ahead)} of it on earlier days{outcome}."
    if len(loads) > 1 and not plan.shortfalls:
        yield from _full_days(loads, today)
    if trouble.slipped(planned, period):
        blocks = plan.on(period.first, period.last)
        if urgent := sum(b.minutes for b in blocks if b.task_id not in due and _is_urgent(b)):
            yield f"Work for other deadlines takes {length_words(urgent)} of the time."
        else:
            yield "Deadlines go first, and a fifth of each day stays free unless one needs it."
    overdue = sum(job.minutes for job in others if job.wanted_on < 0 and not job.task.repeat)
    if overdue and period.first == today:
        yield f"Overdue work is another {length_words(overdue)}."
    if guesses := sum(job.guess for job in jobs if job.task.id in due):
        yield f"{plural(guesses, 'task')} with no estimate, guessed at 30 minutes each."
    undated = sum(job.minutes for job in others if job.wanted_on == HORIZON and not job.task.day)
    if undated and period.first != period.last:
        yield f"Tasks with no date are another {length_words(undated)}."


def _is_urgent(block: Block) -> bool:
    return block.reason.why in (Why.DEADLINE, Why.LATE, Why.UNBLOCKS, Why.SUBTASK)
