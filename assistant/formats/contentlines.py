"""iCalendar's syntax: folded lines, escaped text and nested components.

The icalendar package builds a whole calendar in memory, too slowly for a list of 100,000.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from assistant.errors import UserError
from assistant.formats.reading import Reading
from assistant.tables import lines
from assistant.text import clip, printable

_LINE = re.compile(r'([\w.-]+)((?:;(?:[^":]|"[^"]*")*+)?):(.*)')
_PARAMETER = re.compile(r';([\w-]+)=(?:"([^"]*)"|([^;]*))')
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})
_WIDTH = 75  # bytes


class Property(Struct, gc=False):
    value: str
    parameters: str

    @property
    def text(self) -> str:
        return unescaped(self.value)

    def parameter(self, wanted: str) -> str:
        found = _PARAMETER.findall(self.parameters)
        return next((quoted or bare for name, quoted, bare in found if name.upper() == wanted), "")


class Component(Struct, gc=False):
    name: str
    line: int
    properties: dict[str, list[Property]] = {}
    parts: list["Component"] = []

    def take(self, name: str) -> list[Property]:
        """Each property is taken once, so those that are left had no use."""
        return self.properties.pop(name, [])

    def text(self, name: str) -> str:
        found = self.take(name)
        return found[0].text.strip() if found else ""

    def lines(self) -> Iterator[str]:
        yield f"BEGIN:{self.name}"
        for name, found in self.properties.items():
            yield from (f"{name}{each.parameters}:{each.value}" for each in found)
        for part in self.parts:
            yield from part.lines()
        yield f"END:{self.name}"


def components(text: str, file: Reading) -> Iterator[tuple[Component, Component]]:
    """Each task, event or zone as soon as it is whole, with the calendar that it is in."""
    inside: list[Component] = []
    for file.line, line in _unfolded(text):
        if not (found := _LINE.fullmatch(line)):
            raise UserError(f'"{clip(line, 40)}" is not an iCalendar line.')
        name, value = found[1].upper(), found[3]
        if name == "BEGIN" and len(inside) < 5:
            inside.append(Component(value.strip().upper(), file.line))
        elif not inside or (name == "END" and inside[-1].name != value.strip().upper()):
            raise UserError(f'"{clip(line, 40)}" has no BEGIN to go with it.')
        elif name != "END":
            inside[-1].properties.setdefault(name, []).append(Property(value, found[2]))
        elif (whole := inside.pop()) and len(inside) == 1:
            yield whole, inside[0]
        elif inside:
            inside[-1].parts.append(whole)
    if inside:
        raise UserError(f"END:{inside[-1].name} is missing, so the file is cut off.")


def unescaped(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\([\\;,nN])", lambda found: "\n" if found[1] in "nN" else found[1], value)


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def folded(line: str) -> str:
    data, pieces, start = line.encode(), [], 0
    while len(data) - start > (room := _WIDTH - bool(start)):
        end = start + room
        while data[end] & 0xC0 == 0x80:  # not in the middle of a character
            end -= 1
        pieces.append(data[start:end])
        start = end
    return b"\r\n ".join([*pieces, data[start:]]).decode() + "\r\n"


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    start, pieces = 0, list[str]()
    for number, line in enumerate(lines(text), 1):
        if line[0] in " \t" and pieces:
            pieces.append(line[1:].rstrip("\n"))
        elif line.strip():
            if pieces:
                yield start, "".join(pieces)
            start, pieces = number, [line.strip("\n\ufeff")]
    if pieces:
        yield start, "".join(pieces)
