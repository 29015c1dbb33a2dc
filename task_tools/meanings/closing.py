"""Saying that something is done, is off, or was closed by mistake."""

import re

from msgspec.structs import replace

from assistant.calls import Call
from assistant.language import verbs
from assistant.language.candidates import Candidate, Doubt
from assistant.language.context import Context
from assistant.language.dates import read_period, read_when
from assistant.language.learned.hearing import Said
from assistant.language.learned.mentions import Way, is_subject, is_whole
from assistant.language.learned.pieces import Kind
from assistant.language.learned.reader import meaning
from assistant.tasks import series
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.rrule import read_rule
from assistant.tasks.rule import EVERY_DAY, Frequency
from assistant.tasks.task import Task
from assistant.toolkit import TOOLS
from task_tools.meanings.capturing import capture
from task_tools.meanings.habits import days_said, resting
from task_tools.meanings.subjects import AS_A_TASK, Subject, it, subject

# These finish a task whatever its own verb is.
_ANY_DEED = """done finished complete completed did sorted handled nailed over care dealt way
    wrapped knocked polished through close ticked checked crossed marked back home well fine
    mail finish great""".split()
_ORDERS = ("tick", "check", "cross", "scratch", "strike", "mark", "set", "flag")
_FOR_GOOD = ("deleted", "removed", "need", "needed", "anymore", "duplicate", *AS_A_TASK)
_MUST_CANCEL = r"\b(need|have|got|want) to (cancel|get rid)\b"


@meaning("complete", takes=[Kind.PAST], needs_cue=True)
def complete(said: Said, context: Context) -> Candidate | None:
    if not said.has(*_ORDERS):
        about_the_list = said.mention or said.has("complete", "done")
        return _reported(said, context) if about_the_list else None
    if not said.has("off", "out", "done", "complete", "completed", "finished", "tick"):
        return None  # "check the boiler"
    found = subject(said, context, said.all(Kind.WHEN))
    if found is None:
        return None
    if said.has(Kind.WHEN) and said.mention and any(task.repeat for task in found.tasks):
        return found.call("complete_task", occurrence=days_said(said))
    return found.call("complete_task")


def _reported(said: Said, context: Context) -> Candidate | None:
    """News of a deed, which may or may not be what the task asks for."""
    dates = said.all(Kind.WHEN)
    if said.mention is None:  # a day says which tasks
        found = subject(said, context, dates)
        return found.call("complete_task") if found else None
    found = subject(said, context, suits=lambda name, task: _is_done(said, name, task))
    if found is None:
        return None
    candidate = found.call("complete_task")
    if _is_only_for_now(said) and not any(task.repeat for task in found.tasks):
        return candidate.doubted()
    if when := said.first(Kind.WHEN):
        days_ago = (context.now.date() - read_period(when, context.now, back=True)[0]).days
        if days_ago < 0 or (said.has("got") and any(task.due_time for task in found.tasks)):
            return None  # "got the dentist today" is still to come
        if any(task.repeat for task in found.tasks):
            candidate = found.call("complete_task", occurrence=when)
        if days_ago > 1:
            return candidate.doubted()  # then it was perhaps some earlier one
    elif any(_may_be_an_earlier_dose(said, task, context) for task in found.tasks):
        return candidate.doubted()
    pointed = said.has(Way.POINTER, Way.NUMBER)
    if pointed and not all(_is_done(said, task.title, task) for task in found.tasks):
        return candidate.doubted()
    return candidate


def _may_be_an_earlier_dose(said: Said, task: Task, context: Context) -> bool:
    """ "Took it earlier" must not silence a dose that is about to come."""
    coming = series.current(task, context.now)
    if coming is None or coming.start <= context.now or len(times_of_day(task)) < 2:
        return False
    has_missed_one = bool(series.shown(task, context.now).missed)
    return said.has("earlier") or (said.has("already") and has_missed_one)


def _is_only_for_now(said: Said) -> bool:
    """ "Done with the report for today" leaves some for tomorrow."""
    return any(said.word_before(piece) == "for" for piece in said.all(Kind.WHEN, "now"))


