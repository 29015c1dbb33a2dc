"""iCalendar's syntax: folded lines, escaped text and nested components.

Values stay as they were written, so a component can be edited and written back without loss. The
icalendar package takes a millisecond an item, which is too slow for a whole list.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from assistant.errors import UserError
from assistant.text import clip, printable

_NEW_LINE = re.compile(r"\r+\n?")
_FOLDED_LINE = re.compile(r"[^\n]+(?:\n[ \t][^\n]*)*")
_FOLD = re.compile(r"\n[ \t]")
_LINE = re.compile(r'\ufeff?([\w.-]+)((?:;(?:[^":]|"[^"]*")*+)?):(.*)')
_PARAMETER = re.compile(r';([\w-]+)=(?:"([^"]*)"|([^;]*))')
_LIST_ITEM = re.compile(r"(?:\\.|[^,\\])+")
_ESCAPE = re.compile(r"\\([\\;,nN])")
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})
_ESCAPED = {"\\": "\\", ";": ";", ",": ",", "n": "\n", "N": "\n"}  # by what follows a backslash
_WIDTH = 75  # bytes
_DEEPEST = 5  # components; the standard needs four
_ENTRIES = frozenset({"VEVENT", "VTODO", "VJOURNAL", "VTIMEZONE"})  # never inside each other


class Property(Struct, frozen=True, gc=False):
    value: str
    parameters: str = ""  # as written, each after its semicolon

    @property
    def text(self) -> str:
        return unescaped(self.value)

    @property
    def items(self) -> list[str]:
        """The texts of a value that is a list."""
        return [unescaped(item) for item in _LIST_ITEM.findall(self.value)]

    def parameter(self, wanted: str) -> str:
        for name, quoted, bare in _PARAMETER.findall(self.parameters):
            if name.upper() == wanted:
                return str(quoted or bare)
        return ""


Properties = dict[str, list[Property]]


class Component(Struct, gc=False):
    name: str
    properties: Properties = {}
    parts: list["Component"] = []
    line: int = 0  # where a calendar's entry begins
    fault: str | None = None  # the first thing in it that could not be read, with its line

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def first(self, name: str) -> Property | None:
        found = self.properties.get(name)
        if found:
            return found[0]
        return None

    def text(self, name: str) -> str:
        """The first such property's text without the spaces around it, or "" if there is none."""
        found = self.properties.get(name)
        if found:
            return unescaped(found[0].value).strip()
        return ""

    def put(self, name: str, *properties: Property) -> None:
        """Replace the properties of this name. Giving none removes them."""
        if properties:
            self.properties[name] = list(properties)
        else:
            self.properties.pop(name, None)

    def inside(self, name: str) -> list["Component"]:
        return [part for part in self.parts if part.name == name]

    def copy(self) -> "Component":
        properties = {name: list(found) for name, found in self.properties.items()}
        return Component(self.name, properties, [part.copy() for part in self.parts], self.line)

    def lines(self) -> Iterator[str]:
        yield f"BEGIN:{self.name}"
        for name, found in self.properties.items():
            for each in found:
                yield f"{name}{each.parameters}:{each.value}"
        for part in self.parts:
            yield from part.lines()
        yield f"END:{self.name}"

    def written(self) -> str:
        return "".join(map(folded, self.lines()))


def parse(text: str) -> Component:
    """The calendar that a text holds, whole. Raises UserError if any of it can't be read."""
    calendar = None
    for entry, calendar in entries(text):
        if fault := entry.fault or calendar.fault:
            raise UserError(fault)
        calendar.parts.append(entry)
    if calendar is None:
        raise UserError("the calendar is empty.")
    return calendar


def entries(text: str) -> Iterator[tuple[Component, Component]]:
    """Each task, event or zone as soon as it is whole, with the calendar that it is in.

    Damage is kept in `fault`, so that it need cost only its own entry. A text that holds no
    calendar, or is cut off, raises UserError.
    """
    scan = _Scan(_NEW_LINE.sub("\n", text))
    for found in _FOLDED_LINE.finditer(scan.text):
        line = found[0]
        if "\n" in line:
            line = _FOLD.sub("", line)
        parts = _LINE.fullmatch(line)
        if not parts:
            if line.strip():
                scan.note(found.start(), f'"{clip(line, 40)}" is not an iCalendar line.')
            continue
        name, parameters, value = parts.groups()
        name = name.upper()
        if name == "BEGIN":
            yield from scan.begin(found.start(), value.strip().upper())
        elif name == "END":
            yield from scan.end(found.start(), value.strip().upper())
        elif scan.open:
            scan.open[-1].properties.setdefault(name, []).append(Property(value, parameters))
    if scan.open:
        raise UserError(f"it is cut off: END:{scan.open[-1].name} is missing. Export it again.")
    if not scan.found_calendar:
        raise UserError("it is not iCalendar: BEGIN:VCALENDAR is missing.")


class _Scan:
    """Which components are open at a place in the text. What is outside a calendar is ignored."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.open: list[Component] = []  # the calendar, its entry, and what is inside that
        self.found_calendar = False
        self._counted_to, self._line = 0, 1

    def begin(self, at: int, name: str) -> Iterator[tuple[Component, Component]]:
        if name == "VCALENDAR" and not self.open:
            self.open, self.found_calendar = [Component(name)], True
            return
        if name in _ENTRIES and len(self.open) > 1:
            yield self._break_off(at)
        if len(self.open) >= _DEEPEST:
            self.note(at, "components are nested too deeply.")
        elif self.open:
            self.open.append(Component(name, line=self._line_at(at)))

    def end(self, at: int, name: str) -> Iterator[tuple[Component, Component]]:
        if name == "VCALENDAR" and len(self.open) > 1:
            yield self._break_off(at)
        if not self.open or self.open[-1].name != name:
            self.note(at, f'"END:{clip(name, 30)}" has no BEGIN to go with it.')
            return
        whole = self.open.pop()
        if len(self.open) == 1:
            yield whole, self.open[0]
        elif self.open:
            self.open[-1].parts.append(whole)

    def note(self, at: int, fault: str) -> None:
        if self.open:
            owner = self.open[:2][-1]  # the entry, or between entries the calendar
            owner.fault = owner.fault or f"line {self._line_at(at)}: {fault}"

    def _break_off(self, at: int) -> tuple[Component, Component]:
        self.note(at, f"END:{self.open[-1].name} is missing.")
        calendar, entry = self.open[:2]
        self.open = [calendar]
        return entry, calendar

    def _line_at(self, at: int) -> int:
        self._line += self.text.count("\n", self._counted_to, at)
        self._counted_to = at
        return self._line


def unescaped(value: str) -> str:
    if "\\" not in value:
        return value
    return _ESCAPE.sub(lambda found: _ESCAPED[found[1]], value)


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def folded(line: str) -> str:
    """A line as it is stored: in pieces of 75 bytes at most, each with its line end."""
    data = line.encode()
    pieces = []
    start, room = 0, _WIDTH
    while len(data) - start > room:
        end = start + room
        while data[end] & 0xC0 == 0x80:  # not in the middle of a character
            end -= 1
        pieces.append(data[start:end])
        start, room = end, _WIDTH - 1  # later pieces begin with a space
    if not pieces:
        return f"{line}\r\n"
    return b"\r\n ".join([*pieces, data[start:]]).decode() + "\r\n"
