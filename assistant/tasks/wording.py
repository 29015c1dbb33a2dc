"""Tasks and changes in words. Receipts, tables, the briefing and the model all get these."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import lru_cache
from itertools import groupby

from assistant.tasks import series
from assistant.tasks.occurrences import Occurrence, times_of_day
from assistant.tasks.repeat_words import describe
from assistant.tasks.task import MAX_TITLE, Alert, Change, Task
from assistant.tasks.time_words import time_words, work_words
from assistant.text import clip, one_line, plural

_MOVED_ONCE = "moved this time only"
_MOST_TIMES = 4  # of one day that are named singly
_LONGEST_LIST = 120  # characters of days
_NEAR = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
_TO_DO = {
    "Added": "Add",
    "Removed": "Remove",
    "Updated": "Update",
    "Completed": "Complete",
    "Deleted": "Delete",
    "Withdrew": "Withdraw",
    "Restored": "Restore",
    "Reopened": "Reopen",
}


@lru_cache(maxsize=1024)
def day_words(day: date, today: date) -> str:
    """ "Fri 15 Jan", with the year when it is not this one."""
    words = f"{day:%a} {day.day} {day:%b}"
    if day.year != today.year:
        words += f" {day.year}"
    return words


def near_day(day: date, today: date, *, opening: bool = True) -> str:
    """ "Tomorrow", or "Fri 15 Jan". Only the `opening` of a phrase has a capital."""
    near = _NEAR.get((day - today).days)
    if not near:
        return day_words(day, today)
    if opening:
        return near
    return near.lower()


def day_title(day: date, today: date) -> str:
    """ "Tomorrow, Fri 15 Jan"."""
    near = _NEAR.get((day - today).days)
    if near:
        return f"{near}, {day_words(day, today)}"
    return day_words(day, today)


def moment_words(moment: datetime, now: datetime) -> str:
    local = moment.astimezone(now.tzinfo)
    return f"{day_words(local.date(), now.date())}, {time_words(local)}"


def due_words(task: Task, now: datetime) -> str:
    day = ""
    if task.due_date:
        day = day_words(task.due_date, now.date())
    if task.due_time:
        return f"{day}, {time_words(task.due_time)}"
    return day


def near_due_words(task: Task, now: datetime) -> str:
    """ "tomorrow at 8am", "Fri 15 Jan"."""
    day = ""
    if task.day:
        day = near_day(task.day, now.date(), opening=False)
    if task.due_time:
        return f"{day} at {time_words(task.due_time)}"
    return day


def closing_words(task: Task, now: datetime) -> str:
    """ "completed today", "deleted Fri 15 Jan"."""
    closed = task.closed_at
    if closed is None:
        return task.status
    day = near_day(closed.astimezone(now.tzinfo).date(), now.date(), opening=False)
    return f"{task.status} {day}"


def minutes_words(minutes: int) -> str:
    for size, unit in ((7 * 24 * 60, "week"), (24 * 60, "day"), (60, "hour")):
        if minutes % size == 0:
            return plural(minutes // size, unit)
    return plural(minutes, "minute")


def facts(task: Task, now: datetime) -> Iterator[str]:
    """All that sets a task apart from a plain one, except its title and due date."""
    today = now.date()
    if task.is_overdue(now):
        yield "overdue"
    if task.repeat:
        yield describe(task)
    if task.repeat and task.slot_date:
        yield _MOVED_ONCE
    yield from _standing(task, today)
    if task.deadline:
        yield f"deadline {day_words(task.deadline, today)}"
    if task.priority != "medium":
        yield f"{task.priority} priority"
    if task.project or task.tags:
        yield _labels(task)
    if task.estimate:
        yield f"takes {work_words(task.estimate)}"
    if task.parent_id:
        yield f"under #{task.parent_id}"
    if task.blocked_by:
        yield "after " + ", ".join(f"#{blocker}" for blocker in task.blocked_by)
    if task.hidden_until and task.hidden_until > today and not task.is_halted:
        yield f"hidden until {day_words(task.hidden_until, today)}"


def _labels(task: Task) -> str:
    labels = [f"@{tag}" for tag in task.tags]
    if task.project:
        labels.insert(0, f"#{task.project}")
    return one_line(" ".join(labels))


def _standing(task: Task, today: date) -> Iterator[str]:
    """How a series is going. None of it is the user's to set, so no edit takes it away."""
    if task.status != "pending":
        return
    if task.is_paused(today):
        yield "paused"
    if task.missed:
        yield f"missed {task.missed:,}"
    if task.streak > 1:
        yield f"streak {task.streak:,}"
    skipped = _runs([day for day in task.skipped_days if day >= today], today)
    for wall in task.skipped_times:
        if wall.date() >= today:
            skipped.append(f"{day_words(wall.date(), today)} at {time_words(wall)}")
    if skipped:
        yield f"not on {', '.join(skipped)}"


def _runs(days: list[date], today: date) -> list[str]:
    """Days in order, with three or more in a row as "Mon 4 Jan to Fri 8 Jan"."""
    words = []
    for _, run in groupby(enumerate(days), lambda pair: pair[1].toordinal() - pair[0]):
        named = [day_words(day, today) for _, day in run]
        if len(named) > 2:
            named = [f"{named[0]} to {named[-1]}"]
        words += named
    return words


