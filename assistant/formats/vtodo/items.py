"""An item: a calendar that holds one task, with the zones that it needs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.formats.contentlines import Component, Property, escaped
from assistant.formats.ical_times import Times, description_of, is_date, stamp
from assistant.formats.vtodo import exceptions
from assistant.formats.vtodo import todo as todos
from assistant.formats.vtodo.own import OURS
from assistant.formats.vtodo.todo import Todo
from assistant.formats.zones import zone_named
from config import VERSION

_SERIES = f"{OURS}SERIES"


def read(item: Component, now: datetime) -> Todo:
    """The item's task; of a repeat, its first open occurrence. Raises UserError if it has none.

    A title or notes past our limits are cut, and a rule that can't be followed reads as no repeat.
    Both stay in the item.
    """
    item = split(item, now)[0]
    with _readable():
        return todos.read(_main(item), _times(item, now))


def write(item: Component, todo: Todo, now: datetime) -> bool:
    """Edit the item to say what `todo` does, and tell whether that changed it."""
    with _readable():
        changed = todos.edit(_main(item), todo, _times(item, now))
    if changed:
        _describe_zones(item)
    return changed


def new_item(todo: Todo, now: datetime) -> Component:
    item = calendar([todos.new(todo, Times(now))])
    _describe_zones(item)
    return item


def split(item: Component, now: datetime) -> list[Component]:
    """Items of one VTODO each: the series, and then each occurrence that was done or changed.

    Thunderbird and Nextcloud keep those in the series' item, which other apps can't read.
    """
    components = item.inside("VTODO")
    if len(components) < 2:
        return [item]
    with _readable():
        separate = separated([each.copy() for each in components], _times(item, now))
    items = []
    for component in separate:
        one = item.copy()
        one.parts = [*(part for part in one.parts if part.name != "VTODO"), component]
        _describe_zones(one)
        items.append(one)
    return items


def separated(components: list[Component], times: Times) -> list[Component]:
    """The VTODOs of one UID, each edited to stand alone. The series comes first."""
    series = [each for each in components if "RECURRENCE-ID" not in each.properties]
    occurrences = [each for each in components if "RECURRENCE-ID" in each.properties]
    for occurrence in occurrences:
        (replaced, *_) = occurrence.properties.pop("RECURRENCE-ID")
        uid = occurrence.text("UID")
        name = f"{uid}/{replaced.value.strip()}"
        occurrence.put("UID", Property(escaped(name)))
        occurrence.put("RRULE")
        for main in series:
            main.put("EXDATE", *main.all("EXDATE"), _as_exception(replaced, times))
        occurrence.put(_SERIES)
        if series and todos.status_of(occurrence) != "pending":  # a series has one open task
            occurrence.put(_SERIES, Property(escaped(series[0].text(_SERIES) or uid)))
    for main in series:
        task = todos.read(main, times).task
        if occurrences and task.repeat:
            # Onto the first occurrence that is left.
            todos.reschedule(main, task, exceptions.read(main, times), times)
    return [*series, *occurrences]


def calendar(parts: Iterable[Component] = ()) -> Component:
    header = {"VERSION": "2.0", "PRODID": f"-//Task Agent//{VERSION}//EN"}
    properties = {name: [Property(value)] for name, value in header.items()}
    return Component("VCALENDAR", properties, list(parts))


def _as_exception(replaced: Property, times: Times) -> Property:
    """Without parameters such as RANGE, which EXDATE can't have."""
    if is_date(replaced):
        return replace(replaced, parameters=";VALUE=DATE")
    moment = times.moment(replaced)
    if moment.tzinfo:
        return Property(stamp(moment))
    return Property(replaced.value)


def _main(item: Component) -> Component:
    components = item.inside("VTODO")
    if not components:
        raise UserError("it holds no task.")
    return min(components, key=lambda each: "RECURRENCE-ID" in each.properties)


def _times(item: Component, now: datetime) -> Times:
    times = Times(now)
    times.writer = item.text("PRODID")
    for described in item.inside("VTIMEZONE"):
        times.learn(described)
    return times


def _describe_zones(item: Component) -> None:
    described = {part.text("TZID") for part in item.inside("VTIMEZONE")}
    named = {due.parameter("TZID") for due in _main(item).all("DUE")}
    for name in named - described:
        if name and zone_named(name):
            item.parts.insert(0, description_of(name).copy())


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise UserError(f"a date in it can't be read ({error}).") from None
