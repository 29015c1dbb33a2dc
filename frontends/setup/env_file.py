"""The user's private .env: writing to it, and finding what overrides it."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import dotenv

import config
from assistant.errors import UserError
from frontends.setup.talk import say


def path() -> Path:
    return config.env_paths()[-1]


def save(values: Mapping[str, str]) -> None:
    """Write the settings, and name any that will have no effect."""
    write(values)
    for name, place in overridden(values):
        say(f"Note: {name} is set in {place}, which overrides this. Remove it there.")


def write(values: Mapping[str, str]) -> None:
    """Write all of the settings or none, so that a key never lies beside another's address."""
    target = path().resolve()
    try:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, ".env")
            draft.touch(mode=0o600)
            if target.exists():
                shutil.copyfile(target, draft)
            for name, text in values.items():
                if text:
                    dotenv.set_key(draft, name, text)
                elif name in config.read_env(draft):
                    dotenv.unset_key(draft, name)
            draft.replace(target)
    except OSError as error:
        raise UserError(f"{path()} can't be written: {error.strerror}.") from None
    config.reload()


def overridden(values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Those of the settings that would have no effect in this file, with the place that wins."""
    for name, text in values.items():
        winner = next(iter(config.given(name)), str(path()))
        if winner != str(path()) and config.value(name) != text:
            yield name, winner
