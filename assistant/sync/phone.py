"""Which machine talks to Telegram. Two would double each reminder and share out the messages.

Setup names one in the main list's note. The others leave word of that for `config`, and so count
as not paired. Until it has, they take `turns`.
"""

import os
import platform
import re
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path

import config
from assistant.errors import UserError
from assistant.storage import files
from config import settings

NOBODY = ""
UNNAMED = "another computer"  # the user has said so here, and no machine has taken it on


def chat() -> str:
    """The chat's name in the note. Two people who share a list each have their own phone."""
    return blake2b(settings().telegram_chat.encode(), digest_size=4).hexdigest()


def follow(phones: Mapping[str, str]) -> None:
    if settings().telegram_chat:
        talker = phones.get(chat())
    else:
        talker = next(filter(None, phones.values()), None)
    if talker is None and settings().phone_at == UNNAMED:
        return
    if talker is not None and own_name() not in ("", talker):  # it is no longer the one
        files.delete(_name_path())
    if not talker or talker == own_name():
        hand_to(NOBODY)
    else:
        hand_to(_plain(talker.rpartition(" ")[0]) or UNNAMED)


def hand_to(machine: str) -> None:
    """Leave the phone to another machine, or with NOBODY, to none but this one."""
    if machine != settings().phone_at:
        _write(config.phone_path(), machine)
        config.reload()


def is_ours(talker: str | None) -> bool:
    return bool(talker) and talker == own_name()


def is_here() -> bool:
    """Whether setup has named this machine, so that no other sends reminders."""
    return settings().paired and bool(own_name())


def new_name() -> str:
    """Made afresh each time, since another machine's settings may have been copied here."""
    name = f"{_plain(platform.node())} {os.urandom(4).hex()}"
    _write(_name_path(), name)
    return name


def own_name() -> str:
    if not _name_path().is_file():
        return ""
    return _name_path().read_text("utf-8")


def _name_path() -> Path:
    return config.config_dir() / "machine"


def _plain(name: str) -> str:
    return re.sub(r"[^\w.-]", "", name)[:40]


def _write(path: Path, text: str) -> None:
    try:
        files.make_folder(path.parent)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
