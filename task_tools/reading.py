"""The list for the model's own use. The user is shown nothing."""

from datetime import datetime

from assistant.tasks import series
from assistant.tasks.task import Priority
from assistant.toolkit import Caller, Text, tool
from task_tools.targets import Selection
from task_tools.viewing import Statuses, views_for


@tool(core=True, consulted=True)
def read_tasks(
    caller: Caller,
    now: datetime,
    status: Statuses = "pending",
    due: str | None = None,
    search: str | None = None,
    project: str | None = None,
    tags: list[str] | None = None,
    priority: Priority | None = None,
    inbox: bool = False,
    tasks: Selection = (),
    offset: int = 0,
) -> Text:
    """Read the list yourself, with totals; task_id adds notes."""
    from assistant.llm import rows  # most commands have no model

    if tasks:
        page = rows.page_of([series.shown(task, now) for task in tasks], now, offset, notes=True)
    else:
        wanted = views_for(now, status, due, search, project, tags, priority, inbox)
        page = rows.page(wanted, now, offset)
    if caller is Caller.MODEL:
        return Text("", digest=page.text, exposure=page.exposure)
    return Text(page.text, digest=page.text, exposure=page.exposure)
