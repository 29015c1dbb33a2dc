"""The kinds of change, and the forms of words that ask for each.

A verb counts only where it gives the order, and never in "a clear picture" or "why we cancelled".
"""

import re
from collections.abc import Iterator
from enum import Flag, auto

from msgspec import Struct

from assistant.language import verbs


class Kind(Flag):
    COMPLETE = auto()
    DELETE = auto()
    REOPEN = auto()
    MOVE = auto()  # its day, its time or its deadline
    UNDATE = auto()
    HIDE = auto()
    REPEAT = auto()
    SKIP = auto()
    PAUSE = auto()
    RENAME = auto()
    RAISE = auto()  # its priority
    LOWER = auto()
    LABEL = auto()
    UNLABEL = auto()
    NOTE = auto()
    REWRITE = auto()  # its notes
    ESTIMATE = auto()
    LINK = auto()
    REMIND = auto()
    MUTE = auto()
    UNDO = auto()


NOTHING = Kind(0)
GRAVE = Kind.COMPLETE | Kind.DELETE


class Reading(Struct, frozen=True):
    kinds: Kind
    task: str  # the words that say which. With an order to move, they still have the date.
    when: str = ""
    deed: str = ""  # "paid", which completes only a task that paying does


def _any(words: str) -> str:
    return f"(?:{words})"


_SET = _any("set|change|update|edit|make|put|add|give|fix|correct|move|push|extend|replace")
_CLEAR = _any("remove|delete|clear|drop|take|take off|get rid of|cancel|scrap|wipe|turn off|stop")
_MARK = _any("mark|set|make|flag|put|change|count|consider|bump|move|treat")
_MOVE = _any(
    "move|push|postpone|reschedule|rebook|schedule|shift|defer|delay|bump|spread|bring|pull|"
    "slide|roll|carry|shove|kick|punt|put off|rearrange|space"
)
_DELETE = _any(
    "delete|del|remove|drop(?! off)|cancel|trash|erase|get rid of|scrap|bin|ditch|clear|wipe|"
    "kill|nuke|axe|"
    "scratch|discard|dump|chuck|toss|lose|throw (?:away|out)|forget about|forget|call off|purge"
)
_TICK = _any("tick|check|cross|strike|mark|knock")
_DONE = _any("done|complete|completed|finished|sorted|handled|dealt with|taken care of")
_DID = _any(
    "finished(?: with)?|completed|did|done(?: with)?|sorted(?: out)?|handled|dealt with|"
    "(?:took|taken) care of|wrapped up|knocked out|got through|attended"
)
_HIGH = _any(
    "(?:high|higher|highest|top|a|my top|max) (?:priority|prio)|urgent|important|critical|high|p1"
)
_LOW = _any(
    "(?:low|lower|lowest|not a) (?:priority|prio)|low|p3|p4|"
    "(?:not|less|no longer|non)[ -](?:that |so |very )?(?:urgent|important)"
)
_MEDIUM = _any("(?:medium|normal)(?: priority)?|p2")
_VERY = _any("(?:really|very|super|quite|pretty|more|most) ") + "?"
_OFTEN = _any(
    r"daily|weekly|monthly|yearly|annual|annually|fortnightly|quarterly|(?:every|each) \w+|"
    r"repeat|repeating|recur|recurring|one-off"
)
_LENGTH = (
    r"(?:(?:about|around|roughly|only|more like|like|at least|maybe) )?"
    r"(?:[\d.]+|an?|one|two|three|four|five|six|ten|half an?|a couple of) ?"
    r"(?:h|m|hrs?|hours?|mins?|minutes?)\b.*"
)
_IS = r"(?:'s| is| are| was| were| has| have|'re)(?: now| all| just| already| finally| been| got)*"
_I = r"(?:(?:i|we)(?:'ve|'m|'re| have| am| are)? )?(?:(?:just|already|finally|also|now|all) )*"
_ANYONE = rf"(?:{_I}|(?:they|he|she)(?:'ve|'s| have| has)? (?:just )?)"
_OF = _any("of|for|on|from|off|to|in")
_THE = _any("(?:the|a|an|my|all|all the|any|this|that) ") + "?"
_TEXT = r"(?:(?: to say| saying| that| to| as| with| about| -|,) .*| [\"'“].*)?"

