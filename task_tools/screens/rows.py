"""Tasks as the rows of a page."""

from collections.abc import Sequence

from msgspec.structs import replace

from assistant.storage import tallies, worklog
from assistant.tasks import grouping
from assistant.tasks.task import Task
from assistant.toolkit import Options
from assistant.toolkit.layout import Item, Row, Section, tasks_in

_AROUND_A_HEADING = 2  # lines: its own, and a blank one
FEWEST = 5  # rows on a page, however small the window


def nested(tasks: Sequence[Task]) -> list[Row]:
    projects = {task.id: task.project for task in tasks}
    return [
        Row(task, depth, inherits=projects.get(task.parent_id or 0) == task.project)
        for task, depth in grouping.nested(tasks)
    ]


def room(options: Options, headings: int) -> int:
    """How many rows a page has beside that many headings."""
    if options.lines is None:
        return options.page_size
    return min(options.page_size, options.lines - headings * _AROUND_A_HEADING)


def finished(sections: Sequence[Section], options: Options) -> list[Section]:
    """As much of the sections as fits a page, with how far each row's task has come."""
    sections = _fitted(sections, options)
    progress = tallies.subtasks(task.id for task in tasks_in(sections))
    minutes = worklog.done_on(tasks_in(sections))
    if not (progress or minutes):
        return sections

    def counted(row: Row) -> Row:
        return replace(row, subtasks=progress.get(row.task.id), logged=minutes.get(row.task.id, 0))

    return [
        replace(section, items=[counted(x) if isinstance(x, Row) else x for x in section.items])
        for section in sections
    ]


def _fitted(sections: Sequence[Section], options: Options) -> list[Section]:
    """Headings take up a terminal's lines too, and the top of a list must not scroll away."""
    kept: list[Section] = []
    rows = lines = 0
    for section in sections:
        items: list[Item] = []
        lines += _AROUND_A_HEADING if section.heading else 0
        for item in section.items:
            is_full = options.lines is not None and lines >= options.lines and rows >= FEWEST
            if isinstance(item, Row) and (is_full or rows >= options.page_size):
                if items:
                    kept.append(replace(section, items=items))
                return kept
            items.append(item)
            rows += isinstance(item, Row)
            lines += 1
        kept.append(replace(section, items=items))
    return kept
