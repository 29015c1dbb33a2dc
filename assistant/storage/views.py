"""The queries that page through a view of the list and count it."""

from datetime import date, datetime, time, timedelta
from typing import Any

from msgspec.structs import replace

from assistant import clock
from assistant.storage.connection import connect
from assistant.storage.rows import RANKS, TASK, UNDATED, decode, encode, words_table
from assistant.tasks import words
from assistant.tasks.task import Task
from assistant.tasks.view import View

_ORDERS = {
    "pending": "day, clock, rank, tasks.id",
    "completed": "completed_at DESC, tasks.id DESC",
    "deleted": "deleted_at DESC, tasks.id DESC",
}


def page(view: View, now: datetime, limit: int = -1) -> list[Task]:
    """Overdue first and undated last; closed tasks and search results, newest first."""
    source, where, values = conditions(view, now)
    order = "day DESC, clock DESC" if view.latest_first else _ORDERS[view.status]
    if _is_indexed(view.words):
        order = "words.rowid DESC"
    # Ids first, so that a sort does not carry whole rows.
    ids = f"SELECT tasks.id FROM {source} WHERE {where} ORDER BY {order} LIMIT ?"
    query = f"SELECT {TASK} FROM ({ids}) AS page CROSS JOIN tasks USING (id)"
    return [decode(row[0]) for row in connect().execute(query, (*values, limit))]


def ids(view: View, now: datetime) -> list[int]:
    source, where, values = conditions(view, now)
    found = connect().execute(f"SELECT tasks.id FROM {source} WHERE {where}", values)
    return sorted(task_id for (task_id,) in found)


def has_foreign_labels() -> bool:
    """Whether the name of any project or tag in use may be someone else's text."""
    labelled = "project IS NOT NULL OR tags != '[]'"
    query = f"SELECT 1 FROM tasks WHERE status = 'pending' AND \"foreign\" AND ({labelled})"
    return connect().execute(query).fetchone() is not None


def count(view: View, now: datetime) -> int:
    if _hides(view):
        # Two counts that each stay within an index beat one that visits every row.
        return count(replace(view, with_hidden=True), now) - _count(view, now, hidden=True)
    if _is_indexed(view.words) and view == View(words=view.words, words_in=view.words_in):
        query = "SELECT count(*) FROM open_words(?)"
        return int(connect().execute(query, (_match(view),)).fetchone()[0])
    return _count(view, now)


def labels() -> dict[str, int]:
    """Each project and tag of the open tasks, as it is typed, with how many have it."""
    query = """
        SELECT '#' || project, count(*) FROM tasks WHERE status = 'pending' AND project NOT NULL
        GROUP BY project UNION ALL
        SELECT '@' || tag, count(*) FROM tags CROSS JOIN tasks ON id = task_id
        WHERE status = 'pending' GROUP BY tag"""
    return dict(connect().execute(query))


def conditions(view: View, now: datetime) -> tuple[str, str, list[Any]]:
    """The view as FROM, WHERE and their values."""
    source = "tasks"
    # The status is spelled out, or SQLite could not use the partial indexes.
    clauses: list[tuple[Any, ...]] = [(f"status = '{view.status}'",), *_dates(view, now)]
    if _is_indexed(view.words):
        table = words_table(view.status)
        source = f"{table} AS words CROSS JOIN tasks ON tasks.id = words.rowid"
        clauses.append((f"words.{table} MATCH ?", _match(view)))
    elif view.words:
        text = "tasks.title" if view.words_in == "title" else "tasks.title || ' ' || description"
        clauses += [(f"instr(lower({text}), lower(?))", word) for word in view.words.split()]
    if view.priority:
        clauses.append(("tasks.rank = ?", RANKS[view.priority]))
    if view.inbox:
        clauses.append(("project IS NULL",))
    if view.project:  # "home" takes in "home.garden"
        clauses.append(("project >= ? AND project < ? || '/'", view.project, view.project))
        clauses.append(("substr(project, length(?) + 1, 1) IN ('', '.')", view.project))
    for tag in view.tags:
        clauses.append(("tasks.id IN (SELECT task_id FROM tags WHERE tag = ?)", tag.casefold()))
    if view.min_postponed:
        clauses.append(("postponed >= ?", view.min_postponed))
    if view.without:
        clauses.append(("tasks.id NOT IN (SELECT value FROM json_each(?))", encode(view.without)))
    where = " AND ".join(clause[0] for clause in clauses)
    return source, where, [value for clause in clauses for value in clause[1:]]


def _dates(view: View, now: datetime) -> list[tuple[Any, ...]]:
    today = str(now.date())
    only: dict[str, tuple[Any, ...]] = {
        "overdue": ("(day, clock) < (?, ?)", today, f"{now:%H:%M}"),
        "undated": ("day = ?", UNDATED),
        "hidden": ("hidden_until > ?", today),
        "blocked": ("blocked",),
        "repeating": ("repeat IS NOT NULL",),
    }
    clauses = [only[view.only]] if view.only else []
    if _hides(view):
        clauses.append(("ifnull(hidden_until, '') <= ?", today))
    if view.period and view.status == "pending":
        clauses.append(("day BETWEEN ? AND ?", *map(str, view.period)))
    elif view.period:
        first, last = max(view.period[0], date(1971, 1, 1)), min(view.period[1], now.date())
        bounds = _midnight(first, now), _midnight(last + timedelta(days=1), now)
        clauses.append((f"{view.status}_at >= ? AND {view.status}_at < ?", *bounds))
    if view.created_before:
        clauses.append(("created_at < ?", _midnight(view.created_before, now)))
    return clauses


def _count(view: View, now: datetime, *, hidden: bool = False) -> int:
    source, where, values = conditions(replace(view, with_hidden=True), now)
    if hidden:
        source, where = "tasks INDEXED BY open_hidden", f"{where} AND hidden_until > ?"
        values.append(str(now.date()))
    return int(
        connect().execute(f"SELECT count(*) FROM {source} WHERE {where}", values).fetchone()[0]
    )


def _hides(view: View) -> bool:
    """Hidden tasks stay out of lists, but a search finds them."""
    wanted = view.with_hidden or view.words or view.only == "hidden"
    return view.status == "pending" and not wanted


def _is_indexed(search: str) -> bool:
    """The index has letters and digits, but no emoji or signs."""
    return any(map(str.isalnum, search))


def _match(view: View) -> str:
    """Each word quoted, so that nothing the user types is query syntax."""
    star = "*" if view.words_in == "beginnings" else ""
    typed = view.words.replace('"', " ").split()
    terms = " ".join(f'"{words.indexed(word)}"{star}' for word in typed if _is_indexed(word))
    return f"title: ({terms})" if view.words_in == "title" else terms


def _midnight(day: date, now: datetime) -> str:
    """The start of a local day, as instants are stored."""
    return f"{clock.utc(datetime.combine(day, time(), now.tzinfo)):%Y-%m-%dT%H:%M:%SZ}"
