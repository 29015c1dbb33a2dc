"""A plan on the screen: a timeline for each day, and for several days a bar of each one's load."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime

from msgspec.structs import replace

from assistant.planning.following import free_time
from assistant.planning.outline import slots_of
from assistant.planning.plan import Block, Load, in_all
from assistant.planning.wording import weekday_words
from assistant.tasks import ranking
from assistant.tasks.task import Task
from assistant.tasks.time_words import hours_words, short_length, time_words
from assistant.tasks.wording import day_title, day_words, name
from assistant.text import plural
from assistant.toolkit import Report
from assistant.toolkit.layout import BETWEEN, Bar, Entry, Item, Line, Row, Section, tasks_in
from task_tools.plans import lines, trouble
from task_tools.plans.making import Planned
from task_tools.plans.periods import Period, minutes_of, period_words
from task_tools.screens import pages

_MOST_ROWS = 60  # after the day in which they are reached, days have only their bars
_MOST_BARS = 31
_TOLD = 14  # blocks that a model is told of
_NAMED = 3


def report(planned: Planned, period: Period) -> Report:
    plan, today = planned.plan, planned.today
    blocks = [block for block in plan.blocks if period.touches(block.start, block.end)]
    loads = [load for load in plan.loads if period.first <= load.day <= period.last]
    if period.first == period.last:
        items = _day(planned, period, blocks, with_gaps=True)
        if not blocks:
            items.append(Line(_why_empty(planned, period)))
        sections = [Section("", items, timeline=True)]
    else:
        sections = [*_days(planned, period, blocks), bars(planned, loads)]
    if lists := pages.checklists():
        sections.append(lists)
    sections += trouble.sections(planned, period)
    summary = _summary(period, blocks, loads)
    named = {task.id: task for task in tasks_in(sections)}
    return Report(
        f"Plan for {period_words(period, today)}",
        _digest(planned, period, blocks, summary),
        [planned.tasks[task_id] for task_id in named],
        fields=fields(planned, blocks),
        summary=summary,
        sections=sections,
        notes=list(_notes(planned, period, blocks)),
        tickable=tickable(planned, blocks),
    )


def as_a_sketch(report: Report, period: str) -> Report:
    """For a plan that was only asked about. `period` is in the user's words."""
    note = f'This is not kept. Say "plan {period.removeprefix("for ")}" to go by it.'
    return replace(report, notes=[*report.notes, note], digest=f"{report.digest}\nNot kept.")


def fields(planned: Planned, blocks: Sequence[Block]) -> dict[str, object]:
    """What the --json line gains."""
    late = planned.plan.late
    return {"plan": [block.row() for block in blocks], "late": [each.row() for each in late]}


def rows(planned: Planned, blocks: Sequence[Block]) -> list[Row]:
    return lines.rows(slots_of(planned.plan, blocks), planned.tasks, planned.today)


def tickable(planned: Planned, blocks: Sequence[Block]) -> list[Task]:
    """The tasks that these blocks finish today."""
    later = {b.task_id for b in planned.plan.blocks if b.start.date() > planned.today}
    todays = (planned.tasks[b.task_id] for b in blocks if b.start.date() == planned.today)
    return list({task.id: task for task in todays if task.repeat or task.id not in later}.values())


def bars(planned: Planned, loads: Sequence[Load]) -> Section:
    slips, items = trouble.slipped(planned, Period(date.min, date.max)), []
    short = {late.deadline for late in planned.plan.late} | {slip.day for slip in slips}
    working = [load for load in loads if load.available or load.busy or load.day in short]
    for load in working[:_MOST_BARS]:
        note = "no time free"
        if load.is_day_off:
            note = f"{_length(load.planned)} on a day off"
        elif load.available:
            note = f"{_length(load.planned)} of {short_length(load.available - load.idle)}"
        if load.day in short:
            note += f"{BETWEEN}too much due"
        label = day_words(load.day, load.day)
        items.append(Bar(label, load.planned, load.available, note, alarming=load.day in short))
    cut = f"the first {_MOST_BARS} days" if working[_MOST_BARS:] else ""
    return Section("Load", items or [Line("None of these days has working hours.")], cut)


