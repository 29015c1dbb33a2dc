"""Open-Meteo's forecast, and its figures in words."""

from datetime import date

from msgspec import Struct

from assistant.skills.fetching import get_json
from assistant.skills.places import Place
from config import address, settings

DAYS = 16  # as far as the service looks ahead
CREDIT = "Weather data by Open-Meteo.com (https://open-meteo.com)"

_WMO_CODES = {
    **{0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "fog"},
    **{48: "freezing fog", 51: "light drizzle", 53: "drizzle", 55: "heavy drizzle"},
    **{56: "freezing drizzle", 57: "freezing drizzle", 61: "light rain", 63: "rain"},
    **{65: "heavy rain", 66: "freezing rain", 67: "freezing rain", 71: "light snow", 73: "snow"},
    **{75: "heavy snow", 77: "snow grains", 80: "light rain showers", 81: "rain showers"},
    **{82: "heavy rain showers", 85: "snow showers", 86: "heavy snow showers"},
    **{95: "thunderstorm", 96: "thunderstorm with hail", 99: "thunderstorm with hail"},
}


class _Current(Struct):
    temperature_2m: float | None = None
    apparent_temperature: float | None = None
    relative_humidity_2m: float | None = None
    weather_code: float | None = None
    wind_speed_10m: float | None = None


class _Daily(Struct):
    time: list[date]
    weather_code: list[float | None] = []
    temperature_2m_min: list[float | None] = []
    temperature_2m_max: list[float | None] = []
    precipitation_probability_max: list[float | None] = []


class _Answer(Struct):
    current: _Current
    daily: _Daily


class Forecast(Struct, frozen=True):
    now: str
    days: dict[date, str]  # from the place's own today


def forecast(place: Place) -> Forecast:
    query = {
        "latitude": str(place.latitude),
        "longitude": str(place.longitude),
        "current": ",".join(_Current.__struct_fields__),
        "daily": ",".join(_Daily.__struct_fields__[1:]),
        "timezone": "auto",
        "forecast_days": str(DAYS),
    }
    degrees, speed = "°C", "km/h"
    if settings().imperial:
        degrees, speed = "°F", "mph"
        query |= {"temperature_unit": "fahrenheit", "wind_speed_unit": "mph"}
    url = address("OPEN_METEO_URL", "https://api.open-meteo.com")
    answer = get_json("Open-Meteo", f"{url}/v1/forecast", _Answer, query)
    now, daily = answer.current, answer.daily
    current = _joined(
        _sky(now.weather_code),
        _figures(f"{{}}{degrees}", now.temperature_2m),
        _figures(f"feels like {{}}{degrees}", now.apparent_temperature),
        _figures(f"wind {{}} {speed}", now.wind_speed_10m),
        _figures("humidity {}%", now.relative_humidity_2m),
    )
    days = dict(_day(daily, at, degrees) for at in range(len(daily.time[:DAYS])))
    return Forecast(current, days)


def _day(daily: _Daily, at: int, degrees: str) -> tuple[date, str]:
    def of(values: list[float | None]) -> float | None:
        if at < len(values):
            return values[at]
        return None

    sky = _sky(of(daily.weather_code))
    falling = "rain"
    if "snow" in sky:
        falling = "snow"
    return daily.time[at], _joined(
        sky,
        _figures(
            f"{{}} to {{}}{degrees}", of(daily.temperature_2m_min), of(daily.temperature_2m_max)
        ),
        # A dry day must not say "rain": people and models both skim.
        _figures(f"{{}}% chance of {falling}", of(daily.precipitation_probability_max) or None),
    )


def _sky(code: float | None) -> str:
    if code is None:
        return ""
    return _WMO_CODES.get(int(code), f"weather code {code:g}")


def _figures(template: str, *figures: float | None) -> str:
    """Nothing, if the service left a figure out."""
    known = [round(figure) for figure in figures if figure is not None]
    if len(known) == len(figures):
        return template.format(*known)
    return ""


def _joined(*facts: str) -> str:
    return ", ".join(filter(None, facts)) or "no figures"
