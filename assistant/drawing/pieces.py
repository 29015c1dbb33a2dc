"""What every way of drawing a screen has in common."""

from collections.abc import Sequence

from msgspec import Struct

from assistant.text import one_line, plural, printable
from assistant.toolkit import Report, Table
from assistant.toolkit.layout import Bar, Count, Item, Row, Section, tasks_in
from config import redact


class Screen(Struct, frozen=True):
    title: str
    summary: str
    sections: Sequence[Section]
    notes: Sequence[str]


def screen_of(result: Table | Report) -> Screen:
    if isinstance(result, Report):
        return Screen(result.text, result.summary, result.sections, result.notes)
    sections = result.sections
    if result.tasks and not tasks_in(sections):
        rows = [Row(task, note=result.reasons.get(task.id, "")) for task in result.tasks]
        sections = [Section("", rows), *sections]
    notes = result.notes
    if (rest := result.total - len(result.tasks)) > 0:
        notes = [f'{plural(rest, "more task")}: say "more".', *notes]
    return Screen(result.title or _title(result), result.summary, sections, notes)


def safe(text: str) -> str:
    return printable(redact(text))


def safe_line(text: str) -> str:
    return safe(one_line(text))


def filled(bar: Bar, size: int) -> int:
    """How many of a bar's cells are filled. It is empty or full only if it really is."""
    if bar.part <= 0:
        return 0
    if bar.part >= bar.whole:
        return size
    return min(max(round(size * bar.part / bar.whole), 1), size - 1)


def chart_bar(count: Count, among: Sequence[Item], size: int, block: str = "█") -> str:
    """A block for each one counted, until the longest bar would not fit."""
    most = max(item.count for item in among if isinstance(item, Count))
    return block * -(-count.count * size // max(most, size))


def _title(table: Table) -> str:
    if not table.tasks:
        return f"No {table.heading}."
    return f"{table.heading[0].upper()}{table.heading[1:]}: {table.total:,}"
