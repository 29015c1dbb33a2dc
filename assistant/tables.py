"""CSV as people save it: any common separator, a title above the header, gaps between rows."""

import csv
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from assistant.errors import UserError

_SEPARATORS = ",;\t|"
_FENCE = "```"  # around a table that was copied from a chat
_HEADER_WITHIN = 30  # rows
_LONGEST_CELL = 1_000_000
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")


class Row(Struct, frozen=True):
    line: int  # where it starts in the file
    cells: dict[str, str]  # by field, trimmed; empty cells are left out
    others: dict[str, str]  # the same for unknown columns, by their names in the file


class Sheet(Struct, frozen=True):
    columns: dict[str, str]  # each field that was found, with its column's name in the file
    unknown: list[str]
    separator: str
    rows: Iterator[Row]  # read once; raises UserError with the line of a broken row


def read_sheet(text: str, known: Mapping[str, str]) -> Sheet | None:
    """The table under the row that names most of the `known` columns, or None if no row names one.

    `known` maps column names to fields. Case, spaces and punctuation in a name don't matter.
    When a file has two names for one field, the one that comes first in `known` is used.
    """
    csv.field_size_limit(_LONGEST_CELL)
    fields = {_plain(name): field for name, field in known.items()}
    stated = re.match(r'"?sep=(.)"?\W*?[\r\n]', text, re.IGNORECASE)
    most, found = 0, None
    for separator in stated[1] if stated else _SEPARATORS:
        with suppress(UserError):  # quotes make no sense under the wrong separator
            for line, cells in islice(_records(text, separator), _HEADER_WITHIN):
                named = len({fields[name] for name in map(_plain, cells) if name in fields})
                if named > most:
                    most, found = named, (separator, line, cells)
    if found is None:
        return None
    separator, start, header = found
    names = [_plain(cell) for cell in header]
    places: dict[str, int] = {}
    for name, field in fields.items():
        if name in names:
            places.setdefault(field, names.index(name))
    others: dict[str, int] = {}
    for place, name in enumerate(header):
        if place not in places.values():
            others[name if name and name not in others else f"column {place + 1}"] = place
    rows = (
        _row(line, cells, len(header), places, others)
        for line, cells in _records(text, separator)
        if line > start and cells != header  # joined files repeat their header
    )
    columns = {field: header[place] for field, place in places.items()}
    return Sheet(columns, [name for name, at in others.items() if header[at]], separator, rows)


def says_total(cell: str) -> bool:
    return _plain(cell) in ("total", "totals", "grandtotal")


def lines(text: str) -> Iterator[str]:
    """Each line with a line feed, however it ended. Unlike StringIO, this makes no copy."""
    return (f"{found[1]}\n" for found in _LINE.finditer(text))


def _plain(name: str) -> str:
    return re.sub(r"[^\w#%]|_", "", name.casefold())


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each with its first line."""
    reader = csv.reader(lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells) and not (len(cells) == 1 and cells[0].startswith(_FENCE)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a cell's quotes don't pair up"
        raise UserError(f"line {line}: {cause}.") from None


def _row(
    line: int, cells: list[str], width: int, places: dict[str, int], others: dict[str, int]
) -> Row:
    if any(cells[width:]):
        raise UserError(
            f"line {line}: the row has {len(cells)} cells and the header has {width}. "
            "Put quotes around a cell that holds the separator."
        )
    cells += [""] * (width - len(cells))
    return Row(
        line,
        {field: cells[place] for field, place in places.items() if cells[place]},
        {name: cells[place] for name, place in others.items() if cells[place]},
    )
