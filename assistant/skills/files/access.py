"""Which files may be read, and on whose word."""

import re
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

import config
from assistant.errors import UserError
from assistant.formats.encoding import text_of
from assistant.language.filenames import full_path
from assistant.storage import backups, state
from assistant.text import clip, one_line
from assistant.toolkit import confirm, current_turn

MOST_MEGABYTES = 20
NAMED_FOR = 10 * 60  # seconds for which a file that was just read needs no naming again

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
_TOKEN = r"\b(gsk_|sk-|sk_live_|xai-|gh[pousr]_|github_pat_|xox[abp]-|AIza|AKIA)[\w-]{16,}"

# A file's text enters only this process's conversation, so this need not outlive the process.
_opened: set[Path] = set()


def permitted(filename: str, *, by_user: bool = False) -> Path:
    """The real path of a file that the user wants read. A yes does not unlock a secret."""
    shown = clip(one_line(filename), 200)
    try:
        given = full_path(filename)
        chosen_by_model = current_turn().by_model and not (by_user or named(filename, given))
        # Windows signs in to another computer as soon as a path there is looked at.
        if chosen_by_model and given.drive.startswith(r"\\"):
            raise UserError("A file on another computer is read only if you type its path.")
        path = given.resolve()
        if _is_secret(given) or _is_secret(path):
            raise _refusal(shown)
        if not path.exists():
            raise UserError(f"There is no file {shown}. Check the name, or give its whole path.")
        if not path.is_file():
            raise UserError(f"{shown} is not an ordinary file. Name a text file.")
    except (OSError, RuntimeError, ValueError):
        raise UserError(f"{shown} can't be reached. Check the path and its permissions.") from None
    if chosen_by_model and str(path) not in _just_read():
        question = f"Let the model read {one_line(str(path))}? You didn't name that file."
        confirm(question, filename=str(path))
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
    _opened.add(path)
    state.jot("files:read", _just_read() | {str(path): current_turn().now.timestamp()})
    return re.sub(_TOKEN, "[secret]", config.redact(text))


def guard_sending(action: str, values: Iterable[object]) -> None:
    """Once a file has been read, ask before the model sends out words that the user didn't type."""
    turn = current_turn()
    if turn.suspect and _opened:
        typed = {*re.findall(r"\w+", turn.message.lower()), "true", "false", "none"}
        if not typed.issuperset(re.findall(r"\w+", str([*values]).lower())):
            confirm(f"Let the model {action}? It has read a file, and may be passing it on.")


def _refusal(name: str) -> UserError:
    return UserError(
        f"{name} may hold keys or system data, so it is never read. "
        "Copy the part that you need into another file."
    )


def named(filename: str, given: Path) -> bool:
    """Whether the user's message has this path, in any of its usual spellings."""
    turn = current_turn()
    spellings = {filename, str(given)}
    for start, folder in (("", Path.cwd()), ("./", Path.cwd()), ("~/", Path.home())):
        if given.is_relative_to(folder):
            spellings.add(start + given.relative_to(folder).as_posix())
    if turn.suspect:  # a planted order could pick any plain word of the message
        spellings = {spelling for spelling in spellings if re.search(r"[./\\]", spelling)}
    before, after = r"""(?<![^\s"'“‘`(])""", r"""(?=["'”’`).,;:!?]*(\s|$))"""
    return any(re.search(before + re.escape(s) + after, turn.message) for s in spellings)


def _just_read() -> dict[str, float]:
    now = current_turn().now.timestamp()
    times = state.get("files:read", dict[str, float]) or {}
    return {path: at for path, at in times.items() if abs(now - at) < NAMED_FOR}


def _is_secret(path: Path) -> bool:
    database = config.settings().database
    stored = [database.with_name(database.name + end) for end in ("", "-wal", "-shm", "-journal")]
    ours = [*stored, config.APP_DIR / ".env", *config.config_dir().glob("*")]
    places = [config.config_dir(), backups.folder(database), *map(Path, _SYSTEM)]
    return (
        any(fnmatch(path.name.lower(), name) for name in _SECRET_NAMES)
        or any(part.lower() in _SECRET_FOLDERS for part in path.parts)
        or any(path.is_relative_to(place.resolve()) for place in places)
        # By identity, which also sees through a hard link.
        or (path.exists() and any(own.exists() and own.samefile(path) for own in ours))
    )
