"""Naming tasks by title alone. Each machine numbers them itself, and the phone is no machine's."""

import re

import database
from assistant.styled import Span, Styled
from assistant.tasks.task import Task
from assistant.text import clip, one_line, printable

_NUMBER = re.compile(r"(?<![\w#/])#(\d{1,12})\b")
_LINK = re.compile(r"(\b(under|after|as) |#\d+, )$")
_ASKING = re.compile(r"(?<=[.?] Give its )number( or its name)?(?=\.)")
_LENGTH = 30  # of a title that stands in for a number


def without_numbers(message: Styled) -> Styled:
    """A number that is part of someone's own words, such as an order's, stays."""
    text = message.text
    found = list(_NUMBER.finditer(text))
    tasks = database.get(int(each[1]) for each in found)
    edits, named_to = [], 0  # where the last title ended
    for each in found:
        task = tasks.get(int(each[1]))
        if task is None or each.start() < named_to:
            continue
        if length := _title_at(text, each.end() + 1, task):
            edits.append((each.start(), each.end() + 1, ""))
            named_to = each.end() + 1 + length
        elif _LINK.search(text[max(each.start() - 20, 0) : each.start()]):
            line_start = text.rfind("\n", 0, each.start()) + 1
            if named_to > line_start:  # and so not in someone's notes
                edits.append((each.start(), each.end(), f'"{_short(task)}"'))
    edits += [(*each.span(), "name") for each in _ASKING.finditer(text)]
    for start, end, words in sorted(edits, reverse=True):
        message = _replaced(message, start, end, words)
    return message


def on_a_button(label: str) -> str:
    """Buttons also say what they do and to which task, as in "Done #7"."""
    action, _, number = label.rpartition(" #")
    if action.replace(" ", "").isalpha() and number.isdecimal() and len(number) < 13:
        for task in database.get([int(number)]).values():
            return f"{action}: {_short(task)}"
    return without_numbers(Styled(label)).text


def _title_at(text: str, start: int, task: Task) -> int:
    """How much of the task's title stands there, whole or cut short."""
    title = printable(one_line(task.title))
    if text.startswith(title, start):
        return len(title)
    shown, cut, _ = text[start : start + len(title)].partition("…")
    if cut and shown and title.startswith(shown):
        return len(shown)
    return 0


def _short(task: Task) -> str:
    return clip(printable(one_line(task.title)), _LENGTH)


def _replaced(message: Styled, start: int, end: int, words: str) -> Styled:
    def moved(at: int) -> int:
        if at < end:
            return min(at, start)
        return at + len(words) - (end - start)

    spans = (Span(span.style, moved(span.start), moved(span.end)) for span in message.spans)
    text = message.text[:start] + words + message.text[end:]
    return Styled(text, tuple(span for span in spans if span.start < span.end))
