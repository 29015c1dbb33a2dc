"""Posts from a CSV file: the public reach data set's layout, or Meta Business Suite's."""

import re
from contextlib import suppress
from datetime import datetime

from assistant.errors import UserError
from assistant.skills.instagram.posts import (
    AUDIENCES,
    INTERACTIONS,
    SOURCES,
    Account,
    Post,
    account_of,
    hashtags_in,
)
from assistant.tables import Row, date_order, read_sheet, says_total
from assistant.text import clip, one_line, plural

_COUNTS = (*AUDIENCES, *INTERACTIONS, *(f"from {s}" for s in SOURCES), "profile visits", "follows")
_COLUMNS = {name: name for name in (*_COUNTS, "caption", "hashtags")} | {
    "accounts reached": "reach",
    "plays": "views",
    "saved": "saves",
    "description": "caption",
    **dict.fromkeys(("post type", "media type", "content type", "type"), "kind"),
    **dict.fromkeys(("publish time", "timestamp", "posted", "post date", "date"), "posted"),
}
_BLANK = frozenset(("", "-", "--", "–", "—", "n/a", "na", "#n/a", "nan", "null", "lifetime"))
# A count is whole, so a point or a comma before three digits can only group thousands.
_COUNT = re.compile(r"(\d{1,3}(?:(?:,\d\d)*[,.'’\s]\d{3}){1,4}|\d{1,15})(?:[.,]00?)?")
_SHORT_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d")


def read_export(name: str, text: str) -> Account:
    sheet = read_sheet(text, _COLUMNS)
    if sheet is None or not sheet.columns.keys() & AUDIENCES:
        raise UserError(
            f"{name} has no Reach, Impressions or Views column. "
            "Export your posts from Meta Business Suite, under Insights, Content."
        )
    try:
        rows = list(sheet.rows)
        unique = list({(*r.cells.items(), *r.others.items()): r for r in rows}.values())
        dropped = len(rows) - len(unique)
        notes = []
        if dropped:
            notes.append(f"Dropped {plural(dropped, 'duplicate row')}.")
        if unique and any(map(says_total, (unique[-1].cells | unique[-1].others).values())):
            notes.append(f"Left out line {unique.pop().line}, as a row of totals.")
        day_first = _day_first(unique, notes)
        posts = [_post(row, day_first) for row in unique]
    except UserError as error:
        raise UserError(f"{name}, {error}") from None
    return account_of(name, posts, notes)


def _post(row: Row, day_first: bool) -> Post:
    cells = {field: text for field, text in row.cells.items() if text.lower() not in _BLANK}
    caption, posted = one_line(cells.get("caption", "")), cells.get("posted", "")
    listed = cells.get("hashtags", "")
    if "#" not in listed:
        listed = re.sub(r"[^\s,;]+", r"#\g<0>", listed)
    counts = {field: _count(cells[field], field, row) for field in _COUNTS if field in cells}
    moment = None
    if posted:
        moment = _moment(posted, day_first, row)
    return Post(
        counts=counts,
        caption=caption,
        hashtags=hashtags_in(f"{caption} {listed}"),
        kind=cells.get("kind", ""),
        posted=moment,
        timed=":" in posted,
    )


def _count(text: str, field: str, row: Row) -> int:
    if match := _COUNT.fullmatch(text):
        return int(re.sub(r"\D", "", match[1]))
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+?\d\d?", text):  # a spreadsheet's 3.920E+03
        return round(float(text.replace(",", ".")))
    raise UserError(
        f"line {row.line}: {field} is {clip(text, 20)!r}. Write a whole number, or remove the row."
    )


def _day_first(rows: list[Row], notes: list[str]) -> bool:
    """Meta writes the month first, but a spreadsheet may have saved the dates its own way."""
    shown = date_order(row.cells.get("posted", "") for row in rows)
    if shown.day_first is None and shown.unclear:
        notes.append("Dates are read month first, as Meta writes them; use 2027-01-31 if not.")
    return bool(shown.day_first)


def _moment(text: str, day_first: bool, row: Row) -> datetime:
    from dateutil import parser

    with suppress(ValueError):
        return datetime.fromisoformat(text)
    short = _SHORT_DATE.match(text)
    if short and "." in short[0]:  # which has the day first everywhere
        day_first = True
    with suppress(ValueError, OverflowError):
        if short:
            moment = parser.parse(text, dayfirst=day_first, ignoretz=True)
            day = short[2]
            if day_first:
                day = short[1]
            if moment.day == int(day):  # the parser would swap a day and a month to make one fit
                return moment
        elif not text.replace(".", "").isdecimal():  # it would make a date of a bare number
            return parser.parse(text, dayfirst=False, ignoretz=True)
    raise UserError(f"line {row.line}: the date {clip(text, 30)!r} is unclear. Write 2027-01-31.")
