"""Whoever reads "my shopping list", it is the same checklist."""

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
    name = re.sub(r"(?i)[ _-]list$", "", project.lstrip("#"))
    if not re.search(rf"(?i)(?<![#:\w]){re.escape(name)} (check)?list\b", message):
        return item
    if name != project.lstrip("#") and projects.exists(project.lstrip("#")):
        return item
    return item | {"project": projects.checklist_called(name) or name, "checklist": True}