# A detail of a task, what it is to set it, and what it is to take it away.
_DETAILS = (
    ("(?:due )?dates?|deadlines?|time", Kind.MOVE, Kind.UNDATE),
    ("notes?|description|comments?", Kind.NOTE | Kind.REWRITE, Kind.REWRITE),
    ("title|name|wording|spelling|typo", Kind.RENAME, Kind.RENAME),
    ("priority", Kind.RAISE | Kind.LOWER, Kind.RAISE | Kind.LOWER),
    ("tags?|labels?", Kind.LABEL, Kind.UNLABEL),
    ("(?:time )?estimate", Kind.ESTIMATE, Kind.ESTIMATE),
    ("reminders?|alerts?|alarms?", Kind.REMIND, Kind.MUTE | Kind.REMIND),
    ("repeat|recurrence", Kind.REPEAT, Kind.REPEAT),
    ("blockers?|dependency", Kind.LINK, Kind.LINK),
)


def _of_details() -> Iterator[tuple[Kind, str]]:
    for words, setting, clearing in _DETAILS:
        detail = _any(words)
        yield clearing, rf"{_CLEAR} {_THE}(?:\S+ )?{detail}(?: \S+)? {_OF} <task>"
        yield clearing, f"{_CLEAR} <task> {detail}"
        value = _TEXT
        if setting is Kind.MOVE:
            value = "(?: (?:to|as|of|for) <when>)?"
            yield setting, f"{_SET} {_THE}{detail} of <when> (?:to|for|on) <task>"
        yield setting, rf"(?:{_SET}|rewrite) {_THE}(?:\S+ )?{detail} {_OF} <task>{value}"
        yield setting, rf"{_SET} {_THE}{detail} .+ (?:to|on|for) <task>"
        yield setting, f"(?:{_SET}|rewrite) <task> {detail}{value}"


