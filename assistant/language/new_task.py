"""What is left of a request to add something, read as the arguments of `add_task`."""

import re
from datetime import datetime

from msgspec import Struct

from assistant.calls import Arguments
from assistant.language import verbs
from assistant.language.attributes import read_attributes, without
from assistant.language.candidates import Doubt
from assistant.language.dates import DateError, TimesNeeded, read_when
from assistant.language.dates.finder import Found, find, find_lengths
from assistant.language.day_ranges import DayRange, find_day_range, find_weekdays
from assistant.language.title_doubts import PRONOUNS, doubt_about, is_out_of_reach
from assistant.text import one_line, unquote

# Patterns are compiled when first used, since start-up counts.
# These stand between a lead-in and its title, in this order.
_MORE_LEAD_IN = (
    r"(?i)((again|please|(in|on|up)(?= to )|(on|to|in) my phone|"
    r"(for |to )?(me|myself|us)(?= to )|that (says|reads)|saying|"
    r"with (the|this) (message|text|note|title|words)|to go off|"
    r"(reminding|telling|to tell|to remind|that reminds|that tells) me|"
    r"(so (that )?)?(i|we)( can| will|['’]ll)? remember|(to )?remember(?= to | that )|"
    r"((so (that )?)?(i|we) (don['’]?t|do not|won['’]?t)|not to|to not) forget)[,:]? )+"
)
_CONNECTOR = r"(?i)(to|about|that|of|for|regarding|as|towards)( |$)"
_OBLIGATION = (
    r"(?i)(i|we)((['’]ve)? (have to|need to|got to|have got to|must|should|gotta|want to)|"
    r"(['’]?m|['’]re| am| are) (supposed|meant) to)( |$)|(having|needing) to "
)
_STATEMENT = r"(?i)(i have|i['’]ve got|we have) (?=an? )|there(['’]s| is) "
_HAVING = (
    r"(?i)(i|we)(['’]ve got| have got| have) (?!to |no |not |been |got |\w+e[dn] )"
    r"|(it['’]s|it is) (time (to|for) )?(?!not |going )|is "
)
_NO_TITLE_OPENS = ("with ", "and ", "so ", "where ", "which ", "because ", "but ", "or ")
_VAGUE = r"(?i)(later( on)?|soon|sometime|in a bit) (to|about) "
_SOMEDAY = r"(?i)^some ?day[:,] |,? (some ?day|at some point|eventually)$"  # which is no date
# What joins a title to the date after it: "the rent is due on Friday".
_LINK = r"(?i)( ((that|which|it) is|(that|it)['’]s|is|are|will be|and|for|at|due),?){1,3}$"
# Beside a date, these belong neither to it nor to the title.
_BEFORE_A_DATE = r"(?i)(\b(later on|some ?time|at some point|first thing|bright and early) )$"
_AFTER_A_DATE = (
    r"(?i)[,.]? ((thanks|thank you)( (so|very) much| a lot)?|ok|okay|for me|all day|"
    r"(will|would|can|could) you|if (you can|possible))[.!?]*"
)
# Before a date, these say something of it that was not read: "all next week".
_DANGLING = r"(?i)\b(all|each|either|both|through|throughout|during|between|mid|end|of|the) $"
_FACT = r"(?i)(?<! it) (is|are|that['’]s)$"
_TERSE_DAY = r"mon|tues?|weds?|thu(rs?)?|fri|sat|the \d\d?(st|nd|rd|th)|\d\d?/\d\d"
# At the end of a title, these are dates more often than not.
_OVERLOOKED = (
    r"(?<!some)(?<!the)(?<!more) (sun$|(mon|tues?|weds?|thu(rs?)?|fri|sat)"
    r"( \d\d?$|(?= [\d.]+ ?(h|hrs?|m|mins?)$)))"
)
_DOTTED_TIME = (
    r"(?i) ((mon|tues?|weds?|wednes|thu(rs?)?|fri|sat|satur|sun)(day)? \d\d?\.[0-5][05])$"
)
_LEADING_LENGTH = r"(?i)(an? )?(?P<length>\d+[ -]?(min|minute|m|h|hr|hour)) (?P<title>.+)"
_ROUGHLY = r"(?i)[ ,]+(probably|maybe|like|approx\.?|for|(should|will|it['’]ll) take)$"
_CLOCK = r"\d ?[ap]\.?m|\d:\d|noon"
_A_TIME = rf"{_CLOCK}|\bat \d"
_AMBIGUOUS = r"sun|(until|till|from) .*|(by|before|after) \d+|\d\d?/\d"
_TOD_OR_TOM = r"(\w+) (tod|tom)(?=$| (at )?\d)"
_BEFORE_A_NAME = frozenset("with to for from and about of at up off re uncle".split())
_PREPOSITION = r"(?i)^(on|at|by|due|before|for) "
_START = r"(?i),? (start|starts|begin) (?P<day>.+?)(?=,? (due|by) |[.!]?$)"