def _days(planned: Planned, period: Period, blocks: Sequence[Block]) -> Iterator[Section]:
    by_day: defaultdict[date, list[Block]] = defaultdict(list)
    for block in blocks:
        by_day[block.start.date()].append(block)
    shown = 0
    for day, theirs in by_day.items():
        if shown >= _MOST_ROWS:
            rest = plural(len(blocks) - shown, "more block")
            see = f'{rest}: say "plan {day.day} {day:%B}" for the next day.'
            yield Section("", [Line(see, quiet=True)])
            return
        one_day = replace(period, first=day, last=day)
        yield Section(day_title(day, planned.today), _day(planned, one_day, theirs), timeline=True)
        shown += len(theirs)


def _day(
    planned: Planned, period: Period, blocks: Sequence[Block], *, with_gaps: bool = False
) -> list[Item]:
    starts = (block.start for block in blocks)
    timed: list[tuple[datetime, Item]] = list(zip(starts, rows(planned, blocks), strict=True))
    time_off = lines.time_off(planned.wishes, period.first, planned.now)
    others = [*_events(planned, period.first), *time_off]
    if with_gaps:
        gaps = free_time(planned.situation, planned.plan, period.first)
        opens, closes = period.on(period.first, planned.now.tzinfo)
        gaps = [(max(start, opens), min(end, closes)) for start, end in gaps]
        others += [
            (start, end, Entry("Free", hours_words(start, end), quiet=True)) for start, end in gaps
        ]
    timed += [
        (start, entry)
        for start, end, entry in others
        if end > planned.now and period.touches(start, end)
    ]
    return [item for _, item in sorted(timed, key=lambda pair: pair[0].timestamp())]


def _events(planned: Planned, day: date) -> Iterator[tuple[datetime, datetime, Entry]]:
    if not planned.diary.events:
        return
    from assistant.skills.calendar import events

    midnight, _ = Period(day, day).on(day, planned.now.tzinfo)
    for event in events.on_day(planned.diary.events, day):
        if event.busy or event.all_day:
            entry = Entry(event.title, events.hours(event, day))
            yield max(event.start, midnight), events.end_of(event), entry


def _summary(period: Period, blocks: Sequence[Block], loads: Sequence[Load]) -> str:
    figures = {"planned": sum(_minutes_within(period, block) for block in blocks)}
    if period.is_whole:
        total = in_all(loads)
        figures |= {"busy": total.busy, "free": total.free - total.idle}
    parts = (f"{short_length(minutes)} {word}" for word, minutes in figures.items() if minutes)
    return BETWEEN.join(parts)


def _minutes_within(period: Period, block: Block) -> int:
    """A block may begin in the morning and end in the afternoon."""
    opens, closes = period.on(block.start.date(), block.start.tzinfo)
    return replace(block, start=max(block.start, opens), end=min(block.end, closes)).minutes


def _why_empty(planned: Planned, period: Period) -> str:
    day, plan = period.first, planned.plan
    weeks = planned.situation.hours.weeks.values()
    stretches = [stretch for week in weeks for stretch in week[day.weekday()]]
    gaps = free_time(planned.situation, plan, day)
    opens, _ = period.on(day, planned.now.tzinfo)
    named = weekday_words(day, planned.today)
    if any(period.touches(*gap) for gap in gaps):
        if not planned.tasks:
            return "There are no open tasks to plan."
        if any(block.start < opens for block in plan.blocks):
            return "Nothing is left for then: the work is planned earlier."
        return "No task is ready to be done then."
    if not stretches:
        return f'That is a day off, and nothing is dated for it. "I can work {named}" opens it.'
    if day == planned.today and max(end for _, end in stretches) <= minutes_of(planned.now):
        return 'Your hours are over for today. Say "plan tomorrow", or "I can work this evening".'
    if not period.meets(stretches):
        words = period_words(period, planned.today)
        return f'That is outside your hours. "I can work {words}" opens it.'
    return "There is no free time then."


