"""The exact ways to change a series for good, and the readers of their slots."""

import re

from assistant.language import slots
from assistant.language.candidates import Reader
from assistant.language.context import Context
from assistant.language.dates import DateError, TimesNeeded, read_when
from assistant.language.series_words import read_onwards
from task_tools.occurrences import dose_in
from task_tools.reminding import some_of_it, the_series
from task_tools.series_ends import read_amount, read_longer

_SERIES = "<task_id:the_series>"
_PART = f"({_SERIES}|<:some_of_it>)"
_CHANGE = "(move|change|switch|reschedule|shift)"
_BECOMES = f"({_CHANGE} {_PART} to|{_PART} (is|are|will be|moves to|changes to))"
_FROM = "(from|starting [from]|beginning|as of)"
_GO_ON = "(repeat|continue|keep taking|keep)"

FORMS = (
    f"{_BECOMES} <repeat:onwards>",
    f"{_FROM} <starting:period> [on|onwards] {_BECOMES} <repeat:when>",
    f"(from now on|going forward) {_BECOMES} <repeat:when>",
    f"((change|switch) {_SERIES} to|make {_SERIES}) <repeat:so_many_a_day>",
    f"[take] {_SERIES} [is|are] [now] <repeat:more_or_fewer>",
    f"((change|switch) {_SERIES} to|make {_SERIES}) <repeat:more_or_fewer>",
    f"{_SERIES} (ends|end|finishes|finish|stops|stop) <repeat:last_day>",
    f"((extend|continue) {_SERIES} (until|till|to|through)|{_SERIES} (runs|goes on) until) "
    "<repeat:last_day>",
    f"(extend|prolong|lengthen) {_SERIES} [course] [by|for] <repeat:longer_by>",
    f"{_GO_ON} {_SERIES} [going] <repeat:lasting>",
    f"{_GO_ON} {_SERIES} [going] (forever|for ever|indefinitely|with no end) -> repeat=forever",
)


def onwards(text: str, context: Context) -> str | None:
    found = read_onwards(text, context.now)
    if found and isinstance(slots.when(found[0], context), str):
        return text.rstrip(".!")
    return None


def so_many_a_day(text: str, context: Context) -> str | None:
    """ "Twice a day", which is asked about."""
    words = text.rstrip(".!")
    try:
        read_when(words, context.now)
    except TimesNeeded:
        return words
    except DateError:
        return None
    return None


def more_or_fewer(text: str, context: Context) -> str | None:
    """ "Also at 2pm", "at 2pm as well", "only in the morning from now on"."""
    words, since = text.lower().rstrip(".!"), ""
    if found := read_onwards(words, context.now):
        words, since = found[0], f" from {found[1]} on"
    words = re.sub(r"(.+) (too|as well|also)$", r"also \1", words)
    words = re.sub(r"(.+) only$", r"only \1", words)
    how, _, rest = words.partition(" ")
    if how == "only" and (dose := dose_in(rest, context.now)) and dose.names_only_a_dose:
        return words + since
    if how == "also" and isinstance(slots.when(rest, context), str):
        when = read_when(rest, context.now)
        if when.repeat or not (when.names_day or when.instant):
            return words + since
    return None


def last_day(text: str, context: Context) -> str | None:
    """ "Swimming ends at 6" is about one day's."""
    words = slots.when(text, context)
    if not isinstance(words, str):
        return None
    when = read_when(words, context.now)
    if when.time or when.repeat:
        return None
    return f"until {when.day}"


def longer_by(text: str, context: Context) -> str | None:
    words = text.lower().rstrip(".!")
    return next((each for each in (words, f"+{words}") if read_longer(each, context.now)), None)


def lasting(text: str, context: Context) -> str | None:
    """ "For 14 days", "for another week"."""
    words = text.lower().rstrip(".!")
    is_a_length = words.startswith("for ") and read_amount(words[4:], context.now)
    if is_a_length or read_longer(words, context.now):
        return words
    return None


_ALL = (the_series, some_of_it, onwards, so_many_a_day, more_or_fewer, last_day, longer_by, lasting)
READERS: dict[str, Reader] = {reader.__name__: reader for reader in _ALL}
