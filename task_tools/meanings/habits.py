"""Resting a repeat, taking it up again, and quieting a task."""

from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from task_tools.meanings.subjects import mentioned

_TOOLS = {"resume": "resume_task", "mute": "stop_reminders"}


@meaning("pause", needs_cue=True)
def pause(said: Said, context: Context) -> Candidate | None:
    found = mentioned(said, context)
    if found is None:
        return None
    if length := said.first(Kind.LENGTH):
        return found.call("pause_task", until=f"in {length}")
    until = said.first(Kind.WHEN)
    if until:
        return found.call("pause_task", until=until)
    return found.call("pause_task")


@meaning(*_TOOLS, needs_cue=True)
def resume_or_mute(said: Said, context: Context) -> Candidate | None:
    found = mentioned(said, context)
    return found.call(_TOOLS[said.intent]) if found else None