# The first that fits is taken.
_ORDERS = (
    (Kind.UNDO, "(?:undo|redo|revert|reverse)(?: .*)?|take (?:it|that) back|scratch that"),
    (
        Kind.NOTE,
        rf"(?:(?:add|append|put|leave|make|stick|attach|write) )?{_THE}(?:\w+ )?"
        rf"(?:note|comment) (?:to|on|for|in|against|under) <task>{_TEXT}",
    ),
    (Kind.NOTE, f"(?:annotate|(?:add|jot|jot down|note down|write) (?:to|on|under)) <task>{_TEXT}"),
    (
        Kind.NOTE,
        "(?:add|put|save|append|jot|write) .+ (?:to|in|into) the notes (?:of|for|on) <task>",
    ),
    (Kind.NOTE, "(?:add|put|save|append|jot|write) .+ as a note (?:to|on|for) <task>"),
    (Kind.NOTE, f"(?:add|put|save|append|jot|write) (?:.+ )?(?:to|in|into) <task> notes{_TEXT}"),
    (Kind.NOTE, "(?:note|note down|add a note|add)(?: that .+)|add a note"),
    (Kind.RAISE, f"{_MARK} <task>(?<!not)(?<!less)(?: as| to| up to)? {_VERY}{_HIGH}"),
    (Kind.LOWER, f"(?:{_MARK}|drop) <task>(?: as| to| down to)? {_LOW}"),
    (Kind.RAISE | Kind.LOWER, f"(?:{_MARK}|drop) <task>(?: as| to)? {_MEDIUM}"),
    (
        Kind.RAISE,
        f"(?:prioriti[sz]e|star|flag|(?:raise|up|increase|bump|bump up) the priority {_OF}) <task>",
    ),
    (Kind.LOWER, f"(?:de-?prioriti[sz]e|downgrade|(?:lower|reduce) the priority {_OF}) <task>"),
    (Kind.RAISE, "(?:raise|increase|bump|bump up) <task> priority"),
    (Kind.LOWER, "(?:lower|reduce) <task> priority"),
    (
        Kind.ESTIMATE,
        f"(?:give|estimate|make) <task>(?: at| as| take)? {_LENGTH}(?<!later)(?<!earlier)",
    ),
    (Kind.ESTIMATE, f"(?:allow|estimate|budget|put) {_LENGTH} (?:for|on) <task>"),
    *_of_details(),
    (Kind.REOPEN, "(?:re-?open|restore|recover|un-?(?:delete|complete|check|tick|mark)) <task>"),
    (Kind.REOPEN, f"{_MARK} <task>(?: as)? (?:not {_DONE}|undone|incomplete|unfinished|open)"),
    (Kind.REOPEN, "bring back <task>"),
    (Kind.REOPEN, "(?:bring|put|get) <task> back"),
    (Kind.COMPLETE, f"(?:{_MARK}|tick|move) <task>(?: down)?(?: as| to)? {_DONE}"),
    (
        Kind.COMPLETE,
        f"(?:complete|finish|close|close out|tick|{_TICK} (?:off|out)|mark {_DONE}) <task>",
    ),
    (Kind.COMPLETE, f"{_TICK} <task> (?:off|out)"),
    (Kind.COMPLETE, "mark <task>(?: as)? (?:closed|paid|sent|booked|bought)"),
    (Kind.COMPLETE, "mark <task>(?: as)? <deed>"),
    (Kind.UNLABEL | Kind.UNDATE, "(?:remove|take|drop|clear) <task> (?:from|out of|off) .+"),
    (Kind.UNLABEL | Kind.MOVE, r"move <task> (?:out of|off) (?:the )?\S+(?: project)?"),
    (Kind.UNDATE, "unschedule <task>"),
    (Kind.DELETE | Kind.SKIP, f"{_DELETE} <task>"),
    (Kind.DELETE, "(?:take|throw) <task> (?:off|out|away)"),
    (Kind.DELETE | Kind.NOTE, "(?:merge|combine) <task>"),
    (
        Kind.REPEAT,
        f"(?:make|set|have|change|switch|move|do) <task>(?: to| as| an?)? {_OFTEN}(?: .*)?",
    ),
    (Kind.REPEAT, f"repeat <task>(?: (?:{_OFTEN}|until|on)(?: .*)?)?"),
    (Kind.REPEAT, "stop (?:repeating )?<task>(?: from)?(?: repeating| recurring| after .*)"),
    (Kind.REPEAT, "stop repeating <task>"),
    (Kind.SKIP, "skip <task>"),
    (Kind.PAUSE | Kind.HIDE, "(?:pause|resume|unpause|suspend|restart) <task>"),
    (Kind.PAUSE | Kind.HIDE, "put <task> on (?:hold|pause)(?: <when>)?"),
    (Kind.HIDE, "(?:hide|unhide|park|shelve|don't show me) <task>"),
    (Kind.REMIND | Kind.MOVE | Kind.HIDE, "snooze <task>"),
    (
        Kind.MUTE | Kind.REMIND,
        "(?:mute|silence|(?:stop|don't|quit) (?:remind|nagg?)(?:ing)? me (?:about|of|to)) <task>",
    ),
    (
        Kind.REMIND | Kind.MOVE,
        "(?:remind|nag|ping|nudge|alert|warn|keep reminding|keep nagging) me (?:about|of) <task>",
    ),
    (
        Kind.REMIND | Kind.MOVE,
        "(?:remind|nag|ping|nudge|alert|warn) me (?!wh|how|to |if )<when>"
        " (?:about|of|before) <task>",
    ),
    (Kind.RENAME, "(?:rename|retitle|reword|rephrase|shorten) <task>(?: (?:to|as) .*| [\"'“].*)?"),
    (Kind.RENAME, "call (?:it|that) .*"),
    (Kind.RENAME, "call <task> (?:task|one) .*"),
    (
        Kind.LINK,
        "(?:make|set|mark) <task>(?: as)? (?:(?:a )?sub-?tasks? of|part of|depend"
        "(?:ent)? on|blocked by|waiting (?:for|on)|wait for) .*",
    ),
    (Kind.LINK, "(?:block|unblock|nest) <task>(?: (?:on|by|until|under) .*)?"),
    (Kind.LINK | Kind.MOVE, "do <task> after .*"),
    (Kind.LABEL, r"(?:tag|label) <task> (?:(?:as|with) .*|[#@+].*|\S+)"),
    (Kind.LABEL, r"add [#@+]\S+ to <task>"),
    (Kind.UNLABEL, r"untag <task>(?: [#@+]\S+)?"),
    (Kind.MOVE, "(?:swap|switch) <task>"),
    (Kind.MOVE | Kind.LABEL | Kind.LINK, f"(?:{_MOVE}|put|file|stick|assign|group) <task>"),
    (Kind.LABEL, r"add <task> to (?:#\S+|the \S+ project|project \S+)"),
    (Kind.MOVE | Kind.RENAME, "(?:change|update|edit|correct|replace) <task>"),
    (
        Kind.MOVE,
        "(?:set|make|do|leave|save|plan|have) <task>(?: due| for| on| until| till| at)? <when>",
    ),
)

