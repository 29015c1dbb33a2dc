"""The list as the model reads it: a short row for each task, with the sums done for it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Exposure
from assistant.errors import UserError
from assistant.llm import sizes
from assistant.storage import agenda
from assistant.tasks import wording
from assistant.tasks.task import Task
from assistant.tasks.view import View
from assistant.text import clip, one_line
from assistant.toolkit.results import exposure_to

MOST = 120  # rows in a page
TITLE_LENGTH = 100
_PROJECTS = 15  # that get a total of their own
_NO_PROJECT = "none"


class Page(Struct, frozen=True):
    text: str
    exposure: Exposure
    whole: bool  # no task was left out


def page(wanted: Sequence[View], now: datetime, offset: int = 0) -> Page:
    found = (
        agenda.page(replace(view, with_hidden=True, with_items=True), now)[0] for view in wanted
    )
    return page_of([task for tasks in found for task in tasks], now, offset)


def page_of(tasks: Sequence[Task], now: datetime, offset: int = 0, *, notes: bool = False) -> Page:
    """As many of the tasks as there is room for. Every total is of them all."""
    if not tasks:
        return Page("No tasks.", Exposure.NONE, whole=True)
    if not 0 <= offset < len(tasks):
        raise UserError(f"The offset must be from 0 to {len(tasks) - 1}.")
    projects = _grouped(tasks, _project)
    largest = dict(sorted(projects.items(), key=lambda item: -len(item[1]))[:_PROJECTS])
    head = [_total(tasks), f"By date: {_totals(_grouped(tasks, lambda task: _period(task, now)))}"]
    if projects.keys() != {_NO_PROJECT}:
        line = f"By project: {_totals(largest)}"
        if len(projects) > len(largest):
            line += f"; {len(projects) - len(largest)} more"
        head.append(line)
    room = sizes.page_room() - sizes.tokens("\n".join(head)) - 30
    rows = list(sizes.within(room, _rows(tasks, offset, now, notes)))
    end = offset + len(rows)
    whole = len(rows) == len(tasks)
    if not whole:
        line = f"These are only rows {offset + 1} to {end} of {len(tasks)}."
        if end < len(tasks):
            line += f" Narrow it with filters, or read on with offset={end}."
        head.append(line)
    labelled = [task for name, group in largest.items() if name != _NO_PROJECT for task in group]
    return Page("\n".join(head + rows), exposure_to([*tasks[offset:end], *labelled]), whole)


def _rows(tasks: Sequence[Task], offset: int, now: datetime, notes: bool) -> Iterator[str]:
    """One for each task. The first of each day comes with that day's heading."""
    days = _grouped(tasks, lambda task: _day(task, now))
    above = None
    for task in tasks[offset : offset + MOST]:
        day, row = _day(task, now), _row(task, now, notes)
        if day != above:
            heading = day
            if len(days[day]) > 1:
                heading += f" ({_total(days[day])})"
            row = f"{heading}:\n{row}"
        yield row
        above = day


def _row(task: Task, now: datetime, notes: bool) -> str:
    details = []
    if task.due_time:
        details.append(task.due_time)
    if task.estimate:
        details.append(f"{task.estimate}m")
    if task.due_date and task.due_date != task.day:
        details.append(f"planned {task.due_date}")
    facts = wording.facts(replace(task, estimate=None), now)
    details += [fact.removesuffix(" priority") for fact in facts if fact != "overdue"]
    if task.description and not notes:
        details.append("has notes")
    row = f"{task.id} {clip(one_line(task.title), TITLE_LENGTH)}"
    if details:
        row += f" | {' '.join(details)}"
    if task.description and notes:
        whole = one_line(task.description)
        kept = whole[: 2 * sizes.page_room()]
        row += f" | notes: {kept}"
        if kept != whole:
            row += f" [and {len(whole) - len(kept)} more characters, which don't fit]"
    return row


def _project(task: Task) -> str:
    if task.project:
        return f"#{task.project}"
    return _NO_PROJECT


def _day(task: Task, now: datetime) -> str:
    if task.status != "pending":
        heading = task.status.capitalize()
        if task.closed_at:
            heading += f" {task.closed_at.astimezone(now.tzinfo):%a %Y-%m-%d}"
        return heading
    if task.day is None:
        return "No date"
    heading = f"{task.day:%a %Y-%m-%d}"
    if task.day < now.date():
        heading += ", overdue"
    return heading


def _period(task: Task, now: datetime) -> str:
    if task.status != "pending":
        return task.status
    if task.day is None:
        return "no date"
    today = now.date()
    sunday = today + timedelta(days=6 - today.weekday())
    ends = {
        "overdue": today - timedelta(days=1),
        "today to Sunday": sunday,
        "next week": sunday + timedelta(weeks=1),
        "later": date.max,
    }
    return next(name for name, end in ends.items() if task.day <= end)


def _grouped(tasks: Sequence[Task], key: Callable[[Task], str]) -> dict[str, list[Task]]:
    groups = defaultdict(list)
    for task in tasks:
        groups[key(task)].append(task)
    return groups


def _totals(groups: dict[str, list[Task]]) -> str:
    return "; ".join(f"{one_line(name)} {_total(tasks)}" for name, tasks in groups.items())


def _total(tasks: Sequence[Task]) -> str:
    total = f"{len(tasks)} task"
    if len(tasks) != 1:
        total += "s"
    if minutes := sum(task.estimate or 0 for task in tasks):
        total += f", {minutes}m"
    return total
