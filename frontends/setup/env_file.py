"""The user's private .env: writing to it, and finding what overrides it."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import dotenv
from msgspec.structs import force_setattr

import config
from assistant.errors import UserError
from frontends.setup.talk import say


def path() -> Path:
    return config.config_dir() / ".env"


def beside_app() -> Path:
    return config.APP_DIR / ".env"


def save(values: Mapping[str, str]) -> None:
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
                elif name in read(draft):
                    dotenv.unset_key(draft, name)
            draft.replace(target)
    except OSError as error:
        raise UserError(f"{path()} can't be written: {error.strerror}.") from None
    config.reload()
    for name, place in overridden(values):
        say(f"Note: {name} is set in {place}, which overrides this. Remove it there.")


def read(file: Path) -> dict[str, str]:
    values = dotenv.dotenv_values(file, interpolate=False, encoding="utf-8-sig")
    return {name: (text or "").strip() for name, text in values.items()}


def source(name: str) -> str:
    """Where a setting's value comes from."""
    for place, values in ("the environment", os.environ), (beside_app(), read(beside_app())):
        if values.get(name, "").strip() == config.value(name):
            return str(place)
    return str(path())


def overridden(values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Those of the settings that would have no effect in this file, with the place that wins."""
    for name, text in values.items():
        if config.value(name) not in ("", text) and source(name) != str(path()):
            yield name, source(name)


@contextmanager
def trying(**fields: str) -> Iterator[None]:
    """Settings as they would be, for a check before anything is saved."""
    try:
        for field, text in fields.items():
            force_setattr(config.settings(), field, text)
        yield
    finally:
        config.reload()


@contextmanager
def without_environment(names: Iterable[str]) -> Iterator[None]:
    """Settings as the files alone give them."""
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)
