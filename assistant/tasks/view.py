"""A view of the list: which tasks, as a value."""

from datetime import date, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from assistant.tasks.task import Priority, Status

Key = Literal["date", "priority", "project", "length"]
Order = Literal["date", "priority", "project", "length", "name", "age"]
Only = Literal["overdue", "undated", "hidden", "blocked", "repeating", "deadline", "reminding"]


class View(Struct, frozen=True, kw_only=True):
    """Conditions that all hold. `period` is of the due day, or of closing for closed tasks."""

    status: Status = "pending"
    period: tuple[date, date] | None = None
    only: Only | None = None
    with_hidden: bool = False
    priority: Priority | None = None
    project: str | None = None
    inbox: bool = False  # in no project
    tags: tuple[str, ...] = ()
    shortest: int | None = None  # of the estimate, in minutes
    longest: int | None = None
    words: str = ""
    words_in: Literal["title", "anything", "beginnings"] = "anything"
    with_alerts: bool = False
    min_postponed: int = 0
    created_before: date | None = None
    created_since: date | None = None
    parents: tuple[int, ...] = ()  # the subtasks of these
    any_of: tuple["View", ...] = ()  # one of these holds as well
    none_of: tuple["View", ...] = ()
    with_items: bool | None = None  # of checklists; None leaves it to `has_items`
    group: Key | None = None
    sort: Order | None = None  # within each group; after that, by date
    reverse: bool = False  # the last of `keys` runs backward; what lacks a value still comes last
    without: tuple[int, ...] = ()  # ids already shown; unlike an offset, this survives changes
    without_days: tuple[tuple[int, date], ...] = ()  # the same for the rows of a series
    without_series_by: date | None = None  # those that run by then, which are looked at apart
    latest_first: bool = False  # by day; each day is still in the order of the clock

    @property
    def is_later_page(self) -> bool:
        return bool(self.without or self.without_days)

    @property
    def is_whole_list(self) -> bool:
        """Whether it is all the open tasks, in whatever order and from whichever page on."""
        return replace(self.unarranged, without=(), without_days=()) == View()

    @property
    def unarranged(self) -> "View":
        return replace(self, group=None, sort=None, reverse=False)

    @property
    def is_by_date(self) -> bool:
        parts = (self, *self.any_of, *self.none_of)
        return any(part.period or part.only == "overdue" for part in parts)

    @property
    def span(self) -> tuple[date, date] | None:
        """The days on which a series can have a row of its own."""
        periods = [other.period for other in self.any_of if other.period]
        if self.period or not periods:
            return self.period
        return min(first for first, _ in periods), max(last for _, last in periods)

    @property
    def has_items(self) -> bool:
        """An open item of a checklist is seen only when it is asked for by name, label or date."""
        if self.with_items is not None:
            return self.with_items
        if self.status != "pending" or self.any_of:
            return True
        by_name_or_label = self.words or self.project or self.tags
        by_date = self.period or self.only == "overdue"
        return bool(by_name_or_label or by_date)

    @property
    def keys(self) -> tuple[Order, ...]:
        """What it is put in order by, ahead of its usual order."""
        keys = tuple(dict.fromkeys(key for key in (self.group, self.sort) if key))
        if keys == ("date",) and not (self.words or self.reverse):
            return ()
        return keys


def before(day: date) -> tuple[date, date]:
    """The period of all earlier days."""
    return date.min, day - timedelta(days=1)
