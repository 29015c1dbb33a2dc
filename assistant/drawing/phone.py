"""A screen for Telegram, whose letters differ in width: short lines, emphasis, and no columns."""

import re
from collections.abc import Container, Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from assistant.drawing.chips import Chip, chips
from assistant.drawing.pieces import chart_bar, filled, safe, safe_line, screen_of
from assistant.styled import Span, Styled, joined
from assistant.tasks import series
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.task import Task
from assistant.tasks.time_words import time_words
from assistant.text import clip
from assistant.toolkit import Report, Result, Table
from assistant.toolkit.layout import BETWEEN, Bar, Count, Entry, Item, Line, Row, Section, Tick

_BAR = 8  # cells
_DEEPEST = 3
_MOST_TICKS = 20
_LABEL_LENGTH = 36


def draw(result: Table | Report, now: datetime) -> Styled:
    screen = screen_of(result)
    if isinstance(result, Table) and result.checklist and result.tasks:
        # Its buttons are the list, so the text takes little room, and has no count to go stale.
        items = Section("", [Line(BETWEEN.join(map(_title, result.tasks)))])
        screen = replace(screen, title=screen.title.rpartition(":")[0], sections=[items])
    blocks = [[Styled(safe_line(screen.title)).styled("bold"), _quiet(screen.summary)]]
    for number, section in enumerate(screen.sections):
        if section.heading or number or screen.summary:
            blocks.append([])
        blocks[-1] += _section(section, now)
    blocks.append([_quiet(note) for note in screen.notes])
    texts = (joined((line for line in block if line.text), "\n") for block in blocks)
    return joined((text for text in texts if text.text), "\n\n")


def ticks(result: Result) -> list[Tick]:
    """A button for each task that the result has for doing now."""
    if isinstance(result, Table) and result.checklist:
        return [_tick(task, _title(task)) for task in result.tasks]
    if isinstance(result, Table | Report):
        tasks = result.tickable[:_MOST_TICKS]
        return [_tick(task, f"#{task.id} {_title(task)[:_LABEL_LENGTH]}") for task in tasks]
    return []


def ticked(text: Styled, ticks: Sequence[Tick], done: Container[int]) -> Styled:
    """A message with what is done struck through, and a line that says how much that is."""
    struck = [tick for tick in ticks if tick.task_id in done]
    if not struck:
        return text
    spans = list(text.spans)
    for tick in struck:
        # An item is a whole part of its line. A row's words are only the start of its name.
        rest = ""
        if tick.words.startswith(f"#{tick.task_id} "):
            rest = f"(?:(?!{BETWEEN}).)*"
        pattern = f"(?m)(?:^|{BETWEEN}|↳ )({re.escape(tick.words)}{rest})(?=$|{BETWEEN})"
        if found := re.search(pattern, text.text):
            spans.append(Span("strikethrough", *found.span(1)))
    left = len(ticks) - len(struck)
    count = f"✓ {len(struck)} done, {left} to go" if left else "✓ All done"
    return joined([Styled(text.text, tuple(spans)), _quiet(count)], "\n\n")


def _tick(task: Task, words: str) -> Tick:
    occurrence = series.label(task) if series.runs(task) else None
    label = clip(_title(task), _LABEL_LENGTH)
    if occurrence and task.due_time:  # or the evening's dose could pass for the morning's
        label += f", {time_words(task.due_time)}"
    return Tick(task.id, label, words, occurrence)


def _title(task: Task) -> str:
    return safe_line(task.title)


def _section(section: Section, now: datetime) -> Iterator[Styled]:
    heading = Styled(safe_line(section.heading)).styled("bold")
    if section.aside:
        heading = joined([heading, _quiet(f"({section.aside})")], " ")
    yield heading
    for item in section.items:
        yield _item(item, section, now)


def _item(item: Item, section: Section, now: datetime) -> Styled:
    match item:
        case Row():
            return _row(item, section, now)
        case Entry():
            return Styled(safe_line(f"{item.when} {item.title}"))
        case Bar():
            done = filled(item, _BAR)
            bar = "▰" * done + "▱" * (_BAR - done)
            return joined([f"{bar} {safe_line(item.label)}".rstrip(), _quiet(item.note)], " ")
        case Count():
            # In letters of one width, so that the bars start level.
            label = Styled(safe_line(item.label)).styled("code")
            figure = f"{chart_bar(item, section.items, _BAR)} {item.count:,}".lstrip()
            parts = [label, Styled(figure), _quiet(item.note)]
            return joined((part for part in parts if part.text), " ")
        case Line():
            text = _quiet(item.text) if item.quiet else Styled(safe(item.text))
            if item.label:
                return joined([f"{safe_line(item.label)}:", text], " ")
            return text


def _row(row: Row, section: Section, now: datetime) -> Styled:
    indent = ""
    if row.depth:
        indent = "   " * (min(row.depth, _DEEPEST) - 1) + "↳ "
    name = f"{indent}#{row.task.id} {_title(row.task)}"
    if section.timeline:
        name, row = f"{row.when}{BETWEEN}{name}", replace(row, when="")
    found = chips(row, section, now)
    if section.day and found.last.tone == "repeat":
        found = replace(found, last=_repeat_in_brief(row.task))
    details = BETWEEN.join(chip.text for chip in found.all)
    if details:
        return joined([name, _quiet(details)], BETWEEN)
    return Styled(name)


def _repeat_in_brief(task: Task) -> Chip:
    """Under its day, a repeat needs only its sign, and how often if that is more than once."""
    times = len(times_of_day(task))
    return Chip(f"↻ {times} a day" if times > 1 else "↻", "repeat")


def _quiet(text: str) -> Styled:
    return Styled(safe(text)).styled("italic")
