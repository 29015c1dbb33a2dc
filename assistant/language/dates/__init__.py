"""Dates, times and repeats in plain English. A phrase is read whole or refused with the reason.

`tokens` splits a text and `grammar` matches forms against it. `lengths`, `days`, `clocks` and
`rules` hold the forms, and `phrase` strings them together for `when`, `periods` and `finder`.
"""

from assistant.language.dates.finder import find_dates
from assistant.language.dates.grammar import DateError
from assistant.language.dates.lengths import read_duration
from assistant.language.dates.periods import read_period
from assistant.language.dates.when import When, read_when

__all__ = ["DateError", "When", "find_dates", "read_duration", "read_period", "read_when"]
