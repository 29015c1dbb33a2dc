"""Writing settings to a .env file."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import dotenv

import config
from assistant.errors import UserError
from assistant.storage import files


def write(values: Mapping[str, str], path: Path) -> None:
    """Write all of the settings or none, so that a key never lies beside another's address."""
    target = path.resolve()
    try:
        files.make_folder(target.parent)
        _rewrite(target, values)
    except OSError as error:
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
    config.reload()


def _rewrite(target: Path, values: Mapping[str, str]) -> None:
    draft = target.with_name(f"{target.name}.{os.getpid()}.part")
    draft.touch(mode=0o600, exist_ok=False)
    try:
        if target.exists():
            shutil.copyfile(target, draft)
        for name, text in values.items():
            if text:
                dotenv.set_key(draft, name, text)
            elif name in config.read_env(draft):
                dotenv.unset_key(draft, name)
        files.replace(target, by=draft)
    finally:
        files.delete(draft)
