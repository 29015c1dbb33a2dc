"""A new task's project in plain words: "review the contract tomorrow, for orchard"."""

import re

from assistant.language.context import Context
from assistant.language.dates.finder import find_dates, find_lengths

_AT_THE_END = (
    r"(?i)(?P<comma>,)? (?:(?:in|for|under) (?:the |my )?|(?=project ))"
    r"(?P<before>project )?(?P<name>[^\W\d_][\w-]*)(?: project)?[.!]?$"
)
_LONGEST = 120  # characters of such an ending


def with_project_marked(text: str, context: Context) -> str:
    """The text with "#" before its project. "Logo for acme" is a title, and stays as it is."""
    ending = re.compile(_AT_THE_END).search(text, max(0, len(text) - _LONGEST))
    if ending is None or "#" in text:
        return text
    if not (context.has_project(ending["name"]) or (ending["comma"] and ending["before"])):
        return text
    rest = text[: ending.start()]
    ends = [end for _, end in find_dates(rest, context.now)]
    ends += [length.end for length in find_lengths(rest, context.now)]
    if ending["comma"] or ending["before"] or len(rest) in ends:
        return f"{rest} #{ending['name']}"
    return text
