"""Saying that something is done, is off, or was closed by mistake."""

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.dates import read_period
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way, is_subject, is_whole
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.tasks.task import Task
from task_tools.meanings.subjects import Subject, is_due, subject

# These finish a task whatever its own verb is.
_ANY_DEED = (
    *"done finished complete completed did sorted handled nailed over care dealt way".split(),
    *"wrapped knocked polished through tick check cross scratch strike mark close".split(),
    *"ticked checked crossed marked back home well fine mail".split(),
)
_ORDERS = ("tick", "check", "cross", "scratch", "strike", "mark", "set", "flag", "complete")
_FOR_GOOD = (
    *"delete remove erase rid need needed anymore".split(),
    *"task tasks reminder reminders alert list".split(),
)


@meaning("complete", takes=[Kind.PAST], needs_cue=True)
def complete(said: Said, context: Context) -> Candidate | None:
    if said.mention is None and not said.has(*_ORDERS):
        return None  # news of something that is not on the list
    ordered = said.has(*_ORDERS)
    if ordered and not said.has("off", "out", "done", "complete", "completed", "finished", "tick"):
        return None  # "check the boiler"
    dates = said.all(Kind.WHEN)
    found = subject(said, context, dates if ordered else (), lambda *fit: _is_done(said, *fit))
    if found is None:
        return None
    candidate = found.call("complete_task")
    if dates and not ordered and any(task.repeat for task in found.tasks):
        candidate = found.call("complete_task", occurrence=said.words_of(dates[0]))
    for date in () if ordered else dates:
        first, _ = read_period(said.words_of(date), context.now, back=True)
        if first > context.now.date() or (said.has("got") and any(t.due_time for t in found.tasks)):
            return None  # "got the dentist today" is still to come
        if (context.now.date() - first).days > 1:
            candidate = candidate.doubted()  # then it was perhaps some earlier one
    pointed = said.mention and said.mention.way in (Way.POINTER, Way.NUMBER)
    if pointed and not all(_is_done(said, task.title, task) for task in found.tasks):
        return candidate.doubted()
    return candidate


def _is_done(said: Said, name: str, task: Task) -> bool:
    """Whether what the sentence says was done is all that the task asks for."""
    if said.has(*_ORDERS):
        return True
    if not is_whole(name, task.title):
        return False
    if said.has(Way.DONE):
        return True
    if _may_be_the_doer(name, task, said) and not said.has("done", "is", "are", "been"):
        return False
    if said.has(*_ANY_DEED) and not said.has(Kind.PAST):
        return True
    outside = said.plain([piece for piece in said.pieces if piece.token != Way.NAME])
    deeds = [word for word in outside if verbs.is_past(word) or word in verbs.SAME_IN_THE_PAST]
    if not any(verbs.finishes(deed, task.title) for deed in deeds):
        return False
    return bool(verbs.verb_of(task.title)) or is_subject(name, task.title)


def _may_be_the_doer(name: str, task: Task, said: Said) -> bool:
    """ "The vet called" is not a call to the vet, and "Dan paid" does not pay Dan."""
    if [token for token in said.shape if token not in ("the", "my")][0] != Way.NAME:
        return False
    is_a_person = name.title() in task.title.partition(" ")[2]
    return is_a_person or verbs.verb_of(task.title) in verbs.CONTACTING


@meaning("delete", needs_cue=True)
def delete(said: Said, context: Context) -> Candidate | None:
    """ "Cancel soccer" is about one game, and "cancel the soccer reminder" about all of them."""
    dates = said.all(Kind.WHEN)
    for_good = said.has(*_FOR_GOOD, Kind.REPEAT)
    if said.mention is None and said.topic and not for_good and dates:
        return None  # "cancel the gym by Friday" is a thing to do
    news = not for_good and not said.has("cancel")
    found = subject(
        said, context, dates, lambda name, task: not news or is_subject(name, task.title)
    )
    if found is None:
        return None
    if said.mention and said.has(Kind.PROJECT):  # it may only be meant to leave the project
        return found.call("delete_task").doubted()
    if not any(task.repeat for task in found.tasks) or (for_good and not dates):
        return found.call("delete_task")
    skipping = _skipping(found, said, context)
    return skipping if dates and not for_good else skipping.doubted()


@meaning("skip", needs_cue=True)
def skip(said: Said, context: Context) -> Candidate | None:
    found = subject(said, context, said.all(Kind.WHEN)) if said.mention else None
    return _skipping(found, said, context) if found else None


def _skipping(found: Subject, said: Said, context: Context) -> Candidate:
    """A day picks its occurrence. "This week" picks the next one, if that is in it."""
    when = said.first(Kind.WHEN)
    if when is None:
        return found.call("skip_task")
    first, last = read_period(when, context.now)
    if first == last:
        return found.call("skip_task", day=when)
    is_next = all(is_due(task, when, context) for task in found.tasks)
    return found.call("skip_task") if is_next else found.call("skip_task").doubted()


@meaning("reopen", needs_cue=True)
def reopen(said: Said, context: Context) -> Candidate | None:
    if said.mention and said.mention.way not in (Way.POINTER, Way.NUMBER):
        return None  # it is open
    found = subject(said, context) if said.mention or said.topic else None
    if found:
        return found.call("reopen_task")
    return None if said.topic else regret(said, context)


@meaning("undo", needs_cue=True)
def undo(said: Said, context: Context) -> Candidate:
    return _undoing(context)


@meaning("regret")
def regret(said: Said, context: Context) -> Candidate | None:
    """ "Oops" is only perhaps about the last change."""
    return _undoing(context).doubted() if context.previous else None


def _undoing(context: Context) -> Candidate:
    """To take back an undo is to redo."""
    undone = context.previous and context.previous.tool.startswith("undo")
    candidate = Candidate([Call("redo" if undone else "undo")], changes=True)
    return candidate.doubted() if undone or context.unanswered else candidate
