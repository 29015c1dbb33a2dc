"""Parts of a phrase that only make sense beside a repeat: its end, its exceptions, its days."""

from datetime import date, timedelta

from assistant.language.dates.clocks import Clock
from assistant.language.dates.days import Days
from assistant.language.dates.grammar import DateError, Grammar, Scan, Weight
from assistant.language.dates.lengths import Length, amount
from assistant.language.dates.phrase import Phrase
from assistant.language.dates.rules import EVERY, Numbers, weekly_on
from assistant.tasks.rule import MAX_COUNT, Rule, in_order

LIMIT = Grammar[Phrase]("limit")
HOURLY_LIMIT = Grammar[Phrase]("hourly_limit")  # for a repeat by hours or minutes

EXCEPT = Grammar[bool]("except")
SKIPPED = Grammar[Numbers]("skipped")
DAYS_OFF = Grammar[bool]("days_off")

NO_WINDOW = 'say between which times, like "every 2 hours between 9 and 5"'

_UNTIL = "until|till|til|through|thru|ending|ends"


@LIMIT.form("counting|counted? after|from|since {done}")
def _from_completion(scan: Scan, done: bool) -> Phrase:
    return Phrase(after_done=True)


@LIMIT.form(f"{_UNTIL} on? {{days}}", "up to|until {days}")
def _until(scan: Scan, days: Days) -> Phrase:
    return Phrase(until=days.last if days.turn else days.due)


@LIMIT.form("until|till|til {year}")
def _until_year(scan: Scan, year: int) -> Phrase | None:
    return Phrase(until=date(year, 1, 1)) if year > scan.today.year else None


@LIMIT.form("through|thru {year}", f"{_UNTIL} the? end of {{year}}")
def _through_year(scan: Scan, year: int) -> Phrase | None:
    return Phrase(until=date(year, 12, 31)) if year >= scan.today.year else None


@LIMIT.form("for? the rest of {run}", "all {run}")
def _for_the_rest(scan: Scan, run: Days) -> Phrase:
    return Phrase(until=run.last)


@LIMIT.form("from|between {first:days} to|and|-|through|thru {last:days}")
def _between(scan: Scan, first: Days, last: Days) -> Phrase:
    if first.weekday is not None and last.weekday is not None:
        size = (last.weekday - first.weekday) % 7 + 1
        return Phrase(repeat=weekly_on((first.weekday + n) % 7 for n in range(size)))
    return Phrase(days=first, starts=True, until=last.last)


@LIMIT.form("for? {number} more? times|occurrences|doses|sessions !a|per|daily", "x {number}")
@LIMIT.form("for the? next? {number} {plural}", "{number} x !a|per|daily|/ !{thing}")
def _times(scan: Scan, number: int, plural: int | None = None) -> Phrase:
    if not 0 < number <= MAX_COUNT:
        raise DateError(f"it can happen from 1 to {MAX_COUNT:,} times")
    return Phrase(count=number)


@LIMIT.form("for the? next? {length} straight|running?", "for {length} in a row")
@LIMIT.form("over the next {length}")
def _lasting(scan: Scan, length: Length) -> Phrase | None:
    return None if length.seconds else Phrase(lasting=length)


@LIMIT.form("for the next {unit}")
def _lasting_one(scan: Scan, unit: str) -> Phrase | None:
    length = amount(scan, 1, unit)
    return _lasting(scan, length) if length else None


@LIMIT.form("for the? next? {number} {parts}")
def _lasting_nights(scan: Scan, number: int, parts: str) -> Phrase:
    return Phrase(lasting=Length(days=number))


@LIMIT.form("only? on {on} only?", "only? !{number} {on} only?")
def _on(scan: Scan, on: Rule) -> Phrase | None:
    """Days that stand apart from their rate. One that is named alone is where it starts."""
    placed = on.positions or any(weekday.place for weekday in on.weekdays)
    several = len(on.weekdays + on.month_days + on.year_days) > 1
    in_several_months = on.names_days and len(on.months) > 1
    if placed or several or in_several_months:
        return Phrase(repeat=on)
    return None


