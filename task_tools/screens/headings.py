"""A view in words: "open tasks in #home with high priority"."""

from datetime import date, timedelta

from assistant.tasks.view import View
from assistant.tasks.wording import day_words
from assistant.text import clip


def heading(view: View, today: date) -> str:
    kind = view.only or view.status.replace("pending", "open")
    parts = [f"{kind} tasks", *_conditions(view, today)]
    if kind == "deadline":
        parts[0] = "tasks with a deadline"
    if view.is_later_page:
        parts.insert(0, "more")
    if view.any_of:
        parts.append(" or ".join(_alternative(each, today) for each in view.any_of))
    if view.none_of:
        parts.append("except " + " or ".join(_alternative(each, today) for each in view.none_of))
    words = " ".join(parts)
    return f"{words}, by {view.sort}" if view.sort else words


def _alternative(view: View, today: date) -> str:
    words = _conditions(view, today)
    if view.only:
        words.insert(0, view.only)
    return " ".join(words)


def _conditions(view: View, today: date) -> list[str]:
    parts = []
    if view.latest_first:
        parts.append(f"for today, {day_words(today, today)}")
    elif view.period:
        parts.append(_period_words(*view.period, today))
    if view.created_since and view.created_before:
        last = view.created_before - timedelta(1)
        parts.append(f"added {_period_words(view.created_since, last, today)}")
    if view.inbox:
        parts.append("in no project")
    if view.project:
        parts.append(f"in #{view.project}")
    parts += [f"with @{tag}" for tag in view.tags]
    if view.priority:
        parts.append(f"with {view.priority} priority")
    if view.words:
        parts.append(f'matching "{clip(view.words, 60)}"')
    return parts


def _period_words(first: date, last: date, today: date) -> str:
    if first == last:
        return f"on {day_words(first, today)}"
    ends = []
    if first > date.min:
        ends.append(f"from {day_words(first, today)}")
    if last < date.max:
        ends.append(f"up to {day_words(last, today)}")
    return " ".join(ends)
