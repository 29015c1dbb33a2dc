"""A view in words: "open tasks in #home with high priority"."""

from datetime import date, timedelta

from assistant.tasks.time_words import short_length
from assistant.tasks.view import View
from assistant.tasks.wording import day_words
from assistant.text import clip

_HAVING = {"deadline": "a deadline", "reminding": "a reminder"}


def heading(view: View, today: date) -> str:
    kind = view.only or view.status.replace("pending", "open")
    parts = [f"{kind} tasks", *_conditions(view, today)]
    if kind in _HAVING:
        parts[0] = f"tasks with {_HAVING[kind]}"
    if view.is_later_page:
        parts.insert(0, "more")
    if view.any_of:
        parts.append(" or ".join(_alternative(each, today) for each in view.any_of))
    if view.none_of:
        parts.append("except " + " or ".join(_alternative(each, today) for each in view.none_of))
    words = " ".join(parts)
    if view.sort:
        words += f", by {view.sort}"
    if view.reverse:
        words += ", in reverse"
    return words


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
    if view.shortest:
        parts.append(_length_words("over", "of at least", view.shortest, -1))
    if view.longest:
        parts.append(_length_words("under", "of up to", view.longest, 1))
    if view.words:
        parts.append(f'matching "{clip(view.words, 60)}"')
    return parts


def _length_words(beyond: str, within: str, minutes: int, step: int) -> str:
    """With the rounder figure: "under 30m", and not "of up to 29m"."""
    if (minutes + step) % 5 == 0 < minutes + step:
        return f"{beyond} {short_length(minutes + step)}"
    return f"{within} {short_length(minutes)}"


def _period_words(first: date, last: date, today: date) -> str:
    if first == last:
        return f"on {day_words(first, today)}"
    ends = []
    if first > date.min:
        ends.append(f"from {day_words(first, today)}")
    if last < date.max:
        ends.append(f"up to {day_words(last, today)}")
    return " ".join(ends)
