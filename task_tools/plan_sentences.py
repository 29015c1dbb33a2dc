"""The sentences about plans, and the readers of their slots."""

import re
from datetime import timedelta

from assistant.errors import UserError
from assistant.language import slots
from assistant.language.candidates import Filling, Reader
from assistant.language.references import read_ids
from assistant.toolkit import Context

_I_AM = "(im|i am)"
_TASK = "<task_id:known>"
_THE_PLAN = "(my|the) plan"
_AFRESH = "(from scratch|afresh|over)"
_PERIOD = "<period:span>"
_FOR = f"[{_PERIOD}]"

PLAN = (
    f"(plan|replan) [out] {_PERIOD} [again|for me]",
    "(schedule|reschedule|organize|organise|timebox|time block|lay out|map out) <period:own>",
    "plan [[my|the] (tasks|work|time)]",
    f"(plan|schedule) [out] (my|the) (tasks|work|time|day) {_PERIOD}",
    f"(replan [everything]|plan again|(update|refresh|redo) {_THE_PLAN})",
    f"[{slots.SHOW}] [my|the|todays] plan {_FOR}",
    f"[{slots.SHOW}] tomorrows plan -> period=tomorrow",
    f"[{slots.SHOW}] (my|the) (week|weekly|weeks) plan -> period=this week",
    f"(what|how) does {_THE_PLAN} look [like] {_FOR}",
    f"(make|draw up|create|build|give) [me] a (plan|schedule) [for {_PERIOD}]",
    f"(plan|replan) {_FOR} [again] {_AFRESH} -> afresh=true",
    f"(start|redo|remake) {_THE_PLAN} {_AFRESH} -> afresh=true",
)

_FULL = "(overbooked|over booked|overloaded|overcommitted|overscheduled|too full|too busy)"
_ALL = "(everything|it all|all this|all of (it|this)|all [of] my (tasks|work|deadlines))"
_CAN_I = "(can i|will i [be able to]|do i have [enough] time to)"
_IN_TIME = "[on time|in time]"
FIT = (
    f"(am i|is my (week|plan|schedule)) {_FULL} {_FOR}",
    f"is {_PERIOD} ({_FULL}|realistic|doable)",
    # "Can I" is dropped as an opener before a form sees it.
    f"[{_CAN_I}] fit {_ALL} [in] {_FOR}",
    f"[{_CAN_I}] get {_ALL} done {_IN_TIME} {_FOR}",
    f"{_CAN_I} (finish|do) {_ALL} {_IN_TIME} {_FOR}",
    f"finish {_ALL} {_IN_TIME} {_PERIOD}",
    f"(will|does|can) {_ALL} fit [in] {_FOR}",
    f"(do i have|have i got|is there) (too much [on|to do|due]|enough time) {_FOR}",
    f"(do i have|have i got|is there) [enough] (time|room) for {_ALL} {_FOR}",
    f"how (busy|full|booked|loaded) (am i|is) {_FOR}",
    f"how much (work|time) (do i have|have i got|is there|is due) [due|free|left] {_FOR}",
    f"[{slots.SHOW}|hows|how is] [my|the] (workload|load|capacity) [like] {_FOR}",
    f"[will i|am i going to] (make|meet|hit|miss) [all|any] [of] (my|the) deadlines {_FOR}",
    f"(am i (on track|behind)|(whats|what is) at risk|what (wont|doesnt) fit) {_FOR}",
    f"(what will|(whats|what is) going to|will anything) be late {_FOR}",
    f"make ({_ALL}|it) fit {_FOR} -> fix=true",
    f"what (can|should|could) i (drop|postpone|push back|cut) {_FOR} -> fix=true",
    "(fix (my|the) (plan|overload|week)|[whats|what is] (the|a) [cheapest] way out) -> fix=true",
)

