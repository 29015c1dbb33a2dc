"""Dates, times and repeats in plain English. A phrase is read whole or refused with the reason.

`tokens` splits a text and `grammar` matches forms against it. The forms are in `lengths`, `days`,
`relative`, `clocks`, `hours`, `rules`, `limits` and `mixed`. `parts` strings them into a `Phrase`,
which `when`, `series` and `periods` work out, and which `finder` looks for in a sentence.
"""

from assistant.language.dates.finder import find_dates, find_lengths
from assistant.language.dates.grammar import DateError, TimesNeeded
from assistant.language.dates.lengths import read_duration
from assistant.language.dates.moment import When
from assistant.language.dates.periods import read_period
from assistant.language.dates.when import read_when

__all__ = [
    "DateError",
    "TimesNeeded",
    "When",
    "find_dates",
    "find_lengths",
    "read_duration",
    "read_period",
    "read_when",
]
