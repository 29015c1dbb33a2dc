"""Giving a task another day or time, and correcting the one that was just given."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt, together
from assistant.language.context import Context
from assistant.language.dates import DateError, When, read_duration, read_when
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way, is_subject
from assistant.language.learned.pieces import Kind, Piece
from assistant.language.learned.reader import meaning
from assistant.language.series_words import onwards_in, read_onwards
from assistant.tasks import series
from assistant.tasks.task import PRIORITY_WORDS, Task
from task_tools.edit_sentences import only_lists_days, without_same_time
from task_tools.meanings.subjects import Subject, is_due, it, show, subject

# Of a series, "at 5 this week" is that week's occurrence, and not the week's last day.
_A_WEEK = r"(?i)^(?P<time>(at )?\d\S*( ?[ap]m)?),? (?P<week>(this|next) week)$"
_BEFORE_THE_OLD = ("from", "not", "of", "than")
# A task with one of these verbs falls on the day of its subject, as "pay rent" does.
_ON_THE_DAY = frozenset("pay submit send return renew file attend go take pick drop meet".split())


@meaning("move")
def move(said: Said, context: Context) -> Candidate | None:
    new, old = _new_and_old(said)
    if not new:
        return None
    found = subject(said, context, old)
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
    candidate = _moved(found, said, new, context, of_that_day=True)
    if candidate is None:
        return None
    if said.mention.way == Way.NUMBER:
        bare = said.words[said.mention.start].plain.isdecimal() and len(said.pieces) == 2
        may_be_a_time = bare and said.words[new[0].start].plain not in ("by", "on")  # "5 tomorrow"
        return candidate.doubted() if may_be_a_time else candidate
    if any(map(_prepares, found.tasks)) and not said.has("now", "actually", "instead", "not"):
        return candidate.doubted()
    return candidate


def _prepares(task: Task) -> bool:
    """The day of the flight is not the day to book it. A verb alone, like "swim", is the event."""
    return " " in task.title and verbs.verb_of(task.title) not in (None, *_ON_THE_DAY)


@meaning("restate")
def restate(said: Said, context: Context) -> Candidate | None:
    """A task that is on the list already, said again, perhaps with a new date."""
    if said.mention is None:
        return None
    found = subject(said, context)
    if found is None or not found.tasks:
        return None
    name = said.mention.names[0].words
    if not said.has(Way.NUMBER) and not any(is_subject(name, task.title) for task in found.tasks):
        return None
    days = [said.words_of(date) for date in said.all(Kind.WHEN)]
    as_it_is = all(is_due(task, day, context) for task in found.tasks for day in days)
    if as_it_is and not said.has(Kind.REPEAT):
        return show("show_task", task_id=[task.id for task in found.tasks]).doubted(Doubt.LITERAL)
    candidate = _moved(found, said, said.all(Kind.WHEN, Kind.REPEAT), context)
    return candidate.doubted() if candidate else None


@meaning("shift")
def shift(said: Said, context: Context) -> Candidate | None:
    found = subject(said, context, said.all(Kind.WHEN))
    if found is None and not (said.mention or said.topic):
        found = it(context)
    length = said.first(Kind.LENGTH)
    if not (found and length):
        return None
    which = {}
    if said.mention and any(task.repeat for task in found.tasks) and said.has(Kind.WHEN):
        which["occurrence"] = " ".join(map(said.words_of, said.all(Kind.WHEN)))
    if not said.has("earlier", "sooner", "forward", "up", "in"):
        return found.call("edit_task", due_date=f"+{length}", **which)
    if len(found.tasks) != 1:
        return None
    earlier = _earlier(series.shown(found.tasks[0], context.now), length)
    if which:
        earlier = f"-{length}"
    if earlier is None:
        return None
    candidate = found.call("edit_task", due_date=earlier, **which)
    either_way = said.has("forward") and said.has("move", "push")
    return candidate.doubted() if either_way else candidate


def _earlier(task: Task, length: str) -> str | None:
    by = timedelta(minutes=read_duration(length))
    if task.due_date is None:
        return None
    if task.due_time:
        moment = datetime.combine(task.due_date, time.fromisoformat(task.due_time))
        return f"{moment - by:%Y-%m-%d %H:%M}"
    if by.seconds:
        return None  # it has no time to move by hours
    return str(task.due_date - by)


@meaning("deadline")
def deadline(said: Said, context: Context) -> Candidate | None:
    if said.mention or said.topic:
        found = subject(said, context)
    else:
        found = it(context)
    dates = said.all(Kind.WHEN)
    if not (found and len(dates) == 1):
        return None
    words = said.words_of(dates[0])
    when = read_when(words, context.now)
    if when.minutes:  # "Friday, 3 hours"
        return found.call("edit_task", deadline=words, estimate=f"{when.minutes} minutes").doubted()
    if found.tasks and all(_is_planned_after(task, when.day) for task in found.tasks):
        return found.call("edit_task", deadline=words, due_date=words)
    return found.call("edit_task", deadline=words)


def _is_planned_after(task: Task, day: date) -> bool:
    """A repeat or an appointment keeps its day, and the receipt warns of it."""
    if task.repeat or task.due_time or task.due_date is None:
        return False
    return task.due_date > day


@meaning("correct")
def correct(said: Said, context: Context) -> Candidate | None:
    """ "No, Thursday" puts right whatever was last given a date."""
    if said.mention and said.mention.way != Way.POINTER:
        return _other_task(said, context)
    if said.unexplained and not said.has(Kind.WHEN, Kind.REPEAT):
        return None  # any number would pass for an hour
    new, _ = _new_and_old(said)
    words = _other_half(said, it(context).tasks) or _date_words(said, new, context)
    if words is None:
        return None
    if context.unanswered:
        return _with_date(context.unanswered, words)
    last = context.previous or Call("")
    if last.tool == "edit_task":
        again = _edited_again(last, words, context)
        may_be_an_id = said.has(Kind.NUMBER) and not all(t.due_time for t in it(context).tasks)
        return again.doubted() if may_be_an_id else again
    candidate = it(context).call("edit_task", due_date=words)
    if last.tool == "add_task":
        return candidate if len(context.it) == 1 else candidate.doubted()
    if said.mention:  # "make it Friday"
        return candidate
    if last.tool == "list_tasks":
        return show(last.tool, **last.arguments | {"due": words})
    if len(said.pieces) == 1:  # with nothing to put right, a day alone asks what is on it
        if read_when(words, context.now).time:
            return None
        return show("list_tasks", due=words)
    return candidate.doubted()


def _other_task(said: Said, context: Context) -> Candidate | None:
    """After a task was closed, "no, the milk" puts it back and closes the one that was meant."""
    last, wrong, meant = context.previous, it(context).tasks, subject(said, context)
    if last is None or last.tool not in ("complete_task", "delete_task") or context.unanswered:
        return None
    if len(wrong) != 1 or wrong[0].status == "pending" or said.unexplained:
        return None
    if meant is None or [task.status for task in meant.tasks] != ["pending"]:
        return None
    if not said.has("meant", "mean", "no", "nope", "sorry", "oops", "whoops", "instead"):
        return None
    return together([Subject(wrong[0].id).call("reopen_task"), meant.call(last.tool)])


def _edited_again(last: Call, words: str, context: Context) -> Candidate:
    """The last edit's tasks, with these words in place of its date."""
    tasks = Subject("them" if len(context.it) > 1 else "it")
    for field in ("deadline", "hidden_until"):
        if field in last.arguments:
            return tasks.call("edit_task", **{field: words})
    if "remind" in last.arguments:  # this would be one more reminder
        return tasks.call("edit_task", remind=words).doubted()
    return tasks.call("edit_task", due_date=words)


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
    said.used.update(set(dates) - set(new))  # "not Tuesday" is what is put right
    led = [date for date in new if said.word_before(date) in ("to", "until")]
    led = led or [date for date in new if said.word_before(date) == "for"][-1:]
    if len(led) > 1:
        return [], []  # "1 to Thursday and 2 to Monday" is two requests
    if led:
        new = new[new.index(led[0]) :]
    return new, [date for date in dates if date not in new]


