"""Talk of a whole checklist or project."""

from assistant.calls import Call
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.storage import projects, tallies
from assistant.tasks.names import key_words
from task_tools.meanings.subjects import Subject, show


@meaning("got_all")
def got_all(said: Said, context: Context) -> Candidate | None:
    if said.mention and said.unexplained:
        return None
    if name := _project(said):
        return _change("finish_project", project=name)
    if not tallies.checklists():
        return None
    if said.has("packed"):
        return _change("finish_project", packed=True)
    return _change("finish_project")


@meaning("wind_up")
def wind_up(said: Said, context: Context) -> Candidate | None:
    name = _project(said)
    if name and said.has("project"):
        return _change("finish_project", project=name)
    return None


@meaning("clear_list")
def clear_list(said: Said, context: Context) -> Candidate | None:
    name = _project(said)
    if name and not said.unexplained:
        return _change("clear_project", project=name)
    return None


@meaning("reset_list")
def reset_list(said: Said, context: Context) -> Candidate | None:
    """Each item comes back once, however often it has been ticked off."""
    name = projects.checklist_called(_project(said))
    if name is None or said.unexplained:
        return None
    items = sorted(projects.every_task(name), key=lambda item: (item.status == "pending", item.id))
    latest = {key_words(item.title): item for item in items}
    ticked = [item.id for item in latest.values() if item.status == "completed"]
    if not ticked:
        return show("list_tasks", project=name)
    candidate = Subject(ticked).call("reopen_task")
    if name.lower() in projects.SHOPPING and not said.has("untick", "uncheck", "unmark"):
        return candidate.doubted()  # to reset that one may be to empty it
    return candidate


@meaning("to_buy")
def to_buy(said: Said, context: Context) -> Candidate | None:
    name = projects.checklist_called("shopping") or "shopping"
    if not context.has_project(name):
        return None
    return show("list_tasks", project=name)


def _project(said: Said) -> str:
    return (said.first(Kind.PROJECT) or "").lstrip("#")


def _change(tool: str, **arguments: str | bool) -> Candidate:
    return Candidate([Call(tool, dict(arguments))], changes=True)
