"""The days on which holidays fall. Those that differ by country follow the United States."""

from datetime import date, timedelta

from assistant.tasks.months import month_end

_MON, _THU, _SUN = 0, 3, 6

_FIXED = {
    "new year": (1, 1),
    "groundhog day": (2, 2),
    "valentine's day": (2, 14),
    "women's day": (3, 8),
    "st patrick's day": (3, 17),
    "april fools' day": (4, 1),
    "earth day": (4, 22),
    "may day": (5, 1),
    "cinco de mayo": (5, 5),
    "juneteenth": (6, 19),
    "independence day": (7, 4),
    "halloween": (10, 31),
    "all saints' day": (11, 1),
    "bonfire night": (11, 5),
    "veterans day": (11, 11),
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
# The month, the weekday, its place in the month, and the days after it.
_BY_WEEKDAY = {
    "martin luther king day": (1, _MON, 3, 0),
    "presidents' day": (2, _MON, 3, 0),
    "mother's day": (5, _SUN, 2, 0),
    "memorial day": (5, _MON, -1, 0),
    "father's day": (6, _SUN, 3, 0),
    "labor day": (9, _MON, 1, 0),
    "columbus day": (10, _MON, 2, 0),
    "thanksgiving": (11, _THU, 4, 0),
    "black friday": (11, _THU, 4, 1),
    "cyber monday": (11, _THU, 4, 4),
}
_FROM_EASTER = {
    "shrove tuesday": -47,
    "ash wednesday": -46,
    "palm sunday": -7,
    "good friday": -2,
    "easter": 0,
    "easter monday": 1,
}


def nth_weekday(month: date, weekday: int, place: int) -> date:
    """The first, second... or last (-1) such weekday, counted in the month that holds `month`."""
    if place < 0:
        last = month_end(month)
        return last - timedelta((last.weekday() - weekday) % 7)
    first = month.replace(day=1)
    return first + timedelta((weekday - first.weekday()) % 7, weeks=place - 1)


def is_movable(name: str) -> bool:
    return name not in _FIXED


def holiday_in(year: int, name: str) -> date:
    if name in _FIXED:
        return date(year, *_FIXED[name])
    if name in _BY_WEEKDAY:
        month, weekday, place, later = _BY_WEEKDAY[name]
        return nth_weekday(date(year, month, 1), weekday, place) + timedelta(later)
    from dateutil.easter import easter

    return easter(year) + timedelta(_FROM_EASTER[name])
