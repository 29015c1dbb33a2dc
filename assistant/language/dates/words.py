"""The words that dates are made of. A word can have several meanings, each under a slot's name."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


def _table(rows: dict[T, str]) -> dict[str, T]:
    """Each spelling with its value. An underscore joins the words of one spelling."""
    return {word: value for value, words in rows.items() for word in words.split()}


def _numbered(names: str, start: int, step: int = 1) -> dict[str, int]:
    return _table({start + n * step: words for n, words in enumerate(names.split(","))})


def _slips(word: str) -> Iterator[str]:
    """A word with one letter dropped, doubled, or swapped with the one before it."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail
        yield head + letter + letter + tail
        yield head[:-1] + letter + head[-1] + tail


def _with_slips(table: dict[str, int], words: str) -> dict[str, int]:
    return {slip: table[word] for word in words.split() for slip in _slips(word)} | table


_DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_WEEKDAYS = _with_slips(
    _numbered(
        "monday mon munday, tuesday tue tues,"
        "wednesday wed weds wensday wendsday wedensday, thursday thu thur thurs thirsday,"
        "friday fri fryday, saturday sat saterday, sunday sun",
        0,
    ),
    _DAY_NAMES,
)
_MONTHS = _with_slips(
    _numbered(
        "january jan janurary, february feb feburary, march mar, april apr, may, june jun,"
        "july jul, august aug, september sep sept septemeber, october oct,"
        "november nov novemeber, december dec decemeber",
        1,
    ),
    "january february august september october november december",
)
_NEAR = _with_slips(
    _table(
        {
            -1: "yesterday",
            0: "today tdy",
            1: "tomorrow tmr tmrw tmw tmrow tomoz tommorow tomoro tomrw tommorro tomarrow "
            "tommrow tmoro tmro to_morrow",
        }
    ),
    "tomorrow yesterday",
)
_TENS = _numbered("twenty, thirty, forty fourty, fifty, sixty, seventy, eighty, ninety", 20, 10)
_SMALL = _numbered(
    "one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen,"
    "fourteen, fifteen, sixteen, seventeen, eighteen, nineteen",
    1,
)
_SMALL_ORDINALS = _numbered(
    "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth,"
    "thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth",
    1,
)


def _after_tens(units: dict[str, int]) -> dict[str, int]:
    digits = [(unit, n) for unit, n in units.items() if n < 10]
    return {f"{ten}_{unit}": tens + n for ten, tens in _TENS.items() for unit, n in digits}


CARDINALS = _SMALL | _TENS | _after_tens(_SMALL)
ORDINALS = _SMALL_ORDINALS | _after_tens(_SMALL_ORDINALS) | {"thirtieth": 30}

