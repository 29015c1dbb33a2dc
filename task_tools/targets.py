"""The types by which a tool asks for the tasks that a caller names as `task_id`."""

from collections.abc import Sequence
from typing import Annotated

from assistant.errors import UserError
from assistant.storage import series
from assistant.tasks.task import STATUSES, Task
from assistant.toolkit import Picks

# They differ in where a name is looked up. An id stands for its task, whatever its status.
OpenTasks = Annotated[list[Task], Picks()]
ClosedTasks = Annotated[list[Task], Picks(among=("deleted", "completed"))]
AnyTasks = Annotated[list[Task], Picks(among=STATUSES)]
Selection = Annotated[Sequence[Task], Picks(among=STATUSES, advertised=list[int])]


def require_open(tasks: Sequence[Task]) -> None:
    for task in tasks:
        if task.status == "completed" and (following := series.open_task(task.series)):
            raise UserError(f"Task {task.id} is completed. Its series goes on as #{following.id}.")
        if task.status != "pending":
            raise UserError(f'Task {task.id} is {task.status}. "reopen {task.id}" brings it back.')
