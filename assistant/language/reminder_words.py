"""What words like "the night before" or "in an hour" do to a task's reminders."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice

from msgspec.structs import replace

from assistant import clock
from assistant.errors import UserError
from assistant.language.dates import DateError, When, read_duration, read_when
from assistant.language.series_words import is_a_rule
from assistant.tasks import occurrences, reminders, series
from assistant.tasks.reminders import ALL_DAY_TIME, ON_THE_DAY
from assistant.tasks.task import MAX_DAYS_BEFORE, NAG_LIMITS, Alert, Task

MAX_REMINDERS = 10
ON_TIME = "on time"
USUAL_GAP = "1 hour"

# Patterns are compiled when first used, since start-up counts.
_PART = "morning|afternoon|evening|night"
_BEFORE = r"before(?:hand)?|earl(?:y|ier)|ahead(?: of)?|in advance(?: of)?|prior(?: to)?"
_WHAT = r"(?P<deadline>(?:the|its) deadline)|it|that|it[’']?s due|it is due|the due date"
_AT = r"(?:(?P<first>(?:at )?\d\S*(?: [ap]\.?m\.?)?|at noon),? (?=the |on |an? |\d))?"
_THEN = rf"(?:,? (?P<time>(?:at|around|in the) .+|\d\S*(?: [ap]\.?m\.?)?|{_PART}))?"
_EARLIER = rf"(?i){_AT}(?:on )?(?P<lead>.+?) (?:{_BEFORE})(?: (?:{_WHAT}))?{_THEN}"
_SAME_DAY = (
    rf"(?i){_AT}(?:(?:on )?(?:the|that) (?:same )?(?P<part>day|{_PART}) of|on the (?:same )?day"
    rf"|that (?P<that>day|{_PART}))(?: (?:{_WHAT}))?{_THEN}"
)
MONTHS_BEFORE = rf"(?i)(?P<months>(?:an?|one|two|three|six|\d\d?) months?)(?= (?:{_BEFORE}))"
_UNTIL_DONE = r"(?i)(?:every (?P<gap>.+) |hourly )?until (?:it[’']?s |it is )?done"
_AND = r"(?i)(?:,? and|,)(?: then)?(?: again| also)? "
_THE_EVE = rf"(?i)the ({_PART})"

_A_DAY = 24 * 60  # minutes
_LATE_CALLS = time(12), time(15), time(18), time(20)
_NOT_AT_ONCE = timedelta(minutes=30)
_LONGEST_SNOOZE = timedelta(hours=36)  # in a series; anything later outlives the occurrence
_COMPARED = 8  # occurrences


def reminding(task: Task, words: str, now: datetime) -> Task:
    """The task with more reminders: "the night before", "on Tuesday and again at 5 on Friday"."""
    for each in one_by_one(words, now, of_a_series=bool(task.repeat)):
        task = _with_reminder(task, each, now)
    return task


def one_by_one(words: str, now: datetime, *, of_a_series: bool = False) -> list[str]:
    """The words for each reminder, if they are a list of single ones. Otherwise they stay whole."""
    parts = re.split(_AND, words)
    if len(parts) == 1:
        return parts
    early = re.search(rf"(?i) (?:{_BEFORE})\b.*", parts[-1])
    if early and not re.search(r"(?i) a half|\d ?h\w* and \d+ ?m|hours? and \d+ ?m", words):
        parts = [_counting_back(part, early[0]) for part in parts]
    dates: dict[int, When] = {}
    try:
        for place, part in enumerate(parts):
            if re.match(MONTHS_BEFORE, part):
                continue
            if part.lower() != ON_TIME and read_ahead(part, now) is None:
                dates[place] = read_when(part, now)
    except DateError:
        return [words]
    may_be_a_rule = of_a_series and len(dates) == len(parts) and "again" not in words.lower()
    if any(when.repeat for when in dates.values()) or (may_be_a_rule and is_a_rule(words, now)):
        return [words]
    for place, when in dates.items():  # a day or a time that is said once goes for both
        before, last = dates.get(place - 1), dates[max(dates)]
        if before and before.names_day and not (when.names_day or when.instant):
            parts[place] = f"{before.day} {parts[place]}"
        elif last.time and not (when.time or "again" in words.lower()):
            parts[place] = f"{when.day} {last.time}"
    return parts


def _counting_back(part: str, before: str) -> str:
    """The "a week" of "a week and a day before"."""
    with suppress(DateError):
        read_duration(part)
        return part + before
    return part


def _with_reminder(task: Task, words: str, now: datetime) -> Task:
    if words.lower() in (ON_TIME, "at the time", "on the day"):
        if task.due_time:
            return replace(task, reminders=tuple(sorted({*task.reminders, 0})))
        return with_late_call(_with_alert(task, ON_THE_DAY), now)
    coming = [moment for moment in task.remind_at if moment > now]
    if len(task.reminders) + len(task.alerts) + len(coming) >= MAX_REMINDERS:
        raise UserError(f"A task can have {MAX_REMINDERS} reminders at most.")
    if until_done := re.fullmatch(_UNTIL_DONE, words):
        return nagging(task, until_done["gap"] or USUAL_GAP)
    if ahead := read_ahead(_in_days(words, task, now), now):
        return _reminding_ahead(task, ahead)
    when = read_when(words, now)
    if when.repeat:
        return _with_alert(task, _repeating(task, when, now))
    at = time.fromisoformat(when.time or task.due_time or f"{ALL_DAY_TIME}")
    moment = clock.utc(when.instant or datetime.combine(when.day, at, now.tzinfo))
    if moment <= now and when.day == now.date() and not when.time:
        moment = _late_call(now)
    if moment <= now:
        raise UserError(f'A reminder "{words}" would be in the past.')
    snooze = _only_puts_off(task, when, moment, now)
    # "In 30 minutes" is a change of mind. "At 3" may be meant as well as "at noon".
    if snooze and (when.instant or not when.time) and _has_reminded(task, now):
        kept = tuple(at for at in task.remind_at if at <= now or at not in task.snoozes)
        task = replace(task, remind_at=kept)
    return _with_extra(task, moment, snooze=snooze)


def _in_days(words: str, task: Task, now: datetime) -> str:
    """Months differ in length, so "a month before" is counted back from the task's own day."""
    found, day = re.match(MONTHS_BEFORE, words), task.due_date or task.deadline
    if found is None:
        return words
    if "deadline" in words.lower():
        day = task.deadline
    day = day or now.date()  # it is refused for having no date
    then = read_when(f"{found['months']} ago", datetime.combine(day, time(12), now.tzinfo)).day
    return f"{(day - then).days} days{words[found.end() :]}"


