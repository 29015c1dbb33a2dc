"""CSV as people save it: any common separator, a title above the header, gaps between rows."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from assistant.errors import UserError

NO_BREAK_SPACE = "\xa0"  # comes with text that is pasted from a page, and looks like any space

_SEPARATORS = ",;\t|"
_FENCE = "```"  # around a table that was copied from a chat
_HEADER_WITHIN = 30  # rows
_LONGEST_CELL = 1_000_000
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")
_UNDERLINE = re.compile(r":?-{2,}:?|:-:?|-:")  # of a header in Markdown
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)[/-](\d\d?)(?![\d:])")


class Row(Struct, frozen=True):
    line: int  # where it starts in the file
    cells: dict[str, str]  # by field, trimmed; empty cells are left out
    others: dict[str, str]  # the same for unknown columns, by their names in the file


class Sheet(Struct, frozen=True):
    columns: dict[str, str]  # each field that was found, with its column's name in the file
    unknown: list[str]
    separator: str
    rows: Iterator[Row]  # read once; raises UserError with the line of a broken row


class DateOrder(Struct, frozen=True):
    """What a column's dates show about which comes first, the day or the month."""

    day_first: bool | None  # None if they show neither order, or both
    example: str | None  # a date that can be read only that way
    unclear: str | None  # a date that can be read either way


def read_sheet(text: str, known: Mapping[str, str]) -> Sheet | None:
    """The table under the row that names most of the `known` columns, or None if no row names one.

    `known` maps column names to fields. Case, spaces and punctuation in a name don't matter.
    When a file has two names for one field, the one that comes first in `known` is used.
    """
    csv.field_size_limit(_LONGEST_CELL)
    fields = {_plain(name): field for name, field in known.items()}
    stated = re.match(r'"?sep=(.)"?\W*?[\r\n]', text, re.IGNORECASE)
    found = _header(text, fields, stated[1] if stated else _SEPARATORS)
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
            is_usable = name and name not in others
            others[name if is_usable else f"column {place + 1}"] = place
    rows = (
        _row(line, cells, len(header), places, others)
        for line, cells in _records(text, separator)
        if line > start and cells != header  # joined files repeat their header
    )
    columns = {field: header[place] for field, place in places.items()}
    unknown = [name for name, place in others.items() if header[place]]
    return Sheet(columns, unknown, separator, rows)


def date_order(cells: Iterable[str]) -> DateOrder:
    """Dates with dots say nothing: they have the day first everywhere."""
    examples: dict[bool, str] = {}
    unclear = None
    for found in filter(None, map(_DAY_AND_MONTH.search, cells)):
        first, second = int(found[1]), int(found[2])
        if (first > 12) != (second > 12):
            examples.setdefault(first > 12, found.string)
        elif first != second and not unclear:
            unclear = found.string
    if len(examples) != 1:
        return DateOrder(None, None, unclear)
    day_first, example = examples.popitem()
    return DateOrder(day_first, example, unclear)


def says_total(cell: str) -> bool:
    return _plain(cell) in ("total", "totals", "grandtotal")


def lines(text: str) -> Iterator[str]:
    """Each line with a line feed, however it ended. Unlike StringIO, this makes no copy."""
    return (f"{found[1]}\n" for found in _LINE.finditer(text))


def _plain(name: str) -> str:
    return re.sub(r"[^\w#%]|_", "", name.casefold())


def _header(
    text: str, fields: dict[str, str], separators: str
) -> tuple[str, int, list[str]] | None:
    """The separator, line and cells of the row that names most fields."""
    most, found = 0, None
    for separator in separators:
        with suppress(UserError):  # quotes make no sense under the wrong separator
            for line, cells in islice(_records(text, separator), _HEADER_WITHIN):
                named = len({fields[name] for name in map(_plain, cells) if name in fields})
                if named > most:
                    most, found = named, (separator, line, cells)
    return found


def _is_decoration(cells: list[str], separator: str) -> bool:
    if len(cells) == 1:
        return cells[0].startswith(_FENCE)
    return separator == "|" and all(map(_UNDERLINE.fullmatch, filter(None, cells)))


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each with its first line."""
    reader = csv.reader(lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.replace(NO_BREAK_SPACE, " ").strip() for cell in record]
            if any(cells) and not _is_decoration(cells, separator):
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
