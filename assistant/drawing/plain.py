"""A screen as plain lines. A task is one line, which opens with its number and says it all."""

from collections.abc import Iterator
from datetime import datetime

from assistant.drawing.pieces import Screen, chart_bar, safe
from assistant.tasks import wording
from assistant.tasks.time_words import work_words
from assistant.text import one_line
from assistant.toolkit.layout import Bar, Count, Entry, Item, Line, Row, Section

_CHART = 16  # cells


def draw(screen: Screen, now: datetime, *, spaced: bool = False) -> str:
    """If it is `spaced`, blank lines part the sections."""
    blocks = [[screen.title, screen.summary]]
    for section in screen.sections:
        lines = list(_section(section, now))
        if section.heading or len(blocks) > 1:
            blocks.append(lines)
        else:
            blocks[0] += lines
    blocks += [[note] for note in screen.notes]
    texts = ("\n".join(filter(None, block)) for block in blocks)
    return safe(("\n\n" if spaced else "\n").join(filter(None, texts)))


def _section(section: Section, now: datetime) -> Iterator[str]:
    yield one_line(f"{section.heading} ({section.aside})" if section.aside else section.heading)
    for item in section.items:
        yield one_line(_item(item, section, now))


def _item(item: Item, section: Section, now: datetime) -> str:
    match item:
        case Row():
            return wording.with_details(wording.name(item.task), _details(item, now))
        case Entry():
            return f"{item.when} {item.title}"
        case Bar():
            return f"{item.label}: {item.note}" if item.label else item.note
        case Count():
            bar = chart_bar(item, section.items, _CHART)
            return wording.with_details(f"{item.label} {bar} {item.count:,}", [item.note])
        case Line():
            return f"{item.label}: {item.text}" if item.label else item.text


def _details(row: Row, now: datetime) -> list[str]:
    task = row.task
    if row.note:
        return [row.when, row.note]
    details = [row.when or wording.due_words(task, now), *wording.facts(task, now)]
    if row.logged:
        details.append(f"{work_words(row.logged)} logged")
    if row.subtasks:
        details.append(f"{row.subtasks.done:,} of {row.subtasks.total:,} subtasks done")
    if task.status != "pending":
        details.insert(0, wording.closing_words(task, now))
    return details