def _notes(planned: Planned, period: Period, blocks: Sequence[Block]) -> Iterator[str]:
    passed = planned.plan.passed
    yield from lines.passed([planned.tasks[task_id] for task_id in passed[:_NAMED]], len(passed))
    yield from _unused(planned)
    yield from _left_out(planned, period)
    yield from _about_guesses(planned, blocks)


def _unused(planned: Planned) -> Iterator[str]:
    """Time that has gone by counts as unused until the user says otherwise."""
    if planned.previous is None:
        return
    for block in planned.previous.on(planned.today, planned.today):
        task = planned.tasks.get(block.task_id)
        if task is None or task.repeat or task.due_time:
            continue
        if block.end <= planned.now and block.minutes > 60:
            yield (
                f"{name(task, 40)} was planned until {time_words(block.end)}, and is still open. "
                f'If you worked on it, say "I did {short_length(block.minutes)} on {task.id}".'
            )
            return


def _left_out(planned: Planned, period: Period) -> Iterator[str]:
    plan, today = planned.plan, planned.today
    opens, _ = period.on(period.first, planned.now.tzinfo)
    earlier = {b.task_id: None for b in plan.blocks if b.end <= opens and not b.is_fixed}
    if earlier and opens <= plan.since:  # the user has not been shown those hours
        named = [planned.tasks[task_id] for task_id in list(earlier)[:_NAMED]]
        yield f"Planned before then: {lines.some_of(named, len(earlier))}."
    waiting = _waiting(planned, period)
    overdue = [task for task in waiting if task.is_overdue(planned.now) and not task.repeat]
    if overdue:
        overdue.sort(key=lambda task: ranking.order(task, 0, today))
        note = f"Overdue, and left for later: {lines.some_of(overdue[:_NAMED], len(overdue))}."
        if not (overdue[0].blocked_by or overdue[0].due_time):
            note += f' "Do {overdue[0].id} next" puts it in.'
        yield note
    if len(waiting) > len(overdue):
        yield f"{plural(len(waiting) - len(overdue), 'other task')} for later."


def _waiting(planned: Planned, period: Period) -> list[Task]:
    """The tasks with work of their own that have no time by the end of the period."""
    still_open = [task for task in planned.tasks.values() if task.status == "pending"]
    _, closes = period.on(period.last, planned.now.tzinfo)
    seen_to = {block.task_id for block in planned.plan.blocks if block.start < closes}
    seen_to.update(late.task_id for late in planned.plan.late)
    seen_to.update(planned.plan.passed, (task.parent_id for task in still_open if task.parent_id))
    return [task for task in still_open if task.id not in seen_to if task.day or not task.parent_id]


def _about_guesses(planned: Planned, blocks: Sequence[Block]) -> Iterator[str]:
    if guessed := next((block for block in blocks if block.guess and not block.is_fixed), None):
        yield f'A guess is 30 minutes. To correct one, say "{guessed.task_id} takes 2 hours".'


def _digest(planned: Planned, period: Period, blocks: Sequence[Block], summary: str) -> str:
    """Events are left out, as they are other people's words."""
    told = [f"Shown. {summary or 'Nothing is planned.'}", *trouble.digest(planned, period)]
    if passed := planned.plan.passed[:_NAMED]:
        told.append(f"Set time over, so not planned: {', '.join(f'#{id_}' for id_ in passed)}.")
    for block, row in zip(blocks, rows(planned, blocks[:_TOLD]), strict=False):
        told.append(f"{block.start:%a} {row.when} {name(row.task, 30)}: {row.note}")
    if blocks[_TOLD:]:
        told.append(f"{len(blocks) - _TOLD:,} more blocks. explain_plan finds any one task.")
    return "\n".join(told)


def _length(minutes: int) -> str:
    return short_length(minutes) if minutes else "0h"