_NEWS = (
    (
        Kind.REOPEN,
        rf"<task>(?:{_IS}(?:n't| not)) (?:actually |really )?{_DONE}(?: yet| after all)?",
    ),
    (
        Kind.REOPEN,
        r"i (?:haven't|didn't|never) (?:actually |really )?\w+ <task>(?: yet| after all)?",
    ),
    (Kind.COMPLETE, f"{_I}{_DID} <task>"),
    (Kind.COMPLETE, f"{_I}got <task> (?:done|sorted|finished)"),
    (Kind.COMPLETE, f"<task>(?:{_IS})?(?: all)? {_DONE}"),
    (Kind.COMPLETE, f"(?:all )?{_DONE}"),
    (
        Kind.MOVE,
        f"{_ANYONE}(?:moved|pushed|rescheduled|postponed|rebooked) <task> (?:to|for|until) <when>",
    ),
    (
        Kind.MOVE,
        f"<task>(?:{_IS}| got)? (?:moved|pushed|rescheduled|postponed|changed|shifted|slipped|"
        f"brought)(?: back| forward| up)?(?: to| until| for| by)? <when>",
    ),
    (Kind.DELETE | Kind.SKIP | Kind.COMPLETE, f"{_ANYONE}(?:cancell?ed|called off) <task>"),
    (Kind.DELETE | Kind.SKIP, f"<task>(?:{_IS}| got)? (?:cancell?ed|called off|scrapped)"),
    (Kind.DELETE | Kind.SKIP, "<task>(?:'s| is| are) off"),
    (
        Kind.DELETE | Kind.SKIP,
        f"<task>{_IS}(?:n't| not| no longer) (?:needed|happening|necessary|relevant|required)"
        f"(?: any ?more)?",
    ),
    (
        Kind.DELETE,
        f"{_I}(?:don't|do not|no longer|won't) need(?: to do| to)? <task>(?: any ?more| after all)",
    ),
    (Kind.DELETE, f"{_I}no longer need(?: to do| to)? <task>"),
    (Kind.DELETE | Kind.SKIP, "no need for <task>(?: any ?more)?"),
    (Kind.SKIP, "no <task> <when>"),
    (Kind.DELETE, "<task> can (?:go|be (?:deleted|removed|dropped))"),
    (Kind.UNDATE, "<task> (?:doesn't|don't|no longer) needs? a (?:due date|date|deadline|time)"),
    (Kind.LOWER, f"<task>(?:{_IS}| should be| can be) {_LOW}(?: any ?more)?"),
    (Kind.LOWER, f"<task>{_IS}n't (?:that |so |very )?{_HIGH}(?: any ?more)?"),
    (Kind.RAISE, f"<task>(?:{_IS}| should be| needs to be) {_VERY}{_HIGH}"),
    (
        Kind.ESTIMATE,
        f"<task>(?:'ll| will| should| is going to| only| probably)* (?:takes?|needs?)"
        f"(?: me)? {_LENGTH}",
    ),
    (Kind.ESTIMATE, f"<task>(?:'s| is)(?: only)?(?: an?)? {_LENGTH}(?<!late)(?<!later)(?<!away)"),
    (
        Kind.LINK,
        f"<task>(?:{_IS})? (?:depends? on|blocked by|waiting"
        f" (?:for|on)|has to wait for|part of|a subtask of|no longer blocked).*",
    ),
    (Kind.LINK, r"(?:i )?can't (?:do|start) <task> (?:until|before) .*"),
    (Kind.LINK, ".+ blocks <task>"),
    (Kind.REPEAT, f"<task>(?:{_IS}| should be| should| repeats) {_OFTEN}.*"),
    (Kind.LABEL, "<task> (?:belongs?|goes|go|should be|should go) (?:in|under|to|into) .+"),
    (Kind.RENAME, "<task> should (?:say|read|be called) .+"),
    (
        Kind.MOVE,
        f"<task>(?:{_IS}| will be| should be| can be)(?: actually| now)*"
        f"(?: due| on| at| for| happening)* <when>",
    ),
    (
        Kind.MOVE,
        "<task>(?: can| could| should| must| will| has to| have to| needs to| only)+"
        " (?:wait|go|move|slip|do|happen|be done|be in|be moved)"
        "(?: until| till| to| on| by)? <when>",
    ),
    (
        Kind.MOVE,
        "(?:i'll|i will|i'm going to|i'd rather) (?:do|tackle|handle|deal with) <task>"
        "(?: on)? <when>",
    ),
    (Kind.MOVE, "<task> (?:to|→|->) <when>"),
    (Kind.COMPLETE, f"{_I}<deed>(?: up| off| out| in| to| with)? <task>"),
    (Kind.COMPLETE, f"<task>(?:{_IS})? <deed>(?: up| off| out| in)?"),
)

