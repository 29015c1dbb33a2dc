"""Facts about a task's length, project, priority and reminders."""

from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from task_tools.meanings.subjects import Subject, it, subject


@meaning("estimate")
def estimate(said: Said, context: Context) -> Candidate | None:
    found, lengths = _named_or_it(said, context), said.all(Kind.LENGTH)
    if not (found and len(lengths) == 1):
        return None
    candidate = found.call("edit_task", estimate=said.words_of(lengths[0]))
    if said.has(Kind.WHEN, Kind.REPEAT):
        return candidate.doubted()
    return candidate


@meaning("warn", needs_cue=True)
def warn(said: Said, context: Context) -> Candidate | None:
    found, length = _named_or_it(said, context), said.first(Kind.LENGTH)
    if found is None:
        return None
    if length:
        return found.call("edit_task", remind=f"{length} before")
    if "the day before" in said.text.lower():
        return found.call("edit_task", remind="the day before")
    return None


@meaning("file")
def file(said: Said, context: Context) -> Candidate | None:
    """A word that is no project yet is left unexplained, so it is asked about."""
    project = said.first(Kind.PROJECT)
    if project is None and said.mention and " " not in said.topic:
        project = said.topic
    found = _named_or_it(said, context)
    if not (found and project):
        return None
    candidate = found.call("edit_task", project=project)
    if said.has(Kind.WHEN, Kind.LENGTH):
        return candidate.doubted()
    return candidate


@meaning("urgent", "not_urgent", needs_cue=True)
def prioritise(said: Said, context: Context) -> Candidate | None:
    found = _named_or_it(said, context)
    priority = "high" if said.intent == "urgent" else "low"
    if found is None:
        return None
    candidate = found.call("edit_task", priority=priority)
    if said.has(Kind.WHEN, Kind.LENGTH):
        return candidate.doubted()
    return candidate


@meaning("undated", needs_cue=True)
def undate(said: Said, context: Context) -> Candidate | None:
    found = _named_or_it(said, context)
    if found is None:
        return None
    candidate = found.call("edit_task", clear="due_date")
    if any(task.repeat for task in found.tasks):
        return candidate.doubted()
    return candidate


def _named_or_it(said: Said, context: Context) -> Subject | None:
    if said.mention:
        return subject(said, context)
    if said.topic:
        return None
    # With no "it" either, "30 min" is about a task only just after one was added or changed.
    follows = context.previous and context.previous.tool in ("add_task", "edit_task")
    return it(context) if follows else None