class Draft(Struct, frozen=True):
    arguments: Arguments
    doubt: Doubt


def read_new_task(text: str, now: datetime, *, joined: bool = True) -> Draft | None:
    """The best reading of a new task, or None if it should not be added.

    `joined` is whether a word like "to" or "about" may still tie it to its lead-in.
    """
    arguments, rest = read_attributes(one_line(text), now)
    rest, doubt = _written_out(rest, now)
    day_range = find_day_range(rest, now)
    if day_range and not _repeats(rest, now):
        draft = _over_several_days(arguments, rest, day_range, now, joined=joined)
    else:
        draft = _read(arguments, rest, now, joined=joined)
    if draft is None:
        return None
    return Draft(draft.arguments, max(draft.doubt, doubt))


def _written_out(text: str, now: datetime) -> tuple[str, Doubt]:
    """Shorthand that is a date only in a new task: "gym mon wed fri", Todoist's "standup tom"."""
    weekdays = find_weekdays(text)
    if weekdays and not _repeats(text, now):
        days = text[slice(*weekdays.span("days"))]
        text = f"{text[: weekdays.start()]}every {days}{text[weekdays.end() :]}"
        are_two = len(re.findall(r"(?i)\b(?!and|to)[a-z]+", days)) == 2  # perhaps just this week
        return text, Doubt.WORDING if are_two else Doubt.NONE
    short = re.search(_TOD_OR_TOM, text)
    if short is None or short[1].lower() in verbs.VERBS or short[1] in _BEFORE_A_NAME:
        return text, Doubt.NONE
    before, after = text[: short.start(2)], text[short.end() :]
    if short[2] == "tod":
        return f"{before}today{after}", Doubt.NONE
    return f"{before}tomorrow{after}", Doubt.WORDING  # it may well be Tom


def _repeats(text: str, now: datetime) -> bool:
    """Whether its days are those of a repeat, as in "Monday to Friday at 9"."""
    try:
        return any(read_when(_date_words(text, found), now).repeat for found in find(text, now))
    except DateError:
        return False


def _over_several_days(
    arguments: Arguments, text: str, day_range: DayRange, now: datetime, *, joined: bool
) -> Draft | None:
    """The days stay in the title. Unless another day is named, it is due on the first."""
    days = text[day_range.start : day_range.end]
    quoted = f'{text[: day_range.start]}"{days}"{text[day_range.end :]}'
    draft = _read(arguments, quoted, now, joined=joined)
    if draft is None or "title" not in draft.arguments:
        return None
    read = draft.arguments | {"title": draft.arguments["title"].replace(f'"{days}"', days)}
    if "due_date" in read and _names_a_day(read["due_date"], now):
        return Draft(read, draft.doubt)
    read["due_date"] = f"{day_range.first_day} {read.get('due_date', '')}".strip()
    return Draft(read, Doubt.WORDING if day_range.doubtful else draft.doubt)


def _names_a_day(words: str, now: datetime) -> bool:
    try:
        return read_when(words, now).names_day
    except DateError:
        return True  # the tool says what is wrong with it