_HOLIDAYS = {
    "new year": "new_year new_years new_year_day new_years_day",
    "new year's eve": "new_years_eve new_year_eve nye hogmanay",
    "martin luther king day": "mlk_day martin_luther_king_day martin_luther_king_jr_day",
    "groundhog day": "groundhog_day",
    "valentine's day": "valentine's valentines valentines_day valentine_day st_valentines_day "
    "saint_valentines_day",
    "presidents' day": "presidents_day",
    "st patrick's day": "st_patricks_day saint_patricks_day st_patrick_day st_paddys_day",
    "april fools' day": "april_fools april_fools_day",
    "earth day": "earth_day",
    "women's day": "womens_day international_womens_day",
    "all saints' day": "all_saints_day",
    "may day": "may_day international_labour_day international_workers_day workers_day",
    "cinco de mayo": "cinco_de_mayo",
    "mother's day": "mothers_day mother_day",
    "mothering sunday": "mothering_sunday",
    "memorial day": "memorial_day",
    "father's day": "fathers_day father_day",
    "juneteenth": "juneteenth",
    "independence day": "independence_day",
    "labor day": "labor_day labour_day",
    "australia day": "australia_day",
    "anzac day": "anzac_day",
    "canada day": "canada_day",
    "columbus day": "columbus_day",
    "halloween": "halloween",
    "bonfire night": "bonfire_night guy_fawkes_night",
    "veterans day": "veterans_day remembrance_day",
    "thanksgiving": "thanksgiving thanksgiving_day thanks_giving",
    "black friday": "black_friday",
    "cyber monday": "cyber_monday",
    "christmas eve": "christmas_eve xmas_eve",
    "christmas": "christmas christmas_day xmas xmas_day",
    "boxing day": "boxing_day",
    "shrove tuesday": "shrove_tuesday pancake_day mardi_gras",
    "ash wednesday": "ash_wednesday",
    "palm sunday": "palm_sunday",
    "good friday": "good_friday",
    "easter": "easter easter_day easter_sunday",
    "easter monday": "easter_monday",
}
# People write EST all year round, so an abbreviation means its region's clock.
_ZONES = {
    "UTC": "utc gmt zulu",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/London": "bst",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}
# Places that the zone database does not name, or names in two words.
PLACES = _table(
    {
        "America/New_York": "new_york ny nyc boston east_coast",
        "America/Denver": "mountain",
        "America/Los_Angeles": "los_angeles la san_francisco seattle california west_coast",
        "Europe/London": "uk british",
        "Europe/Paris": "central_european",
        "Asia/Kolkata": "india delhi mumbai",
        "Asia/Shanghai": "china beijing",
        "Asia/Hong_Kong": "hong_kong",
        "Asia/Tokyo": "japan",
    }
)

MEANINGS: dict[str, Mapping[str, object]] = {
    "weekday": _WEEKDAYS,
    # These cannot be mistaken for other words, as "sat" and "sun" can.
    "dayname": {w: n for w, n in _WEEKDAYS.items() if w not in ("mon", "wed", "sat", "sun")},
    "plural": {f"{w}s": n for w, n in _WEEKDAYS.items() if w.endswith("day")},
    "day_set": _table({(0, 1, 2, 3, 4): "m_f", (0, 2, 4): "mwf", (1, 3): "tth tuth"}),
    "month": _MONTHS,
    "near": _NEAR,
    "which": _table({-1: "last previous", 0: "this current", 1: "next nxt following"}),
    "side": _table({-1: "before prior_to", 1: "after"}),
    "quarter_number": {f"q_{n}": n for n in range(1, 5)},
    "end_of": {"eow": "week", "eom": "month", "eoq": "quarter", "eoy": "year"},
    "start_of": {"sow": "week", "som": "month", "soq": "quarter", "soy": "year"},
    "place": _table({-1: "last final"}) | {w: n for w, n in ORDINALS.items() if n <= 5},
    "count": _table({1: "a an", 2: "a_couple a_couple_of couple couple_of"}),
    "unit": _table(
        {
            "second": "second seconds sec secs",
            "minute": "minute minutes min mins m",
            "hour": "hour hours hr hrs h hour's hours'",
            "day": "day days d days'",
            "workday": "workday workdays weekday weekdays work_day work_days week_day week_days "
            "working_day working_days business_day business_days",
            "week": "week weeks wk wks w week's weeks'",
            "fortnight": "fortnight fortnights",
            "month": "month months mo mos mth mths month's months'",
            "quarter": "quarter quarters qtr",
            "year": "year years yr yrs y",
        }
    ),
    "often": _table(
        {
            ("hour", 1): "hourly",
            ("day", 1): "daily everyday",
            ("week", 1): "weekly",
            ("week", 2): "biweekly bi_weekly fortnightly",
            ("month", 1): "monthly",
            ("month", 2): "bimonthly bi_monthly",
            ("month", 3): "quarterly",
            ("month", 6): "semiannual semiannually semi_annually half_yearly",
            ("year", 1): "yearly annually",
        }
    ),
    "multiple": {"twice": 2, "thrice": 3},
    "half": _table({"am": "am a.m a.m. a_m", "pm": "pm p.m p.m. p_m"}),
    "letter": {"a": "am", "p": "pm"},
    "sign": {"+": 1, "-": -1},
    "part": _table(
        {
            "morning": "morning morn",
            "afternoon": "afternoon arvo",
            "evening": "evening eve",
            "night": "night nite",
        }
    ),
    "shade": {word: word for word in ("early", "mid", "late")},
    "parts": {f"{part}s": part for part in ("morning", "afternoon", "evening", "night")},
    "named": _table({12: "noon noonish midday mid_day", 24: "midnight mid_night"}),
    "meal": _table({8: "breakfast", 12: "lunch", 18: "dinner supper", 22: "bed"}),
    "mealtime": _table(
        {
            8: "breakfast_time",
            12: "lunchtime lunch_time",
            18: "dinnertime dinner_time suppertime",
            22: "bedtime bed_time",
        }
    ),
    "oclock": _table({True: "oclock o'clock o_clock"}),
    "holiday": _table(_HOLIDAYS),
    "zone": _table(_ZONES),
    "city": PLACES,
}

# No noun begins with these, so a phrase that stands before one is not describing a thing.
BREAKS = frozenset(
    "to that about and or but with at in on by for from if when so then because please i re "
    "after before until starting every instead too again not".split()
)

# Spellings of several words, and the words that can begin one.
COMPOUNDS = {w for table in (CARDINALS, ORDINALS, *MEANINGS.values()) for w in table if "_" in w}
OPENERS = {compound.partition("_")[0] for compound in COMPOUNDS}
