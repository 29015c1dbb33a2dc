"""Resting a repeat, taking it up again, and quieting a task."""

from collections.abc import Sequence

from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way
from assistant.language.learned.pieces import Kind, Piece
from assistant.language.learned.reader import meaning
from assistant.language.learned.words import joined
from task_tools.meanings.subjects import Subject, mentioned

_TOOLS = {"resume": "resume_task", "mute": "stop_reminders"}
_LEADS = frozenset(
    """from to until till til through for over during between and starting beginning after before
    except but not the next rest of all""".split()
)


@meaning("pause", needs_cue=True)
def pause(said: Said, context: Context) -> Candidate | None:
    found = resting(said, context)
    if found is None:
        return None
    if words := days_said(said):
        return found.call("pause_task", period=words)
    return found.call("pause_task")


@meaning(*_TOOLS, needs_cue=True)
def resume_or_mute(said: Said, context: Context) -> Candidate | None:
    found = resting(said, context)
    if found is None:
        return None
    words = days_said(said)
    if not words:
        return found.call(_TOOLS[said.intent])
    if said.intent == "mute":
        return found.call("pause_task", period=words)
    if all(task.is_paused(context.now.date()) for task in found.tasks):
        return found.call("resume_task", day=words).doubted()  # "swim is on again next week"
    return None


def resting(said: Said, context: Context, dates: Sequence[Piece] = ()) -> Subject | None:
    """The series that is named. The 3 of "skip swim for the next 3 weeks" is no task's number."""
    if said.has(Way.NUMBER) and said.unexplained:
        return None
    return mentioned(said, context, dates)


def days_said(said: Said) -> str:
    """All the words that say when, with the small ones that say how: "from", "until", "except".

    The tool keeps to them or refuses, so none may be dropped here.
    """
    dates = said.all(Kind.WHEN, Kind.LENGTH, Kind.REPEAT, Kind.NUMBER)
    if not dates:
        return ""
    wanted = {at for piece in dates for at in range(piece.start, piece.end)}
    for piece in dates:
        at = piece.start - 1
        while at >= 0 and said.words[at].plain in _LEADS:
            wanted.add(at)
            at -= 1
    return joined([said.words[at] for at in sorted(wanted)])
