"""The days on which holidays fall, in the country of the user's locale."""

from datetime import date, timedelta

from msgspec import Struct

from assistant.language.dates.grammar import DateError
from assistant.tasks.months import month_end
from assistant.tasks.rule import LAST, Frequency, Rule, Weekday
from config import settings

_MON, _THU, _SUN = 0, 3, 6
_ORTHODOX = frozenset("BG BY CY GE GR MD MK RO RS RU UA".split())


class _Fixed(Struct, frozen=True):
    month: int
    day: int


class _ByWeekday(Struct, frozen=True):
    month: int
    weekday: int
    place: int
    days_later: int = 0


class _FromEaster(Struct, frozen=True):
    days_later: int


_Holiday = _Fixed | _ByWeekday | _FromEaster

_EVERYWHERE: dict[str, _Holiday] = {
    "new year": _Fixed(1, 1),
    "australia day": _Fixed(1, 26),
    "groundhog day": _Fixed(2, 2),
    "valentine's day": _Fixed(2, 14),
    "women's day": _Fixed(3, 8),
    "st patrick's day": _Fixed(3, 17),
    "april fools' day": _Fixed(4, 1),
    "earth day": _Fixed(4, 22),
    "anzac day": _Fixed(4, 25),
    "may day": _Fixed(5, 1),
    "cinco de mayo": _Fixed(5, 5),
    "juneteenth": _Fixed(6, 19),
    "canada day": _Fixed(7, 1),
    "halloween": _Fixed(10, 31),
    "all saints' day": _Fixed(11, 1),
    "bonfire night": _Fixed(11, 5),
    "veterans day": _Fixed(11, 11),
    "christmas eve": _Fixed(12, 24),
    "christmas": _Fixed(12, 25),
    "boxing day": _Fixed(12, 26),
    "new year's eve": _Fixed(12, 31),
    "martin luther king day": _ByWeekday(1, _MON, 3),
    "presidents' day": _ByWeekday(2, _MON, 3),
    "memorial day": _ByWeekday(5, _MON, LAST),
    "columbus day": _ByWeekday(10, _MON, 2),
    "thanksgiving": _ByWeekday(11, _THU, 4),
    "black friday": _ByWeekday(11, _THU, 4, days_later=1),
    "cyber monday": _ByWeekday(11, _THU, 4, days_later=4),
    "shrove tuesday": _FromEaster(-47),
    "ash wednesday": _FromEaster(-46),
    "mothering sunday": _FromEaster(-21),
    "palm sunday": _FromEaster(-7),
    "good friday": _FromEaster(-2),
    "easter": _FromEaster(0),
    "easter monday": _FromEaster(1),
}
# A holiday that is only here is refused in the countries that are not listed.
_BY_COUNTRY: dict[str, dict[str, _Holiday]] = {
    "mother's day": {
        "US CA AU NZ IN ZA SG PH HK DE AT CH NL IT DK FI BR JP": _ByWeekday(5, _SUN, 2),
        "GB IE": _FromEaster(-21),
        "ES PT": _ByWeekday(5, _SUN, 1),
        "MX": _Fixed(5, 10),
    },
    "father's day": {
        "US CA GB IE IN ZA SG PH HK FR NL MX JP": _ByWeekday(6, _SUN, 3),
        "AU NZ": _ByWeekday(9, _SUN, 1),
        "ES PT IT": _Fixed(3, 19),
        "DE": _FromEaster(39),
    },
    "labor day": {
        "US CA": _ByWeekday(9, _MON, 1),
        "NZ": _ByWeekday(10, _MON, 4),
        "IN ZA SG PH HK DE AT FR ES PT IT BR MX": _Fixed(5, 1),
    },
    "independence day": {
        "US": _Fixed(7, 4),
        "IN": _Fixed(8, 15),
        "PH": _Fixed(6, 12),
        "MX": _Fixed(9, 16),
        "BR": _Fixed(9, 7),
    },
    "thanksgiving": {"CA": _ByWeekday(10, _MON, 2)},
    "women's day": {"ZA": _Fixed(8, 9)},
}


def _country() -> str:
    """A locale that names no country, such as C, gets the holidays of the United States."""
    return settings().country or "US"


def nth_weekday(month: date, weekday: int, place: int) -> date:
    """The first, second... or last (-1) such weekday, counted in the month that holds `month`."""
    if place < 0:
        last = month_end(month)
        return last - timedelta((last.weekday() - weekday) % 7)
    first = month.replace(day=1)
    return first + timedelta((weekday - first.weekday()) % 7, weeks=place - 1)


def holiday_in(year: int, name: str) -> date:
    holiday = _holiday(name)
    if isinstance(holiday, _Fixed):
        return date(year, holiday.month, holiday.day)
    if isinstance(holiday, _ByWeekday):
        day = nth_weekday(date(year, holiday.month, 1), holiday.weekday, holiday.place)
        return day + timedelta(holiday.days_later)
    from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter

    sunday = easter(year, EASTER_ORTHODOX if _country() in _ORTHODOX else EASTER_WESTERN)
    return sunday + timedelta(holiday.days_later)


def is_movable(name: str) -> bool:
    return not isinstance(_holiday(name), _Fixed)


def holiday_rule(name: str) -> Rule | None:
    """The rule that gives a holiday each year. None can follow Easter."""
    holiday = _holiday(name)
    if isinstance(holiday, _Fixed):
        return Rule(Frequency.YEARLY, months=(holiday.month,), month_days=(holiday.day,))
    if isinstance(holiday, _ByWeekday) and not holiday.days_later:
        weekday = Weekday(holiday.weekday, holiday.place)
        return Rule(Frequency.YEARLY, months=(holiday.month,), weekdays=(weekday,))
    return None


def _holiday(name: str) -> _Holiday:
    for countries, holiday in _BY_COUNTRY.get(name, {}).items():
        if _country() in countries.split():
            return holiday
    if name not in _EVERYWHERE:
        raise DateError("that holiday differs from country to country, so give its date")
    return _EVERYWHERE[name]
