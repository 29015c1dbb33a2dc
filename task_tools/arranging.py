"""Lists in another order, with "or" and "not", or only counted."""

import re
from datetime import date, datetime
from typing import Annotated

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.policy import picking
from assistant.storage import agenda
from assistant.tasks.view import Key, Order, View
from assistant.text import clip
from assistant.toolkit import UNLISTED, Context, Filling, Focus, Options, Result, Text, tool

# Most messages have none of these, and need not load the grammar.
_SIGNS = (
    r"(?i)\b(or|nor|not|but|except|excluding|without|other than|apart from|(is|are)n'?t|count|"
    r"how many|number of|first$|(by|per|of) (d[aeu]|pr|[aceilnstu]|how)|alphabetical\w*|"
    r"[az](-| to )[az]$|reverse|(a|de)scending|backwards|under|over|than|up to|at (most|least))"
    r"|(sort|group|limit):| -\w| [&|] |^!"
)
_LISTING = ("list_tasks", "arrange_tasks", "more_tasks")
_OPENS_A_CHANGE = ("add", "remind", "move", "delete", "complete", "rename", "set", "find")


def listed(text: str, context: Context) -> Filling:
    """After a change, "reverse that" takes it back."""
    is_a_pointer = text.lower().rstrip(".!") in ("it", "that", "this", "them")
    if is_a_pointer and context.previous and context.previous.tool in _LISTING:
        return text
    return None


def query(text: str, context: Context) -> Filling:
    if text.partition(" ")[0].lower() in _OPENS_A_CHANGE or not re.search(_SIGNS, text):
        return None
    from assistant.language.queries import read_query

    return read_query(text, context.now, context.has_project)


@tool(
    "<query>",
    "(reverse [[the] (order|list|sort)]|(flip|invert) the (order|list)) -> reverse=true",
    "(reverse|flip) <:listed> -> reverse=true",
    examples=("show everything by project", "list overdue or due today, not #work", "count"),
    readers={"query": query, "listed": listed},
    cues=r"sort|group|except|excluding|other than|how many|count\b|(short|long)est"
    r"|by (project|priority|length)",
)
def arrange_tasks(
    focus: Focus,
    options: Options,
    now: datetime,
    where: Annotated[str | None, "e.g. #a or overdue, not @b, not urgent"] = None,
    group: Key | None = None,
    sort: Order | None = None,
    reverse: bool = False,
    count: bool = False,
    limit: Annotated[int | None, UNLISTED] = None,
) -> Result:
    """Show the list grouped, sorted or counted. With no `where`, it is the last one shown."""
    from task_tools.screens import headings, pages

    if where:
        view = _view(where, now)
    elif count:
        view = View()
    else:
        view = _shown_last(focus)
    if count:
        total = agenda.page(view, now, 0)[1]
        words = headings.heading(view, now.date())
        if total == 1:
            words = words.replace("tasks", "task", 1)
        return Text(f"{total:,} {words}.", fields={"total": total})
    if group or sort:
        view = replace(view, group=group, sort=sort, reverse=reverse, latest_first=False)
    elif reverse:
        view = _turned_around(view)
    elif view.period == (now.date(), now.date()) and view.status == "pending":
        view = replace(view, period=(date.min, now.date()), latest_first=True)  # as `today` is
    if limit:
        options = replace(options, page_size=limit, lines=None)
    return pages.page(view, options, now)


def _view(where: str, now: datetime) -> View:
    from assistant.language.queries import view_where

    view = view_where(where, now, picking.has_project)
    if view is None:
        raise UserError(
            f'I can\'t read "{clip(where, 60)}". Filters are #project, @tag, a day, overdue, '
            'undated and a priority, joined by "or" and "not".'
        )
    return view


def _turned_around(view: View) -> View:
    if not (view.group or view.sort):
        view = replace(view, sort="date")
    return replace(view, reverse=not view.reverse, latest_first=False)


def _shown_last(focus: Focus) -> View:
    if focus.view:
        return replace(focus.view, without=(), without_days=())
    return View()
