"""From what a phrase says about repeating to an exact rule and its first occurrence."""

from datetime import date, datetime, time, timedelta, tzinfo
from math import ceil

from msgspec.structs import replace

from assistant.clock import utc
from assistant.language.dates.grammar import DateError, Scan, TimesNeeded
from assistant.language.dates.hours import DAY, listed_times, span, start_times
from assistant.language.dates.limits import NO_WINDOW
from assistant.language.dates.moment import When, on_clock, timed
from assistant.language.dates.phrase import Phrase
from assistant.language.dates.rules import DAILY
from assistant.language.dates.series_days import calendar_rule, for_short_months, next_day
from assistant.tasks.rrule import write_rule
from assistant.tasks.rule import MAX_COUNT, Frequency, Rule
from assistant.tasks.rule_days import RuleDays
from assistant.tasks.timetable import Timetable

_ONE_DAY = timedelta(1)
_EXAMPLES = {2: "8am and 8pm", 3: "8am, 2pm and 8pm"}


def first_of_series(scan: Scan, phrase: Phrase) -> When:
    if phrase.lasting and phrase.until:
        raise DateError("it names two different ends")
    is_window = bool(phrase.clock and phrase.ends)
    if phrase.hourly and not is_window:
        rule, when = _by_elapsed_time(scan, phrase, phrase.hourly)
    else:
        rule, when = _by_the_clock(scan, phrase)
    return replace(
        when,
        repeat=write_rule(rule),
        zone=_zone_name(phrase.zone) if phrase.zone else None,
        names_day=bool(phrase.days or (phrase.repeat and _names_days(phrase.repeat))),
    )


def _names_days(rule: Rule) -> bool:
    return rule.names_days or bool(rule.months)


