"""The user's locale, and the customs that it stands for where no setting says otherwise."""

import os
import sys

_MONTH_FIRST = {"", "US", "CA", "PH", "CN", "JP", "KR", "TW", "HU"}
_TWELVE_HOUR = set("US CA AU NZ PH IN PK BD EG SG HK".split())
_IMPERIAL = {"US", "LR", "MM"}


def country() -> str:
    """Its code, or "" if the locale names none."""
    return _locale().partition("_")[2]


def is_day_first() -> bool:
    return country() not in _MONTH_FIRST


def is_twelve_hour() -> bool:
    return country() in _TWELVE_HOUR and not _locale().lower().startswith("fr")  # as in Quebec


def is_imperial() -> bool:
    return country() in _IMPERIAL


def _locale() -> str:
    """The user's locale, by its name, since it need not be installed."""
    name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or os.environ.get("LANG")
    return (name or _windows_locale()).partition(".")[0].partition("@")[0]


def _windows_locale() -> str:
    """As in "en_CA". Python's own name for that is "English_Canada", which has no country code."""
    if sys.platform != "win32":
        return ""
    import ctypes

    name = ctypes.create_unicode_buffer(85)  # the longest that Windows allows
    ctypes.windll.kernel32.GetUserDefaultLocaleName(name, len(name))
    language, *rest = name.value.partition("_")[0].split("-")  # "zh-Hans-CN", "de-DE_phoneb"
    return f"{language}_{rest[-1]}" if rest else language
