"""Stand-ins for Open-Meteo, Wikimedia and a calendar host. They refuse what those refuse."""

import json
import re
from datetime import date, timedelta
from urllib.parse import unquote

from tests.support.server import Response, Server


def _place(name, region, country, code, latitude, longitude, zone):
    names = {"name": name, "admin1": region, "country": country, "country_code": code}
    return names | {"latitude": latitude, "longitude": longitude, "timezone": zone}


PLACES = [
    _place("London", "England", "United Kingdom", "GB", 51.5, -0.13, "Europe/London"),
    _place("London", "Ontario", "Canada", "CA", 42.98, -81.23, "America/Toronto"),
    _place("San Antonio", "Texas", "United States", "US", 29.42, -98.49, "America/Chicago"),
    _place("Osaka", "Osaka", "Japan", "JP", 34.69, 135.5, "Asia/Tokyo"),
]
CURRENT = {
    "temperature_2m": 8.2,
    "apparent_temperature": 5.0,
    "relative_humidity_2m": 81,
    "weather_code": 61,
    "wind_speed_10m": 16.1,
}
DAILY = {  # today, and every later day
    "weather_code": (63, 0),
    "temperature_2m_min": (4.0, -0.3),
    "temperature_2m_max": (10.0, 6.0),
    "precipitation_probability_max": (90, 0),
}
WORDS = {
    "algorithm": [
        "",
        '<style>.x{color:red}</style>A finite list of <a href="/wiki/step">steps</a> &amp; rules.',
        "Reckoning with figures.",
    ],
    "blockchain": ["A ledger kept in linked blocks."],
    "give_up": ["To stop trying."],
    "volcano": ["A vent in a planet's crust."],
}
PAGES = {
    "Volcano": "A volcano is a break in the crust.",
    "Volcano_(disambiguation)": None,
    "Shield_volcano": "A shield volcano is low and wide.",
    "Volcano/Io": "Io has hundreds of volcanoes.",
}
_MISS = Response({"status": 404, "type": "Internal error"}, 404)


class Lookups(Server):
    """All of the services at one address.

    `faults` maps the start of a path to the Response to give there, or to "hang".
    """

    def __init__(self):
        super().__init__()
        self.today = date(2027, 1, 4)
        self.places, self.current, self.daily = list(PLACES), dict(CURRENT), dict(DAILY)
        self.words, self.pages = dict(WORDS), dict(PAGES)
        self.calendars, self.faults = {}, {}
        names = ("OPEN_METEO_URL", "OPEN_METEO_GEOCODING_URL", "WIKIPEDIA_URL", "WIKTIONARY_URL")
        self.settings = dict.fromkeys(names, self.url)

    def respond(self, request):
        path = request.path
        for start, fault in self.faults.items():
            if path.startswith(start):
                return self._hang() if fault == "hang" else fault
        if path == "/v1/search":
            return self._geocode(request.query)
        if path == "/v1/forecast":
            return self._forecast(request.query)
        if path in self.calendars:
            return Response(self.calendars[path], headers={"content-type": "text/calendar"})
        if request.headers.get("user-agent", "python-requests").startswith("python-requests"):
            return Response("Please set a user-agent and respect our robot policy", 403)
        if path == "/w/rest.php/v1/search/page":
            return self._search(request.query)
        folder, _, title = path.rpartition("/")
        if folder == "/api/rest_v1/page/definition":
            return self._definition(unquote(title))
        return self._summary(unquote(title)) if folder == "/api/rest_v1/page/summary" else _MISS

    def _hang(self):
        self.closing.wait()

    def _geocode(self, query):
        name, _, region = (part.strip().lower() for part in query["name"].partition(","))
        found = [
            place
            for place in self.places
            if len(name) > 2 and place["name"].lower().startswith(name)
            if region in ("", *(place[k].lower() for k in ("admin1", "country", "country_code")))
        ]
        results = {"results": found[: int(query.get("count", 10))]} if found else {}
        return Response(results | {"generationtime_ms": 0.8})

    def _forecast(self, query):
        current, daily = query["current"].split(","), query["daily"].split(",")
        count = int(query.get("forecast_days", 7))
        unknown = (set(current) - CURRENT.keys()) | (set(daily) - DAILY.keys())
        if unknown or count > 16 or abs(float(query["latitude"])) > 90:
            return Response({"error": True, "reason": "Invalid parameter"}, 400)

        def converted(name, value):
            if "temperature" in name and query.get("temperature_unit") == "fahrenheit":
                return value and value * 9 / 5 + 32
            return (
                value / 1.609 if "wind" in name and query.get("wind_speed_unit") == "mph" else value
            )

        days = {"time": [str(self.today + timedelta(n)) for n in range(count)]}
        for name in daily:
            days[name] = [converted(name, self.daily[name][n > 0]) for n in range(count)]
        now = {name: converted(name, self.current[name]) for name in current}
        return Response({"current": now, "daily": days})

    def _definition(self, word):
        if word not in self.words:
            return _MISS
        senses = [{"definition": text} for text in self.words[word]]
        return Response(
            {"en": [{"partOfSpeech": "Noun", "language": "English", "definitions": senses}]}
        )

    def _search(self, query):
        if len(query["q"]) > 300:
            return Response({"errorKey": "rest-search-error"}, 400)
        words = query["q"].lower().split()
        keys = [key for key in self.pages if any(word in key.lower() for word in words)]
        pages = [{"key": key, "title": key.replace("_", " "), "description": None} for key in keys]
        return Response({"pages": pages[: int(query["limit"])]})

    def _summary(self, key):
        if re.search(r"[#<>\[\]|{}]", key):
            return Response({"status": 400, "detail": "title-invalid-characters"}, 400)
        if key not in self.pages:
            return _MISS
        kind = "standard" if self.pages[key] else "disambiguation"
        return Response({"type": kind, "title": key, "extract": self.pages[key] or "May refer to:"})


def tool_result(groq):
    """What the model was last told by a tool."""
    results = (message for message in groq.chats[-1]["messages"] if message["role"] == "tool")
    return json.loads(list(results)[-1]["content"])


def replies(agent, *messages):
    return [turn["reply"] for turn in agent.chat(*messages)]