_RUNNING = f"[sorry] ({_I_AM} [running|going to be|gonna be]|running|ill be|i will be)"
_BEHIND = "(late|behind [schedule])"
_I_HAVE = "[i|ive|i have] [just|already]"
_WORKED = "(did|done|spent|worked|put in|logged|log) [for] <worked:length> [of work]"
_LATELY = "[today|yesterday|this morning|this afternoon|so far|already]"
_AWAY = "(off|out|away|busy|unavailable|not (working|available)|on (holiday|vacation|leave))"
_OFF = "<keep_free:spans>"
_ON = "<can_work:spans>"
ADJUST = (
    f"{_RUNNING} <late:delay> {_BEHIND} [today|this morning]",
    f"{_RUNNING} {_BEHIND} by <late:delay>",
    f"{_RUNNING} [a bit|a little] {_BEHIND} [today] -> late=30 minutes",
    f"{_I_HAVE} lost <late:length> [today|this morning]",
    "[the|my|that] (meeting|call|lunch) (ran|went|is running) (over|long|late) [by] <late:delay>",
    f"(push|shift|move|delay) (my day|{_THE_PLAN}) [back] [by] <late:length>",
    f"[{_I_AM}] (back on (time|track|schedule)|not [running] late [any more|anymore]) -> late=0",
    f"(keep|leave) {_OFF} (free|clear|open|empty)",
    "(keep|leave) <keep_free:around_free>",
    f"(block [out|off]|keep free|free up) {_OFF}",
    f"({_I_AM}|ill be|i will be) {_AWAY} {_OFF}",
    f"(i (cant|cannot|wont) work|no (work|tasks)) {_OFF}",
    f"({_I_AM} taking|ill take|taking|i have|ive got) {_OFF} off",
    f"(dont|do not) (plan|schedule) (anything|any (work|tasks)) {_OFF}",
    f"[{_I_AM}] [off|home] (sick|ill) {_OFF}",
    f"{_I_AM} (done|finished) for (today|the day) -> keep_free=today",
    f"(i can|ill|i will|i could) [also] work {_ON} [too|as well|after all|instead]",
    f"{_I_AM} (working|available) {_ON} [too|as well|after all]",
    f"{_I_AM} free {_ON} (after all|again)",
    f"({_I_AM} working|i can work|ill work) late [today|tonight] -> can_work=this evening",
    f"(dont keep|stop keeping) {_ON} free",
    f"(unblock|open up) {_ON}",
    f"{_I_HAVE} {_WORKED} (on|of|to|for|into) {_TASK} {_LATELY}",
    f"{_I_HAVE} (worked on|been working on) {_TASK} for <worked:length> {_LATELY}",
    f"<worked:length> (done|spent) on {_TASK}",
    "[ill|i will] (do|work on|start [on]|plan|schedule|tackle) <task_id:planned> <at:slot>",
    "(start [on|working on]|begin) <task_id:planned> -> at=now",
    f"{_I_AM} (doing|working on|starting [on]) <task_id:planned> <at:slot>",
    f"pin {_TASK} [to] <at:slot>",
    f"(block [out]|reserve) <at:slot> for {_TASK}",
    f"(block [out]|reserve|set aside|spend) <length> (for|on) {_TASK} <at:span>",
    f"(block [out]|reserve|set aside|spend) <length> <at:span> (for|on) {_TASK}",
    f"work on {_TASK} for <length> <at:span>",
    f"unpin {_TASK} -> at=none",
)

_YET = "[still] [only]"
LEFT = (
    f"[i have|ive got|theres|there is] {_YET} <left:length> (left|to go|remaining) (on|of) {_TASK}",
    f"{_TASK} (took|is taking) longer {_YET} <left:length> (left|to go|more)",
    f"{_TASK} (has|needs) [only] <left:length> (left|more|to go)",
    f"{_TASK} needs <left:more>",
    f"i need <left:more> (on|for) {_TASK}",
)

