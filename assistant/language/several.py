"""One request to add that holds several tasks: "call Bo tomorrow and email Al on Friday"."""

import re
from datetime import datetime
from itertools import pairwise

from assistant.calls import Arguments
from assistant.language import verbs
from assistant.language.candidates import Doubt
from assistant.language.dates import DateError, read_when
from assistant.language.dates.finder import find_dates, mask_quotes
from assistant.language.new_task import Draft, read_new_task

MOST_TASKS = 20
_LONGEST_ITEM = 4  # words, of one thing in a list of things

_MARKS = (", ", "; ", " and ", " then ", " & ", " + ", " / ")
_SEMICOLON = r"; "
_COMMA_OR_AND = r"(?i),? (?:and then|and also|and|then|&|\+|/) |, (?:also |plus )?"
_COMMA = r"(?i), (?:and |then |also )?"
_OF_THE_SAME_THING = ("expires", "ends", "closes", "opens", "starts", "back", "return", "returns")
_AGAIN = r"(?i)^(add|to|remind me to|(i )?(need|have) to) "


def read_tasks(text: str, now: datetime, *, joined: bool = True) -> Draft | None:
    """Several tasks if the text is made of parts that are alike, and otherwise one."""
    has_parts = any(mark in text.lower() for mark in _MARKS)
    for separator in (_SEMICOLON, _COMMA_OR_AND, _COMMA) if has_parts else ():
        drafts = _parts(text, separator, now, joined=joined)
        if drafts and (separator == _SEMICOLON or _are_alike(drafts, text)):
            return _as_one_call(drafts, now)
    return read_new_task(text, now, joined=joined)


def read_announced_tasks(text: str, now: datetime) -> Draft | None:
    """The same after a lead-in that promises more than one, such as "add subtasks to 3:"."""
    drafts = _parts(text, _SEMICOLON, now) or _parts(text, _COMMA_OR_AND, now)
    if drafts:
        return _as_one_call(drafts, now)
    return read_new_task(text, now)


def _parts(text: str, separator: str, now: datetime, *, joined: bool = False) -> list[Draft]:
    """A draft for each part. One with no title, such as "2 hours", belongs to the one before."""
    cuts = list(re.finditer(separator, mask_quotes(text)))
    if not 0 < len(cuts) < MOST_TASKS or " // " in text or "note: " in text.lower():
        return []
    dates = find_dates(text, now)
    cuts = [cut for cut in cuts if not any(start < cut.start() < end for start, end in dates)]
    starts = [0, *(cut.end() for cut in cuts)]
    ends = [*(cut.start() for cut in cuts), len(text)]
    spans: list[tuple[int, int]] = []
    for start, end in zip(starts, ends, strict=True):
        if spans and not (
            _has_title(text[start:end], now) and _has_title(text[slice(*spans[-1])], now)
        ):
            start = spans.pop()[0]
        spans.append((start, end))
    drafts = []
    for start, end in spans:
        if start:
            draft = read_new_task(re.sub(_AGAIN, "", text[start:end]), now, joined=False)
        else:
            draft = read_new_task(text[:end], now, joined=joined)
        if draft is None or "title" not in draft.arguments:
            return []
        drafts.append(draft)
    return drafts if len(drafts) > 1 else []


def _has_title(part: str, now: datetime) -> bool:
    # With a word before it, "2 hours" and "urgent" are read as the details that they are.
    draft = read_new_task(f"x, {part}", now, joined=False)
    return draft is None or draft.arguments.get("title") != "x"


def _are_alike(drafts: list[Draft], text: str) -> bool:
    tasks = [draft.arguments for draft in drafts]
    titles = [task["title"] for task in tasks]
    if all("due_date" in task for task in tasks) or all("project" in task for task in tasks):
        return True
    # Without a comma, "buy stamps and post the letter" and "mac and cheese" are one task each.
    if ", " not in text:
        return False
    if all(map(verbs.verb_of, titles)):
        return all(" " in title and not re.search(r"\b(it|them)\b", title) for title in titles)
    things = not any(" " in title and verbs.verb_of(title) for title in titles)
    return things and len(tasks) > 2 and all(len(t.split()) <= _LONGEST_ITEM for t in titles)


def _as_one_call(drafts: list[Draft], now: datetime) -> Draft:
    tasks = [dict(draft.arguments) for draft in drafts]
    doubt = max(draft.doubt for draft in drafts)
    first, last = tasks[0], tasks[-1]
    if "project" in last and not any("project" in task for task in tasks[:-1]):
        first["project"] = last["project"]  # the others inherit it
    if "due_date" in last and not any("due_date" in task for task in tasks[:-1]):
        tasks = [task | {"due_date": last["due_date"]} for task in tasks]
        doubt = max(doubt, Doubt.WORDING)  # it may be meant for the last alone
    for before, task in pairwise(tasks):
        if _may_lean_on(before, task):
            doubt = max(doubt, Doubt.WORDING)
        _carry_the_day(before, task, now)
    return Draft(tasks[0] | {"also": tasks[1:]}, doubt)


def _carry_the_day(before: Arguments, task: Arguments, now: datetime) -> None:
    """In "Bo tomorrow at 3 and Al at 5", both are tomorrow."""
    try:
        earlier, own = (read_when(each.get("due_date", ""), now) for each in (before, task))
    except DateError:
        return
    is_only_a_time = not (own.names_day or own.instant or own.repeat)
    if is_only_a_time and earlier.names_day and not earlier.repeat:
        task["due_date"] = f"{earlier.day} {task['due_date']}"


def _may_lean_on(before: Arguments, task: Arguments) -> bool:
    """Whether a title may leave out words of the one before: "dentist for Mia", and "Leo"."""
    title: str = task["title"]
    if title.lower() in _OF_THE_SAME_THING:
        return True
    if " " in title or verbs.verb_of(title):
        return False
    if title.istitle() and re.fullmatch(r"[a-z]+ [A-Z][a-z]+", before["title"]):
        return True  # "pay Bo", and "Al"
    if re.search(r" (for|with) \S+$", before["title"]):
        return title.istitle() or str(before["title"]).split()[-1].islower()
    is_appointment = re.search(r"\d ?[ap]\.?m|\d:\d", task.get("due_date", ""))
    return (
        verbs.verb_of(before["title"]) in (*verbs.CONTACTING, "buy", "get") and not is_appointment
    )