def _read(arguments: Arguments, rest: str, now: datetime, *, joined: bool) -> Draft | None:
    start, rest = _without_start(rest, now)
    dates, doubt = _choose(rest, _dates_in(rest, now), now)
    if start:  # it may as well be the day to plan it for
        arguments["hidden_until"] = start
        doubt = max(doubt, Doubt.WORDING)
    due = [_date_words(rest, each) for each in dates]
    if "due_date" in arguments:
        due.insert(0, arguments["due_date"])
    if due:
        arguments["due_date"] = " ".join(due)

    title = _title(rest, dates, joined=joined)
    if _may_hold_its_lead_in(title, rest, dates, joined=joined) or _dangles(rest, dates):
        doubt = max(doubt, Doubt.WORDING)
    if _ends_in_a_date(rest, dates):
        # "Remind me that the party is on Friday" may want the reminder before then.
        if joined and re.search(_FACT, title):
            doubt = Doubt.WORDING
        title = re.sub(_LINK, "", title).removesuffix(",")
    title = re.sub(_SOMEDAY, "", title)
    if vague := re.match(_VAGUE, title):
        title = title[vague.end() :]
        doubt = max(doubt, Doubt.LITERAL if due else Doubt.WORDING)
    if "estimate" not in arguments:
        title, length = _without_length(title, now)
        # Only with a time of day is "30 min call" surely a length, unlike "5 minute rice".
        if re.search(_A_TIME, " ".join(due)) and (sized := re.fullmatch(_LEADING_LENGTH, title)):
            title, length = sized["title"], sized["length"].replace("-", " ")
        if length:
            arguments["estimate"] = length
    return _titled(Draft(arguments, doubt), title)


def _titled(draft: Draft, title: str) -> Draft | None:
    """With a date, "remind me" needs no title, and "it" will do for one."""
    is_dated = "due_date" in draft.arguments
    if not unquote(title).strip(" .,;:!?-"):
        return draft if is_dated else None
    if title.lower() in PRONOUNS and not is_dated:
        return None
    if is_out_of_reach(title):
        return None
    return Draft({"title": unquote(title)} | draft.arguments, max(draft.doubt, doubt_about(title)))


def _dates_in(text: str, now: datetime) -> list[Found]:
    found = list(find(text, now))
    if len(found) == 1:
        return [_less_its_verb(text, found[0])]
    if found:
        return found
    if dotted := re.search(_DOTTED_TIME, text):
        return [Found(dotted.start(1), dotted.end(1), doubtful=False)]
    if terse := re.search(_OVERLOOKED, text):
        return [Found(terse.start(1), terse.end(1), doubtful=True)]
    return []


def _less_its_verb(text: str, date: Found) -> Found:
    """In "term starts Monday", the verb is half of the title."""
    verb = re.match(r"(?i)(starts|begins) ", text[date.start :])
    if verb is None:
        return date
    return Found(date.start + verb.end(), date.end, date.doubtful)


def _ends_in_a_date(text: str, dates: list[Found]) -> bool:
    if not dates:
        return False
    _, end = _with_its_padding(text, dates[-1])
    return not text[end:].strip(" .!?")


def _without_start(text: str, now: datetime) -> tuple[str | None, str]:
    """The start of "proposal due 14 Jan, start 11 Jan", in either order, and the text less it."""
    marked = re.search(_START, text)
    if marked is None:
        return None, text
    rest = text[: marked.start()] + text[marked.end() :]
    others = " ".join(_date_words(rest, found) for found in find(rest, now))
    try:
        start, due = read_when(marked["day"], now), read_when(others, now)
    except DateError:  # "term starts Monday" has no other date
        return None, text
    if start.repeat or not start.names_day:
        return None, text
    if due.repeat:
        return None, f"{rest} starting {marked['day']}"
    if not due.names_day:
        return None, text
    return marked["day"], rest


def _choose(text: str, dates: list[Found], now: datetime) -> tuple[list[Found], Doubt]:
    """The phrases that say when the task is due."""
    if len(dates) > 1:
        try:
            when = read_when(" ".join(_date_words(text, found) for found in dates), now)
        except TimesNeeded:
            return dates, Doubt.UNRESOLVED
        except DateError:
            words = [_date_words(text, found) for found in dates]
            if not any(re.search(f"{_PREPOSITION}|{_CLOCK}", each) for each in words):
                return dates[:1], Doubt.WORDING  # "fly out Monday back Friday"
            # "On Monday, to book a table for Friday": one that leads, or else the last plain one.
            best = max(dates, key=lambda found: (not found.doubtful, found.start == 0, found.start))
            return [best], Doubt.WORDING
        for_a_day = _date_words(text, dates[1]).lower().startswith("for ") and not when.repeat
        if dates[0].start == 0 and for_a_day:
            return dates[:1], Doubt.WORDING
    return dates, max((_doubt_about(found, text) for found in dates), default=Doubt.NONE)