@LIMIT.form("only? in|during {months} only?")
def _in_months(scan: Scan, months: Numbers) -> Phrase | None:
    return Phrase(months=months) if len(months) > 1 else None


@LIMIT.form(f",? and|& {EVERY}|on? {{weekdays}} at|@? {{hand}}")
def _another_day_and_time(scan: Scan, weekdays: Numbers, hand: Clock) -> Phrase:
    raise DateError("a repeat has the same times on all of its days, so add a task for each")


@EXCEPT.form(
    "except|excepting|excluding|besides|skip|skipping|minus for? on|in|at|during?",
    "but? not|never on|in|at|during?",
    "but on|in?",
    "apart|aside from on|in?",
    "other than on|in?",
)
@DAYS_OFF.form("the? bank|public|school|national|federal? holidays|holiday|vacation|vacations")
@DAYS_OFF.form("the? summer|winter|spring|autumn|fall")
def _said(scan: Scan) -> bool:
    return True


@SKIPPED.form("{days:weekdays}", "{days:weekdays} ,? or|nor {rest:skipped}")
def _skipped(scan: Scan, days: Numbers, rest: Numbers = ()) -> Numbers:
    return in_order(days + rest)


@SKIPPED.form("the? weekend|weekends")
def _skipped_weekend(scan: Scan) -> Numbers:
    return (5, 6)


@LIMIT.form("{except} {skipped}", "( {except} {skipped} )")
def _except_weekdays(scan: Scan, skipped: Numbers, **words: bool) -> Phrase:
    return Phrase(skipped_weekdays=skipped)


@LIMIT.form("{except} {months}", "( {except} {months} )")
def _except_months(scan: Scan, months: Numbers, **words: bool) -> Phrase:
    if len(months) == 12:
        raise DateError("that leaves no month")
    return Phrase(months=tuple(month for month in range(1, 13) if month not in months))


@LIMIT.form("(? {except} {days}", "(? {except} {in_month}", weight=Weight.WEAK)
@LIMIT.form(
    "(? {except} {days_off} )?",
    "(? {except} {skipped} ,? and|or|&|/ {days_off} )?",
    "(? {except} {skipped} ,? and|or|& on|in? {days}",
    "except when|if|while",
    f"(? {{except}} {EVERY} other|second {{on}}",
)
def _except_other(scan: Scan, **slots: object) -> Phrase:
    raise DateError("a repeat can leave out only weekdays and months; skip other days as they come")


@HOURLY_LIMIT.form(
    f"{_UNTIL}|before at? {{hand}}",
    f"{_UNTIL} {{hand}} on? {{days}}",
    f"{_UNTIL} {{days}} at? {{hand}}",
)
def _until_time(scan: Scan, hand: Clock, days: Days | None = None) -> Phrase:
    return Phrase(ends=hand, until=days.due if days else None)


@HOURLY_LIMIT.form("for the? next? {length}")
def _lasting_hours(scan: Scan, length: Length) -> Phrase | None:
    return Phrase(minutes=length.minutes) if length.seconds else None


@HOURLY_LIMIT.form("for the next hour")
def _lasting_an_hour(scan: Scan) -> Phrase:
    return Phrase(minutes=60)


@HOURLY_LIMIT.form("starting|beginning|from right? now !on")
def _from_now(scan: Scan) -> Phrase:
    return Phrase(elapsed=timedelta())


@HOURLY_LIMIT.form("on the hour")
def _on_the_hour(scan: Scan) -> Phrase:
    return Phrase(elapsed=timedelta(minutes=60 - scan.now.minute, seconds=-scan.now.second))


@HOURLY_LIMIT.form(
    "during|in the? work|working|business|office|waking|school hours",
    "during|in|through|throughout the day|daytime|workday",
    "while|when i'm|im? awake",
    "{except} the? {part}",
    "{except} overnight",
)
def _vague_window(scan: Scan, **slots: object) -> Phrase:
    raise DateError(NO_WINDOW)
