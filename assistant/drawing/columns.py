"""A screen for a terminal of a known width."""

from collections.abc import Iterator
from datetime import datetime

from assistant.drawing.grid import GAP, Grid, Paint, cells_of
from assistant.drawing.pieces import Screen, chart_bar, filled, safe, safe_line
from assistant.drawing.widths import cells, padded, wrap
from assistant.toolkit.layout import BETWEEN, Bar, Count, Entry, Line, Row, Section

_LONGEST_RULE = 120
_BAR = 16  # cells
_SHORT_BAR = 8
_BLOCK = "▇"  # a full one would run into the bar above
_ROOM_FOR_LONG_BARS = 60


def draw(screen: Screen, now: datetime, width: int, paint: Paint) -> list[str]:
    return list(_Drawing(screen, now, width, paint).lines())


class _Drawing:
    def __init__(self, screen: Screen, now: datetime, width: int, paint: Paint) -> None:
        self._screen, self._width, self._paint = screen, width, paint
        self._bar = _BAR if width >= _ROOM_FOR_LONG_BARS else _SHORT_BAR
        self._cells = {
            (number, place): cells_of(item, section, now)
            for number, section in enumerate(screen.sections)
            for place, item in enumerate(section.items)
            if isinstance(item, Row | Entry)
        }
        self._grids = {timeline: self._grid(timeline) for timeline in (False, True)}

    def _grid(self, timeline: bool) -> Grid:
        sections = self._screen.sections
        rows = [row for (n, _), row in self._cells.items() if sections[n].timeline == timeline]
        return Grid(rows, self._width, self._paint)

    def lines(self) -> Iterator[str]:
        screen = self._screen
        yield from self._titled("bold", screen.title, screen.summary)
        for number, section in enumerate(screen.sections):
            if number or screen.summary or (section.heading and screen.title):
                yield ""
            yield from self._heading(section)
            yield from self._items(number, section)
        if screen.notes and screen.sections and screen.title:
            yield ""
        for note in screen.notes:
            yield from self._wrapped("dim", note)

    def _titled(self, style: str, title: str, aside: str) -> list[str]:
        title, aside = safe_line(title), safe_line(aside)
        if title and aside and cells(title + GAP + aside) <= self._width:
            return [self._paint(style, title) + GAP + self._paint("dim", aside)]
        return self._wrapped(style, title) + [self._paint("dim", x) for x in self._parts(aside)]

    def _parts(self, aside: str) -> Iterator[str]:
        """Its lines, broken between its parts where that will do."""
        line = ""
        for part in aside.split(BETWEEN):
            if line and cells(line + BETWEEN + part) > self._width:
                yield from wrap(line, self._width)
                line = ""
            line += BETWEEN + part if line else part
        if line:
            yield from wrap(line, self._width)

    def _heading(self, section: Section) -> list[str]:
        lines = self._titled(
            "alarm" if section.alarming else "bold", section.heading, section.aside
        )
        taken = cells(safe_line(section.heading)) + 1
        if section.aside:
            taken += len(GAP) + cells(safe_line(section.aside))
        rule = min(self._width, _LONGEST_RULE) - taken
        if len(lines) == 1 and rule > 2:
            lines[0] += " " + self._paint("dim", "─" * rule)
        return lines

    def _items(self, number: int, section: Section) -> Iterator[str]:
        labels = [item.label for item in section.items if isinstance(item, Bar | Count | Line)]
        column = min(max(map(cells, map(safe_line, labels)), default=0), self._width // 3)
        for place, item in enumerate(section.items):
            match item:
                case Row() | Entry():
                    yield from self._grids[section.timeline].lines(self._cells[number, place])
                case Bar():
                    done = filled(item, self._bar)
                    bar = self._paint("bad" if item.alarming else "good", "━" * done)
                    bar += self._paint("dim", "─" * (self._bar - done))
                    yield from self._labelled(item.label, column, item.note, (bar, self._bar))
                case Count():
                    bar = chart_bar(item, section.items, self._bar, _BLOCK)
                    drawn = f"{self._paint('good', bar)} {item.count:,}".lstrip()
                    size = len(f"{bar} {item.count:,}".lstrip())
                    yield from self._labelled(item.label, column, item.note, (drawn, size))
                case Line(label=""):
                    yield from self._wrapped("dim" if item.quiet else "plain", item.text)
                case Line():
                    yield from self._labelled(item.label, column, item.text, quiet=item.quiet)

    def _labelled(
        self,
        label: str,
        column: int,
        text: str,
        figure: tuple[str, int] | None = None,
        *,
        quiet: bool = True,
    ) -> Iterator[str]:
        """A label, a drawn figure with its width, and a text that wraps after them."""
        label = safe_line(label)
        style = "label" if label.startswith(("#", "@")) else "plain"
        if cells(label) > column:
            yield from self._wrapped(style, label)
            label = ""
        lead, indent = self._paint(style, label) + padded(label, column)[len(label) :], column
        if figure:
            gap = GAP if column else ""
            lead, indent = lead + gap + figure[0], indent + len(gap) + figure[1]
        for line in wrap(safe_line(text), self._width - indent - len(GAP)):
            yield (lead + GAP + self._paint("dim" if quiet else "plain", line)).rstrip()
            lead = " " * indent

    def _wrapped(self, style: str, text: str) -> list[str]:
        lines = safe(text).split("\n") if text else []
        return [
            self._paint(style, part) for line in lines for part in wrap(line, self._width, "  ")
        ]
