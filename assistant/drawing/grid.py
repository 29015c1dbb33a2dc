"""Rows in a terminal: a mark, a title, and details in columns that hold for the whole screen."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from assistant.drawing.chips import Chip, Chips, Tone, chips
from assistant.drawing.pieces import safe_line
from assistant.drawing.widths import cells, wrap
from assistant.toolkit.layout import Entry, Row, Section

Paint = Callable[[str, str], str]  # a style's name and a text

GAP = "  "
_NARROWEST_TITLE = 24  # with less room than this, details go under their title
_WIDEST_TITLE = 56
_ROOM_FOR_THE_LAST = 36  # a repeat or a reason, which wraps if it is longer
_FEWEST_FOR_DETAILS = 20
_WIDEST_COLUMN = 26
_DEEPEST = 4


class Cells(Struct, frozen=True):
    """A row or an entry, in words."""

    mark: Chip
    indent: str
    title: Chip
    chips: Chips
    lead: Chip = Chip()  # its time, in a timeline

    @property
    def width(self) -> int:
        return len(self.indent) + cells(self.title.text)


def cells_of(item: Row | Entry, section: Section, now: datetime) -> Cells:
    row = _cells(item, section, now)
    if section.timeline:
        return replace(row, lead=row.chips.when, chips=replace(row.chips, when=Chip()))
    return row


def _cells(item: Row | Entry, section: Section, now: datetime) -> Cells:
    if isinstance(item, Entry):
        tone: Tone = "dim" if item.quiet else "event"
        when = Chips(when=Chip(item.when.removesuffix(":"), tone))
        return Cells(Chip("│", tone), "", Chip(safe_line(item.title), tone), when)
    task = item.task
    indent = ""
    if item.depth:
        indent = "  " * (min(item.depth, _DEEPEST) - 1) + "└ "
    title = Chip(safe_line(task.title))
    return Cells(Chip(f"#{task.id}", "dim"), indent, title, chips(item, section, now))


class Grid:
    def __init__(self, rows: Sequence[Cells], width: int, paint: Paint) -> None:
        self._paint = paint
        self._mark = max((len(row.mark.text) for row in rows), default=0)
        self._lead = max((len(row.lead.text) + 1 for row in rows if row.lead.text), default=0)
        self._room = width - self._lead - self._mark - 1
        by_column = zip(*(row.chips.columns for row in rows), strict=True)
        self._columns = [_column_width(column) for column in by_column]
        self._details = sum(len(GAP) + width for width in self._columns if width)
        self._title = self._title_width(rows)

    def lines(self, row: Cells) -> Iterator[str]:
        mark = self._paint(row.mark.tone, row.mark.text.rjust(self._mark))
        first, *others = self._side_by_side(row) if self._title else self._stacked(row)
        lead = self._paint(row.lead.tone, row.lead.text.ljust(self._lead))
        yield f"{lead}{mark} {first}".rstrip()
        for line in others:
            yield f"{' ' * (self._lead + self._mark)} {line}".rstrip()

    def _title_width(self, rows: Sequence[Cells]) -> int:
        """Titles get all that the details leave, or 0 if that is too little for columns."""
        longest = max((row.width + _flow_width(row.chips.remarks, GAP) for row in rows), default=0)
        last = max((_flow_width([row.chips.last], GAP) for row in rows), default=0)
        details = max(self._details, min(last, _ROOM_FOR_THE_LAST), _FEWEST_FOR_DETAILS)
        width = min(self._room - details, longest, _WIDEST_TITLE)
        return width if width >= min(longest, _NARROWEST_TITLE) else 0

    def _side_by_side(self, row: Cells) -> list[str]:
        details, used, reached = "", 0, 0  # `used` is up to the last column that the row fills
        loose = []
        for chip, width in zip(row.chips.columns, self._columns, strict=True):
            if cells(chip.text) > width:
                loose.append(chip)
            elif chip.text:
                details += " " * (reached - used) + GAP + self._paint(chip.tone, chip.text)
                details += " " * (width - cells(chip.text))
                used = reached + len(GAP) + width
            if width:
                reached += len(GAP) + width
        if row.chips.last.text:
            loose.append(row.chips.last)
        remarks = row.chips.remarks
        spare = self._title - row.width - _flow_width(remarks, GAP)
        if remarks and spare >= 0:
            title = next(self._titles(row, row.width)) + GAP + self._flowed(remarks, self._title)[0]
            titles = [title + " " * spare]
        else:
            loose += remarks
            # A title may run on into the columns if its row leaves them empty.
            titles = list(self._titles(row, self._title if details or loose else self._room))
        pairs = zip_longest(titles, self._with_loose(details, used, loose, row))
        return [(title or " " * self._title) + (detail or "") for title, detail in pairs]

    def _with_loose(self, details: str, used: int, loose: list[Chip], row: Cells) -> list[str]:
        """Chips with no column go after the columns, or else in those left empty, or else below."""
        beside = self._room - self._title - len(GAP)
        starts = (self._details, used) if row.chips.is_in_columns else (used,)
        for start in starts:
            if loose and start + _flow_width(loose) <= beside:
                return [details + " " * (start - used) + GAP + self._flowed(loose, beside)[0]]
        below = [GAP + line for line in self._flowed(loose, beside)]
        return [details, *below] if details else below

    def _stacked(self, row: Cells) -> list[str]:
        """The details at the right edge if all fits one line, and otherwise under the title."""
        indent = " " * len(row.indent)
        below = self._flowed(row.chips.all, self._room - len(indent))
        beside = self._room - _flow_width(row.chips.all)
        if below and row.width + len(GAP) <= beside:
            return [next(self._titles(row, beside)) + below[0]]
        return [*self._titles(row, self._room), *(indent + line for line in below)]

    def _titles(self, row: Cells, width: int) -> Iterator[str]:
        lead, room = self._paint("dim", row.indent), width - len(row.indent)
        for line in wrap(row.title.text, room):
            yield lead + self._paint(row.title.tone, line) + " " * (room - cells(line))
            lead = " " * len(row.indent)

    def _flowed(self, loose: Sequence[Chip], width: int) -> list[str]:
        lines: list[str] = []
        used = 0
        for chip in loose:
            for piece in wrap(chip.text, width):
                if lines and used + len(GAP) + cells(piece) <= width:
                    lines[-1] += GAP + self._paint(chip.tone, piece)
                    used += len(GAP) + cells(piece)
                else:
                    lines.append(self._paint(chip.tone, piece))
                    used = cells(piece)
        return lines


def _column_width(column: Sequence[Chip]) -> int:
    widths = (cells(chip.text) for chip in column)
    return max((width for width in widths if width <= _WIDEST_COLUMN), default=0)


def _flow_width(loose: Sequence[Chip], lead: str = "") -> int:
    text = GAP.join(chip.text for chip in loose)
    return cells(lead + text) if text else 0