_THERE = f"(there|here|first|last|next|planned|scheduled|(in|on) {_THE_PLAN}|so (early|late))"
_WHY = "why (is|isnt|are|arent|am i doing|did you (put|plan|schedule))"
WHY = (
    f"{_WHY} {_TASK} [not] [{_THERE}] [<:span>]",
    f"(why|whys) {_TASK} [{_THERE}]",
    f"when (will|do|should|can|am) i (do|doing|work on|working on|finish|get to|start) {_TASK}",
    f"(when|where) is {_TASK} (planned|in {_THE_PLAN})",
    f"when will {_TASK} be (done|finished)",
    f"(will|can) i (finish|get) {_TASK} [done] (on|in) time",
    f"how much [time|work] is left (on|of|for) {_TASK}",
)

STOP = (
    "stop planning [my (day|days|week)]",
    f"(clear|drop|forget|delete|cancel|remove|hide|turn off) {_THE_PLAN}",
)

_MY_HOURS = "((my|the) [work|working|office]|work|working) hours"
_PROJECT = "<project:label>"
_ITS_HOURS = f"([my|the] {_PROJECT} hours|[my|the] [work|working] hours for {_PROJECT})"
_ITS_TASKS = f"{_PROJECT} [tasks|stuff|things|work] [only]"
SET_HOURS = (
    "i [usually|normally] work <hours:week>",
    "i (only work|work only) <hours:week> -> how=only",
    "i [can] also work <hours:weekly> -> how=also",
    "i [can] work <hours:weekly> (too|as well) -> how=also",
    "i (dont|do not|never) work <hours:week> -> how=never",
    "(i (cant|cannot) work|im off|i am off|no work|block [out|off]) <hours:weekly> -> how=never",
    "(keep|leave) <hours:weekly> (free|clear) -> how=never",
    "(keep|leave) <hours:daily> (free|clear) (every day|daily|on weekdays) -> how=never",
    "(i (take|have|eat) lunch [break]|[my] lunch [break|hour] is) <hours:daily> -> how=never",
    "i (start|begin) [work|working|my day] <hours:starting>",
    "i (finish|stop|end) [work|working|my day] <hours:stopping>",
    "on <hours:days_first>",
    f"{_MY_HOURS} [are|is] [now] <hours:week> -> how=only",
    "my (workday|work day|working day|work week|working week) is <hours:week> -> how=only",
    f"(for|on) {_PROJECT} i [only] work <hours:week> -> how=only",
    f"(set|change|make) ({_MY_HOURS}|hours) [to] <hours:week> -> how=only",
    f"{_PROJECT} hours [are] <hours:week> -> how=only",
    f"[set|change] {_ITS_HOURS} [are|to] <hours:week> -> how=only",
    f"i [only] (work on|do) {_ITS_TASKS} <hours:week> -> how=only",
    f"[only] (plan|schedule|do|work on) {_ITS_TASKS} [for] <hours:weekly> -> how=only",
    f"(reset|clear|remove|forget) {_ITS_HOURS} -> how=reset",
    f"reset {_MY_HOURS} -> how=reset",
)
SHOW_HOURS = (f"[{slots.SHOW}|what are] ({_MY_HOURS}|{_ITS_HOURS})", "when do i work")

_NEAR = timedelta(14)
_DAY_NAME = r"(mon|tues|wednes|thurs|fri|satur|sun|week)day|weekend"
_HABITUAL = rf"(?i)\b(({_DAY_NAME}|morning|afternoon|evening|night)s|every|each|daily|weekday)\b"


def span(text: str, context: Context) -> str | None:
    """A day, a part of one or a run of days. "Plan Christmas" is a thing to do."""
    from task_tools.plans.periods import period

    words = text.strip(" .!?,")
    if re.match(r"(?i)(the |a )?(lunch|dinner|breakfast|supper)\b", words):
        return None
    try:
        found = period(words, context.now)
    except UserError:
        return None
    is_far = found.first == found.last > context.now.date() + _NEAR
    if is_far and not re.search(r"\d", words):
        return None
    return words


def own(text: str, context: Context) -> str | None:
    """After "schedule" or "organise", only "my day" and the like are not a task."""
    is_own = re.fullmatch(r"(?i)(out )?(my .*|the (day|week)|today|tomorrow)\W*", text)
    if not is_own:
        return None
    return span(text, context)


