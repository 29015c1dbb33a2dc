"""The days of a repeat, from its rule and all else that its phrase says about them."""

from datetime import date

from msgspec.structs import replace

from assistant.language.dates.grammar import DateError, Scan
from assistant.language.dates.holidays import is_movable
from assistant.language.dates.phrase import Phrase
from assistant.language.dates.rules import DAILY, MOVABLE, combined, in_months, weekly_on
from assistant.tasks.rule import (
    EVERY_DAY,
    LAST,
    Frequency,
    Rule,
    Weekday,
    in_order,
    weekdays_in_order,
)


def calendar_rule(scan: Scan, phrase: Phrase) -> Rule:
    rule = phrase.repeat or DAILY
    if phrase.times_a and phrase.times_a[1] == "workday" and not phrase.repeat:
        rule = weekly_on(range(5))
    if not rule.names_days:
        rule = _with_days(scan, phrase, rule)
    if phrase.skipped_weekdays:
        rule = _without_weekdays(rule, phrase.skipped_weekdays)
    if phrase.months:
        if rule.frequency is Frequency.YEARLY or rule.months:
            raise DateError("it names its months twice")
        start = phrase.days.due if phrase.days else scan.today
        if rule.frequency is Frequency.WEEKLY and not rule.weekdays:
            rule = replace(rule, weekdays=(Weekday(start.weekday()),))
        elif rule.frequency is Frequency.MONTHLY and not rule.names_days:
            rule = replace(rule, month_days=(start.day,))
        rule = replace(for_short_months(rule, start), months=phrase.months)
    return rule


def _with_days(scan: Scan, phrase: Phrase, rule: Rule) -> Rule:
    """A rule that names no days, with those that its first day implies."""
    days = phrase.days
    if rule.months:  # "every March"
        number = None
        if days and not phrase.starts:
            number = days.number
        on = Rule(Frequency.MONTHLY, month_days=(number or 1,))
        return replace(in_months(on, rule.months), interval=rule.interval)
    if days and days.recurs:
        on = days.recurs
        if rule.frequency is Frequency.YEARLY:
            on = in_months(on, (days.due.month,))
        return combined(rule, on) or rule
    if rule.frequency is Frequency.YEARLY:
        for token in scan.tokens:
            if "holiday" in token.meanings and is_movable(str(token.meanings["holiday"])):
                raise DateError(MOVABLE)
    return rule


def _without_weekdays(rule: Rule, skipped: tuple[int, ...]) -> Rule:
    if rule == DAILY:
        rule = weekly_on(range(7))
    elif rule.frequency is Frequency.DAILY:
        rule = replace(rule, weekdays=EVERY_DAY)
    elif rule.frequency is not Frequency.WEEKLY or not rule.weekdays:
        raise DateError('only a repeat like "every day" or "weekdays" can leave out a weekday')
    left = tuple(weekday for weekday in rule.weekdays if weekday.day not in skipped)
    if not left:
        raise DateError("that leaves no day")
    return replace(rule, weekdays=left)


def for_short_months(rule: Rule, first: date) -> Rule:
    """The rule with its 29th, 30th or 31st on the last day of a month that is too short."""
    if rule.frequency is not Frequency.MONTHLY or rule.positions or len(rule.month_days) < 2:
        return rule.pinned(first)
    *others, highest = rule.month_days
    if highest == 31:
        return replace(rule, month_days=in_order([*others, LAST]))
    if highest < 29 or max(others) >= 28:
        return rule
    return replace(
        rule,
        month_days=(*others, *range(28, highest + 1)),
        positions=(*range(1, len(others) + 1), LAST),
    )


def next_day(rule: Rule) -> Rule:
    """The same repeat for a time after midnight: Friday at midnight falls on Saturday."""
    if rule.frequency is not Frequency.WEEKLY:
        raise DateError("for a repeat after midnight, name the day that it falls on")
    weekdays = weekdays_in_order(Weekday((weekday.day + 1) % 7) for weekday in rule.weekdays)
    # Sunday night stays in the week that it ends.
    splits_week = rule.interval > 1 and len(weekdays) > 1
    return replace(rule, weekdays=weekdays, week_start=1 if splits_week else 0)
