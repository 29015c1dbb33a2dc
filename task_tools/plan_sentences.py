"""The sentences about plans, and the readers of their slots."""

import re
from datetime import timedelta

from assistant.errors import UserError
from assistant.language import slots
from assistant.language.candidates import Filling, Reader
from assistant.language.dates import read_period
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
    f"(replan [everything]|plan again|(update|refresh|redo) {_THE_PLAN})",
    f"plan {_FOR}",
    f"{slots.SHOW} plan {_FOR} -> look=true",
    f"[{slots.SHOW}] (my|the|todays) plan {_FOR} -> look=true",
    f"[{slots.SHOW}] tomorrows plan -> period=tomorrow, look=true",
    f"[{slots.SHOW}] (my|the) (week|weekly|weeks) plan -> period=this week, look=true",
    f"(plan|replan) {_FOR} [again] {_AFRESH} -> afresh=true",
    "(what about|how about) <period:about_planned> -> look=true",
    f"(start|redo|remake) {_THE_PLAN} {_AFRESH} -> afresh=true",
)

_FULL = "(overbooked|over booked|overloaded|overcommitted|overscheduled|too full|too busy)"
_ALL = "(everything|it all|all this|all of (it|this)|all [of] my (tasks|work|deadlines))"
_CAN_I = "(can i|will i [be able to]|do i have [enough] time to)"
_IN_TIME = "[on time|in time]"
FIT = (
    f"(am i|is my (week|plan|schedule)) {_FULL} {_FOR}",
    # "Can I" is dropped as an opener before a form sees it.
    f"[{_CAN_I}] fit {_ALL} [in] {_FOR}",
    f"[{_CAN_I}] get {_ALL} done {_IN_TIME} {_FOR}",
    f"{_CAN_I} (finish|do) {_ALL} {_IN_TIME} {_FOR}",
    f"finish {_ALL} {_IN_TIME} {_PERIOD}",
    f"how (busy|full|booked|loaded) (am i|is) {_FOR}",
    f"how much (work|time) (do i have|have i got|is there|is due) [due|free|left] {_FOR}",
    f"[{slots.SHOW}|hows|how is] [my|the] (workload|load|capacity) [like] {_FOR}",
    f"(am i (on track|behind)|(whats|what is) at risk|what (wont|doesnt) fit) {_FOR}",
    f"(what will|(whats|what is) going to|will anything) be late {_FOR}",
    "(what about|how about) <period:about_checked>",
    f"make ({_ALL}|it) fit {_FOR} -> fix=true",
    f"what (can|should|could) i (drop|postpone|push back|cut) {_FOR} -> fix=true",
    "(fix (my|the) (plan|overload|week)|[whats|what is] (the|a) [cheapest] way out) -> fix=true",
)

_RUNNING = f"[sorry] ({_I_AM} [running|going to be|gonna be]|running|ill be|i will be)"
_BEHIND = "(late|behind [schedule])"
_I_HAVE = "[i|ive|i have] [just|already]"
_WORKED = "(did|done|spent|worked|put in|logged|log) [for] <worked:length> [of work]"
_LATELY = "[today|this morning|this afternoon|so far|already|<day:past>]"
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
    f"[{_I_AM}] back on (time|track|schedule) -> on_time=true",
    f"[{_I_AM}] not [running] late [any more|anymore] -> on_time=true",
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
    "[ill|i will] (do|work on|start [on]|plan|schedule|tackle) <task_id:planned> <at:slot>",
    "(start [on|working on]|begin) <task_id:planned> -> at=now",
    f"{_I_AM} (doing|working on|starting [on]) <task_id:planned> <at:slot>",
    f"pin {_TASK} [to] <at:slot>",
    f"(block [out]|reserve) <at:slot> for {_TASK}",
    f"(block [out]|reserve|set aside|spend) <length> (for|on) {_TASK} <at:span>",
    f"(block [out]|reserve|set aside|spend) <length> <at:span> (for|on) {_TASK}",
    f"work on {_TASK} for <length> <at:span>",
    f"unpin {_TASK} -> unpin=true",
)

_RATHER = "(no|nope|actually|sorry|oops|wait|no wait|make that|i mean|i meant|more like)"
CORRECT = (f"{_RATHER} [make (that|it)|i meant|it was|that was|its] [just|only|more like] <:fix>",)

_YET = "[still] [only]"
LEFT = (
    f"[i have|ive got|theres|there is] {_YET} <left:length> (left|to go|remaining) (on|of) {_TASK}",
    f"{_TASK} (took|is taking) longer {_YET} <left:length> (left|to go|more)",
    f"{_TASK} (has|needs) [only] <left:length> (left|more|to go)",
    f"{_TASK} (needs|need|takes|(will|is going to) (take|need)) <left:more>",
    f"i need <left:more> (on|for) {_TASK}",
)

