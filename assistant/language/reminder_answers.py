"""What people say back to a reminder: "took it", "later", "skip", "in 30 min"."""

import re
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto

from msgspec import Struct

from assistant.language import verbs
from assistant.language.dates import DateError, read_duration, read_when
from assistant.language.sentences import plain

AN_HOUR = "in 1 hour"


class Kind(Enum):
    DONE = auto()
    THUMBS_UP = auto()  # which may as well be for anything else that was said
    SKIP = auto()
    LATER = auto()


class Answer(Struct, frozen=True):
    kind: Kind
    deed: str = ""  # the verb of "took it"
    until: str = AN_HOUR
    of_all: bool = False  # "both done"


# None is compiled until it is needed: most messages answer no reminder.
_TICKS = "[👍👌✅✔☑][\ufe0f\U0001f3fb-\U0001f3ff👍👌✅✔☑ !]*"
_AROUND = r"^((ok|okay|yes|yep|yeah|oh|sorry|no|nah|please) )+| (please|thanks|thx)$"
_WHO = r"((i|ive|we|weve|he|she|they|just|already) )*"
_DONE = rf"{_WHO}((its|thats) )?(done|finished|taken|given|sorted)( it| now| already)?"
_ALL_DONE = rf"{_WHO}((all|both) (done|taken|given)|(did|done) (both|them all|all of them))"
_DEED = (
    rf"{_WHO}(?P<deed>\w+) (it|them|that|those|mine|him|her)( (to (him|her)|out|up|already|now))?"
)
_SKIP = (
    r"(lets |ill |im |i )?(skip|skipping|skipped)( (it|that|this|this one|that one))?"
    r"( (today|tonight|this time|for today|this week))?|not (today|tonight|this time)"
)
_SNOOZE = r"snooze( it| that)?( for| until| till)?"
_AGAIN = rf"((remind|ping|nudge|ask|tell) me( again)?|{_SNOOZE}|give me|again)"
_LATER = (
    rf"(({_AGAIN}|(ill |will )?do it|maybe) )?(later|in a (bit|while|moment|minute|sec))"
    r"|not (right )?now|not yet|cant (right )?now|(im )?busy|snooze( it| that)?|remind me again"
)
_IN_A_WHILE = rf"(?P<again>{_AGAIN} )?(?P<when>(in )?(another )?(?P<length>.+?)( more)?)"


def read(message: str, now: datetime) -> Answer | None:
    if re.fullmatch(_TICKS, message):
        return Answer(Kind.THUMBS_UP)
    if message.endswith("?") or len(message) > 60:
        return None
    words = re.sub(_AROUND, "", " ".join(map(plain, re.sub(_TICKS, "", message).split())))
    if re.fullmatch(_ALL_DONE, words):
        return Answer(Kind.DONE, of_all=True)
    if re.fullmatch(_DONE, words):
        return Answer(Kind.DONE)
    if re.fullmatch(_SKIP, words):
        return Answer(Kind.SKIP)
    if re.fullmatch(_LATER, words):
        return Answer(Kind.LATER)
    if (found := re.fullmatch(_DEED, words)) and verbs.is_past(found["deed"]):
        return Answer(Kind.DONE, found["deed"])
    until = _until(words, now)
    return Answer(Kind.LATER, until=until) if until else None


def _until(words: str, now: datetime) -> str | None:
    """ "In" some time, or any time after "snooze". A bare length may be a task's estimate."""
    found = re.fullmatch(_IN_A_WHILE, words.replace(" more ", " "))
    if found is None or not (found["again"] or words.startswith("in ")):
        return None
    length = found["length"]
    if length.isdecimal():  # "snooze 3" names a task
        if found["when"].startswith("in "):
            return f"in {length} minutes"
        return None
    with suppress(DateError):
        read_duration(length)
        return f"in {length}"
    if not re.search("again|snooze", found["again"] or "") or length.split()[0].isdecimal():
        return None
    with suppress(DateError):
        if read_when(found["when"], now).repeat:
            return None
        return found["when"]
    return None
