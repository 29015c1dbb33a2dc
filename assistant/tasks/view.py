"""A view of the list: which tasks, as a value."""

from datetime import date, timedelta
from typing import Literal

from msgspec import Struct

from assistant.tasks.task import Priority, Status


class View(Struct, frozen=True, kw_only=True):
    """Conditions that all hold. `period` is of the due day, or of closing for closed tasks."""

    status: Status = "pending"
    period: tuple[date, date] | None = None
    only: Literal["overdue", "undated", "hidden", "blocked", "repeating"] | None = None
    with_hidden: bool = False
    priority: Priority | None = None
    project: str | None = None
    inbox: bool = False  # in no project
    tags: tuple[str, ...] = ()
    words: str = ""
    words_in: Literal["title", "anything", "beginnings"] = "anything"
    with_alerts: bool = False
    min_postponed: int = 0
    created_before: date | None = None
    created_since: date | None = None
    without: tuple[int, ...] = ()  # ids already shown; unlike an offset, this survives changes
    without_days: tuple[tuple[int, date], ...] = ()  # the same for the rows of a series
    latest_first: bool = False  # by day; each day is still in the order of the clock

    @property
    def is_later_page(self) -> bool:
        return bool(self.without or self.without_days)


def before(day: date) -> tuple[date, date]:
    """The period of all earlier days."""
    return date.min, day - timedelta(days=1)