_THERE = f"(there|here|first|last|next|planned|scheduled|(in|on) {_THE_PLAN}|so (early|late))"
_WHY = "why (is|isnt|are|arent|am i doing|did you (put|plan|schedule))"
_WHEN_I = "(when|what time|what day|where) (will|do|should|can|could|am) i"
_FIT_IN = "((fit|squeeze|slot) in|(have|find|make) (time|room) (for|to do))"
WHY = (
    f"{_WHY} {_TASK} [not] [{_THERE}] [<:span>]",
    f"(why|whys) {_TASK} [{_THERE}]",
    f"{_WHEN_I} (do|doing|work on|working on|finish|get to|get round to|start|starting) {_TASK}",
    f"{_WHEN_I} {_FIT_IN} {_TASK}",
    f"{_WHEN_I} (fit|squeeze|slot) {_TASK} [in]",
    f"{_WHEN_I} {_FIT_IN} <length:unlisted>",
    f"{_WHEN_I} (fit|squeeze|slot) <length:unlisted> in",
    f"{_WHEN_I} have <length> [free|spare]",
    "[whens|when is] (my|the) (next|first) (free|spare) (slot|time|gap) -> length=30m",
    f"(when is|where is|whens|wheres) {_TASK} (planned [for]|(in|on) {_THE_PLAN})",
    f"(is|are) {_TASK} (planned|(in|on) {_THE_PLAN})",
    f"when will {_TASK} be (done|finished)",
    f"(will|can) i (finish|get) {_TASK} [done] (on|in) time",
    f"how much [time|work] is left (on|of|for) {_TASK}",
)

_HOW_LONG = "how (long|much [time]|many hours) (have|did) i (spend|spent|work|worked|log|logged)"
LOGGED = (
    f"{_HOW_LONG} on {_TASK} [so far|in all|in total]",
    f"{_HOW_LONG} [on <project:label>] [<period:past>]",
    f"[{slots.SHOW}] [my] (time log|(time|hours) logged|logged (time|hours)) [<period:past>]",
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
_ONLY_TIMES = (
    r"(?i)([\d\W]|[ap]m|the|from|to|until|till|after|before|noon|lunch|morning|afternoon|evening)+"
)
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


def unlisted(text: str, context: Context) -> str | None:
    """The length of what is not on the list: "2 hours", "a 45 minute run", "a haircut"."""
    if slots.known(text, context) is not None:
        return None
    if said := re.search(r"(?i)\b\d[\d.]*[ -]?(h|hr|hour|m|min|minute)s?\b", text):
        return length(text, context) or length(said[0].replace("-", " "), context)
    return length(text, context) or "30 minutes"


def past(text: str, context: Context) -> str | None:
    words = text.strip(" .!?,")
    try:
        read_period(words, context.now, back=True)
    except UserError:
        return None
    return words


def about_checked(text: str, context: Context) -> str | None:
    return _going_on_from("check_fit", text, context)


def about_planned(text: str, context: Context) -> str | None:
    return _going_on_from("plan_time", text, context)


def _going_on_from(tool: str, text: str, context: Context) -> str | None:
    if context.previous and context.previous.tool == tool:
        return span(text, context)
    return None


def fix(text: str, context: Context) -> Filling:
    """Other words for the delay, the time off or the work that has just been told of."""
    last = context.previous
    if last is None or last.tool not in ("adjust_plan", "correct_plan"):
        return None
    readers = {"late": delay, "worked": length, "keep_free": spans}
    told = readers.keys() & last.arguments.keys()
    if len(told) != 1:
        return None
    (what,) = told
    words = readers[what](text.rstrip(".!"), context)
    if words is None:
        return None
    if what == "worked":
        return {what: words, "task_id": "it"}
    if what == "late":
        return {what: words}
    was = str(last.arguments[what])
    return {what: _on_the_day_of(was, words, context), "was": was}


def _on_the_day_of(was: str, words: str, context: Context) -> str:
    """After "keep Thursday free", "just 2 to 4" is on Thursday."""
    from task_tools.plans.periods import periods

    first, *others = periods(was, context.now)
    if others or first.first != first.last or not re.fullmatch(_ONLY_TIMES, words):
        return words
    return f"{first.first} {words.removeprefix('the ')}"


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


_OF_PLANS = (span, own, spans, around_free, slot, planned, length, delay, more, unlisted, past)
_OF_FOLLOW_UPS = (about_checked, about_planned, fix)
_OF_HOURS = (week, daily, weekly, starting, stopping, days_first, label)
READERS: dict[str, Reader] = {
    reader.__name__: reader for reader in (*_OF_PLANS, *_OF_FOLLOW_UPS, *_OF_HOURS)
}