def _doubt_about(date: Found, text: str) -> Doubt:
    """Whether the date may belong to the title. One that ends the text seldom does."""
    if not date.doubtful:
        return Doubt.NONE
    before, words = text[: date.start], _date_words(text, date).lower()
    after = text[_with_its_padding(text, date)[1] :].strip(" .!?")
    if after[:1].isalpha() or before.endswith((" to ", " and ", " or ")):
        return Doubt.WORDING
    if re.fullmatch(_TERSE_DAY, words):
        return Doubt.NONE
    if after:
        return Doubt.WORDING
    if words.startswith("for "):
        # "Book a table for Friday" may be to do today, but "the dentist for Friday" is on Friday.
        is_errand = verbs.verb_of(_without(_CONNECTOR, before.lstrip()))
        if is_errand and not re.search(_CLOCK, words):
            return Doubt.WORDING
        return Doubt.NONE
    if re.fullmatch(_AMBIGUOUS, words):
        return Doubt.WORDING
    return Doubt.LITERAL


def _date_words(text: str, found: Found) -> str:
    words = text[found.start : found.end]
    if words.lower().endswith(".m."):
        return words
    return words.removesuffix(".")


def _title(text: str, dates: list[Found], *, joined: bool) -> str:
    title = without(text, [_with_its_padding(text, date) for date in dates])
    title = title.lstrip(" ,;:–—").removeprefix("- ")
    first, _, rest = title.partition(" ")
    named = first.istitle() and rest[:1].isupper()  # "To Kill a Mockingbird"
    opens_with_a_date = bool(dates) and dates[0].start == 0
    if (joined or opens_with_a_date) and not named:
        title = _without(_CONNECTOR, _without(_MORE_LEAD_IN, title))
        if dates and len(text[: dates[0].start].split()) == 1:  # one on each side of the date
            title = _without(_CONNECTOR, title)
        if dates:
            title = _without(_HAVING, title)
        title = _without_a_stray_to(title)
    title = _without(_STATEMENT, _without(_OBLIGATION, title.strip(": ")))
    if title.endswith((".", "?")) and not re.search(r"\.\.$|\.[^\W\d]\.$", title):
        title = title[:-1].rstrip(" ,")
    if _ends_in_a_date(text, dates):
        title = title.rstrip("! ,:-–—")
    return title


def _with_its_padding(text: str, date: Found) -> tuple[int, int]:
    start, end = date.start, date.end
    if padding := re.search(_BEFORE_A_DATE, text[:start]):
        start = padding.start()
    if re.fullmatch(_AFTER_A_DATE, text[end:]):
        end = len(text)
    return start, end


def _without_a_stray_to(title: str) -> str:
    """Dictation doubles the word, or spells it otherwise."""
    first, _, rest = title.partition(" ")
    if first in ("to", "too") and verbs.verb_of(rest):
        return rest
    return title


def _may_hold_its_lead_in(title: str, text: str, dates: list[Found], *, joined: bool) -> bool:
    """After "set a reminder", the task in "on the tablet to get stamps" may begin at the "to"."""
    undated = without(text, [(date.start, date.end) for date in dates]).lstrip(" ,")
    if not joined or not undated.startswith(title) or verbs.verb_of(title):
        return False
    if title.startswith(_NO_TITLE_OPENS):
        return True
    opening, _, rest = title.partition(" to ")
    is_a_question = opening.lower() in ("how", "what", "when", "who", "whether")
    return " " in rest and verbs.verb_of(rest) is not None and not is_a_question


def _dangles(text: str, dates: list[Found]) -> bool:
    before_each = (text[: date.start] for date in dates)
    return any(re.search(_DANGLING, before) for before in before_each if " " in before.strip())


def _without(opening: str, title: str) -> str:
    found = re.match(opening, title)
    return title[found.end() :] if found else title


def _without_length(title: str, now: datetime) -> tuple[str, str | None]:
    """ "record demo 45m" as a title and an estimate."""
    lengths = list(find_lengths(title, now))
    if len(lengths) != 1:
        return title, None
    [length] = lengths
    lead_in = re.search(_ROUGHLY, title[: length.start].rstrip())
    rest = without(title, [(lead_in.start() if lead_in else length.start, length.end)])
    words = title[length.start : length.end]
    if not rest:
        return title, None  # "half day" is the name of the thing
    if length.doubtful and " " not in rest:
        return title, words  # "walk for an hour" says more than "walk"
    return rest, words
