"""The filters of `list_tasks`, as a view."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

from assistant.language.dates import read_period
from assistant.tasks.task import Priority, Status
from assistant.tasks.view import View


def view_of(
    now: datetime,
    status: Status = "pending",
    due: str | None = None,
    project: str | None = None,
    tags: Sequence[str] = (),
    priority: Priority | None = None,
    inbox: bool = False,
    shortest: int | None = None,
    longest: int | None = None,
) -> View:
    view = View(
        status=status,
        project=project and project.lstrip("#"),
        inbox=bool(inbox),
        tags=tuple(tag.lstrip("@+#") for tag in tags),
        priority=priority,
        shortest=shortest,
        longest=longest,
    )
    match (due or "").lower():
        case "" | "all" | "any":
            return view
        case (
            "overdue"
            | "undated"
            | "hidden"
            | "blocked"
            | "repeating"
            | "deadline"
            | "reminding" as only
        ):
            return replace(view, only=only)
        case "none":
            return replace(view, only="undated")
        case "upcoming":
            return replace(view, period=(now.date(), date.max))
        case words:
            return replace(view, period=read_period(words, now, back=status != "pending"))
