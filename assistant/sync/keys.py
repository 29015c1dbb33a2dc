"""Keys that another app put into a task. They are never stored here, and never lost there."""

import re
from collections.abc import Iterator

from assistant.formats.contentlines import Component, Property, escaped, unescaped
from assistant.formats.vtodo.own import OURS
from assistant.tasks.identity import keyless
from config import redact

_MARK = "[secret]"

_FOLD = re.compile(r"\n[ \t]")
_NAMES = ("UID", "RELATED-TO", f"{OURS}SERIES")  # which have to stay apart, and to match each other


def may_hold_one(text: str) -> bool:
    whole = _plain(text)
    return redact(whole) != whole


def were_taken_from(text: str) -> bool:
    return _MARK in _plain(text)


def without(item: Component) -> Component:
    item = item.copy()
    for component in _within(item):
        for name, found in component.properties.items():
            if name in _NAMES:
                found[:] = map(_renamed, found)
            else:
                found[:] = map(_redacted, found)
    return item


def put_back(edited: Component, original: Component) -> None:
    """Give an edit of `without(original)` the keys that were taken out, wherever they still are."""
    held: dict[str, list[Property]] = {}
    for component in _within(original):
        for name, found in component.properties.items():
            held.setdefault(name, []).extend(each for each in found if _redacted(each) != each)
    for component in _within(edited):
        for name, found in component.properties.items():
            if name in _NAMES:
                real = {_renamed(each).text: each.value for each in held.get(name, ())}
                found[:] = [Property(real.get(x.text, x.value), x.parameters) for x in found]
            elif held.get(name):
                found[:] = [_restored(each, held[name]) for each in found]


def _plain(text: str) -> str:
    return unescaped(_FOLD.sub("", text.replace("\r", "")))


def _renamed(given: Property) -> Property:
    name = keyless(given.text)
    if name == given.text:
        name = given.value  # with its escapes
    return Property(name, redact(given.parameters))


def _redacted(given: Property) -> Property:
    text = redact(given.text)
    if text == given.text:
        return Property(given.value, redact(given.parameters))
    plain = redact(given.value)  # which leaves a list a list, unless the key has an escape in it
    if unescaped(plain) != text:
        plain = escaped(text)
    return Property(plain, redact(given.parameters))


def _restored(edited: Property, originals: list[Property]) -> Property:
    for place, original in enumerate(originals):
        if _redacted(original) == edited:
            return originals.pop(place)
    first, *rest = edited.value.split(_MARK)
    keys = (key for original in originals[:1] for key in _keys_in(original))
    pieces = [first]
    for after in rest:
        pieces += [next(keys, _MARK), after]
    return Property("".join(pieces), edited.parameters)


def _keys_in(original: Property) -> list[str]:
    """What stands at each mark, in order."""
    text, keys = original.text, []
    first, *rest = redact(text).split(_MARK)
    start = len(first)
    for place, after in enumerate(rest, 1):
        end = text.find(after, start + 1)
        if place == len(rest):
            end = len(text) - len(after)
        keys.append(escaped(text[start:end]))
        start = end + len(after)
    return keys


def _within(component: Component) -> Iterator[Component]:
    yield component
    for part in component.parts:
        yield from _within(part)
