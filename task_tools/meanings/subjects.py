"""Which tasks a sentence is about, and the candidates that are built on them."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt, Value
from assistant.language.context import Context
from assistant.language.dates import DateError, read_period, read_when
from assistant.language.doses import spans_in
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Mention, Name, Way
from assistant.language.learned.pieces import Kind, Piece
from assistant.language.learned.reader import CONFIDENT
from assistant.language.references import count_in, read_ids, read_places
from assistant.tasks.names import fits, is_exactly
from assistant.tasks.task import Task
from assistant.tasks.view import View

AS_A_TASK = ("task", "tasks", "reminder", "reminders", "alert", "list")  # and not as a real thing
_ATTENDING = ("go", "attend", "visit", "see", "meet", "take", "get", "bring", "drive")
_EVERY = ("all", "everything", "whatever", "anything", "stuff", "list")
_PLURALS = ("tasks", "reminders", "items", "things", "chores", "errands", "appointments", "jobs")


class Subject(Struct, frozen=True):
    reference: Value  # as a tool takes it for `task_id`
    tasks: Sequence[Task] = ()  # when they are known already
    doubt: Doubt = Doubt.NONE

    def call(self, tool: str, **arguments: Value) -> Candidate:
        """A change to these tasks."""
        call = Call(tool, {"task_id": self.reference, **arguments})
        return Candidate([call], changes=True, doubt=self.doubt)


def show(tool: str, **arguments: Value) -> Candidate:
    """A call that changes nothing."""
    return Candidate([Call(tool, arguments)], changes=False)


def it(context: Context) -> Subject:
    return Subject("it", list(context.numbered(context.it).values()))


def subject(
    said: Said,
    context: Context,
    dates: Sequence[Piece] = (),
    suits: Callable[[str, Task], bool] = lambda name, task: True,
) -> Subject | None:
    """The tasks that a sentence names.

    dates: those that say when the task is now, and so which one it is.
    suits: whether a task that has a name's words is really what the sentence speaks of.
    """
    days = [said.words_of(piece) for piece in dates if piece.token == Kind.WHEN]
    mention = said.mention
    if mention is None:
        return _selected(said, days, context)
    if mention.way == Way.POINTER and said.unexplained and not context.it:
        return None  # "skip this song"
    if mention.way == Way.NUMBER and said.has("everything"):
        return None  # "everything before 10"
    if mention.way in (Way.POINTER, Way.NUMBER):
        found = _pointed_at(mention, days, context)
        if said.has("all", "everything") and not said.has("is", "are"):
            return replace(found, doubt=Doubt.WORDING)
        return found
    parts = [_named(name, said, days, suits, context) for name in mention.names]
    if len(parts) == 1:
        return parts[0]
    tasks = [task for part in parts for task in part.tasks]
    doubt = max(part.doubt for part in parts)
    if len(tasks) > len(parts):  # the tool asks about each name that fits several
        return Subject([name.words for name in mention.names], tasks, doubt)
    return Subject([task.id for task in tasks], tasks, doubt)


def mentioned(said: Said, context: Context, dates: Sequence[Piece] = ()) -> Subject | None:
    """The same, for an intent that needs a task to be named or pointed at."""
    if said.mention is None:
        return None
    return subject(said, context, dates)


def is_due(task: Task, words: str, context: Context) -> bool:
    """Whether the task is on that day or in that period, and at that time if there is one."""
    first, last = read_period(words, context.now)
    time = None
    if any(map(str.isdigit, words)):  # not "tonight"
        time = _time_of(words, context)
    if time and task.due_time not in (None, time):
        return False
    if time and not read_when(words, context.now).names_day:
        return task.due_time == time
    return task.day is not None and first <= task.day <= last


def _pointed_at(mention: Mention, days: list[str], context: Context) -> Subject:
    words = mention.names[0].words
    if mention.way == Way.NUMBER:
        ids = read_ids(words) or []
        found = Subject(_reference(ids), list(context.numbered(ids).values()))
    elif read_places(words):
        found = Subject(words)
    else:
        found = Subject(words, it(context).tasks)
    if mention.way == Way.NUMBER and not found.tasks:
        return replace(found, doubt=Doubt.UNRESOLVED)
    if all(task.repeat or is_due(task, day, context) for task in found.tasks for day in days):
        return found
    return replace(found, doubt=Doubt.WORDING)


def _named(
    name: Name,
    said: Said,
    days: list[str],
    suits: Callable[[str, Task], bool],
    context: Context,
) -> Subject:
    tasks, doubt = list(name.tasks), Doubt.NONE
    if suitable := [task for task in tasks if suits(name.words, task)]:
        tasks = suitable
    else:
        doubt = Doubt.WORDING
    if _may_mean_something_else(name.words, tasks, said, context):
        doubt = Doubt.WORDING
    if said.intent != "file" and (project := said.first(Kind.PROJECT)):
        filed = [
            task for task in tasks if (task.project or "").lower() == project.lstrip("#").lower()
        ]
        if filed:
            tasks = filed
        else:
            said.put_back(Kind.PROJECT)
            doubt = Doubt.WORDING
    if due := [task for task in tasks if all(is_due(task, day, context) for day in days)]:
        tasks = due
    elif repeating := [task for task in tasks if task.repeat]:
        tasks = repeating  # the tool looks for that day's occurrence
    elif any(task.day for task in tasks) or not said.has(*AS_A_TASK):
        said.put_back(Kind.WHEN)
        doubt = Doubt.WORDING
    if said.intent == "delete" and (said.has(*AS_A_TASK) or all(task.repeat for task in tasks)):
        said.used.update(said.all(Kind.REPEAT))  # "the daily reminder"
    if len(tasks) == 1:
        return Subject(tasks[0].id, tasks, doubt)
    if said.has(*_EVERY, *_PLURALS):
        return Subject([task.id for task in tasks], tasks, Doubt.WORDING)
    return Subject(name.words, tasks, doubt)  # the tool asks which


def _may_mean_something_else(name: str, tasks: list[Task], said: Said, context: Context) -> bool:
    if said.has("appointment") and not any(map(_may_be_an_appointment, tasks)):
        return True
    if _follows("my", said) and all(_is_someone_elses(task, name) for task in tasks):
        return True
    is_a_title = any(is_exactly(name, task.title) for task in tasks)
    return _follows("for", said) and context.has_project(name) and not is_a_title  # "for acme"


def _may_be_an_appointment(task: Task) -> bool:
    """ "The Sam appointment" is not "buy Sam a present"."""
    return verbs.verb_of(task.title) in (None, *_ATTENDING) or fits("appointment", task.title)


def _is_someone_elses(task: Task, name: str) -> bool:
    """ "My pills" are not "Mum's pills"."""
    owner = re.search(r"(\w+)['’]s ", task.title)
    return owner is not None and not fits(owner[1], name)


def _follows(word: str, said: Said) -> bool:
    return any(said.word_before(name) == word for name in said.all(Way.NAME))


def _selected(said: Said, days: list[str], context: Context) -> Subject | None:
    """Tasks by their day or project, or by a name that none has."""
    if said.intent == "move" and said.topic == "else" and not days:
        return Subject("all tasks due today", doubt=Doubt.WORDING)
    is_narrowed = bool(days) or said.has(Kind.PROJECT)
    is_a_selection = is_narrowed and said.has("all", "everything")
    if not is_narrowed and (count := count_in(said.text)):
        return Subject(count, doubt=Doubt.UNRESOLVED)  # the tool asks which
    if said.topic and not is_a_selection:
        opens_with_it = said.unexplained[0].start == 0
        if opens_with_it or said.confidence < CONFIDENT:
            return None
        return Subject(said.topic, doubt=Doubt.WORDING)
    project = said.first(Kind.PROJECT)
    several = said.has(*_EVERY, *_PLURALS, "overdue")
    if len(days) > 1 or said.has(Kind.REPEAT):
        return None
    if not several and (project or not days):
        return None
    if days and (not several or _time_of(days[0], context)):
        return _due_then(days[0], context, several=several)
    words = ["all tasks"]
    if said.has("overdue"):
        words.append("overdue")
    if project:
        words.append(f"in #{project.lstrip('#')}")
    if days:
        words.append(f"due {days[0]}")
    return Subject(" ".join(words), doubt=Doubt.NONE if words[1:] else Doubt.WORDING)


def _due_then(words: str, context: Context, *, several: bool) -> Subject | None:
    """ "my 5pm reminder", or "the reminders for this morning"."""
    first, last = read_period(words, context.now)
    clock = _time_of(words, context) and any(map(str.isdigit, words))
    if clock and not read_when(words, context.now).names_day:
        first, last = context.now.date(), date.max
    in_period = context.listed(View(period=(first, last)))
    exactly = [task for task in in_period if is_due(task, words, context)]
    tasks = in_period
    if clock or (exactly and not several):
        tasks = exactly
    elif parts := [span for span in spans_in(words, context.now) if span.doses]:
        tasks = [task for task in tasks if not task.due_time or parts[0].has_time(task.due_time)]
    if not tasks:
        if _time_of(words, context):
            return None
        return Subject(f"all tasks due {words}", doubt=Doubt.UNRESOLVED)
    if len(tasks) == len(exactly) == 1 and (not several or (clock and tasks[0].due_time)):
        doubt = Doubt.NONE
    else:
        doubt = Doubt.WORDING
    return Subject(_reference([task.id for task in tasks]), tasks, doubt)


def _time_of(words: str, context: Context) -> str | None:
    try:
        return read_when(words, context.now).time
    except DateError:
        return None  # a period, such as "the rest of the week"


def _reference(ids: list[int]) -> int | list[int]:
    return ids[0] if len(ids) == 1 else ids
