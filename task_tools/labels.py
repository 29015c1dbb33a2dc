"""The projects and tags that are in use."""

from typing import Annotated

from assistant.language.slots import SHOW
from assistant.toolkit import UNLISTED, Text, tool

_LABELS = "(projects|lists|checklists|projects and tags)"


@tool(
    f"[{SHOW}|what are] [all] [my|the] {_LABELS}",
    f"(what|which) {_LABELS} (do i have|are there)",
    f"[{SHOW}|what are] [all] [my|the] (tags|labels) -> only_tags=true",
    "(what|which) (tags|labels) (do i have|are there) -> only_tags=true",
    f"[{SHOW}] [all] [my|the] (finished|completed|archived|old) projects -> finished=true",
    examples=("show my projects",),
    cues="projects|tags|labels",
)
def list_labels(only_tags: Annotated[bool, UNLISTED] = False, finished: bool = False) -> Text:
    """Projects and tags, with their progress."""
    from task_tools.screens import projects

    if finished:
        return projects.finished()
    return projects.overview(only_tags=only_tags)
