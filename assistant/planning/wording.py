"""A plan's reasons and warnings in words."""

from collections.abc import Sequence
from datetime import date, datetime, time

from assistant.planning.plan import Block, Late, Reason, Shortfall, Slip, Why
from assistant.tasks.time_words import hours_words, time_words
from assistant.tasks.wording import day_words
from assistant.text import plural

_MOST_BLOCKS = 4
_REASONS = {
    Why.TIMED: "at its set time",
    Why.PINNED: "where you put it",
    Why.REPEAT: "repeats",
    Why.DATED: "due {day}",
    Why.EARLY: "due {day}, which has no room",
    Why.SLIPPED: "didn't fit by {day}",
    Why.OVERDUE: "was due {day}",
    Why.DEADLINE: "deadline {day}",
    Why.LATE: "late, deadline {day}",
    Why.UNBLOCKS: "unblocks #{task}, due {day}",
    Why.SUBTASK: "part of #{task}, due {day}",
    Why.RANKED: "next in line",
}


def length_words(minutes: int) -> str:
    """ "3 hours", "1 hour 30 minutes". Working time is never counted in days."""
    hours, rest = divmod(minutes, 60)
    if hours and rest:
        return f"{plural(hours, 'hour')} {plural(rest, 'minute')}"
    return plural(hours, "hour") if hours else plural(rest, "minute")


def reason_words(reason: Reason, today: date) -> str:
    day = weekday_words(reason.day, today) if reason.day else ""
    return _REASONS[reason.why].format(day=day, task=reason.for_task)


def block_words(block: Block, today: date) -> str:
    hours = hours_words(block.start, block.end)
    day = block.start.date()
    if day == today:
        return hours
    return f"{weekday_words(day, today)} {hours}"


def blocks_words(blocks: Sequence[Block], today: date) -> str:
    """The first few of one task's blocks."""
    times = [block_words(block, today) for block in blocks[:_MOST_BLOCKS]]
    if rest := blocks[_MOST_BLOCKS:]:
        end = weekday_words(rest[-1].start.date(), today)
        times.append(f"{plural(len(rest), 'more block')}, ending {end}")
    return ", ".join(times)


def short_by_words(shortfall: Shortfall, today: date) -> str:
    words = f"{length_words(shortfall.minutes)} short by {weekday_words(shortfall.by, today)}"
    return f"{words} in the hours for #{shortfall.project}" if shortfall.project else words


def shortfall_words(shortfall: Shortfall, today: date) -> str:
    """ "3 hours short by Thursday: 12 hours of work, and 9 hours free"."""
    words = f"{short_by_words(shortfall, today)}: {length_words(shortfall.needed)} of work"
    if shortfall.guesses:
        words += f" ({plural(shortfall.guesses, 'task')} guessed)"
    if shortfall.since > today:
        words += f" that can't start before {weekday_words(shortfall.since, today)}"
    if shortfall.since > shortfall.by:
        return words
    free = length_words(shortfall.available) if shortfall.available else "no time"
    return f"{words}, and {free} free"


def late_words(late: Late, today: date) -> str:
    """What follows the task's name. It never says "impossible": only a shortfall proves that."""
    deadline = weekday_words(late.deadline, today)
    if late.deadline < today:
        words = f"its deadline was {deadline}"
    else:
        words = f"couldn't fit {length_words(late.minutes_short)} by {deadline}"
    if late.finish:
        return f"{words}; it would be done {weekday_words(late.finish, today)}"
    return words


def slip_words(slip: Slip, today: date) -> str:
    words = f"doesn't fit by {weekday_words(slip.day, today)}"
    if slip.finish:
        return f"{words}; it would be done {weekday_words(slip.finish, today)}"
    return words


def weekday_words(day: date, today: date) -> str:
    """ "tomorrow", "Thursday", and the date for a day that is a week or more away."""
    ahead = (day - today).days
    if 1 < ahead < 7:
        return f"{day:%A}"
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(ahead) or day_words(day, today)


def stretch_words(start: datetime, end: datetime) -> str:
    """Of one day. An end at midnight is not said."""
    opens_the_day, closes_the_day = start.time() == time(), end.time() == time()
    if opens_the_day and closes_the_day:
        return "all day"
    if opens_the_day:
        return f"until {time_words(end)}"
    if closes_the_day:
        return f"from {time_words(start)}"
    return hours_words(start, end)
