"""When work may be planned: `Mon-Fri 09:00-12:00,13:00-18:00; #home Sat-Sun 10:00-16:00`."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct, field

from assistant.errors import UserError
from assistant.tasks.repeat_words import DAY_NAMES
from assistant.text import clip

Stretch = tuple[int, int]  # from and to, in minutes on the wall clock
Day = tuple[Stretch, ...]
Week = tuple[Day, ...]  # Monday first

DAY_MINUTES = 24 * 60
DAWN = 6 * 60
NOON = 12 * 60
MAX_LENGTH = 2_000
GENERAL = ""  # stands for every project that has no hours of its own

_OFFICE: Week = (((9 * 60, 18 * 60),),) * 5 + ((),) * 2
_EXAMPLE = "Mon-Fri 09:00-12:00,13:00-18:00; #home Sat-Sun 10:00-16:00"
_DAY_GROUPS = {
    "weekday": range(5),
    "weekend": range(5, 7),
    "daily": range(7),
    "every day": range(7),
}

_RULE = re.compile(r'(?:#(?:"(?P<quoted>[^"]+)"|(?P<project>\S+)) )?(?P<days>\D*)(?P<times>.*)')
_AND = re.compile(r",? and |[,&]")
_TO = re.compile(r"[-–—]| (?:to|until|till|through) ")
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>am|pm)?")


class Hours(Struct, frozen=True):
    """The general week, and those of the projects that have their own."""

    weeks: Mapping[str, Week] = field(default_factory=lambda: {GENERAL: _OFFICE})

    def lane(self, project: str | None) -> str:
        """The key of the week that a project follows. "home" takes in "home.garden"."""
        name = (project or GENERAL).casefold()
        while name not in self.weeks:
            name = name.rpartition(".")[0]
        return name

    def updated(self, text: str) -> "Hours":
        """With the weeks that `text` names replaced, and the others as they are."""
        return Hours({**self.weeks, **_weeks(text)})

    def renamed(self, old: str, new: str) -> "Hours":
        """With the weeks of a project, and of those under it, under its new name."""
        weeks = {}
        for lane, week in self.weeks.items():
            if f"{lane}.".startswith(f"{old.casefold()}."):
                lane = new.casefold() + lane.removeprefix(old.casefold())
            weeks[lane] = week
        return Hours(weeks)

    def __str__(self) -> str:
        return "; ".join(rule for lane, week in self.weeks.items() for rule in _rules(lane, week))


def parse_hours(text: str) -> Hours:
    """The hours in a setting. What it doesn't name is Monday to Friday, nine to six."""
    return Hours().updated(text)


def usual_day(week: Week) -> Day:
    """The hours that most of a week's working days have."""
    return max(filter(None, week), key=week.count)