def spans(text: str, context: Context) -> str | None:
    from task_tools.plans.periods import periods

    if re.search(_HABITUAL, text) or re.fullmatch(r"(?i)from [a-z]+( on)?\W*", text):  # until when?
        return None
    try:
        periods(text, context.now)
    except UserError:
        return None
    return text.strip(" .!?,")


def around_free(text: str, context: Context) -> str | None:
    """ "Tomorrow free after 2"."""
    halves = re.split(r"(?i) (?:free|clear) ", text)
    if len(halves) != 2:
        return None
    return spans(" ".join(halves), context)


def slot(text: str, context: Context) -> str | None:
    """A time for a piece of work. A day alone is a date for its task."""
    words = text.strip(" .!?,")
    if words.lower() in ("now", "right now", "next", "first"):
        return words.lower().removeprefix("right ")
    from task_tools.plans.periods import period

    try:
        found = period(words, context.now)
    except UserError:
        return None
    if found.is_whole:
        return None
    return words


def planned(text: str, context: Context) -> Filling:
    """A task that a plan places. Without a plan, "do it at 2" gives the task a time."""
    from assistant.storage import plans

    found = slots.known(text, context)
    if found is None or plans.current() is None:
        return None
    if ids := read_ids(text):
        tasks = list(context.numbered(ids).values())
    else:
        tasks = list(context.named(text))
    if any(task.due_time for task in tasks):
        return None
    return found


def length(text: str, context: Context) -> str | None:
    words = re.sub(r"(?i)^(about|around|like|maybe|roughly) ", "", text)
    words = re.sub(r"(?i)^another (?=hour)", "an ", words)
    words = re.sub(r"(?i)^another | more(?= |$)", "", words)
    return slots.duration(words, context)


def delay(text: str, context: Context) -> str | None:
    """ "Running 20 late" is in minutes."""
    if text.isdecimal():
        text = f"{text} minutes"
    return length(text, context)


def more(text: str, context: Context) -> str | None:
    if re.search(r"(?i)\b(another|more)\b", text):
        return length(text, context)
    return None


def week(text: str, context: Context) -> str | None:
    """Days, times or both. "I work Saturday" is about one Saturday."""
    from assistant.planning.hours import parse_hours
    from task_tools.plans.weeks import rules_in

    words = text.strip(" .!")
    try:
        if "#" in words:  # as the setting is written
            parse_hours(words)
            return words
        first, *others = rules_in(words)
    except UserError:
        return None
    if others or first.times or re.search(_HABITUAL, words):
        return words
    is_one_day = len(first.days) == 1
    if is_one_day:
        return None
    return words


def daily(text: str, context: Context) -> str | None:
    if not re.search(r"\d", text):
        return None
    return week(text, context)


def weekly(text: str, context: Context) -> str | None:
    """Hours for every week: "Fridays", and not just "Friday"."""
    if not re.search(_HABITUAL, text):
        return None
    return week(text, context)


def starting(text: str, context: Context) -> str | None:
    if not text.lower().startswith("at "):
        return None
    return week(f"from {text[3:]}", context)


def stopping(text: str, context: Context) -> str | None:
    if not text.lower().startswith("at "):
        return None
    return week(f"until {text[3:]}", context)


def days_first(text: str, context: Context) -> str | None:
    """ "On Fridays I finish at 1"."""
    days, said, times = text.lower().partition(" i ")
    times = re.sub(r"^(only )?work ", "", times)
    times = re.sub(r"^(start|begin)( work)? at", "from", times)
    times = re.sub(r"^(finish|stop)( work)? at", "until", times)
    if not said:
        return None
    return weekly(f"{days} {times}", context)


def label(text: str, context: Context) -> str | None:
    if re.fullmatch(r"#[^\W\d_][\w.-]*", text):
        return text[1:]
    return slots.project(text, context)


_OF_PLANS = (span, own, spans, around_free, slot, planned, length, delay, more)
_OF_HOURS = (week, daily, weekly, starting, stopping, days_first, label)
READERS: dict[str, Reader] = {reader.__name__: reader for reader in (*_OF_PLANS, *_OF_HOURS)}
