"""The weather anywhere, now and in the coming days."""

import re
from datetime import date, datetime

from assistant.errors import UserError
from assistant.language import slots
from assistant.language.dates import read_period
from assistant.skills.places import find_place, place_name
from assistant.skills.question_openings import ASK, TELL_ME
from assistant.tasks.wording import day_words
from assistant.text import clip
from assistant.toolkit import Context, Filling, Text, Unsure, tool
from config import settings

USUAL_DAYS = 4

_ASK = f"({ASK}|tell me about|hows|how is|what are)"
_WEATHER = "(weather [forecast|report|conditions|outlook]|forecast|[high|low] temperature|temp)"
_THE_WEATHER = f"[the|a] [current|local|todays] {_WEATHER}"
_FALLING = "(rain|snow|hail|freeze)"
_SKY = "(raining|snowing|rainy|sunny|cloudy|windy|foggy|stormy|cold|hot|warm|freezing)"
_WILL_IT = "(will it|is it (going|supposed) to|is it gonna)"
_LIKE = "[going to be] [looking] [like]"
_REST = "[<city:where_and_when>]"


def _where_and_when(text: str, context: Context) -> dict[str, str] | None:
    """The end of a question: a place, a day, both in either order, or only "right now"."""
    filler = r"(?i)\b(right now|now|outside|out there|here|currently|at the moment|like)\b"
    words = re.sub(filler, " ", text.rstrip(".?!")).split()
    if len(words) > 12:
        return None
    for cut in range(len(words) + 1):
        for day, place in ((words[cut:], words[:cut]), (words[:cut], words[cut:])):
            where, when = _city(place, context), _period(day, context)
            if where is not None and when is not None:
                return where | when
    return None


def _city(words: list[str], context: Context) -> dict[str, str] | None:
    if not words:
        return {}
    if words[0].lower() not in ("in", "for", "at", "near"):
        return None
    if name := place_name(" ".join(words[1:]), context):
        return {"city": name}
    return None


def _period(words: list[str], context: Context) -> dict[str, str] | None:
    if not words:
        return {}
    day = slots.period(" ".join(words), context)
    if day:
        return {"day": day}
    return None


def _bare_place(text: str, context: Context) -> Filling:
    """A place with no "in": "London weather" is one, but "nice weather" is small talk."""
    name = place_name(text, context)
    if not name:
        return None
    if name.istitle() and " " not in name:
        return {"city": name}
    return Unsure(name)


def _after_weather(text: str, context: Context) -> Filling:
    found = _where_and_when(f"in {text}", context)
    if found and not text[0].isupper():
        return Unsure(found)
    return found


@tool(
    f"[{_ASK}] {_THE_WEATHER} {_LIKE} {_REST}",
    f"[{_ASK}] tomorrows {_WEATHER} {_LIKE} {_REST} -> day=tomorrow",
    f"[{_ASK}] [the] (this weeks|weekly|7day|7 day) {_WEATHER} {_REST} -> day=next 6 days",
    f"[{_ASK}] [the|this] (weekend|weekends) {_WEATHER} {_REST} -> day=this weekend",
    f"(what|how) (will|does) {_THE_WEATHER} (be|look) [like] {_REST}",
    f"what will be {_THE_WEATHER} {_REST}",
    f"{TELL_ME} (what|how) {_THE_WEATHER} (is|will be) {_REST}",
    f"({_WILL_IT} ({_FALLING}|be {_SKY})|is it {_SKY}) {_REST}",
    f"how (hot|cold|warm|windy) (is it [going to be]|will it (be|get)) {_REST}",
    f"(whats|what is|what are) the (chance|chances) of {_FALLING} {_REST}",
    f"(do|will) i need (an|my) umbrella {_REST}",
    f"[{_ASK}] [the] <city:bare_place> weather [like|forecast]",
    "weather <city:after_weather>",
    examples=("what's the weather like in London?", "will it rain tomorrow?"),
    readers={
        "where_and_when": _where_and_when,
        "bare_place": _bare_place,
        "after_weather": _after_weather,
    },
    cues=r"weather|forecast|temperature|rain(s|y|ing)?\b|snow|humid|sunny|windy"
    r"|how (hot|cold|warm)",
    sends=("city",),
)
def check_weather(now: datetime, city: str | None = None, day: str | None = None) -> Text:
    """Weather now and ahead; the user's city by default."""
    from assistant.skills.weather.forecast import CREDIT, forecast

    city = city or settings().city
    if not city:
        raise UserError('Name the place, as in "weather in London", or set TASK_AGENT_CITY.')
    place = find_place(city)
    coming = forecast(place)
    today = min(coming.days, default=now.date())
    there = datetime.combine(today, now.timetz())  # it may already be tomorrow there
    days = list(coming.days)[:USUAL_DAYS]
    if day:
        days = _chosen(list(coming.days), day, there)
    lines = []
    if not day or today in days:
        lines.append(f"Now: {coming.now}")
    for each in days:
        label = "Today"
        if each != today:
            label = day_words(each, today)
        lines.append(f"{label}: {coming.days[each]}")
    # The geocoder's names are other people's text, so the model gets only the country's code.
    heading = f"Weather in {clip(city, 60)} ({place.country_code[:2] or '?'})"
    return Text(
        "\n".join([f"Weather in {place.label}", *lines, CREDIT]), "\n".join([heading, *lines])
    )


def _chosen(days: list[date], period: str, now: datetime) -> list[date]:
    first, last = read_period(period, now)
    if chosen := [day for day in days if first <= day <= last]:
        return chosen
    end = day_words(max(days, default=now.date()), now.date())
    raise UserError(f"The forecast runs from today to {end}. Ask about one of those days.")
