"""The user's calendars, from files and addresses. An address is a secret and is never shown."""

import re
import time
from pathlib import Path

from msgspec import Struct

from assistant.errors import UserError
from assistant.formats.encoding import text_of
from assistant.skills import fetching
from assistant.skills.calendar.events import Agenda, Window
from assistant.text import plural
from config import settings

MAX_MEGABYTES = 50
MAX_EVENTS = 5_000  # in one window

_REMEDY = "Check TASK_AGENT_CALENDARS."


class Calendar(Struct, frozen=True):
    name: str  # safe to show
    location: str

    @property
    def url(self) -> str | None:
        url = re.sub(r"(?i)^webcals?://", "https://", self.location)
        if url.lower().startswith(("http://", "https://")):
            return url
        return None

    @property
    def version(self) -> str:
        """Changes when a file does."""
        try:
            status = Path(self.location).expanduser().stat()
        except (OSError, ValueError, RuntimeError):
            return ""
        return f"{status.st_size} {status.st_mtime_ns}"

    def read(self, window: Window) -> Agenda:
        if self.url:
            data = fetching.get(self.name, self.url, megabytes=MAX_MEGABYTES)
        else:
            data = self._file()
        try:
            # Some writers fold a long line in the middle of a character.
            return self._agenda(text_of(re.sub(rb"\r?\n (?=[\x80-\xbf])", b"", data)), window)
        except UserError as error:
            raise UserError(f"{self.name} can't be read: {error}") from None

    def _file(self) -> bytes:
        try:
            path = Path(self.location).expanduser()
            if not path.is_file():
                raise UserError(f"{self.name} was not found. {_REMEDY}")
            if path.stat().st_size > MAX_MEGABYTES * fetching.MEGABYTE:
                raise UserError(f"{self.name} is over {MAX_MEGABYTES} MB. Export fewer years.")
            return path.read_bytes()
        except (OSError, RuntimeError):
            raise UserError(f"{self.name} can't be opened. Check its permissions.") from None

    def _agenda(self, text: str, window: Window) -> Agenda:
        if re.search(r"(?im)^\W*BEGIN:VCALENDAR", text[:2_000]):
            from assistant.skills.calendar.ical import read
        elif self.url or self.location.lower().endswith(".ics"):  # a sign-in page, most likely
            raise UserError("it is not iCalendar. Export it again, or use its secret iCal address.")
        else:
            from assistant.skills.calendar.plain import read
        events, left_out = [], 0
        deadline = time.monotonic() + fetching.DEADLINE  # so that an abandoned thread ends too
        for found in read(text, window):
            if found is None:
                left_out += 1
            elif window.touches(found.start.date(), found.end.date()):
                events.append(found)
            if len(events) > MAX_EVENTS or time.monotonic() > deadline:
                raise UserError("it has too many events. Ask about fewer days.")
        return Agenda(events, left_out)


def calendars() -> list[Calendar]:
    locations = list(dict.fromkeys(settings().calendars))
    if len(locations) == 1:
        return [_calendar("Your calendar", locations[0])]
    return [_calendar(f"Calendar {number}", each) for number, each in enumerate(locations, 1)]


def gaps(outcomes: dict[str, Agenda | UserError]) -> list[str]:
    """A line for each calendar that was not read, or not all of it."""
    lines = []
    for name, outcome in outcomes.items():
        if isinstance(outcome, UserError):
            lines.append(str(outcome))
        elif outcome.left_out:
            items = plural(outcome.left_out, "item")
            lines.append(f"{name}: left out {items} with a faulty date or repeat.")
    return lines


def _calendar(name: str, location: str) -> Calendar:
    # A relative path may be an address without its scheme, so only a full one is named.
    path = Path(location)
    if path.is_absolute() or location.startswith("~"):
        name += f" ({path.name})"
    return Calendar(name, location)
