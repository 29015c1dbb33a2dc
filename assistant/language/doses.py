"""A series, with the days or the dose that go with it: "the 9pm pill until Friday"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from assistant.language import slots
from assistant.language.candidates import Candidate, Filling
from assistant.language.context import Context
from assistant.language.dates import DateError, find_dates
from assistant.language.series_words import is_a_rule
from assistant.language.spans import Span, read_spans
from assistant.tasks.names import are_one_habit
from assistant.tasks.occurrences import times_of_day
from assistant.tasks.view import View

_LONGEST_LEAD = 5  # words before the name
_LONGEST = 24
_OF = r"(?i) (dose|doses|one|ones|session|sessions)( of| for)?$"
_A_DOSE = r"(?i)((the|my) )?doses?"
_DAYS_ARGUMENT = {"skip_task": "day", "pause_task": "period"}
_REMINDERS = r"(?i) (reminders?|alerts|notifications|doses?)$"


def spans_in(words: str, now: datetime) -> list[Span]:
    with suppress(DateError):
        return read_spans(words, now)
    return []


def with_days(text: str, context: Context) -> tuple[Filling, str] | None:
    """A task, and the words before and after its name if they all say when."""
    if slots.known(text, context) is not None:
        return None  # "evening walk" is a name
    for lead, name, tail in _cuts(text.rstrip(".!?").split()):
        lead = re.sub(r"(?i)(?<=\wday)s$", "", re.sub(_OF, "", lead))  # "mondays choir"
        for words in dict.fromkeys((f"{lead} {tail}".strip(), f"{tail} {lead}".strip())):
            # "On weekends" is for the tool to refuse, and must not be taken for "this weekend".
            if not (spans_in(words, context.now) or is_a_rule(words, context.now)):
                continue
            for each in (name, re.sub(_REMINDERS, "", name)):
                if (task := slots.known(each.rstrip(","), context)) is not None:
                    return task, words
            if re.fullmatch(_A_DOSE, name) and (course := _the_course(context)):
                return course, words
    return None


def minding_days(candidate: Candidate | None, text: str, context: Context) -> Candidate | None:
    """In "I'm away next week, so pause the pill", the days stand in the other clause."""
    if candidate is None:
        return None
    calls = [call for call in candidate.calls if "keep_free" not in call.arguments]
    if len(calls) != 1 or calls[0].arguments.keys() != {"task_id"}:
        return candidate
    (call,) = calls
    dates = find_dates(text, context.now)
    if call.tool not in _DAYS_ARGUMENT or not dates:
        return candidate
    said = text[: dates[-1][1]].split()
    for words in (" ".join(said[start:]) for start in range(len(said))):
        spans = spans_in(words, context.now)
        if spans and spans[-1].end.date() > context.now.date() and not spans[-1].count:
            dated = replace(call, arguments=call.arguments | {_DAYS_ARGUMENT[call.tool]: words})
            return Candidate([dated], changes=True).doubted()
    return candidate.doubted()


def _the_course(context: Context) -> int | None:
    """The one series with several times a day, which "tonight's dose" must be of."""
    repeats = context.listed(View(only="repeating"))
    courses = {task.id for task in repeats if len(times_of_day(task)) > 1}
    if len(courses) == 1:
        return courses.pop()
    return None


def _cuts(words: list[str]) -> Iterator[tuple[str, str, str]]:
    """The longest words for the days come first, or a name would swallow their "for" or "this"."""
    if len(words) > _LONGEST:
        return
    for start in range(min(_LONGEST_LEAD + 1, len(words))):
        for end in range(start + 1, len(words) + 1):
            yield " ".join(words[:start]), " ".join(words[start:end]), " ".join(words[end:])


def of_a_repeat(text: str, context: Context) -> tuple[Filling, str] | None:
    found = with_days(text, context)
    if found and spans_in(found[1], context.now) and _is_a_repeat(found[0], context):
        return found
    return None


def one_dose(text: str, context: Context) -> tuple[Filling, str] | None:
    """One occurrence of a series, by its time or its part of the day."""
    found = of_a_repeat(text, context)
    if found is None:
        return None
    span, *more = spans_in(found[1], context.now)
    if more or not span.doses:
        return None
    return found


def _is_a_repeat(reference: Filling, context: Context) -> bool:
    tasks = []
    if isinstance(reference, int):
        tasks = list(context.numbered([reference]).values())
    elif isinstance(reference, str):
        tasks = list(context.named(reference))
    return are_one_habit(tasks)
