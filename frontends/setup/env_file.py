"""The user's private .env: writing to it, and finding what overrides it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import config
from assistant.storage import env_file
from frontends.setup.talk import say


def path() -> Path:
    return config.env_paths()[-1]


def save(values: Mapping[str, str]) -> None:
    """Write the settings, and name any that will have no effect."""
    write(values)
    for name, place in overridden(values):
        say(f"Note: {name} is set in {place}, which overrides this. Remove it there.")


def write(values: Mapping[str, str]) -> None:
    env_file.write(values, path())


def overridden(values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Those of the settings that would have no effect in this file, with the place that wins."""
    for name, text in values.items():
        winner = next(iter(config.given(name)), str(path()))
        if winner != str(path()) and config.value(name) != text:
            yield name, winner
