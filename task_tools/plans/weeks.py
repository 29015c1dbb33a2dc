"""Working hours as people say them: "9 to 5 on weekdays", "Saturday mornings", "not Fridays"."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from assistant.errors import UserError
from assistant.planning import hours as written
from assistant.planning.hours import GENERAL, Day, Hours, Stretch, Week, usual_day
from assistant.tasks.time_words import hours_words
from assistant.text import one_line
from task_tools.plans.periods import CLOCK, DAY, EVENING

How = Literal["only", "also", "never", "reset"]

_PARTS = {"morning": "9-12", "lunch": "12-13", "afternoon": "12-18", "evening": "18-22"}
_PARTS["night"] = _PARTS["evening"]
_OFF_PARTS = _PARTS | {"morning": "0:00-12", "evening": "18-24", "night": "18-24"}
_MIDDLES = {"morning": 7, "lunch": 12, "afternoon": 15, "evening": 20, "night": 23}  # o'clock
_PART = rf"\b(?:{'|'.join(_PARTS)})s?\b"
_CLOCKS = (
    rf"(?:(?:from |between )?{CLOCK} ?(?:[-–—]|to|until|till?) ?{CLOCK}|between {CLOCK} and {CLOCK}"
    rf"|(?:before|after|from|until|till?) {CLOCK})"
)
# A part of the day beside some times only says which half of the day they are in.
_TIMES = re.compile(rf"{_PART}(?:[,:]? {_CLOCKS})?|{_CLOCKS}(?: ?(?:in the |at |every )?{_PART})?")
_DAYS_BETWEEN = re.compile(rf"^((?:in the |at )?{_PART}) (?!and )(\D+?)(?<! and) ({_CLOCKS})$")
_PART_LAST = re.compile(rf"^({_CLOCKS}) ?((?:on|every) (?:(?! and )\D)+ {_PART})$")
_NOISE = re.compile(r"\b(on|the|every(?! day)|each|from|at|in|only|all day|of the week)\b|[:.]")
_FEW_DAYS = 2  # naming no more than this changes those days, and leaves the others


class _Rule(NamedTuple):
    days: list[int]  # none if they were not said
    times: list[str]


def rules_in(words: str) -> list[_Rule]:
    """Raises UserError if the words are not days and times."""
    words = one_line(words.lower()).replace("everyday", "every day").replace(";", ",")
    words = re.sub(r"(7|seven) days a week|all week", "daily", words)
    if not _TIMES.fullmatch(words):
        words = _DAYS_BETWEEN.sub(r"\2 \1 \3", words)  # "evenings on weekdays 7 to 10"
        words = _PART_LAST.sub(r"\2 \1", words).strip()  # "7 to 10 on weekday evenings"
    between, times = _TIMES.split(words), _TIMES.findall(words)
    days = [re.sub(r"^[ ,]*(and\b)?|(\band)?[ ,]*$", "", _NOISE.sub(" ", part)) for part in between]
    named = [list(written.days_in(one_line(part))) if part.strip() else [] for part in days]
    rules: list[_Rule] = []
    if named[0] or not times:  # the days come before their times
        for those, time in zip(named, [*times, None], strict=True):
            if those:
                rules.append(_Rule(those, []))
            if time and rules:
                rules[-1].times.append(time)
    else:
        pending = []
        for time, those, after in zip(times, named[1:], between[1:], strict=True):
            pending.append(time)
            if those and not named[-1] and re.match(r" ?(,|and )", after):
                _, _, rest = words.partition(time)  # "9 to 5, and Saturday mornings"
                return [*rules, _Rule([], pending), *rules_in(rest)]
            if those:
                rules.append(_Rule(those, pending))
                pending = []
        if pending:
            rules.append(_Rule([], pending))
    if not rules:
        raise UserError('Say the days or the times, as in "I work Monday to Friday, 9 to 5".')
    for rule in rules:
        list(_stretches(rule, ((0, DAY),), off=False))
    return rules


def changed(hours: Hours, words: str, project: str | None, how: How | None) -> Hours:
    lane = (project or GENERAL).lstrip("#").casefold()
    if how == "reset":
        kept = {name: week for name, week in hours.weeks.items() if name != lane}
        return Hours({**Hours().weeks, **kept})
    if "#" in words:  # as the setting is written
        return hours.updated(words)
    week = _week(hours, lane, rules_in(words), how)
    if not any(week):
        raise UserError("That would leave no hours at all.")
    weeks = {**hours.weeks, lane: week}
    if how == "never" and lane == GENERAL:  # a day off is off for each project too
        weeks |= _less_for_projects(hours, rules_in(words))
    return Hours(weeks)


def _less_for_projects(hours: Hours, rules: list[_Rule]) -> dict[str, Week]:
    """A project with hours outside the usual ones, as a hobby has, is no part of work."""
    weeks = {}
    for lane, week in hours.weeks.items():
        less = _week(hours, lane, rules, "never")
        if any(less) and all(map(_is_within, week, hours.weeks[GENERAL])):
            weeks[lane] = less
    return weeks


def _is_within(day: Day, usual: Day) -> bool:
    return written.merged([*day, *usual]) == usual


def in_words(hours: Hours, project: str | None = None) -> str:
    """All of them, or those that a project follows."""
    lanes, lines = list(hours.weeks), []
    if project:
        lanes = [hours.lane(project)]
    for lane in lanes:
        whose = f"Hours for #{lane}" if lane else "Your hours"
        runs = [f"{days} {_times_words(day)}" for days, day in written.runs_of(hours.weeks[lane])]
        lines.append(f"{whose}: {'; '.join(runs)}.")
    return "\n".join(lines)


def _times_words(day: Day) -> str:
    return ", ".join(hours_words(*map(written.clock_words, stretch)) for stretch in day)


def _week(hours: Hours, lane: str, rules: list[_Rule], how: How | None) -> Week:
    old = hours.weeks[hours.lane(lane)]
    working = [number for number in range(7) if old[number]]
    named = {number for rule in rules for number in rule.days}
    is_news = any(rule.times for rule in rules) or not named <= set(working)
    is_amended = len(named) <= _FEW_DAYS and is_news and lane in hours.weeks
    week: list[list[Stretch]] = [list(day) for day in old]
    cleared: Iterable[int] = ()
    if how is None and is_amended:
        cleared = {number for rule in rules for number in rule.days or working}
    elif how in (None, "only"):
        cleared = range(7)
    for number in cleared:
        week[number] = []
    for rule in rules:
        for number in rule.days or working:
            for start, end in _stretches(rule, old[number] or usual_day(old), off=how == "never"):
                parts = [(number, start, min(end, DAY)), ((number + 1) % 7, 0, end - DAY)]
                for day, opens, closes in (part for part in parts if part[1] < part[2]):
                    if how == "never":
                        week[day] = list(_less(week[day], opens, closes))
                    else:
                        week[day].append((opens, closes))
    return tuple(map(written.merged, week))


def _stretches(rule: _Rule, usual: Day, *, off: bool) -> Iterator[Stretch]:
    """A time with one end is the usual day up to it or on from it, or for `off`, all the rest."""
    if not rule.times:
        yield from [(0, DAY)] if off else usual
    for words in rule.times:
        words = re.sub(r"(?<!after)noon|midday", "12pm", words).replace("midnight", "24:00")
        part, near = "", None
        if named := re.search(rf"(?:in the |at |every )?({_PART})[,:]?", words):
            part, words = named[1].removesuffix("s"), words.replace(named[0], "").strip()
            near = _MIDDLES[part] * 60
        edge = re.fullmatch(rf"(before|until|till?)?(?:after|from)? ({CLOCK})", words)
        if words and not edge:
            words = re.sub(r"^(from|between) ", "", words)
            yield written.stretch_in(re.sub(r" ?(and|to|until|till?) ?", "-", words), near)
        elif part:
            yield _of_part(part, edge, off=off)
        elif edge:
            yield from _to_or_from(edge[2], usual, is_end=bool(edge[1]), off=off)


def _of_part(part: str, edge: re.Match[str] | None, *, off: bool) -> Stretch:
    """A part of the day, with the start or the end that was said."""
    opens, closes = written.stretch_in((_OFF_PARTS if off else _PARTS)[part])
    if edge is None:
        return opens, closes
    at = written.clock_near(edge[2], _MIDDLES[part] * 60)
    if not edge[1]:
        return at, max(closes, at + 60)
    if at <= written.DAWN and opens >= EVENING:  # "nights until 2"
        at += DAY
    return min(opens, max(at - 60, 0)), at


def _to_or_from(clock: str, usual: Day, *, is_end: bool, off: bool) -> Iterator[Stretch]:
    opens, closes = usual[0][0], usual[-1][1]
    at = written.clock_in(clock, after=opens if is_end != off else written.DAWN)
    if off:
        yield (0, at) if is_end else (at, DAY)
    elif is_end:
        yield from _less([*usual, (closes, DAY)], at, DAY)
    elif at < closes:
        yield from _less([(0, opens), *usual], 0, at)
    else:
        yield at, max(22 * 60, min(at + 60, DAY))


def _less(stretches: list[Stretch], opens: int, closes: int) -> Iterator[Stretch]:
    for start, end in stretches:
        for piece in ((start, min(end, opens)), (max(start, closes), end)):
            if piece[0] < piece[1]:
                yield piece