def _moved(
    found: Subject, said: Said, new: list[Piece], context: Context, *, of_that_day: bool = False
) -> Candidate | None:
    """`of_that_day`: "standup is at 10 tomorrow" is about tomorrow's, if there is one."""
    if for_good := _for_good(found, said, context):
        return for_good
    opens_the_name = said.mention and len(new) > 1 and new[0].end == said.mention.start
    if opens_the_name and any(task.repeat for task in found.tasks):
        new = new[1:]  # in "the evening pill is at 10", that says which one
    words = _date_words(said, new, context)
    if words is None:
        return None
    if any(task.repeat for task in found.tasks) and (week := re.search(_A_WEEK, words)):
        if not all(is_due(task, week["week"], context) for task in found.tasks):
            return None
        words = week["time"]
    when = read_when(words, context.now)
    arguments = {"due_date": words}
    for mark in said.all("p1", "p2", "p3"):
        arguments["priority"] = PRIORITY_WORDS[mark.token]
    others = [date for date in said.all(Kind.WHEN) if date not in new]
    if others and any(task.repeat for task in found.tasks):
        arguments["occurrence"] = said.words_of(others[0])
    elif of_that_day and any(_occurs_on(task, when, context) for task in found.tasks):
        arguments["occurrence"] = str(when.day)
    candidate = found.call("edit_task", **arguments)
    untimed = not all(task.due_time for task in found.tasks)
    if only_lists_days(words, context) and not any(task.repeat for task in found.tasks):
        return candidate.doubted()
    is_a_step = said.word_before(new[0]) in ("back", "up", "forward", "out", "by")  # "back 2"
    if when.day < context.now.date() or (new[0].token == Kind.NUMBER and (untimed or is_a_step)):
        return candidate.doubted()
    return candidate


def _for_good(found: Subject, said: Said, context: Context) -> Candidate | None:
    """With "from now on" or "starting Monday", it is the series that changes."""
    onwards = onwards_in(said.text, context.now)
    if not (onwards and said.mention and found.tasks and all(task.repeat for task in found.tasks)):
        return None
    dates = [said.words_of(date) for date in said.all(Kind.WHEN, Kind.REPEAT, Kind.NUMBER)]
    dates = [date.replace(onwards, "").strip() for date in dates if date not in onwards]
    if not dates:
        return None
    *which, new = dates
    if new.isdecimal():
        new = f"at {new}"
    words = f"{new} {onwards}"
    if len(which) > 1 or not read_onwards(words, context.now):
        return None
    if which:
        return found.call("edit_task", repeat=words, occurrence=which[0])
    return found.call("edit_task", repeat=words)


def _occurs_on(task: Task, when: When, context: Context) -> bool:
    if not (series.runs(task) and when.names_day and when.time):
        return False
    return any(series.on_days(task, when.day, when.day, context.now))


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
    if at is None:
        return None
    return f"{int(at[:2]) % 12 or 12}:{at[3:]}{halves[0]}"
