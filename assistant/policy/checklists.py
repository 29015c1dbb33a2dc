"""Adding to "my shopping list" means that checklist, whether the rules or a model read it."""

import re

from assistant.calls import Arguments, Call
from assistant.storage import projects


def with_list(call: Call, items: list[Arguments]) -> list[Arguments]:
    """An add to a project that the user called a list starts it as one."""
    if call.tool != "add_task":
        return items
    return [_listed(item, call.origin.message) for item in items]


def _listed(item: Arguments, message: str) -> Arguments:
    project = item.get("project")
    if not isinstance(project, str):
        return item
    project = project.lstrip("#")
    name = re.sub(r"(?i)[ _-]list$", "", project)
    if not re.search(rf"(?i)(?<![#:\w]){re.escape(name)} (check)?list\b", message):
        return item
    if name != project and projects.exists(project):  # "list" is a part of its name
        return item
    return item | {"project": projects.checklist_called(name) or name, "checklist": True}
