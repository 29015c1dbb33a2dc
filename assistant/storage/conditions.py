"""A view as SQL."""

from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.storage import projects
from assistant.storage.rows import AMONG, RANKS, UNDATED, encode, words_table
from assistant.tasks import words
from assistant.tasks.view import View

MAX_TERMS = 100  # SQLite refuses an expression with a thousand

_AN_ITEM = "project IN (SELECT name FROM projects WHERE checklist)"
_REMINDS = """(next_reminder NOT NULL OR alerts != '[]' OR remind_at != '[]'
    OR due_time NOT NULL AND reminders != '[]')"""
# A series whose occurrences come by the calendar, and have begun by a day.
_RUNS_BY = f"""(repeat NOT NULL AND NOT repeat_after_done AND day < '{UNDATED}'
    AND min(day, ifnull(slot_date, day)) <= ?)"""

Clause = tuple[str, *tuple[object, ...]]  # its SQL, and then its values


def conditions(view: View, now: datetime) -> tuple[str, str, list[object]]:
    """The view as FROM, WHERE and their values."""
    source = _source(view)
    signs = []  # what the index can't find, such as emoji
    if not is_indexed(view.words):
        signs = view.words.split()
    if len(signs) + len(view.tags) + len(view.any_of) + len(view.none_of) > MAX_TERMS:
        raise UserError(f"That has too many things to look for. The limit is {MAX_TERMS}.")
    # The status is spelled out, or SQLite could not use the partial indexes.
    clauses: list[Clause] = [(f"status = '{view.status}'",), *_dates(view, now)]
    if is_indexed(view.words):
        table = words_table(view.status)
        source = f"{table} AS words CROSS JOIN tasks ON tasks.id = words.rowid"
        clauses.append((f"words.{table} MATCH ?", match(view)))
    clauses += _containing(signs, view)
    clauses += _labels(view)
    if view.parents:
        clauses.append((f"parent_id {AMONG}", encode(view.parents)))
    if not view.has_items and projects.checklists():
        clauses.append((f"(project IS NULL OR NOT {_AN_ITEM})",))
    if view.any_of:
        clauses.append(_either(view.any_of, "", view, now))
    if view.none_of:
        clauses.append(_either(view.none_of, "NOT ", view, now))
    if view.with_alerts:
        clauses.append(("alerts != '[]'",))
    if view.min_postponed:
        clauses.append(("postponed > 0 AND postponed >= ?", view.min_postponed))
    if view.without:
        clauses.append((f"tasks.id NOT {AMONG}", encode(view.without)))
    if view.without_series_by:
        clauses.append((f"NOT {_RUNS_BY}", str(view.without_series_by)))
    where = " AND ".join(clause[0] for clause in clauses)
    return source, where, [value for clause in clauses for value in clause[1:]]


def series_in(view: View, by: date, now: datetime) -> tuple[str, list[object]]:
    """The view's series that run by a day, as what follows FROM, and its values."""
    source, where, values = conditions(view, now)
    if not is_indexed(view.words):
        source = "tasks INDEXED BY open_repeats"
    return f"{source} WHERE {where} AND {_RUNS_BY}", [*values, str(by)]


def as_condition(other: View, view: View) -> View:
    """One of a view's `any_of` or `none_of`, which itself hides nothing."""
    return replace(other, status=view.status, with_hidden=True, with_items=True)


def hides(view: View) -> bool:
    """Hidden tasks stay out of lists, but a search finds them."""
    wanted = view.with_hidden or view.words or view.only in ("hidden", "reminding")
    return view.status == "pending" and not wanted


def is_indexed(search: str) -> bool:
    """The index has letters and digits, but no emoji or signs."""
    return any(map(str.isalnum, search))


