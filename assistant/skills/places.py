"""Places by name: which words can be one, and where it is, from Open-Meteo's geocoder."""

import re

from msgspec import Struct

from assistant.errors import UserError
from assistant.language.context import Context
from assistant.language.dates import find_dates
from assistant.language.sentences import plain
from assistant.skills.fetching import get_json
from assistant.text import clip, one_line, unquote
from config import address

# Words which show that a name has run on into the rest of a sentence, or is no town at all.
_NOT_IN_NAMES = frozenset(
    "a an about and or but if then so to for with at in when is it its i me my our your this "
    "that there be add remind task tasks list oven fridge freezer house room office car kitchen "
    "here general celsius fahrenheit format".split()
)
_COUNTRY_CODES = {"uk": "GB", "usa": "US", "uae": "AE"}


class Place(Struct, frozen=True):
    name: str
    latitude: float
    longitude: float
    timezone: str = ""
    admin1: str = ""
    country: str = ""
    country_code: str = ""

    @property
    def label(self) -> str:
        """With region and country, since the biggest namesake may not be the one meant."""
        parts = dict.fromkeys(filter(None, (self.name, self.admin1, self.country)))
        return clip(one_line(", ".join(parts)), 80)


class _Found(Struct):
    results: list[Place] = []


def place_name(text: str, context: Context) -> str | None:
    """A slot's reader for words that may be a place, and nothing more."""
    name = unquote(text.rstrip(".?!,"))
    words = name.split()
    ends_sentence = re.search(r"[^\w\s,.'’/+:-]|\w{3}[.:] ", name)
    if not 0 < len(words) <= 5 or ends_sentence or _NOT_IN_NAMES & set(map(plain, words)):
        return None
    if find_dates(name, context.now):
        return None
    return name


def find_place(name: str) -> Place:
    url = address("OPEN_METEO_GEOCODING_URL", "https://geocoding-api.open-meteo.com")
    for spelling in _spellings(clip(one_line(name), 100)):
        query = {"name": spelling, "count": "1", "language": "en"}
        if found := get_json("Open-Meteo", f"{url}/v1/search", _Found, query).results:
            return found[0]
    raise UserError(
        f'I found no place called "{clip(name, 60)}". Check the spelling, or try a nearby city.'
    )


def _spellings(name: str) -> list[str]:
    """The geocoder knows "Paris, Texas" and "London, GB", but not "Paris Texas" or "London, UK"."""
    separator = " "
    if "," in name:
        separator = ","
    town, _, region = name.rpartition(separator)
    qualified = f"{town}, {_COUNTRY_CODES.get(region.strip().lower(), region.strip())}"
    if not town:
        return [name]
    if "," in name:
        return [qualified]
    return [name, qualified]
