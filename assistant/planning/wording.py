"""A plan's reasons and warnings in words."""

from datetime import date

from assistant.planning.plan import Late, Reason, Shortfall, Why
from assistant.tasks.wording import day_words
from assistant.text import plural

_REASONS = {
    Why.TIMED: "at its set time",
    Why.PINNED: "where you put it",
    Why.REPEAT: "repeats",
    Why.DATED: "due {day}",
    Why.EARLY: "due {day}, which has no room",
    Why.SLIPPED: "didn't fit by {day}",
    Why.OVERDUE: "was due {day}",
    Why.DEADLINE: "deadline {day}",
    Why.LATE: "late for its deadline, {day}",
    Why.UNBLOCKS: "unblocks #{task}, due {day}",
    Why.SUBTASK: "part of #{task}, due {day}",
    Why.RANKED: "next in the ranking",
}


def length_words(minutes: int) -> str:
    """ "3 hours", "1 hour 30 minutes". Working time is never counted in days."""
    hours, rest = divmod(minutes, 60)
    if hours and rest:
        return f"{plural(hours, 'hour')} {plural(rest, 'minute')}"
    return plural(hours, "hour") if hours else plural(rest, "minute")


def reason_words(reason: Reason, today: date) -> str:
    day = _day(reason.day, today) if reason.day else ""
    return _REASONS[reason.why].format(day=day, task=reason.for_task)


def shortfall_words(shortfall: Shortfall, today: date) -> str:
    """ "3 hours short by Thursday: 12 hours of work, and 9 hours free"."""
    words = f"{length_words(shortfall.minutes)} short by {_day(shortfall.by, today)}"
    if shortfall.project:
        words += f" in the hours for #{shortfall.project}"
    words += f": {length_words(shortfall.needed)} of work"
    if shortfall.guesses:
        words += f" ({plural(shortfall.guesses, 'task')} guessed)"
    if shortfall.since > today:
        words += f" that can't start before {_day(shortfall.since, today)}"
    free = length_words(shortfall.available) if shortfall.available else "no time"
    return f"{words}, and {free} free"


def late_words(late: Late, today: date) -> str:
    """What follows the task's name. It never says "impossible": only a shortfall proves that."""
    deadline = _day(late.deadline, today)
    if late.deadline < today:
        words = f"its deadline was {deadline}"
    else:
        words = f"couldn't fit {length_words(late.minutes_short)} by {deadline}"
    if late.finish:
        return f"{words}; it would be done {_day(late.finish, today)}"
    return words


def _day(day: date, today: date) -> str:
    ahead = (day - today).days
    if 1 < ahead < 7:
        return f"{day:%A}"
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(ahead) or day_words(day, today)
