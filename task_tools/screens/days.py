"""Today, another day, and a run of days: events and timed tasks in order, and then the rest."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from assistant.storage import agenda, views
from assistant.tasks import grouping
from assistant.tasks.task import END_OF_DAY, Task
from assistant.tasks.time_words import short_length, time_words
from assistant.tasks.view import View, before
from assistant.tasks.wording import day_title, day_words, name, task_line
from assistant.text import plural
from assistant.toolkit import Options, Table
from assistant.toolkit.layout import BETWEEN, Entry, Item, Line, Section, tasks_in
from config import settings
from task_tools.planning import plan_of
from task_tools.screens import rows
from task_tools.screens.headings import heading

if TYPE_CHECKING:
    from task_tools.plans.carrying import Carried

_OVERDUE_AT_LEAST = 3  # rows on a Today that is full without them
_DAYS_WITH_EVENTS = 14  # a longer period is a list of tasks, and no calendar


class Fixture(Struct, frozen=True):
    """Something with a place in a day's schedule, beside its timed tasks."""

    start: str  # HH:MM, or "" for all day
    item: Item
    minutes: int = 0  # that it keeps the user busy


def page(view: View, options: Options, now: datetime) -> Table:
    assert view.period
    first, last = view.period
    if view.latest_first:
        return _today(view, options, now)
    tasks, total = agenda.page(view, now, options.page_size + 1)  # and the next page's first
    since = first
    if view.is_later_page and tasks:
        since = tasks[0].day or first
    events, problems = _events(view, max(since, now.date()), last, now)
    if first == last >= now.date():
        plan = _plan_for(view, first, now)
        blocks = _blocks(plan)
        sections = day_sections(first, tasks, events[first] + blocks)
        planned = [task.id for task in _tasks_among(blocks)]
        not_due = set(planned) - {task.id for task in tasks}
        in_all = total + len(not_due) + len(planned) - len(set(planned))  # a row for each block
        table = _table(view, sections, in_all, problems, options, now)
        minutes = plan.minutes if plan else agenda.minutes(view, now)
        load = _load(total + len(not_due), minutes, events[first])
        return _titled(table, view, day_title(first, now.date()), load)
    cut_on = tasks[-1].day if total > len(tasks) else None
    table = _table(view, _days(tasks, events, cut_on, now), total, problems, options, now)
    minutes = 0 if cut_on else agenda.minutes_of(tasks, now)
    load = _load(total, minutes, [each for that_day in events.values() for each in that_day])
    return _titled(table, view, _period_title(first, last, now.date()), load)


def day_sections(
    day: date, tasks: Sequence[Task], fixtures: Sequence[Fixture], between: Section | None = None
) -> list[Section]:
    """A day's schedule and its other tasks. A task that is among the fixtures is not repeated."""
    schedule, untimed = _scheduled(tasks, fixtures)
    sections = [
        Section("Schedule", schedule, day=day),
        between,
        Section("Any time", untimed, day=day),
    ]
    present = [section for section in sections if section and section.items]
    if len(present) == 1 and present[0] is not between:
        return [replace(present[0], heading="")]
    return present


def glance(now: datetime) -> str:
    """Today in one line. It reads no calendar, so that nothing holds up a chat's start."""
    today = now.date()
    tasks, total = agenda.page(View(period=(today, today)), now, 50)
    overdue = views.count(View(period=before(today)), now)
    if not (total or overdue):
        return "Nothing is due today." if views.page(View(), now, 1) else ""
    words = f"Today: {plural(total, 'task')} due" if total else "Nothing new today"
    if overdue:
        words += f", {overdue:,} overdue"
    if coming := next((t for t in tasks if f"{now:%H:%M}" <= t.clock < END_OF_DAY), None):
        words += f". Next: {name(coming, 30)} at {time_words(coming.clock)}"
    return f"{words}."


def _today(view: View, options: Options, now: datetime) -> Table:
    today = now.date()
    due = replace(view, period=(today, today), latest_first=False)
    past = replace(view, period=before(today))
    tasks, total = agenda.page(due, now, options.page_size)
    events, problems = _events(view, today, today, now)
    if view.is_later_page:
        events.clear()
    plan = _plan_for(view, today, now)
    events[today] += _blocks(plan)
    planned = _tasks_among(events[today])
    ids = {task.id for task in planned}
    tasks = [task for task in tasks if task.id not in ids]
    room = max(rows.room(options, headings=3) - len(events[today]), rows.FEWEST)
    late, unplanned = agenda.page(
        views.without(past, planned), now, max(room - len(tasks), _OVERDUE_AT_LEAST)
    )
    late_total = views.count(past, now) if planned else unplanned
    cut = f"the latest {len(late)} of {unplanned:,}" if unplanned > len(late) else ""
    overdue = Section(grouping.OVERDUE, rows.nested(late), cut, alarming=True)
    sections = day_sections(today, tasks[: room - len(late)], events[today], overdue)
    if plan and plan.warnings:
        sections.append(Section("Warning", [Line(line) for line in plan.warnings], alarming=True))
    # A plan adds rows: of tasks that are not due, and of those that come in several blocks.
    in_all = len(planned) + unplanned + total - len({t.id for t in planned if t.day == today})
    table = _table(view, sections, in_all, problems, replace(options, lines=None), now)
    done = views.count(replace(due, status="completed", with_items=False), now)
    minutes = plan.minutes if plan else agenda.minutes(due, now)
    not_due = {task.id for task in planned if task.day is None or task.day > today}
    load = _load(total + len(not_due), minutes, events[today], overdue=late_total, done=done)
    if not table.tasks and _is_unfiltered(view):
        table = replace(table, notes=[*table.notes, *_after_today(now)])
    tickable = list({task.id: task for task in table.tasks}.values())
    return replace(_titled(table, view, day_title(today, today), load), tickable=tickable)


