"""Giving a task another day or time, and correcting the one that was just given."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.dates import DateError, read_duration, read_when
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way, is_subject
from assistant.language.learned.pieces import Kind, Piece
from assistant.language.learned.reader import meaning
from assistant.tasks.task import Task
from task_tools.edit_sentences import without_same_time
from task_tools.meanings.subjects import Subject, is_due, it, show, subject

_BEFORE_THE_OLD = ("from", "not", "of", "than")
# A task with one of these verbs falls on the day of its subject, as "pay rent" does.
_ON_THE_DAY = frozenset("pay submit send return renew file attend go take pick drop meet".split())


@meaning("move")
def move(said: Said, context: Context) -> Candidate | None:
    new, old = _new_and_old(said)
    found = subject(said, context, old) if new else None
    return _moved(found, said, new, context) if found else None


@meaning("happens")
def happens(said: Said, context: Context) -> Candidate | None:
    """ "The field trip is on Thursday"."""
    new, old = _new_and_old(said)
    if not (new and said.mention):
        return None
    found = subject(said, context, old, lambda name, task: is_subject(name, task.title))
    if found is None:
        return None
    candidate = _moved(found, said, new, context)
    if said.mention.way == Way.NUMBER:  # "5 tomorrow" may be a time
        stated = said.has("is", "are", "for") or said.words[new[0].start].plain in ("by", "on")
    else:  # the day of the flight is not the day to book it
        deeds = {verbs.verb_of(task.title) for task in found.tasks} - _ON_THE_DAY - {None}
        stated = not deeds or said.has("now", "actually", "instead", "not")
    return candidate if stated or candidate is None else candidate.doubted()


@meaning("restate")
def restate(said: Said, context: Context) -> Candidate | None:
    """A task that is on the list already, said again, perhaps with a new date."""
    found = subject(said, context) if said.mention else None
    if not (found and found.tasks and said.mention):
        return None
    named = said.mention.way != Way.NUMBER
    if named and not any(is_subject(said.mention.names[0].words, t.title) for t in found.tasks):
        return None
    dates = said.all(Kind.WHEN, Kind.REPEAT)
    if all(date.token == Kind.WHEN for date in dates) and all(
        is_due(task, said.words_of(date), context) for task in found.tasks for date in dates
    ):
        return show("show_task", task_id=[task.id for task in found.tasks]).doubted(Doubt.LITERAL)
    candidate = _moved(found, said, dates, context)
    return candidate and candidate.doubted()


@meaning("shift")
def shift(said: Said, context: Context) -> Candidate | None:
    found = subject(said, context, said.all(Kind.WHEN)) if said.mention else None
    if found is None and not said.topic:
        found = subject(said, context, said.all(Kind.WHEN)) or it(context)
    length = said.first(Kind.LENGTH)
    if not (found and length):
        return None
    if not said.has("earlier", "sooner", "forward", "up", "in"):
        return found.call("edit_task", due_date=f"+{length}")
    if len(found.tasks) != 1 or found.tasks[0].due_date is None:
        return None
    day, at = found.tasks[0].due_date, found.tasks[0].due_time
    moment = datetime.combine(day, time.fromisoformat(at or "00:00"))
    moment -= timedelta(minutes=read_duration(length))
    candidate = found.call(
        "edit_task", due_date=f"{moment:%Y-%m-%d %H:%M}" if at else str(moment.date())
    )
    either_way = said.has("forward") and said.has("move", "push")
    return candidate.doubted() if either_way or not (at or moment.time() == time()) else candidate


@meaning("deadline")
def deadline(said: Said, context: Context) -> Candidate | None:
    found = subject(said, context) if said.mention or said.topic else it(context)
    dates = said.all(Kind.WHEN)
    if not (found and len(dates) == 1):
        return None
    return found.call("edit_task", deadline=said.words_of(dates[0]))


@meaning("correct")
def correct(said: Said, context: Context) -> Candidate | None:
    """ "No, Thursday" puts right whatever was last given a date."""
    if said.mention and said.mention.way != Way.POINTER:
        return None
    new, _ = _new_and_old(said)
    last = context.unanswered or context.previous
    target = it(context)
    words = _other_half(said, target.tasks) or _date_words(said, new, context)
    if words is None:
        return None
    if last and context.unanswered:
        return _with_date(last, words)
    if last and last.tool == "list_tasks" and not said.mention:
        return show(last.tool, **last.arguments | {"due": words})
    for field in ("deadline", "hidden_until"):
        if last and last.tool == "edit_task" and field in last.arguments:
            return target.call("edit_task", **{field: words})
    if last and last.tool == "edit_task" and len(context.it) > 1:
        target = Subject("them")
    candidate = target.call("edit_task", due_date=words)
    if not (last and context.it):
        return candidate.doubted(Doubt.WORDING if context.it and not said.mention else Doubt.NONE)
    if last.tool == "edit_task" and "remind" in last.arguments:
        return target.call("edit_task", remind=words).doubted()
    if last.tool == "edit_task" or (
        len(context.it) == 1 and (last.tool == "add_task" or said.mention)
    ):
        return candidate
    return candidate.doubted()


def _with_date(call: Call, words: str) -> Candidate | None:
    """The call that was asked about, with the date that the user gave in place of a yes."""
    if call.tool not in ("add_task", "edit_task") or "also" in call.arguments:
        return None
    candidate = Candidate([Call(call.tool, call.arguments | {"due_date": words})], changes=True)
    offered_undated = call.tool == "add_task" and "due_date" not in call.arguments
    return candidate if offered_undated else candidate.doubted()


def _new_and_old(said: Said) -> tuple[list[Piece], list[Piece]]:
    """The date that is wanted, and those that only say when the task is now."""
    dates = said.all(Kind.WHEN, Kind.REPEAT, Kind.NUMBER)
    new = [date for date in dates if said.word_before(date) not in _BEFORE_THE_OLD]
    led = [date for date in new if said.word_before(date) in ("to", "until")]
    led = led or [date for date in new if said.word_before(date) == "for"][-1:]
    if len(led) > 1:
        return [], []  # "1 to Thursday and 2 to Monday" is two requests
    if led:
        new = new[new.index(led[0]) :]
    return new, [date for date in dates if date not in new]


def _moved(found: Subject, said: Said, new: list[Piece], context: Context) -> Candidate | None:
    words = _date_words(said, new, context)
    if words is None:
        return None
    candidate = found.call("edit_task", due_date=words)
    others = [date for date in said.all(Kind.WHEN) if date not in new]
    if others and any(task.repeat for task in found.tasks):
        candidate = found.call("edit_task", due_date=words, occurrence=said.words_of(others[0]))
    is_past = read_when(words, context.now).day < context.now.date()
    untimed = not all(task.due_time for task in found.tasks)
    if is_past or (untimed and new[0].token == Kind.NUMBER):
        return candidate.doubted()
    return candidate


def _date_words(said: Said, pieces: list[Piece], context: Context) -> str | None:
    """The pieces as one date, if that is what they are. A lone number is an hour."""
    parts = [said.words_of(piece) for piece in pieces]
    words = " ".join(f"at {part}" if part.isdecimal() else part for part in parts)
    words = without_same_time(words)
    try:
        read_when(words, context.now)
    except DateError:
        return None
    return words


def _other_half(said: Said, tasks: Sequence[Task]) -> str | None:
    """ "No, pm" keeps the hour."""
    halves = [word.plain for word in said.words if word.plain in ("am", "pm")]
    if not halves or said.has(Kind.WHEN, Kind.NUMBER) or len(tasks) != 1:
        return None
    at = tasks[0].due_time
    return f"{int(at[:2]) % 12 or 12}:{at[3:]}{halves[0]}" if at else None
