"""Which files may be read, and on whose word."""

import os
import re
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path

import config
from assistant.errors import UserError
from assistant.formats.encoding import text_of
from assistant.language.filenames import full_path
from assistant.storage import backups, erasing
from assistant.text import clip, one_line
from assistant.toolkit import Errand

MOST_MEGABYTES = 20

_SECRET_NAMES = """
    .env .env.* .envrc *.env *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.gpg
    *.ovpn *.tfstate *.tfvars id_rsa* id_dsa* id_ecdsa* id_ed25519* .netrc _netrc .pgpass .my.cnf
    .npmrc .pypirc .htpasswd .git-credentials .vault-token .*_history .bashrc .zshrc .zshenv
    .*profile credentials credentials.* .credentials.* secrets.* client_secret* token.json
    service*account*.json logins.json mcp.json .mcp.json claude_desktop_config.json rclone.conf
""".split()
_SECRET_FOLDERS = frozenset(
    ".ssh .gnupg .aws .azure .kube .docker .git .password-store gcloud keyrings keychains".split()
)
_SYSTEM = "/proc /sys /dev /run/secrets /etc/shadow /etc/gshadow /etc/ssh /etc/ssl/private".split()
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY|PuTTY-User-Key-File-"


def reading(filename: str, read_before: Collection[str] = ()) -> Errand:
    """The errand of reading a file, which the model may do only if the user has named it."""
    given = full_path(filename)
    spellings = {filename, str(given)}
    for start, folder in (("", Path.cwd()), ("./", Path.cwd()), ("~/", Path.home())):
        if given.is_relative_to(folder):
            spellings.add(start + given.relative_to(folder).as_posix())
    # Windows signs in to another computer as soon as a path there is looked at.
    if not given.drive.startswith(r"\\") and not os.path.isdir(given):  # noqa: PTH112
        given = permitted(filename)
    return Errand(
        action=f"read {one_line(str(given))}",
        names=[spelling for spelling in spellings if re.search(r"[./\\]", spelling)],
        plain_names=spellings,
        granted=str(given) in read_before,
        private=True,
        settled={"filename": str(given)},
    )


def permitted(filename: str) -> Path:
    """The real path of a file that may be read. A yes does not unlock a secret."""
    shown = clip(one_line(filename), 200)
    try:
        given = full_path(filename)
        path = given.resolve()
        if _is_secret(given) or _is_secret(path):
            raise _refusal(shown)
        if not path.exists():
            raise UserError(f"There is no file {shown}. Check the name, or give its whole path.")
        if not path.is_file():
            raise UserError(f"{shown} is not an ordinary file. Name a text file.")
    except (OSError, RuntimeError, ValueError):
        raise UserError(f"{shown} can't be reached. Check the path and its permissions.") from None
    return path


def read(path: Path) -> str:
    """The text of a permitted file, without any keys that stand in it."""
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise UserError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it first.")
        text = text_of(path.read_bytes())
    except OSError as error:
        raise UserError(f"{path} can't be read: {error.strerror}. Check who owns it.") from None
    if "\0" in text:
        raise UserError(f"{path.name} is not a text file. Save it as plain text first.")
    if re.search(_PRIVATE_KEY, text):
        raise _refusal(path.name)
    return config.redact(text)


def _refusal(name: str) -> UserError:
    return UserError(
        f"{name} may hold keys or system data, so it is never read. "
        "Copy the part that you need into another file."
    )


def _is_secret(path: Path) -> bool:
    if any(fnmatch(path.name.lower(), name) for name in _SECRET_NAMES):
        return True
    if any(part.lower() in _SECRET_FOLDERS for part in path.parts):
        return True
    database = config.settings().database
    places = [config.config_dir(), backups.folder(database), *map(Path, _SYSTEM)]
    if any(path.is_relative_to(place.resolve()) for place in places):
        return True
    stored = [database.with_name(database.name + end) for end in ("", "-wal", "-shm", "-journal")]
    stored.append(erasing.typed_history())
    ours = [*stored, config.APP_DIR / ".env", *config.config_dir().glob("*")]
    # By identity, which also sees through a hard link.
    return path.exists() and any(own.exists() and own.samefile(path) for own in ours)
