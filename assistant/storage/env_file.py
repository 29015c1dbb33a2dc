"""Writing settings to a .env file."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import dotenv

import config
from assistant.errors import UserError


def write(values: Mapping[str, str], path: Path) -> None:
    """Write all of the settings or none, so that a key never lies beside another's address."""
    target = path.resolve()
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
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
    config.reload()