def nagging(task: Task, gap: str) -> Task:
    """The task reminding again and again. `gap` is "20 minutes", "hour" or a number of minutes."""
    if gap.isdecimal():
        gap += " minutes"
    if " " not in gap and not gap[:1].isdecimal():
        gap = f"1 {gap}"  # "every hour"
    minutes = read_duration(gap)
    if not NAG_LIMITS[0] <= minutes <= NAG_LIMITS[1]:
        raise UserError("Reminders can come from a minute to a week apart.")
    return replace(without_snoozes(task), nag=minutes)


def read_ahead(words: str, now: datetime) -> int | Alert | None:
    """Words that count back from a task's date, as minutes or else by the calendar."""
    if same_day := re.fullmatch(_SAME_DAY, words):
        part = (same_day["part"] or same_day["that"] or "day").lower().replace("day", "")
        return _by_calendar(0, part, same_day, now)
    earlier = re.fullmatch(_EARLIER, words)
    if earlier is None:
        return None
    if eve := re.fullmatch(_THE_EVE, earlier["lead"]):
        return _by_calendar(1, eve[1], earlier, now)
    minutes = _minutes(earlier["lead"])
    if not (earlier["first"] or earlier["time"] or earlier["deadline"]):
        return minutes
    days, rest = divmod(minutes, _A_DAY)
    if rest or days > MAX_DAYS_BEFORE:
        raise DateError(f'I can\'t remind you "{words}". Count in days: "2 days before at 9am".')
    return _by_calendar(days, "", earlier, now)


def lead_time(words: str) -> int | None:
    """The minutes of "half an hour before" or "the day before"."""
    early = re.fullmatch(rf"(.+) (?:{_BEFORE})", words, re.I)
    return _minutes(early[1]) if early else None


