"""Wishes that take the place of the last one: "no, an hour", "actually just 2 to 4"."""

from datetime import datetime

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.planning.wishes import Wishes
from assistant.storage import worklog
from assistant.tasks.task import Task
from assistant.toolkit import Author
from task_tools.plans import wishing
from task_tools.plans.making import Planned
from task_tools.plans.periods import periods
from task_tools.plans.wishing import Wish


def late_by(words: str) -> Wish:
    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        mistaken = next((span for span in reversed(wishes.off) if span.is_lost), None)
        wishes = replace(wishes, off=tuple(span for span in wishes.off if span is not mistaken))
        since = mistaken.delayed_from if mistaken else None
        return wishing.late_by(words, since)(planned, wishes)

    return wish


def keeping_free(words: str, was: str, now: datetime) -> Wish:
    keep_free = wishing.keeping_free(words, now)

    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        for each in periods(was, now):
            for start, end in wishing.spans_of(each, now):
                wishes = wishing.without(wishes, start, end)
        return keep_free(planned, wishes)

    return wish


def having_worked(task: Task, words: str, author: Author) -> Wish:
    def wish(planned: Planned, wishes: Wishes) -> tuple[Wishes, str]:
        mistaken = worklog.take_last(task, author)
        if mistaken is None:
            raise UserError(f"Nothing is logged on #{task.id}.")
        return wishing.having_worked(task, words, str(mistaken.day), author)(planned, wishes)

    return wish