def _weeks(text: str) -> dict[str, Week]:
    if len(text) > MAX_LENGTH:
        raise UserError(f"The hours have {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    weeks: dict[str, list[list[Stretch]]] = {}
    for part in re.split(r"[;\n]", text):
        rule = _RULE.fullmatch(" ".join(part.casefold().split()))
        if not rule or not rule[0]:
            continue
        if not rule["times"]:
            raise _unreadable(part, "has no times")
        lane = rule["quoted"] or rule["project"] or GENERAL
        week = weeks.setdefault(lane, [[] for _ in DAY_NAMES])
        stretches = [stretch_in(times) for times in _AND.split(rule["times"])]
        for day in days_in(rule["days"]):
            for start, end in stretches:
                week[day].append((start, min(end, DAY_MINUTES)))
                if end > DAY_MINUTES:  # a night shift runs on into the next day
                    week[(day + 1) % 7].append((0, end - DAY_MINUTES))
    return {lane: tuple(map(merged, week)) for lane, week in weeks.items()}


def days_in(text: str) -> Iterator[int]:
    for part in _AND.split(text.strip(" :,") or "weekdays"):
        if group := _DAY_GROUPS.get(part.strip().removesuffix("s")):
            yield from group
            continue
        ends = [_day(name.strip()) for name in _TO.split(part, maxsplit=1)]
        first, last = ends[0], ends[-1]
        yield from ((first + step) % 7 for step in range((last - first) % 7 + 1))


def _day(name: str) -> int:
    for number, full in enumerate(DAY_NAMES):
        if len(name) >= 2 and full.lower().startswith(name.removesuffix("s")):
            return number
    raise _unreadable(name, "is not a day of the week")


def stretch_in(text: str, near: int | None = None) -> Stretch:
    """The end is past 24:00 when it falls on the next day. `near` settles am and pm."""
    clocks = [_CLOCK.fullmatch(part.strip()) for part in _TO.split(text)]
    if len(clocks) != 2 or not clocks[0] or not clocks[1]:
        raise _unreadable(text, "is not a start and an end")
    first, last = clocks[0], clocks[1]
    if near is None:
        start, end = _by_day(first, last)
    else:
        start, end = _nearest(first, near), _minutes(last)
        if _is_on_a_dial(last):
            end = start + ((end - start) % NOON or NOON)
    if start in (end, DAY_MINUTES):
        raise _unreadable(text, "holds no time")
    if end < start:
        end += DAY_MINUTES
    return start, end


def _by_day(first: re.Match[str], last: re.Match[str]) -> Stretch:
    start, end = _minutes(first), _minutes(last)
    if _may_be_pm(first) and _may_be_pm(last) and start < DAWN:  # "1-5"
        start += NOON
    if _may_be_pm(last) and end <= start < end + NOON:  # "9-5"
        end += NOON
    if _may_be_pm(first) and last["half"] == "pm" and start + NOON < end:  # "1-5pm"
        start += NOON
    return start, end


def clock_near(text: str, near: int) -> int:
    """One time of day. With no am or pm, it is the closer to `near`."""
    return _nearest(_clock(text), near)


def _nearest(clock: re.Match[str], near: int) -> int:
    if not _is_on_a_dial(clock):
        return _minutes(clock)
    earliest = near - NOON // 2
    return (earliest + (_minutes(clock) - earliest) % NOON) % DAY_MINUTES


def clock_in(text: str, after: int) -> int:
    """One time of day. With no am or pm, it is the first that is later than `after`."""
    clock = _clock(text)
    minutes = _minutes(clock)
    if _may_be_pm(clock) and minutes <= after:
        return minutes + NOON
    return minutes


def _clock(text: str) -> re.Match[str]:
    clock = _CLOCK.fullmatch(text)
    if clock is None:
        raise _unreadable(text, "is not a time of day")
    return clock


def _is_on_a_dial(clock: re.Match[str]) -> bool:
    """Whether it could be in either half of the day."""
    return not clock["half"] and not clock["hour"].startswith("0") and int(clock["hour"]) <= 12


def _may_be_pm(clock: re.Match[str]) -> bool:
    return _is_on_a_dial(clock) and int(clock["hour"]) < 12


def _minutes(clock: re.Match[str]) -> int:
    hour = int(clock["hour"])
    minutes = hour * 60 + int(clock["minute"] or 0)
    if minutes > DAY_MINUTES or (clock["half"] and hour > 12):
        raise _unreadable(clock[0], "is not a time of day")
    if clock["half"] == "am":
        return minutes % NOON
    if clock["half"] == "pm":
        return minutes % NOON + NOON
    return minutes


def _unreadable(part: str, fault: str) -> UserError:
    return UserError(f'In the hours, "{clip(part.strip(), 40)}" {fault}. Write them as {_EXAMPLE}')


def merged(stretches: Iterable[Stretch]) -> tuple[Stretch, ...]:
    """In order, with those that touch or overlap joined."""
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return tuple(joined)


def _rules(lane: str, week: Week) -> Iterator[str]:
    label = ""
    if lane:
        label = f'#"{lane}" ' if " " in lane else f"#{lane} "
    for days, day in runs_of(week):
        times = ",".join(f"{clock_words(start)}-{clock_words(end)}" for start, end in day)
        yield f"{label}{days} {times}"


def runs_of(week: Week) -> Iterator[tuple[str, Day]]:
    """The days that have the same hours, as "Mon-Wed,Fri", with those hours."""
    for day in dict.fromkeys(filter(None, week)):
        runs = merged((number, number + 1) for number in range(7) if week[number] == day)
        yield ",".join(_run_words(first, after - 1) for first, after in runs), day


def _run_words(first: int, last: int) -> str:
    if first == last:
        return DAY_NAMES[first][:3]
    return f"{DAY_NAMES[first][:3]}-{DAY_NAMES[last][:3]}"


def clock_words(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
