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
from task_tools.meanings.subjects import Subject, subject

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


@meaning("complete", takes=[Kind.PAST])
def complete(said: Said, context: Context) -> Candidate | None:
    if said.mention is None and not said.has(*_ORDERS):
        return None  # news of something that is not on the list
    ordered = said.has(*_ORDERS)
    dates = said.all(Kind.WHEN)
    found = subject(said, context, dates if ordered else (), lambda *fit: _is_done(said, *fit))
    if found is None:
        return None
    candidate = found.call("complete_task")
    if dates and not ordered and any(task.repeat for task in found.tasks):
        candidate = found.call("complete_task", occurrence=said.words_of(dates[0]))
    for date in () if ordered else dates:
        first, _ = read_period(said.words_of(date), context.now, back=True)
        if first > context.now.date():
            return None  # "got the dentist tomorrow"
        if not any(word.plain in ("today", "yesterday", "this", "last") for word in said.words):
            candidate = candidate.doubted()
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
    by_someone = verbs.verb_of(task.title) in verbs.CONTACTING and said.shape[0] == Way.NAME
    if by_someone and not said.has("done"):
        return False  # "Sam finished", with a task to call Sam
    if said.has(*_ANY_DEED) and not said.has(Kind.PAST):
        return True
    outside = said.plain([piece for piece in said.pieces if piece.token != Way.NAME])
    deeds = [word for word in outside if verbs.is_past(word) or word in verbs.SAME_IN_THE_PAST]
    return any(verbs.finishes(deed, task.title) for deed in deeds) and is_subject(name, task.title)


@meaning("delete")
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
    skipping = _skipping(found, said)
    return skipping if dates and not for_good else skipping.doubted()


@meaning("skip")
def skip(said: Said, context: Context) -> Candidate | None:
    found = subject(said, context, said.all(Kind.WHEN)) if said.mention else None
    return _skipping(found, said) if found else None


def _skipping(found: Subject, said: Said) -> Candidate:
    day = said.first(Kind.WHEN)
    return found.call("skip_task", day=day) if day else found.call("skip_task")


@meaning("reopen")
def reopen(said: Said, context: Context) -> Candidate | None:
    if said.mention and said.mention.way not in (Way.POINTER, Way.NUMBER):
        return None  # it is open
    found = subject(said, context) if said.mention or said.topic else None
    if found:
        return found.call("reopen_task")
    return None if said.topic else regret(said, context)


@meaning("undo")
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
