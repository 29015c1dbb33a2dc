"""A course of doses: how much of it is left, and a whole day's ticked off at once."""

from assistant.language import verbs
from assistant.language.candidates import Candidate
from assistant.language.context import Context
from assistant.language.dates import read_period
from assistant.language.learned.hearing import Said
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.tasks import occurrences
from assistant.tasks.task import Task
from assistant.tasks.view import View
from task_tools import dose_log
from task_tools.meanings.subjects import Subject, show, subject


@meaning("doses_left", needs_cue=True)
def doses_left(said: Said, context: Context) -> Candidate | None:
    """A series that ends says how many more times it comes."""
    ending = [task for task in _series(said, context) if _ends(task)]
    if not ending or said.unexplained:
        return None
    return show("show_task", task_id=[task.id for task in ending])


@meaning("all_doses", needs_cue=True)
def all_doses(said: Said, context: Context) -> Candidate | None:
    courses = [task for task in _series(said, context) if len(occurrences.times_of_day(task)) > 1]
    day, last = read_period(said.first(Kind.WHEN) or "today", context.now, back=True)
    if len(courses) != 1 or day != last or day > context.now.date():
        return None
    [course] = courses
    if not dose_log.unticked_on(course, day, context.now):
        return show("when_done", name=course.id, period=str(day))
    candidate = Subject(course.id).call("complete_doses", day=str(day))
    is_miscounted = said.has("both") and len(occurrences.times_of_day(course)) != 2
    is_meant = said.mention is not None or _is_given(course)
    if is_miscounted or not is_meant:
        return candidate.doubted()
    return candidate


def _series(said: Said, context: Context) -> list[Task]:
    """Those that are named or, if none is, all of them."""
    if said.mention is None:
        return list(context.listed(View(only="repeating")))
    found = subject(said, context)
    if found is None:
        return []
    return [task for task in found.tasks if task.repeat]


def _ends(task: Task) -> bool:
    return any(limit in (task.repeat or "") for limit in ("COUNT=", "UNTIL="))


def _is_given(task: Task) -> bool:
    """Unlike "feed the cat", which also has several times a day."""
    return verbs.verb_of(task.title) in (None, "take", "give")
