"""One page of a view, as the screen that suits it."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby

from msgspec.structs import replace

from assistant.storage import agenda, projects, tallies, views
from assistant.tasks import grouping, series
from assistant.tasks.task import Task
from assistant.tasks.time_words import short_length
from assistant.tasks.view import Key, View, before
from assistant.text import plural
from assistant.toolkit import Options, Table
from assistant.toolkit.layout import Bar, Item, Line, Row, Section, tasks_in
from task_tools.screens import rows
from task_tools.screens.headings import heading

_MOST_CHECKLISTS = 8
_LONGEST_CHECKLIST = 60  # items on a page; each may be a button on the phone


def page(view: View, options: Options, now: datetime) -> Table:
    is_checklist = _is_one_project(view) and projects.is_checklist(view.project)
    if is_checklist:
        options = replace(options, page_size=_LONGEST_CHECKLIST)
    if _is_by_day(view):
        from task_tools.screens import days

        table = days.page(view, options, now)
    else:
        table = _listing(view, options, now)
    table = replace(table, view=view, notes=[*table.notes, *_left_out(view, now)])
    if table.total > len(table.tasks):
        table = replace(table, more=agenda.rest(view, list(table.tasks)))
    if is_checklist:
        return _as_checklist(table, view)
    if _is_one_project(view) and not view.is_later_page:
        return _with_progress(table, view, now)
    if view.is_whole_list and not view.is_later_page and (lists := checklists()):
        return replace(table, sections=[*table.sections, lists])
    return table


def selection(tasks: Sequence[Task], now: datetime) -> Table:
    """Tasks in the order in which they were picked."""
    return Table("tasks", [series.shown(task, now) for task in tasks], len(tasks))


def with_completed(table: Table, completed: View, options: Options, now: datetime) -> Table:
    """A page of open tasks, filled up with completed ones."""
    if table.more:
        note = f'{views.count(completed, now):,} are completed: "show completed tasks".'
        return replace(table, notes=[*table.notes, note])
    tasks, total = agenda.page(completed, now, options.page_size - len(table.tasks))
    done = [Section("Completed", [Row(task) for task in tasks])] if tasks else []
    return Table(
        table.heading.replace("open", "open and completed", 1),
        [*table.tasks, *tasks],
        table.total + total,
        notes=table.notes,
        sections=[*table.sections, *done],
        more=agenda.rest(completed, tasks) if total > len(tasks) else None,
    )


def checklists() -> Section | None:
    """A line for each checklist that has items, since those stay out of other lists."""
    counts = list(tallies.checklists().items())
    lines = [Line(plural(count, "item"), f"#{name}") for name, count in counts[:_MOST_CHECKLISTS]]
    aside = 'say "projects" for all' if counts[_MOST_CHECKLISTS:] else ""
    return Section("Lists", lines, aside) if lines else None


def _listing(view: View, options: Options, now: datetime) -> Table:
    tasks, total = agenda.page(view, now, options.page_size)
    key = _grouped_by(view)
    groups = [("", tasks)] if tasks else []
    if key and (view.group or any(task.day for task in tasks)):
        groups = _groups(tasks, key, now)
    if view.status == "pending" and not (view.words or view.sort or view.is_by_date):
        groups = _with_subtasks(groups, view, options.page_size, now)
    sections = [_section(name, members, view, now) for name, members in groups]
    sections = rows.finished(sections, options)
    return Table(heading(view, now.date()), tasks_in(sections), total, sections=sections)


def _grouped_by(view: View) -> Key | None:
    if view.status != "pending":
        return None if view.group == "date" else view.group
    if view.group:
        return view.group
    as_it_comes = view.words or view.sort or view.only in ("overdue", "undated")
    if as_it_comes or _is_one_project(view):
        return None
    return "date"


def _groups(tasks: Sequence[Task], key: Key, now: datetime) -> list[tuple[str, list[Task]]]:
    def name(task: Task) -> str:
        return grouping.heading(task, key, now.date())

    groups = [list(members) for _, members in groupby(tasks, lambda task: name(task).casefold())]
    return [(name(members[0]), members) for members in groups]


def _with_subtasks(
    groups: list[tuple[str, list[Task]]], view: View, limit: int, now: datetime
) -> list[tuple[str, list[Task]]]:
    """Subtasks join their parent, unless they have a group of their own to be found in."""
    if view.group or view.only:
        return groups
    if _grouped_by(view):
        view = replace(view, only="undated")
    homes = {task.id: members for _, members in groups for task in members}
    parents = tuple(homes)
    while parents and (found := agenda.page(replace(view, parents=parents), now, limit)[0]):
        for task in found:
            assert task.parent_id
            if task.id in homes:
                homes[task.id][:] = [other for other in homes[task.id] if other.id != task.id]
            homes[task.id] = homes[task.parent_id]
            homes[task.id].append(task)
        parents = tuple(task.id for task in found)
    return [(name, members) for name, members in groups if members]


def _section(name: str, tasks: list[Task], view: View, now: datetime) -> Section:
    first, by_date = tasks[0], _grouped_by(view) == "date"
    is_near = by_date and first.day and 0 <= (first.day - now.date()).days <= 1
    return Section(
        name,
        rows.nested(tasks),
        alarming=view.only == "overdue" or (by_date and name == grouping.OVERDUE),
        day=first.day if is_near else None,
        project=first.project if view.group == "project" else view.project,
    )


def _as_checklist(table: Table, view: View) -> Table:
    name = f"{view.project} list"
    title = f"{name[0].upper()}{name[1:]}: {plural(table.total, 'item')}"
    if not table.total:
        title = f"Your {name} is empty."
    sections = [replace(each, items=list(map(_unlabelled, each.items))) for each in table.sections]
    return replace(table, title=title, sections=sections, checklist=True)


def _unlabelled(item: Item) -> Item:
    if isinstance(item, Row):
        return replace(item, task=replace(item.task, project=None))
    return item


def _with_progress(table: Table, view: View, now: datetime) -> Table:
    assert view.project
    tally = tallies.project(view.project)
    if not projects.exists(view.project):
        if view.project.lower() in projects.SHOPPING:
            return replace(table, notes=[f'To start it, say "add milk to my {view.project} list".'])
        return replace(table, notes=['There is no such project or list. "projects" has them.'])
    if not tally.open + tally.done:
        return table
    note = f"{tally.done:,} of {tally.open + tally.done:,} done"
    if not table.more and (minutes := agenda.minutes_of(table.tasks, now)):
        note += f", {short_length(minutes)} to go"
    bar = Section("", [Bar("", tally.done, tally.open + tally.done, note)])
    return replace(table, sections=[bar, *table.sections])


def _is_one_project(view: View) -> bool:
    return bool(view.project) and replace(view, project=None).is_whole_list


def _is_by_day(view: View) -> bool:
    arranged = view.sort or view.reverse or view.group not in (None, "date")
    return view.status == "pending" and bool(view.period) and not (view.words or arranged)


def _left_out(view: View, now: datetime) -> list[str]:
    """What a glance at this list could make the user miss."""
    if view.status != "pending" or view.words or view.is_later_page:
        return []
    if view.only == "reminding":
        others = views.count(replace(view, only=None, none_of=(View(only="reminding"),)), now)
        return [f'{others:,} more with no reminder: "list".'] if others else []
    if view.only:
        return []
    hidden = views.count(replace(view, only="hidden"), now)
    notes = [f'{hidden:,} hidden for now: "show hidden tasks".'] if hidden else []
    if view.shortest or view.longest:
        any_length = replace(view, shortest=None, longest=None)
        estimated = views.count(replace(any_length, shortest=1), now)
        if unknown := views.count(any_length, now) - estimated:
            notes.append(f"{unknown:,} more with no estimate.")
    first, last = view.period or (date.min, date.min)
    has_today = date.min < first <= now.date() <= last
    if has_today and (earlier := views.count(replace(view, period=before(first)), now)):
        notes.append(f'{earlier:,} overdue from earlier days: "show overdue".')
    return notes
