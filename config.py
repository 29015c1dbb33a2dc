"""Settings: the environment, then .env beside this file, then .env in the user's config folder.

The working directory is never read, so a stranger's .env cannot redirect the user's key.
"""

import os
import re
from collections.abc import Mapping
from datetime import time
from functools import cache
from pathlib import Path

import platformdirs
from msgspec import Struct

from assistant.errors import UserError

VERSION = "0.1.0"
APP_DIR = Path(__file__).resolve().parent
GROQ_MODELS = ("openai/gpt-oss-20b", "openai/gpt-oss-120b")

_PLACEHOLDER = re.compile(
    r"(gsk_)?(your[-_ ].*|.*[-_ ]here|<.*>|x{3,}|\.{3}|change[-_]?me|placeholder|todo|none|null)",
    re.IGNORECASE,
)
_MONTH_FIRST = {"", "US", "CA", "PH", "CN", "JP", "KR", "TW", "HU", "United States"}
_IMPERIAL = {"US", "LR", "MM", "United States"}


class Settings(Struct, frozen=True, kw_only=True):
    groq_key: str
    groq_url: str
    groq_model: str
    llm_url: str
    llm_key: str
    llm_model: str
    llm_timeout: float | None
    telegram_token: str
    telegram_chat: str
    telegram_url: str
    database: Path
    fast_path: bool
    briefing_time: time | None
    calendars: tuple[str, ...]
    city: str
    zone: str
    day_first: bool
    imperial: bool

    @property
    def has_model(self) -> bool:
        return bool(self.groq_key or self.llm_url)

    @property
    def paired(self) -> bool:
        return bool(self.telegram_token and self.telegram_chat)

    def __repr__(self) -> str:
        return "Settings(...)"  # it holds keys


def config_dir() -> Path:
    return platformdirs.user_config_path("task-agent", appauthor=False)


@cache
def settings() -> Settings:
    """The checked settings. They are read once; `reload` reads them again."""
    default_database = platformdirs.user_data_path("task-agent", appauthor=False) / "tasks.db"
    territory = _territory()
    date_order = "mdy" if territory in _MONTH_FIRST else "dmy"
    units = "imperial" if territory in _IMPERIAL else "metric"
    return Settings(
        groq_key=value("GROQ_API_KEY"),
        groq_url=address("GROQ_BASE_URL", "https://api.groq.com").removesuffix("/openai/v1"),
        groq_model=value("GROQ_MODEL"),
        llm_url=address("LLM_BASE_URL", ""),
        llm_key=_llm_key(),
        llm_model=value("LLM_MODEL"),
        llm_timeout=_seconds("TASK_AGENT_MODEL_TIMEOUT"),
        telegram_token=value("TELEGRAM_BOT_TOKEN"),
        telegram_chat=value("TELEGRAM_CHAT_ID"),
        telegram_url=address("TELEGRAM_API_URL", "https://api.telegram.org"),
        database=Path(value("TASK_AGENT_DB") or default_database).expanduser().absolute(),
        fast_path=_choice("TASK_AGENT_FAST_PATH", "on", ("on", "off")) == "on",
        briefing_time=_briefing_time(),
        calendars=tuple(filter(None, map(str.strip, value("TASK_AGENT_CALENDARS").split(",")))),
        city=value("TASK_AGENT_CITY"),
        zone=value("TZ").removeprefix(":").rpartition("zoneinfo/")[2].replace("/etc/localtime", ""),
        day_first=_choice("TASK_AGENT_DATE_ORDER", date_order, ("dmy", "mdy")) == "dmy",
        imperial=_choice("TASK_AGENT_UNITS", units, ("metric", "imperial")) == "imperial",
    )


def reload() -> None:
    _env_files.cache_clear()
    settings.cache_clear()


def value(name: str) -> str:
    """One setting as text; blank and placeholder values count as unset."""
    return next(filter(None, (_given(source, name) for source in _sources())), "")


def address(name: str, default: str) -> str:
    """A setting that is the address of a service, without its last slash."""
    url = value(name) or default
    if url and not url.startswith(("http://", "https://")):
        raise UserError(f"{name} must start with http:// or https://.")
    return url.rstrip("/")


def redact(text: str) -> str:
    """Text with the user's keys taken out."""
    current = settings()
    for secret in (current.groq_key, current.llm_key, current.telegram_token.rpartition(":")[2]):
        if len(secret) >= 8:  # "ollama" and the like are not secrets
            text = text.replace(secret, "[secret]")
    return text


def _sources() -> list[Mapping[str, str | None]]:
    return [os.environ, *_env_files()]


def _given(source: Mapping[str, str | None], name: str) -> str:
    text = (source.get(name) or "").strip()
    return "" if not text or _PLACEHOLDER.fullmatch(text) else text


def _llm_key() -> str:
    """A key that is saved beside one server's address is never sent to another."""
    for source in _sources():
        key, url = _given(source, "LLM_API_KEY"), _given(source, "LLM_BASE_URL")
        if key and url.rstrip("/") in ("", value("LLM_BASE_URL").rstrip("/")):
            return key
    return ""


@cache
def _env_files() -> list[Mapping[str, str | None]]:
    paths = (APP_DIR / ".env", config_dir() / ".env")
    return [_read_env(path) for path in paths if path.is_file()]


def _read_env(path: Path) -> dict[str, str | None]:
    from dotenv import dotenv_values

    try:
        values = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError):
        raise UserError(f"{path} can't be read. Check that it is yours and is UTF-8.") from None
    # A relative path counts from the file, so every working directory sees the same list.
    if database := _given(values, "TASK_AGENT_DB"):
        values["TASK_AGENT_DB"] = str(path.parent / Path(database).expanduser())
    return values


def _choice(name: str, default: str, choices: tuple[str, str]) -> str:
    chosen = value(name).lower() or default
    if chosen not in choices:
        raise UserError(f"{name} must be {' or '.join(choices)}, not {chosen!r}.")
    return chosen


def _seconds(name: str) -> float | None:
    text = value(name)
    if text and not (text.replace(".", "", 1).isdecimal() and float(text) > 0):
        raise UserError(f"{name} must be a number of seconds, not {text!r}.")
    return float(text) if text else None


def _briefing_time() -> time | None:
    text = value("TASK_AGENT_BRIEFING_TIME").lower() or "08:00"
    try:
        return None if text == "off" else time.fromisoformat(text.zfill(5))
    except ValueError:
        raise UserError(
            f"TASK_AGENT_BRIEFING_TIME must be like 08:00, or off, not {text!r}."
        ) from None


def _territory() -> str:
    """The country of the user's locale, by its name, since the locale need not be installed."""
    name = os.environ.get("LC_ALL") or os.environ.get("LC_TIME") or os.environ.get("LANG")
    if not name and os.name == "nt":
        import locale

        name = locale.getlocale()[0]
    return (name or "").partition(".")[0].partition("@")[0].partition("_")[2]
