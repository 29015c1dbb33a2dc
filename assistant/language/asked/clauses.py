"""What each part of a message asks for, and of which tasks."""

import re
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from assistant.language.asked import forms
from assistant.language.asked.days import WHEN_OPENS, periods_in, split_at_when
from assistant.language.asked.forms import Reading
from assistant.language.asked.kinds import GRAVE, Kind
from assistant.language.asked.mentions import Mention, in_passing, mentions_in
from assistant.language.asked.parts import Part

_MOST_PARTS = 40
_DATED = Kind.MOVE | Kind.HIDE | Kind.PAUSE
_EXCEPTION = (
    r"(?:^|,? )(?:except(?: for)?|apart from|other than|rather than|(?<=, )all but|but not|but|not|"
    r"excluding|besides) "
)
_SPARING = (
    r"(?:keep|leave|(?:don'?t|do not|never) \w+) (.+?)(?: alone| as (it )?is| where .*| on .*)?"
)
_TAKEN_BACK = (
    r"(no|wait|nope)( no| wait| way)?|never ?mind|don'?t|do not|(just )?(kidding|joking)|"
    r"not (yet|quite|really|sent|paid|\w+ed)( yet)?"
)
_FOR_THE_SERIES = r"\b(from now on|going forward|in future|all future|permanently)\b"
_HEDGE = (
    r"\b(not|no|never|almost|nearly|half|halfway|partly|mostly|part of|some of|most of|barely|"
    r"(hours?|minutes?|mins?|a bit) (on|of))\b|^it \w"
)
_LATELY = (
    r"(?<!\d) (yesterday|today|earlier|this (morning|afternoon)|last (night|week|\w+day)|"
    r"\w+ (day|hour|minute)s? ago)$"
)


class Clause(Struct, frozen=True):
    kinds: Kind  # a remark has none, but a later "it" may be what it spoke of
    mentions: list[Mention]
    when: str = ""  # the words for the new date
    deed: str = ""
    spares: bool = False  # these tasks are to be left out
    among: list[Mention] = []  # if the user agreed to it only for these


def clauses_of(parts: Iterable[Part], now: datetime, *, with_news: bool = True) -> list[Clause]:
    clauses: list[Clause] = []
    for place, part in enumerate(parts):
        if place == _MOST_PARTS:  # what is left unread might take the rest back
            return []
        if re.fullmatch(_TAKEN_BACK, part.text):
            clauses = [replace(clause, kinds=Kind.NOTHING) for clause in clauses]
            continue
        wanted, *excepted = re.split(_EXCEPTION, part.text, maxsplit=1)
        if excepted and (not wanted or _reading(wanted, now, with_news=False)):
            clauses += _with_exception(part, wanted, excepted[0], now)
        else:
            clauses.append(_clause(part, now, with_news))
    return clauses


def _with_exception(part: Part, wanted: str, excepted: str, now: datetime) -> list[Clause]:
    """The date may come last, as in "move everything except the rent to Friday"."""
    if whole := forms.order_in(part.text):
        if whole.kinds & (Kind.LOWER | Kind.REOPEN):  # "mark it not urgent"
            return [_clause(part, now, with_news=False)]
        excepted, when = split_at_when(excepted)
        if when and not split_at_when(wanted.partition(" ")[2])[1]:
            wanted += f" to {when}"
    spared = Clause(Kind.NOTHING, mentions_in(excepted, now), spares=True)
    if not wanted:
        return [spared]
    return [_clause(Part(wanted, part.idle), now, with_news=False), spared]


def _clause(part: Part, now: datetime, with_news: bool) -> Clause:
    reading = _reading(part.text, now, with_news=with_news)
    if reading and not part.idle:
        return Clause(reading.kinds, mentions_in(reading.task, now), reading.when, reading.deed)
    if kept := re.fullmatch(_SPARING, part.text):
        return Clause(Kind.NOTHING, mentions_in(kept[1], now), spares=True)
    return Clause(Kind.NOTHING, [in_passing(part.text, now)])


def _reading(text: str, now: datetime, *, with_news: bool) -> Reading | None:
    of_the_series = re.search(_FOR_THE_SERIES, text)
    text = " ".join(re.sub(_FOR_THE_SERIES, "", text).split())
    reading = _order(text, now)
    if reading is None and with_news:
        reading = _news(text)
    if reading and of_the_series and Kind.MOVE in reading.kinds:
        return replace(reading, kinds=reading.kinds | Kind.REPEAT)
    return reading


def _order(text: str, now: datetime) -> Reading | None:
    order = forms.order_in(text)
    if order is None:
        return None
    if text.startswith(("swap ", "switch ")):
        return replace(order, task=order.task.replace(" with ", " and "))
    is_for_later = re.match("finish|complete", text) and any(periods_in(order.task, now))
    if is_for_later and not re.search(r"'s\b|\b(all|everything|tasks)\b", order.task):
        order = replace(order, kinds=Kind.MOVE)  # "finish the report by Friday"
    if order.kinds & _DATED and not order.when:
        task, when = split_at_when(order.task)
        order = replace(order, task=task, when=when)
    if re.match(WHEN_OPENS, order.when):  # "to Friday" names no project
        return replace(order, kinds=order.kinds & ~(Kind.LABEL | Kind.LINK))
    return order


def _news(text: str) -> Reading | None:
    news = forms.news_in(text)
    if news is None or Kind.COMPLETE in news.kinds:
        news = forms.news_in(re.sub(_LATELY, "", text))
    if news is None or not news.kinds & GRAVE:
        return news
    # "Everything is sorted" is a sigh of relief, and "nearly done" is not done.
    if news.task == "everything" or re.search(_HEDGE, news.task):
        return None
    return news
