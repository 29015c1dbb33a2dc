"""The projects and tags that are in use."""

from assistant.language.slots import SHOW
from assistant.toolkit import Text, tool

_LABELS = "(projects|tags|labels|projects and tags)"


@tool(
    f"[{SHOW}|what are] [all] [my|the] {_LABELS}",
    f"(what|which) {_LABELS} (do i have|are there)",
    examples=("show my projects",),
    cues="projects|tags|labels",
)
def list_labels() -> Text:
    """Projects and tags, with their progress."""
    from task_tools.screens import projects

    return projects.overview()