ORDERING = _any(
    f"{_SET}|{_CLEAR}|{_MARK}|{_MOVE}|{_DELETE}|{_TICK}|undo|redo|revert|complete|finish|close|"
    "re-?open|restore|rename|retitle|tag|label|skip|pause|resume|hide|snooze|mute|remind|swap|"
    "file|note|do|leave|keep|(?:de)?prioriti[sz]e|merge|repeat|estimate|un(?:hide|tag|block|tick)"
)
_SLOTS = {"<task>": "(?P<task>.+?)", "<deed>": r"(?P<deed>\w+)"}
# Where words for a time can begin. The rest of them is `days`' to read.
WHEN_OPENS = (
    r"(?:(?:the|this|next|a|an|in|at|on|by|early|late|end|start|of|sometime|some time) )*"
    r"(?:\d|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b|to"
    r"(?:day|night|m+or+ow)|"
    r"tmrw?|(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
    r"(?:r?uary|ch|il|e|y|ust|[eo]?m?ber)?\b|"
    r"(?:(?:one|two|three|four|five|six|ten|few|couple of) )?"
    r"(?:hour|day|week|fortnight|month|year)s?\b|"
    r"weekend|morning|afternoon|evening|noon|midday|midnight|later|earlier|half an hour|"
    r"christmas|easter)"
)


def order_in(part: str) -> Reading | None:
    return _first(_ORDERS, part)


def news_in(part: str) -> Reading | None:
    """What a statement calls for: "the rent is paid", "the party is on Friday now"."""
    return _first(_NEWS, part)


def _first(forms: tuple[tuple[Kind, str], ...], part: str) -> Reading | None:
    for kinds, form in forms:
        pattern = form.replace("<when>", f"(?P<when>{WHEN_OPENS}.*)")
        for slot, group in _SLOTS.items():
            pattern = pattern.replace(slot, group)
        found = re.fullmatch(pattern, part)
        if not found:
            continue
        slots = found.groupdict("")
        if "deed" not in slots or _is_my_deed(found):
            return Reading(
                kinds, slots.get("task", "it"), slots.get("when", ""), slots.get("deed", "")
            )
    return None


def _is_my_deed(found: re.Match[str]) -> bool:
    """ "Called mum" and "rent paid" are, but not "mum called"."""
    deed = found["deed"]
    if found.start("task") == 0 and verbs.base(deed) in verbs.CONTACTING:
        return False
    return verbs.is_past(deed) or deed in verbs.SAME_IN_THE_PAST