def with_late_call(task: Task, now: datetime) -> Task:
    """A task for today whose morning has gone is given a reminder later in the day."""
    here = series.shown(task, now)
    if ON_THE_DAY not in task.alerts or here.due_time or here.day != now.date():
        return task
    coming = reminders.next_reminder(task, now)
    if coming and coming.astimezone(now.tzinfo).date() == now.date():
        return task
    return _with_extra(task, _late_call(now), snooze=True)


def without_snoozes(task: Task) -> Task:
    kept = tuple(moment for moment in task.remind_at if moment not in task.snoozes)
    return replace(task, remind_at=kept, snoozes=())


def _minutes(length: str) -> int:
    return read_duration(re.sub("(?i)^the ", "a ", length))


def _by_calendar(days: int, part: str, found: re.Match[str], now: datetime) -> Alert:
    said = f"{part} {found['first'] or found['time'] or ''}".strip()
    at = read_when(f"tomorrow {said}", now).time if said else None
    at = at or ALL_DAY_TIME.isoformat("minutes")
    return Alert(days_before=days, time=at, of_deadline=bool(found["deadline"]))


def _reminding_ahead(task: Task, ahead: int | Alert) -> Task:
    if isinstance(ahead, Alert) and ahead.of_deadline and not task.deadline:
        raise UserError(f'"{task.title}" has no deadline to remind you before. Give it one first.')
    if not task.day:
        raise UserError(f'"{task.title}" has no date to remind you before. Give it one first.')
    if isinstance(ahead, Alert):
        return _with_alert(task, ahead)
    return replace(task, reminders=tuple(sorted({*task.reminders, ahead})))


def _repeating(task: Task, when: When, now: datetime) -> Alert:
    """A rule that keeps step with the task's series goes with each occurrence. Others run alone."""
    if when.after_done or when.zone:
        raise UserError("A reminder can repeat only by the calendar and your own clock.")
    at = when.time or task.due_time or ALL_DAY_TIME.isoformat("minutes")
    rule = Task(title="", created_at=now, due_date=when.day, due_time=at, repeat=when.repeat)
    if series.runs(task) and len(occurrences.times_of_day(rule)) == 1:
        with suppress(ValueError):  # they are out of step
            return Alert(days_before=_steady_lead(task, rule, now), time=at)
    return Alert(time=at, repeat=when.repeat, start=when.day)


def _steady_lead(task: Task, rule: Task, now: datetime) -> int:
    """By how many days each of a rule's occurrences comes before one of the task's."""
    assert rule.due_date

    def days(of: Task, first: date) -> list[date]:
        every = occurrences.on_days(of, first, date.max, now)
        return [each.day for each in islice(every, _COMPARED)]

    theirs = days(rule, rule.due_date)
    ours = days(task, rule.due_date)
    (lead,) = {(our - their).days for our, their in zip(ours, theirs[: len(ours)], strict=True)}
    return lead


def _with_alert(task: Task, alert: Alert) -> Task:
    if alert in task.alerts:
        return task
    return replace(task, alerts=(*task.alerts, alert))


def _with_extra(task: Task, moment: datetime, *, snooze: bool) -> Task:
    """The last few that have passed stay, as one of them may not have been sent yet."""
    extras = tuple(sorted({*task.remind_at, moment})[-2 * MAX_REMINDERS :])
    if snooze:
        snoozes = {*task.snoozes, moment}
    else:
        snoozes = set(task.snoozes) - {moment}
    return replace(task, remind_at=extras, snoozes=tuple(at for at in extras if at in snoozes))


def _only_puts_off(task: Task, when: When, moment: datetime, now: datetime) -> bool:
    """Whether this is a snooze: "in an hour", or any time at all once the task has reminded."""
    if series.runs(task) and moment - now > _LONGEST_SNOOZE:
        return False
    return bool(when.instant) or _has_reminded(task, now)


def _has_reminded(task: Task, now: datetime) -> bool:
    first = reminders.next_reminder(task, task.created_at.astimezone(now.tzinfo))
    return task.is_overdue(now) or (first is not None and first <= now)


def _late_call(now: datetime) -> datetime:
    for at in _LATE_CALLS:
        moment = datetime.combine(now.date(), at, now.tzinfo)
        if moment - now >= _NOT_AT_ONCE:
            return clock.utc(moment)
    soon = clock.utc(now).replace(second=0) + _NOT_AT_ONCE
    last_minute = clock.utc(now.replace(hour=23, minute=59, second=0))
    return last_minute if now < last_minute < soon else soon