def _is_done(said: Said, name: str, task: Task) -> bool:
    """Whether what the sentence says was done is all that the task asks for."""
    if not is_whole(name, task.title):
        return False
    if said.has(Way.DONE) or (said.has(Way.DOING) and said.has("already")):
        return True
    if _may_be_the_doer(name, task, said) and not said.has("done", "is", "are", "been"):
        return False
    if said.has(*_ANY_DEED) and not said.has(Kind.PAST):
        return True
    if said.shape[-2:] in (["is", "in"], ["are", "in"]):  # "the forms are in"
        return verbs.finishes("submitted", task.title)
    outside = said.plain([piece for piece in said.pieces if piece.token != Way.NAME])
    deeds = [word for word in outside if verbs.is_past(word) or word in verbs.SAME_IN_THE_PAST]
    if said.has("went", "gone") and said.has("out"):
        deeds.append("sent")
    if not any(verbs.finishes(deed, task.title) for deed in deeds):
        return False
    if verbs.verb_of(task.title):
        return True
    return is_subject(name, task.title) and not _only_prepares(deeds, said, task)


def _only_prepares(deeds: list[str], said: Said, task: Task) -> bool:
    """ "Paid for the trip" is not the trip, and "bought aspirin" is not the 9am aspirin."""
    if not all(verbs.base(deed) in verbs.PREPARING for deed in deeds):
        return False
    if task.due_time or said.has("for"):
        return True
    return bool(task.repeat) and not said.has("paid")  # "rent" is a bill, and "vitamins" a dose


def _opens_with_the_task(said: Said) -> bool:
    opening = next((token for token in said.shape if token not in ("the", "my", "our")), None)
    return opening in (Way.NAME, Way.DOING)


def _may_be_the_doer(name: str, task: Task, said: Said) -> bool:
    """ "The vet called" is not a call to the vet, and "Dan paid" does not pay Dan."""
    if not _opens_with_the_task(said):
        return False
    is_a_person = name.title() in task.title.partition(" ")[2]
    return is_a_person or verbs.verb_of(task.title) in verbs.CONTACTING


@meaning("delete", needs_cue=True)
def delete(said: Said, context: Context) -> Candidate | None:
    """ "Cancel soccer" is about one game, and "cancel the soccer reminder" about all of them."""
    dates = said.all(Kind.WHEN)
    if said.words[0].typed.lower() == "no," and not dates and said.unexplained:
        return None  # a correction
    news = said.mention is not None and (_opens_with_the_task(said) or said.has("no"))
    for_good = said.has(*_FOR_GOOD, Kind.REPEAT) or not (news or said.has("cancel", "cancelled"))
    if said.mention is None and said.topic and not for_good and dates:
        return None  # "cancel the gym by Friday" is a thing to do
    if news and not for_good:  # "the party is off" is not about buying its gift
        found = subject(said, context, dates, lambda name, task: is_subject(name, task.title))
    else:
        found = subject(said, context, dates)
    if found is None:
        return None
    to_cancel = [task for task in found.tasks if verbs.verb_of(task.title) == "cancel"]
    if to_cancel and said.has("cancelled"):
        return found.call("complete_task")  # that was the thing to do
    if _may_be_an_errand(said, found):
        return _as_an_errand(said, context) or found.call("delete_task").doubted()
    if said.mention and said.has(Kind.PROJECT):  # it may only be meant to leave the project
        return found.call("delete_task").doubted()
    if _may_only_leave_its_day(said, found):
        return None if said.has("want") else found.call("delete_task").doubted()
    if dates and said.has("need", "want") and said.has("not", "no"):
        found = replace(found, doubt=Doubt.WORDING)  # it may be needed on another day
    return _deleting_or_skipping(found, said, context, for_good=for_good)