def _plan_for(view: View, day: date, now: datetime) -> "Carried | None":
    if view.is_later_page or not _is_unfiltered(view):
        return None
    return plan_of(day, now)


def _tasks_among(fixtures: Sequence[Fixture]) -> list[Task]:
    return tasks_in([Section("", [each.item for each in fixtures])])


def _blocks(plan: "Carried | None") -> list[Fixture]:
    if plan is None:
        return []
    fixtures = [Fixture(f"{at:%H:%M}", entry) for at, entry in plan.time_off]
    return fixtures + [Fixture(f"{at:%H:%M}", replace(row, note="")) for at, row in plan.work]


def _after_today(now: datetime) -> list[str]:
    """Where to look when a day is clear."""
    ahead, _ = agenda.page(View(period=(now.date() + timedelta(1), date.max)), now, 1)
    notes = [f"Next: {task_line(task, now, 50)}" for task in ahead]
    if undated := views.count(View(only="undated"), now):
        notes.append(f'{undated:,} with no date: "what should I do next?"')
    return notes


def _table(
    view: View,
    sections: Sequence[Section],
    total: int,
    notes: list[str],
    options: Options,
    now: datetime,
) -> Table:
    sections = rows.finished([replace(each, project=view.project) for each in sections], options)
    return Table(
        heading(view, now.date()), tasks_in(sections), total, sections=sections, notes=notes
    )


def _titled(table: Table, view: View, title: str, load: str) -> Table:
    if view.is_later_page or not _is_unfiltered(view):
        return table
    if not title or not (table.sections or load):
        return table
    table = replace(table, title=title, summary=load)
    if table.tasks:
        return table
    return replace(table, sections=[*table.sections, Section("", [Line("No open tasks.")])])


def _period_title(first: date, last: date, today: date) -> str:
    if last == date.max:
        return "Upcoming" if first == today else ""
    if first == date.min or last < today:
        return ""
    days = f"{day_words(first, today)} to {day_words(last, today)}"
    if (first.weekday(), (last - first).days) != (0, 6):
        return days
    week = {0: "This week", 1: "Next week"}.get((last - today).days // 7)
    return f"{week}, {days}" if week else days


def _days(
    tasks: Sequence[Task], events: dict[date, list[Fixture]], cut_on: date | None, now: datetime
) -> list[Section]:
    """A section for each day. `cut_on` is the day in which the page ends, if there is another."""
    today = now.date()
    by_day = defaultdict(list)
    for task in tasks:
        by_day[task.day or today].append(task)
    late = [task for day, those in by_day.items() if day < today for task in those]
    sections = [Section(grouping.OVERDUE, rows.nested(late), alarming=True)]
    for day in sorted(by_day.keys() | events.keys()):
        if today <= day <= (cut_on or day):
            schedule, untimed = _scheduled(by_day[day], events[day])
            minutes = agenda.minutes_of(by_day[day], now)
            load = "" if day == cut_on else _load(0, minutes, events[day])
            sections.append(Section(day_title(day, today), schedule + untimed, load, day=day))
    return [section for section in sections if section.items]


def _scheduled(tasks: Sequence[Task], fixtures: Sequence[Fixture]) -> tuple[list[Item], list[Item]]:
    """What has a time, in order, and what has none. A subtask with none stays by its parent."""
    placed = {task.id for task in _tasks_among(fixtures)}
    timed = [(each.start, each.item) for each in fixtures]
    untimed: list[Item] = []
    start = END_OF_DAY
    for row in rows.nested([task for task in tasks if task.id not in placed]):
        if row.task.clock < END_OF_DAY:
            row = replace(row, depth=0)
        if not row.depth:
            start = row.task.clock
        if start < END_OF_DAY:
            timed.append((start, row))
        else:
            untimed.append(row)
    return [item for _, item in sorted(timed, key=lambda pair: pair[0])], untimed


def _load(
    tasks: int, minutes: int, events: Sequence[Fixture], *, overdue: int = 0, done: int = 0
) -> str:
    busy = sum(each.minutes for each in events)
    parts = (
        (tasks, plural(tasks, "task")),
        (overdue, f"{overdue:,} overdue"),
        (done, f"{done:,} done"),
        (minutes, f"{short_length(minutes)} of work"),
        (busy, f"{short_length(busy)} of events"),
    )
    return BETWEEN.join(words for amount, words in parts if amount)


def _events(
    view: View, first: date, last: date, now: datetime
) -> tuple[dict[date, list[Fixture]], list[str]]:
    """Each day's events, and a line for each calendar that could not be read."""
    by_day: dict[date, list[Fixture]] = defaultdict(list)
    is_short = 0 <= (last - first).days < _DAYS_WITH_EVENTS and last.year < 3000
    if not (settings().calendars and is_short and _is_unfiltered(view)):
        return by_day, []
    from assistant.skills import outlook
    from assistant.skills.calendar import events

    found = outlook.events_between(first, last, now)
    for day in (first + timedelta(ahead) for ahead in range((last - first).days + 1)):
        that_day = events.on_day(found.events, day)
        for event, minutes in zip(that_day, events.busy_minutes(that_day, day), strict=True):
            start = "" if event.all_day or event.start.date() < day else f"{event.start:%H:%M}"
            entry = Entry(event.title, events.hours(event, day))
            by_day[day].append(Fixture(start, entry, minutes))
    return by_day, found.problems


def _is_unfiltered(view: View) -> bool:
    return replace(view, period=None, latest_first=False).is_whole_list
