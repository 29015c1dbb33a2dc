"""Posts with their figures, whichever source they come from."""

import re
from datetime import datetime

from msgspec import Struct

from assistant.errors import UserError
from assistant.text import plural

INTERACTIONS = ("likes", "comments", "shares", "saves")
SOURCES = ("home", "hashtags", "explore", "other")
AUDIENCES = ("reach", "impressions", "views")  # the first that the data has stands for reach


class Post(Struct, frozen=True):
    counts: dict[str, int]  # only those that are known: a gap is not a zero
    caption: str = ""
    hashtags: frozenset[str] = frozenset()
    kind: str = ""
    posted: datetime | None = None
    timed: bool = True  # whether `posted` has a time of day


class Account(Struct, frozen=True):
    source: str
    posts: list[Post]  # each has a count for `measure`
    measure: str
    notes: list[str]


def hashtags_in(text: str) -> frozenset[str]:
    # Not \w, which would cut a Hindi or Thai tag at its first vowel sign.
    return frozenset(re.findall(r"#[\w\u0300-\u036f\u0900-\u0eff]+", text.casefold()))


def account_of(source: str, posts: list[Post], notes: list[str]) -> Account:
    known = {name: sum(name in post.counts for post in posts) for name in AUDIENCES}
    measure = next(name for name in AUDIENCES if 2 * known[name] >= max(known.values()))
    usable = [post for post in posts if measure in post.counts]
    if not usable:
        raise UserError(f"{source} has no posts with a figure for reach, impressions or views.")
    if left_out := len(posts) - len(usable):
        notes = [*notes, f"Left out {plural(left_out, 'post')} with no figure for {measure}."]
    return Account(source, usable, measure, notes)