def _by_elapsed_time(scan: Scan, phrase: Phrase, rule: Rule) -> tuple[Rule, When]:
    """Every 8 hours, around the clock."""
    step = rule.step
    assert step
    if calendar_rule(scan, phrase) != DAILY or phrase.more_clocks:
        raise DateError(NO_WINDOW)
    if phrase.part and not (phrase.clock or phrase.starts):
        raise DateError(NO_WINDOW)
    if phrase.times_a and (phrase.times_a[1] != "day" or phrase.times_a[0] * step != _ONE_DAY):
        raise DateError("it names two different repeats")
    first = _first_elapsed(scan, phrase, step)
    length, minutes = None, phrase.minutes
    if phrase.lasting:
        length = phrase.lasting.shift(first.date()) - first.date()
    elif minutes and timedelta(minutes=minutes) > step:  # not "hourly for 5 minutes"
        length, minutes = timedelta(minutes=minutes), None
    if length is not None:
        rule = _counted(rule, phrase, ceil(length / step))
    elif phrase.ends:
        rule = _counted(rule, phrase, (_end(scan, phrase, first) - utc(first)) // step + 1)
    else:
        last = phrase.until
        if phrase.days and not (last or phrase.starts or phrase.clock):  # "every hour today"
            last = phrase.days.last
        rule = _ended(rule, phrase, first, last)
    when = timed(first, scan.now, phrase.zone)
    return rule, replace(when, after_done=phrase.after_done, minutes=minutes)


def _first_elapsed(scan: Scan, phrase: Phrase, step: timedelta) -> datetime:
    zone = phrase.zone or scan.now.tzinfo
    if times := start_times(phrase):
        if phrase.elapsed:
            raise DateError("it names two different times")
        if phrase.days:  # on a named day, "at 8" is in the morning
            times = times[:1]
        return _first(scan, phrase, DAILY, times)
    if _start_day(scan, phrase) != scan.now.astimezone(zone).date():
        raise DateError("say at what time it starts")
    wait = step if phrase.elapsed is None else phrase.elapsed
    return (utc(scan.now) + wait).astimezone(zone)


def _end(scan: Scan, phrase: Phrase, first: datetime) -> datetime:
    """The instant of "until 5pm"."""
    assert phrase.ends
    if phrase.repeat:
        raise DateError(NO_WINDOW)
    now = scan.now.astimezone(first.tzinfo)
    if phrase.until and phrase.until != now.date():
        end = on_clock(phrase.until, phrase.ends.minutes(None)[0], first.tzinfo)
    else:
        minutes = now.hour * 60 + now.minute
        end = on_clock(now.date(), minutes + span(minutes, phrase.ends), first.tzinfo)
    return utc(end) + timedelta(seconds=59)  # the occurrences have the seconds of `now`


def _by_the_clock(scan: Scan, phrase: Phrase) -> tuple[Rule, When]:
    """Days of the calendar, with no time, one, or several."""
    times = _times(phrase)
    rule = calendar_rule(scan, phrase)
    _check_how_often(phrase, rule, times)
    if phrase.elapsed and not phrase.hourly:
        raise DateError("it names two different times")
    if times and times[0] < 0:  # "an hour before 12am"
        raise DateError("give its time on the clock")
    if len(times) > 1:
        rule = _with_times(rule, phrase, times)
    elif times and times[0] >= DAY and rule.names_days:
        rule, times = next_day(rule), [times[0] - DAY]
    first = _first(scan, phrase, rule, times)
    rule, after_done = _counting(rule, phrase, first.date())
    rule = _limited(rule, phrase, first, times)
    if times:
        when = timed(first, scan.now, phrase.zone)
    else:
        when = When(first.date())
    minutes = phrase.minutes
    if phrase.ends and not phrase.hourly:
        minutes = span(times[0], phrase.ends)
    return rule, replace(when, after_done=after_done, minutes=minutes)


def _times(phrase: Phrase) -> list[int]:
    """A day's times in order, as minutes after its midnight. The last may be past the next."""
    if phrase.more_clocks:
        return listed_times(phrase)
    times = start_times(phrase)[:1]
    if not (phrase.hourly and phrase.hourly.step and phrase.ends):
        return times
    step = phrase.hourly.step // timedelta(minutes=1)
    size = min(span(times[0], phrase.ends), DAY - 1)
    if step > size:
        raise DateError("it would not come round again between those times")
    return list(range(times[0], times[0] + size + 1, step))


def _check_how_often(phrase: Phrase, rule: Rule, times: list[int]) -> None:
    """Twice a day needs two times, and twice a week two days."""
    if phrase.times_a is None:
        return
    wanted, unit = phrase.times_a
    if unit in ("day", "workday"):
        if len(times) != wanted:
            example = _EXAMPLES.get(wanted, "8am, noon, 4pm and 8pm")
            raise TimesNeeded(f'say at which {wanted} times, like "at {example}"', wanted)
        return
    days = len(rule.month_days or rule.year_days or rule.positions or rule.weekdays)
    if rule.frequency is Frequency.YEARLY and not rule.positions:
        days *= len(rule.months) or 1
    if unit != rule.frequency or days != wanted:
        raise DateError('say when it repeats, like "every Monday and Thursday" or "every 12 hours"')


def _with_times(rule: Rule, phrase: Phrase, times: list[int]) -> Rule:
    if phrase.after_done:
        raise DateError("a repeat with several times a day can't count from when it is done")
    if times[-1] >= DAY and rule != DAILY:
        raise DateError("times on both sides of midnight can only repeat every day")
    if rule.frequency is Frequency.WEEKLY and rule.interval == 1 and rule.weekdays:
        rule = replace(rule, frequency=Frequency.DAILY)  # the same days, in a shorter RRULE
    clocks = {time(*divmod(minutes % DAY, 60)) for minutes in times}
    if len(clocks) > 1:
        return replace(rule, times=tuple(sorted(clocks)))
    return rule


def _start_day(scan: Scan, phrase: Phrase) -> date:
    today = scan.now.astimezone(phrase.zone or scan.now.tzinfo).date()
    if phrase.days is None:
        return today
    if phrase.days.whole and phrase.days.last >= today:
        return max(phrase.days.first, today)
    return phrase.days.due


def _first(scan: Scan, phrase: Phrase, rule: Rule, times: list[int]) -> datetime:
    """The first occurrence. A start in the past is kept, but not a time that has gone today."""
    zone = phrase.zone or scan.now.tzinfo
    start = _start_day(scan, phrase)
    is_today = start == scan.now.astimezone(zone).date()
    if is_today and times and on_clock(start, times[-1], zone) <= scan.now:
        again = phrase.days.again if phrase.days else None
        start, is_today = again or start + _ONE_DAY, False
    elif is_today and len(times) > 1 and on_clock(start - _ONE_DAY, times[-1], zone) > scan.now:
        start -= _ONE_DAY  # last night's window is still open
    if _names_days(rule):  # "every other Tuesday" starts on the next, whichever week that is in
        days = RuleDays(for_short_months(replace(rule, interval=1), start), start)
        day = next(days.between(start), None)
        if day is None:
            raise DateError("it never falls on a real day")
        start = day
    moments = [on_clock(start, minutes, zone) for minutes in times or [0]]
    if is_today:
        return next((moment for moment in moments if moment > scan.now), moments[0])
    return moments[0]


def _counting(rule: Rule, phrase: Phrase, first: date) -> tuple[Rule, bool]:
    """The rule to store, and whether it counts from completion."""
    names_dates = not rule.weekdays and _names_days(rule)
    if phrase.after_done and not names_dates:
        return rule, True
    if phrase.after_done and rule.interval > 1:
        raise DateError("a repeat that counts from when it is done can't keep to a date")
    # The next 15th after it is done is just the next 15th.
    return for_short_months(rule, first), False


def _limited(rule: Rule, phrase: Phrase, first: datetime, times: list[int]) -> Rule:
    table = Timetable(rule, first)
    if phrase.lasting and phrase.more_clocks:
        # Twice a day for ten days is twenty doses, even if the first is in the evening.
        end = datetime.combine(phrase.lasting.shift(first.date()), first.timetz())
        return _counted(rule, phrase, table.count_until(end - timedelta(minutes=1)) + 1)
    last = _last_day(phrase, rule, first.date())
    if last and len(times) > 1 and times[-1] >= DAY:  # its last night runs into the next day
        end = on_clock(last, times[-1], first.tzinfo)
        return _counted(rule, phrase, table.count_until(end) + 1 if end >= first else 0)
    if last and times and times[0] >= DAY and not phrase.lasting:
        last += _ONE_DAY
    return _ended(rule, phrase, first, last)


def _last_day(phrase: Phrase, rule: Rule, first: date) -> date | None:
    if phrase.lasting:
        return phrase.lasting.shift(first) - _ONE_DAY
    if phrase.until or phrase.days is None or phrase.starts or phrase.count:
        return phrase.until
    if phrase.repeat is None and phrase.times_a is None:  # "tomorrow at 8am and 8pm"
        if phrase.days.again:
            return max(phrase.days.last, first)
        return phrase.days.last
    by_weekday = rule.frequency is Frequency.WEEKLY and bool(rule.weekdays)
    if phrase.days.whole and (by_weekday or rule.frequency is Frequency.DAILY):
        return phrase.days.last  # "every day next week", "every Monday in March"
    return None


def _counted(rule: Rule, phrase: Phrase, count: int) -> Rule:
    if count < 1:
        raise DateError("it ends before it begins")
    count = min(count, phrase.count or count)
    if count > MAX_COUNT:
        raise DateError(f"that is over {MAX_COUNT:,} times, so give a last day instead")
    return replace(rule, count=count)


def _ended(rule: Rule, phrase: Phrase, first: datetime, last: date | None) -> Rule:
    """The rule with its count or its last day. An RRULE can't have both, so the nearer wins."""
    if last is None:
        return replace(rule, count=phrase.count)
    if last < first.date():
        raise DateError("it ends before it begins")
    rule = replace(rule, until=last)
    end = rule.end(first.tzinfo)
    if phrase.count and end and phrase.count <= Timetable(rule, first).count_until(end) + 1:
        return replace(rule, count=phrase.count, until=None)
    return rule


def _zone_name(zone: tzinfo) -> str:
    offset = zone.utcoffset(None)
    if not offset:
        return str(zone)
    hours, rest = divmod(offset, timedelta(hours=1))
    if rest or not -12 <= hours <= 14:
        raise DateError("name the zone's city, as in Asia/Kolkata")
    return f"Etc/GMT{-hours:+}"  # these names have the sign reversed