def occurrence_words(task: Task, some: Sequence[Occurrence], now: datetime) -> str:
    """Exactly which they are: "Mon 4 Jan, 21:00; Tue 5 Jan to Fri 8 Jan". A day alone is whole."""
    today, a_day = now.date(), len(times_of_day(task))
    by_day = {day: list(same) for day, same in groupby(some, lambda each: each.day)}
    parts = []
    for times, alike in groupby(by_day, lambda day: [each.time for each in by_day[day]]):
        words = ", ".join(_runs(list(alike), today))
        if len(times) > _MOST_TIMES:
            words += f", {time_words(times[0] or '')} to {time_words(times[-1] or '')}"
        elif len(some) == 1 or len(times) != a_day:
            words = ", ".join([words, *(time_words(at) for at in times if at)])
        parts.append(words)
    words = "; ".join(parts)
    if len(words) > _LONGEST_LIST:
        first, last = (day_words(each.day, today) for each in (some[0], some[-1]))
        return f"{len(some):,} times from {first} to {last}"
    return words


def reminder_words(task: Task, now: datetime) -> list[str]:
    """The reminders other than the usual one at the due time."""
    early = [f"{minutes_words(minutes)} before" for minutes in task.reminders if minutes]
    early += [_alert_words(alert, task) for alert in task.alerts if alert.time]
    extra = [moment_words(moment, now) for moment in task.remind_at if moment > now]
    if task.nag:
        extra.append(f"every {minutes_words(task.nag).removeprefix('1 ')} until it is done")
    if not (task.reminders or task.alerts or extra):
        return ["no reminder"]
    return [f"reminder {words}" for words in early + extra]


def _alert_words(alert: Alert, task: Task) -> str:
    """For an alert that has a time."""
    assert alert.time
    at = f"at {time_words(alert.time)}"
    if alert.repeat:
        rule = Task(title="", created_at=task.created_at, repeat=alert.repeat, due_time=alert.time)
        if len(times_of_day(rule)) == 1:
            return f"{describe(rule)} {at}"
        return describe(rule)
    if alert.days_before:
        day = f"{minutes_words(alert.days_before * 24 * 60)} before"
        if alert.of_deadline:
            day += " the deadline"
    elif alert.of_deadline:
        day = "on the deadline"
    else:
        day = "on the day"
    return f"{day} {at}"


def name(task: Task, length: int = MAX_TITLE) -> str:
    return f"#{task.id} {clip(one_line(task.title), length)}"


def task_line(task: Task, now: datetime, length: int = MAX_TITLE) -> str:
    details = [due_words(task, now), *facts(task, now), *reminder_words(task, now)]
    return with_details(name(task, length), details)


def change_line(change: Change, now: datetime, length: int = MAX_TITLE) -> str:
    verb, rest = _change_words(change, now, length)
    return f"{verb} {rest}"


def proposal_line(change: Change, now: datetime) -> str:
    """A change that has not been made."""
    verb, rest = _change_words(change, now, MAX_TITLE)
    return f"{_TO_DO[verb]} {rest}"


def _change_words(change: Change, now: datetime, length: int) -> tuple[str, str]:
    before, after = change.before, change.after
    if after is None:
        return "Removed", name(change.task, length)
    if not _was_moved(before, after):  # the receipt of a move is about the occurrence that moved
        after = series.shown(after, now)
    if before is None and after.status != "pending":
        return "Added", f"{name(after, length)} ({after.status})"
    if before is None or change.adds:
        return "Added", task_line(after, now, length)
    if before.status == after.status:
        line = task_line(after, now, length)
        if was := "; ".join(_replaced(series.shown(before, now), after, now, length)):
            line += f", {was}"
        return "Updated", line
    return _new_status_words(before, after, now, length)


def _new_status_words(before: Task, after: Task, now: datetime, length: int) -> tuple[str, str]:
    if after.status == "completed":
        return "Completed", with_details(name(after, length), _which_one(before, after, now))
    if after.status == "deleted":
        if after.repeat:
            return "Deleted", f"{name(after, length)} (and its repeats)"
        if before.repeat:
            return "Withdrew", name(after, length)
        return "Deleted", name(after, length)
    if before.status == "deleted":
        return "Restored", task_line(after, now, length)
    return "Reopened", task_line(after, now, length)


def _which_one(before: Task, done: Task, now: datetime) -> list[str]:
    """Which occurrence was ticked off, where there was more than one that it could be."""
    if not series.runs(before):
        return []
    if done.missed:
        return [due_words(done, now), f"missed {done.missed:,} before it"]
    if done.due_time or done.day != before.day:
        return [due_words(done, now)]
    return []


def _replaced(before: Task, after: Task, now: datetime, length: int) -> Iterator[str]:
    """What an edit took away, which the task's new line cannot show."""
    if before.title != after.title:
        yield f'was "{clip(one_line(before.title), length)}"'
    if due_words(before, now) not in ("", due_words(after, now)):
        yield f"was due {due_words(before, now)}"
    kept = ["overdue", _MOVED_ONCE, *_standing(before, now.date()), *facts(after, now)]
    lost = (fact for fact in facts(before, now) if not any(f"{fact} " in f"{k} " for k in kept))
    yield from (f"was {fact.removeprefix('takes ')}" for fact in lost)
    for moment in before.snoozes:
        if moment > now and moment not in after.remind_at:
            yield f"the reminder for {moment_words(moment, now)} is dropped"
    if before.description != after.description:
        added = after.description.removeprefix(before.description).strip()
        if not added:
            yield "notes cleared"
        elif after.description.startswith(before.description):
            yield f'note "{clip(one_line(added), 80)}"'
        else:
            yield f'notes replaced by "{clip(one_line(added), 80)}"'


def with_details(text: str, details: list[str]) -> str:
    joined = "; ".join(filter(None, details))
    if joined:
        return f"{text} ({joined})"
    return text


def _was_moved(before: Task | None, after: Task) -> bool:
    """Whether a change took one occurrence of a series away from its usual day or time."""
    if not after.slot_date:
        return False
    return before is None or series.label(before) != series.label(after)
