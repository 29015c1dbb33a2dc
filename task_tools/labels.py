"""The projects and tags that are in use."""

from assistant.language.slots import SHOW
from assistant.storage import views
from assistant.text import clip, one_line
from assistant.toolkit import Exposure, Text, tool

_LABELS = "(projects|tags|labels|projects and tags)"


@tool(
    f"[{SHOW}|what are] [all] [my|the] {_LABELS}",
    f"(what|which) {_LABELS} (do i have|are there)",
    examples=("show my projects",),
    cues="projects|tags|labels",
)
def list_labels() -> Text:
    """Projects and tags, with their numbers of open tasks."""
    lines = [f"{one_line(label)}: {count:,}" for label, count in views.labels().items()]
    if not lines:
        return Text('No open task has a project or a tag. Try "add paint the door #home".')
    text = "\n".join(lines)
    exposure = Exposure.STORED if views.has_foreign_labels() else Exposure.NONE
    return Text(text, digest=clip(text, 800), exposure=exposure)