def _deleting_or_skipping(
    found: Subject, said: Said, context: Context, *, for_good: bool
) -> Candidate:
    dates = said.all(Kind.WHEN)
    once = [task.id for task in found.tasks if not task.repeat]
    rule = said.first(Kind.REPEAT)
    if rule and any(_is_only_a_part(rule, task, context) for task in found.tasks):
        return found.call("skip_task", day=rule)  # the tool says how to change the rule
    if len(once) == len(found.tasks) or (for_good and not dates):
        return found.call("delete_task")
    if once and said.mention is None:  # to clear a morning must not end the pills
        return Subject(once).call("delete_task").doubted()
    skipping = _skipping(found, said)
    if dates and not for_good:
        return skipping
    return skipping.doubted()


def _is_only_a_part(words: str, task: Task, context: Context) -> bool:
    """Whether a series has days or times besides those of "on Sundays" or "every evening"."""
    named = read_when(words, context.now)
    if not (task.repeat and named.repeat):
        return False
    if named.time and len(times_of_day(task)) > 1:
        return True
    own, weekdays = read_rule(task.repeat), set(read_rule(named.repeat).weekdays)
    if own.frequency is Frequency.DAILY or own.step:
        return bool(weekdays) and not weekdays.issuperset(own.weekdays or EVERY_DAY)
    return bool(weekdays) and not weekdays.issuperset(own.weekdays)


def _may_be_an_errand(said: Said, found: Subject) -> bool:
    """ "I need to cancel Netflix" is a thing to do."""
    if said.has(*AS_A_TASK, Way.NUMBER) or any(task.repeat for task in found.tasks):
        return False
    return bool(said.mention and re.search(_MUST_CANCEL, " ".join(said.shape)))


def _as_an_errand(said: Said, context: Context) -> Candidate | None:
    errand = capture(replace(said, mention=None), context)
    if errand is None or said.has("want", Way.POINTER):
        return None
    return errand.doubted(Doubt.UNASKED)


def _may_only_leave_its_day(said: Said, found: Subject) -> bool:
    """ "Take the report off Thursday", or "I don't want to do it today"."""
    if said.mention is None or said.has(*AS_A_TASK) or any(task.repeat for task in found.tasks):
        return False
    dates = said.all(Kind.WHEN)
    if dates and said.has("want") and said.has("not", "no"):
        return True
    is_news = _opens_with_the_task(said)  # "the party is off Friday"
    return not is_news and any(said.word_before(date) in ("from", "off") for date in dates)


@meaning("skip", needs_cue=True)
def skip(said: Said, context: Context) -> Candidate | None:
    found = resting(said, context, said.all(Kind.WHEN))
    return _skipping(found, said) if found else None


def _skipping(found: Subject, said: Said) -> Candidate:
    if words := days_said(said):
        return found.call("skip_task", day=words)
    return found.call("skip_task")


@meaning("reopen", needs_cue=True)
def reopen(said: Said, context: Context) -> Candidate | None:
    if said.mention and said.mention.way not in (Way.POINTER, Way.NUMBER):
        return None  # it is open
    found = None
    if said.mention or said.topic:
        found = subject(said, context)
    if found:
        return found.call("reopen_task")
    return None if said.topic else regret(said, context)


@meaning("undo", needs_cue=True)
def undo(said: Said, context: Context) -> Candidate:
    return _undoing(context)


@meaning("regret")
def regret(said: Said, context: Context) -> Candidate | None:
    """ "Oops" is only perhaps about the last change, and "cancel it" may be about a task."""
    last = context.previous
    if last is None:
        return None
    if last.tool in TOOLS and TOOLS[last.tool].writes:
        return _undoing(context).doubted()
    if said.has("cancel") and len(context.it) == 1:
        deleting = it(context).call("delete_task")
        was_named = last.tool == "show_task" and not any(t.repeat for t in it(context).tasks)
        return deleting if was_named else deleting.doubted()
    return None


def _undoing(context: Context) -> Candidate:
    """To take back an undo is to redo."""
    undone = context.previous and context.previous.tool.startswith("undo")
    candidate = Candidate([Call("redo" if undone else "undo")], changes=True)
    if undone or context.unanswered:
        return candidate.doubted()
    return candidate
