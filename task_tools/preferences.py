"""Settings that are set by saying so. They go into the same .env as any other."""

from datetime import datetime, time
from typing import Annotated

import config
from assistant.errors import UserError
from assistant.language.dates import DateError
from assistant.storage import briefings, revisions
from assistant.tasks import quiet
from assistant.tasks.time_words import time_words
from assistant.text import one_line
from assistant.toolkit import Author, Consent, Context, Noted, Question, Text, tool
from config import settings

_BRIEFING = "[my|the] [morning|daily] briefing"
_QUIET = "[my|the] quiet (hours|time)"
_STILL_COMES = "A reminder that you set for a time in them still comes."


def keep(name: str, value: str, outcome: str, author: Author, consent: Consent) -> Noted:
    """Set a setting, as part of the request that undo takes back. `outcome` says it in words."""
    if author.may_be_led:
        consent.insist_on(f"change a setting ({one_line(outcome).removesuffix('.')})")
    elif consent.is_guess:
        consent.insist(Question(f"{outcome} Is that what you want?", [], offer=True))
    overriding = config.given(name).get(config.ENVIRONMENT)
    revisions.put(f"{revisions.SETTING}{name}", value or None, author)
    if overriding and overriding != value:
        return Noted(
            f"Saved, but it has no effect yet: {name}={overriding} in the environment "
            "overrides it. Remove it there."
        )
    return Noted(outcome)


def morning_time(text: str, context: Context) -> str | None:
    from assistant.language import day_times

    try:
        day_times.time_of_day(text, context.now)
    except DateError:
        return None
    return text.rstrip(".!")


def quiet_hours(text: str, context: Context) -> str | None:
    from assistant.language import day_times

    try:
        day_times.quiet_span(text, context.now)
    except DateError:
        return None
    return text.rstrip(".!")


@tool(
    f"(send [me]|set|move|change) {_BRIEFING} [time] (at|to|for) <at:morning_time> [instead]",
    f"((turn|switch) (off {_BRIEFING}|{_BRIEFING} off)|stop {_BRIEFING}|{_BRIEFING} off) -> at=off",
    f"((turn|switch) (on {_BRIEFING}|{_BRIEFING} [back] on)|{_BRIEFING} on) -> at=on",
    examples=("send my briefing at 6:30",),
    readers={"morning_time": morning_time},
    cues=r"briefing.{0,30}(\d|off|earl|late|time)|(stop|off|no).{0,24}briefing",
    writes=True,
)
def set_briefing_time(
    author: Author, consent: Consent, now: datetime, at: Annotated[str, "or off"]
) -> Text:
    """Set when the morning briefing is sent."""
    from assistant.language import day_times

    hour = settings().briefing_time
    was_due = briefings.is_due(now)
    if at.lower() in day_times.OFF:
        hour = None
    elif at != "on":
        hour = day_times.time_of_day(at, now)
    elif hour is None:
        hour = config.USUAL_BRIEFING
    outcome = _briefing_words(hour, settings().quiet_hours) + _elsewhere()
    value = "off"
    if hour:
        value = f"{hour:%H:%M}"
    kept = keep("TASK_AGENT_BRIEFING_TIME", value, outcome, author, consent)
    if not was_due:
        briefings.pass_over(now)
    return kept


@tool(
    f"[set|change] {_QUIET} [to|are|is] <hours:quiet_hours>",
    f"(no {_QUIET}|(turn|switch) (off {_QUIET}|{_QUIET} off)|{_QUIET} off) -> hours=off",
    examples=("don't message me after 9pm",),
    readers={"quiet_hours": quiet_hours},
    cues="quiet|disturb|no (messages|texts)|"
    r"(message|text|ping|bother|nag|notif)\w* (me )?(after|before|between|at n)",
    writes=True,
)
def set_quiet_hours(
    author: Author,
    consent: Consent,
    now: datetime,
    hours: Annotated[str, "21:00-07:00, after 21:00, off"],
) -> Text:
    """Set the hours with no briefing or nagging."""
    from assistant.language import day_times

    span = None
    if hours.lower() not in day_times.OFF:
        begin, end = day_times.quiet_span(hours, now)
        span = (begin or _usual()[0], end or _usual()[1])
        if span[0] == span[1]:
            raise UserError("Quiet hours have to begin and end at different times.")
    outcome = _quiet_words(span)
    hour = settings().briefing_time
    if hour and span and quiet.covers(span, hour):
        outcome += f" {_briefing_words(hour, span)}"
    value = "off"
    if span:
        value = f"{span[0]:%H:%M}-{span[1]:%H:%M}"
    return keep("TASK_AGENT_QUIET_HOURS", value, outcome + _elsewhere(), author, consent)


@tool(
    "(use|switch to|show times in) [a|the] (12|12hour|12 hour|12h) (clock|time) -> hours=12",
    "(use|switch to|show times in) [a|the] (24|24hour|24 hour|24h) (clock|time) -> hours=24",
    examples=("use a 24-hour clock",),
    writes=True,
)
def set_clock(hours: int, author: Author, consent: Consent) -> Text:
    example = "16:30"
    if hours == 12:
        example = "4:30pm"
    return keep("TASK_AGENT_CLOCK", str(hours), f"Times now read like {example}.", author, consent)


@tool(
    f"(when is|what time is) {_BRIEFING}",
    f"[show|what are|when are] ({_QUIET}|[my] settings)",
)
def show_preferences() -> Text:
    briefing = _briefing_words(settings().briefing_time, settings().quiet_hours)
    return Text(f"{briefing}\n{_quiet_words(quiet.hours())}")


def _usual() -> quiet.Span:
    """What stands in for an end that was not said. It does not hold back an early briefing."""
    if span := settings().quiet_hours:
        return span
    begin, end = quiet.USUAL
    return begin, min(end, settings().briefing_time or end)


def _briefing_words(hour: time | None, hushed: quiet.Span | None) -> str:
    if hour is None:
        return 'No briefing is sent by itself. "briefing" still gives you one.'
    if hushed and quiet.covers(hushed, hour):
        return (
            f"Your briefing is set for {time_words(hour)}, "
            f"but waits until the quiet hours end at {time_words(hushed[1])}."
        )
    return f"Your briefing comes at {time_words(hour)}."


def _quiet_words(span: quiet.Span | None) -> str:
    if span is None:
        return "There are no quiet hours."
    return f"Quiet hours are {time_words(span[0])} to {time_words(span[1])}. {_STILL_COMES}"


def _elsewhere() -> str:
    """A note if the setting does not reach the phone from this machine."""
    if machine := settings().phone_at:
        return f" That is for this machine; say it from the phone for {machine}, which has it."
    if settings().paired:
        return ""
    return " No phone is paired yet."


@tool(
    f"[send [me]|set|move|no|stop|skip] {_BRIEFING} [at <:morning_time>] [only] [on|at] "
    "(weekdays|weekends) [only]",
    readers={"morning_time": morning_time},
)
def brief_on_some_days() -> Text:
    return Text('The briefing has one time for every day: "send my briefing at 7".', ok=False)