def match(view: View) -> str:
    """Each word quoted, so that nothing the user types is query syntax."""
    star = ""
    if view.words_in == "beginnings":
        star = "*"
    typed = view.words.replace('"', " ").split()
    terms = " ".join(f'"{words.indexed(word)}"{star}' for word in typed if is_indexed(word))
    if view.words_in == "title":
        return f"title: ({terms})"
    return terms


def midnight(day: date, now: datetime) -> str:
    """The start of a local day, as instants are stored."""
    return f"{clock.utc(datetime.combine(day, time(), now.tzinfo)):%Y-%m-%dT%H:%M:%SZ}"


def _source(view: View) -> str:
    """SQLite can't know how few tasks these indexes hold, and would walk a large one in order."""
    if view.parents:
        return "tasks INDEXED BY subtasks"
    if view.status != "pending":
        return "tasks"
    if view.only == "hidden":
        return "tasks INDEXED BY open_hidden"
    if view.only == "repeating":
        return "tasks INDEXED BY open_repeats"
    if view.with_alerts:
        return "tasks INDEXED BY open_alerts"
    if view.min_postponed:
        return "tasks INDEXED BY open_postponed"
    return "tasks"


def _containing(signs: list[str], view: View) -> list[Clause]:
    text = "tasks.title"
    if view.words_in != "title":
        text += " || ' ' || description"
    return [(f"instr(lower({text}), lower(?))", sign) for sign in signs]


def _labels(view: View) -> list[Clause]:
    clauses: list[Clause] = []
    if view.priority:
        clauses.append(("tasks.rank = ?", RANKS[view.priority]))
    if view.inbox:
        clauses.append(("project IS NULL",))
    if view.project:  # "home" takes in "home.garden"
        clauses.append(("project >= ? AND project < ? || '/'", view.project, view.project))
        clauses.append(("substr(project, length(?) + 1, 1) IN ('', '.')", view.project))
    if view.shortest is not None:
        clauses.append(("estimate >= ?", view.shortest))
    if view.longest is not None:
        clauses.append(("estimate <= ?", view.longest))
    for tag in view.tags:
        clauses.append(("tasks.id IN (SELECT task_id FROM tags WHERE tag = ?)", tag.casefold()))
    return clauses


def _dates(view: View, now: datetime) -> list[Clause]:
    today = str(now.date())
    only: dict[str, Clause] = {
        "overdue": ("(day, clock) < (?, ?)", today, f"{now:%H:%M}"),
        "undated": ("day = ?", UNDATED),
        "hidden": ("hidden_until > ?", today),
        "blocked": ("blocked",),
        "repeating": ("repeat IS NOT NULL",),
        "deadline": ("deadline NOT NULL",),
        "reminding": (_REMINDS,),
    }
    clauses = []
    if view.only:
        clauses.append(only[view.only])
    if hides(view):
        clauses.append(("ifnull(hidden_until, '') <= ?", today))
    if view.period and view.status == "pending":
        clauses.append(("day BETWEEN ? AND ?", *map(str, view.period)))
    elif view.period:
        first, last = max(view.period[0], date(1971, 1, 1)), min(view.period[1], now.date())
        bounds = midnight(first, now), midnight(last + timedelta(days=1), now)
        clauses.append((f"{view.status}_at >= ? AND {view.status}_at < ?", *bounds))
    if view.created_before:
        clauses.append(("created_at < ?", midnight(view.created_before, now)))
    if view.created_since:
        clauses.append(("created_at >= ?", midnight(view.created_since, now)))
    return clauses


def _either(others: tuple[View, ...], sign: str, view: View, now: datetime) -> Clause:
    """The clause that holds for a task in any of the other views, with its values."""
    clauses, values = [], []
    for other in others:
        source, where, theirs = conditions(as_condition(other, view), now)
        if is_indexed(other.words):
            where = f"tasks.id IN (SELECT tasks.id FROM {source} WHERE {where})"
        clauses.append(f"({where})")
        values += theirs
    return (f"{sign}ifnull({' OR '.join(clauses)}, 0)", *values)
