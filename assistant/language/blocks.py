"""A pasted block: a request on each line, or a list of tasks under an optional heading."""

import re
from collections.abc import Callable

from assistant.calls import Arguments, Call
from assistant.language.candidates import Candidate, Doubt, together
from assistant.language.context import Context
from assistant.language.new_task import read_new_task
from assistant.tasks.task import MAX_TITLE
from assistant.text import clip, one_line

_BULLET = r"^([-*•]|\d+[.)])\s+(\[ \]\s+)?"
_ADD = r"(?i)add( these| the following| some)?( tasks| todos| items| things)?:"
_PROJECT = r"(?i)(?P<order>add (?:these )?to )?(?:my |the )?#?(?P<name>[^\W\d_][\w.-]*)(?: list)?:"


def read(
    lines: list[str], read_line: Callable[[str], Candidate | None], context: Context
) -> Candidate | None:
    heading, *items = lines
    if re.fullmatch(_ADD, heading):
        return _tasks(items, context)
    if project := re.fullmatch(_PROJECT, heading):
        name = project["name"]
        if name.lower() in ("list", "tasks", "todo", "todos"):
            return _tasks(items, context, Doubt.NONE if project["order"] else Doubt.UNASKED)
        return _tasks(items, context, Doubt.NONE if project["order"] else Doubt.UNASKED, name)
    requests = []
    for line in lines:
        request = read_line(line)
        if request is None or not request.sure:
            return _tasks(lines, context, Doubt.UNASKED)
        requests.append(request)
    return together(requests)


def without_bullet(line: str) -> str:
    return re.sub(_BULLET, "", line.strip())


def offer(text: str) -> Candidate:
    """An offer to keep a text as it is. One that is too long for a title becomes the notes."""
    arguments = {"title": text}
    if "\n" in text or len(text) > MAX_TITLE:
        arguments = {"title": clip(one_line(text), 100), "description": text}
    return Candidate([Call("add_task", arguments)], changes=True, doubt=Doubt.UNASKED)


def _tasks(
    lines: list[str], context: Context, doubt: Doubt = Doubt.NONE, project: str | None = None
) -> Candidate:
    if any(len(line) > MAX_TITLE for line in lines):
        return offer("\n".join(lines))
    tasks: list[Arguments] = []
    for line in lines:
        line = without_bullet(line).removeprefix("add ")
        draft = read_new_task(line, context.now, joined=False)
        if draft and "title" in draft.arguments:
            tasks.append(draft.arguments)
            doubt = max(doubt, draft.doubt)
        else:
            tasks.append({"title": line})
            doubt = max(doubt, Doubt.WORDING)
    if project:
        tasks = [{"project": project} | task for task in tasks]
    if doubt:  # one call, so that it is one question
        return Candidate([Call("add_task", tasks[0] | {"also": tasks[1:]})], True, doubt)
    return Candidate([Call("add_task", task) for task in tasks], changes=True)
