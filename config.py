"""Settings: the environment, then .env beside this file, then .env in the user's config folder.

The working directory is never read, so a stranger's .env cannot redirect the user's key.
"""

import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import time
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote
from zoneinfo import ZoneInfo

import platformdirs
from msgspec import Struct

from assistant import region
from assistant.errors import UserError

VERSION = "0.2.0"
APP_DIR = Path(__file__).resolve().parent
GROQ_MODELS = ("openai/gpt-oss-20b", "openai/gpt-oss-120b")
ENVIRONMENT = "the environment"
USUAL_BRIEFING = time(8)

_PLACEHOLDER = re.compile(
    r"(gsk_)?(your[-_ ].*|.*[-_ ]here|<.*>|x{3,}|\.{3}|change[-_]?me|placeholder|todo|none|null)",
    re.IGNORECASE,
)
# A line that gives a value in quotes, up to the closing one.
_QUOTED = (
    r"""(?m)^[\w \t]+=[ \t]*(?P<quote>["'])(?P<text>((?!(?P=quote)).)*)(?P=quote)(?=[ \t]*(#|$))"""
)
_CHOSEN_BY_PEOPLE = ("CALDAV_USERNAME", "CALDAV_PASSWORD")  # "todo" may well be meant

_ADDRESSES = (
    "GROQ_BASE_URL LLM_BASE_URL TELEGRAM_API_URL OPEN_METEO_URL OPEN_METEO_GEOCODING_URL "
    "WIKIPEDIA_URL WIKTIONARY_URL CALDAV_URL"
).split()
_TIME = r"([01]?\d|2[0-3]):[0-5]\d"
# What a setting must look like, as a pattern and in words.
_FORMS = {
    "TASK_AGENT_FAST_PATH": ("on|off", "on or off"),
    "CALDAV_ALLOW_HTTP": ("on|off", "on or off"),
    "TASK_AGENT_BRIEFING_TIME": (f"{_TIME}|off", "like 08:00, or off"),
    "TASK_AGENT_QUIET_HOURS": (f"{_TIME}-{_TIME}|off", "like 22:00-07:00, or off"),
    "TASK_AGENT_DATE_ORDER": ("dmy|mdy", "dmy or mdy"),
    "TASK_AGENT_CLOCK": ("12|24", "12 or 24"),
    "TASK_AGENT_UNITS": ("metric|imperial", "metric or imperial"),
    "TASK_AGENT_MODEL_TIMEOUT": (r"(?=.*[1-9])\d*\.?\d+", "a number of seconds"),
    "TASK_AGENT_MODEL_CONTEXT": (r"[4-9]\d{3}|[1-9]\d{4,7}", "a number of tokens, 4000 or more"),
}

_SECRET_SETTINGS = ("GROQ_API_KEY", "LLM_API_KEY", "TELEGRAM_BOT_TOKEN")
_KEY_OPENING = re.compile("gsk_|xai-|sk-|_live_|_pat_|xox|:AA|AIza|AKIA|gh[pousr]_")
_KEY_SHAPES = (
    r"\b(?:(?:gsk_|xai-|sk-ant-|sk_live_|github_pat_|xox[abp]-|AIza|\d{6,12}:AA)[\w-]{20,}"
    r"|sk-(?=[\w-]*[A-Za-z\d]{16})[\w-]{20,}|gh[pousr]_[A-Za-z\d]{16,}|AKIA[A-Z\d]{16})"
)

_on_trial: dict[str, str] = {}
_other_secrets: set[str] = set()


class CalDAV(Struct, frozen=True):
    url: str
    username: str
    password: str
    allow_http: bool

    def __repr__(self) -> str:
        return "CalDAV(...)"


class Settings(Struct, frozen=True, kw_only=True):
    groq_key: str
    groq_url: str
    groq_model: str
    llm_url: str
    llm_key: str
    llm_model: str
    llm_timeout: float | None
    llm_context: int
    telegram_token: str
    telegram_chat: str
    telegram_url: str
    caldav: CalDAV | None
    phone_at: str  # the other machine that talks to Telegram, if sync has named one
    database: Path
    fast_path: bool
    briefing_time: time | None
    quiet_hours: tuple[time, time] | None  # if the user has set any
    never_quiet: bool
    calendars: tuple[str, ...]
    hours: str  # as typed; the planner reads it
    city: str
    zone: str
    day_first: bool
    twelve_hour: bool
    imperial: bool
    country: str  # of the locale, or "" if it names none

    @property
    def has_model(self) -> bool:
        return bool(self.groq_key or self.llm_url)

    @property
    def paired(self) -> bool:
        """Whether this machine talks to a phone."""
        return bool(self.telegram_token and self.telegram_chat) and not self.phone_at

    def __repr__(self) -> str:
        return "Settings(...)"  # it holds keys


def config_dir() -> Path:
    return platformdirs.user_config_path("task-agent", appauthor=False)


def env_paths() -> tuple[Path, Path]:
    """The clone's .env, and then the user's own."""
    return APP_DIR / ".env", config_dir() / ".env"


def home_of(name: str) -> Path:
    """The file whose value of a setting counts: the first that has one, or else the user's own."""
    return next((path for path in env_paths() if name in read_env(path)), env_paths()[-1])


def phone_path() -> Path:
    return config_dir() / "phone"


def log_path() -> Path:
    """Where errors go when there is no console to show them."""
    return config_dir() / "task-agent.log"


@cache
def settings() -> Settings:
    """The checked settings. They are read once; `reload` reads them again."""
    _check()
    default_database = platformdirs.user_data_path("task-agent", appauthor=False) / "tasks.db"
    timeout = value("TASK_AGENT_MODEL_TIMEOUT")
    calendars = (name.strip() for name in value("TASK_AGENT_CALENDARS").split(","))
    return Settings(
        groq_key=value("GROQ_API_KEY"),
        groq_url=address("GROQ_BASE_URL", "https://api.groq.com").removesuffix("/openai/v1"),
        groq_model=value("GROQ_MODEL"),
        llm_url=address("LLM_BASE_URL", ""),
        llm_key=_llm_key(),
        llm_model=value("LLM_MODEL"),
        llm_timeout=float(timeout) if timeout else None,
        llm_context=int(value("TASK_AGENT_MODEL_CONTEXT") or 0),
        telegram_token=value("TELEGRAM_BOT_TOKEN"),
        telegram_chat=value("TELEGRAM_CHAT_ID"),
        telegram_url=address("TELEGRAM_API_URL", "https://api.telegram.org"),
        caldav=_caldav(),
        phone_at=_phone_at(),
        database=Path(value("TASK_AGENT_DB") or default_database).expanduser().absolute(),
        fast_path=value("TASK_AGENT_FAST_PATH").lower() != "off",
        briefing_time=_briefing_time(),
        quiet_hours=_quiet_hours(),
        never_quiet=value("TASK_AGENT_QUIET_HOURS").lower() == "off",
        calendars=tuple(filter(None, calendars)),
        hours=value("TASK_AGENT_HOURS"),
        city=value("TASK_AGENT_CITY"),
        zone=_zone(),
        day_first=_is_day_first(),
        twelve_hour=_is_twelve_hour(),
        imperial=_is_imperial(),
        country=region.country(),
    )


def reload() -> None:
    """Read the files again. If they have gone wrong, the settings in use stay as they are."""
    _env_files.cache_clear()
    _check()
    _forget()


@contextmanager
def trying(values: Mapping[str, str]) -> Iterator[None]:
    """Settings as they would be with these values, wherever else they are set. Blank unsets."""
    _on_trial.update(values)
    _forget()
    try:
        yield
    finally:
        _on_trial.clear()
        _forget()


def problems() -> dict[str, str]:
    """What is wrong with each bad setting, by its name."""
    return {
        name: f"{name} must {rule}. It is set in {next(iter(given(name)))}."
        for name, rule in _broken_rules()
    }


def given(name: str) -> dict[str, str]:
    """A setting's value in each place that sets it. The first is the one in use."""
    if name in _on_trial:
        return {"this trial": _on_trial[name]}
    sources = {ENVIRONMENT: os.environ, **_env_files()}
    return {place: text for place, source in sources.items() if (text := _text(source, name))}


def value(name: str) -> str:
    """One setting as text; blank and placeholder values count as unset."""
    return next(iter(given(name).values()), "")


def address(name: str, default: str) -> str:
    """A setting that is the address of a service, without its last slash."""
    return (value(name) or default).rstrip("/")


def redact(text: str) -> str:
    """Text without the user's keys, or anything that has the shape of a well-known kind of key."""
    for secret in (*_own_secrets(), *_other_secrets):
        if len(secret) >= 8:  # "ollama" and the like are not secrets
            text = text.replace(secret, "[secret]")
    if _KEY_OPENING.search(text):  # spares most texts the slower pattern
        return re.sub(_KEY_SHAPES, "[secret]", text)
    return text


def keep_secret(secret: str) -> None:
    """Have `redact` take out a key that is not one of the settings."""
    _other_secrets.add(secret)


@cache
def _own_secrets() -> list[str]:
    """Read without checking the settings, since a complaint about those is redacted too."""
    with suppress(UserError):
        keys = [text for name in _SECRET_SETTINGS for text in given(name).values()]
        passwords = [*given("CALDAV_PASSWORD").values()]
        passwords += [_split_login(url)[2] for url in given("CALDAV_URL").values()]
        keys = [key.rpartition(":")[2] for key in keys]  # a bot's number is public
        calendars = ",".join(given("TASK_AGENT_CALENDARS").values()).split(",")
        addresses = [each.strip().partition("://")[2] for each in calendars]
        return [*addresses, *keys, *passwords]
    return []


def read_env(path: Path) -> dict[str, str]:
    """The settings that a .env file sets."""
    if not path.is_file():
        return {}
    try:
        lines = _parsed(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError):
        raise UserError(f"{path} can't be read. Check that it is yours and is UTF-8.") from None
    values = {name: text for name in lines if (text := _text(lines, name))}
    # A relative path counts from the file, so every working directory sees the same list.
    if database := values.get("TASK_AGENT_DB"):
        values["TASK_AGENT_DB"] = str(path.parent / Path(database).expanduser())
    return values


@lru_cache(maxsize=2)  # or dotenv would warn of a malformed line at every reload
def _parsed(content: str) -> Mapping[str, str | None]:
    from dotenv import dotenv_values

    escaped = re.sub(_QUOTED, _with_its_backslashes, content)
    return dotenv_values(stream=io.StringIO(escaped), interpolate=False)


def _with_its_backslashes(setting: re.Match[str]) -> str:
    r"""Keep dotenv from finding a tab in "C:\tom". If each is doubled already, that was meant."""
    if "\\" not in setting["text"].replace("\\\\", ""):
        return setting[0]
    return setting[0].replace("\\", "\\\\")


@cache
def _env_files() -> dict[str, Mapping[str, str]]:
    return {str(path): read_env(path) for path in env_paths()}


def _text(source: Mapping[str, str | None], name: str) -> str:
    text = (source.get(name) or "").strip()
    if name in _CHOSEN_BY_PEOPLE:
        return text
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _forget() -> None:
    settings.cache_clear()
    _own_secrets.cache_clear()


def _check() -> None:
    if found := problems():
        raise UserError("\n".join(found.values()))


def _broken_rules() -> Iterator[tuple[str, str]]:
    for name in _ADDRESSES:
        if value(name) and not value(name).startswith(("http://", "https://")):
            yield name, "start with http:// or https://"  # not quoted: it may hold a password
    for name, (pattern, form) in _FORMS.items():
        if (text := value(name)) and not re.fullmatch(pattern, text.lower(), re.ASCII):
            yield name, f"be {form}, not {text!r}"
    begin, _, end = value("TASK_AGENT_QUIET_HOURS").partition("-")
    if end and begin.zfill(5) == end.zfill(5):
        yield "TASK_AGENT_QUIET_HOURS", "begin and end at different times"
    try:
        if zone := _zone():
            ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        yield "TZ", f"be a time zone like Europe/London, not {value('TZ')!r}"


def _llm_key() -> str:
    """A key that is saved beside one server's address is never sent to another."""
    urls = given("LLM_BASE_URL")
    for place, key in given("LLM_API_KEY").items():
        if urls.get(place, "").rstrip("/") in ("", address("LLM_BASE_URL", "")):
            return key
    return ""


def _caldav() -> CalDAV | None:
    """A password that is saved beside one server's address is never sent to another."""
    if not value("CALDAV_URL"):
        return None
    url, username, password = _split_login(value("CALDAV_URL"))
    servers = {place: _server_of(text) for place, text in given("CALDAV_URL").items()}

    def meant_for_it(name: str) -> str:
        for place, text in given(name).items():
            if place not in servers or servers[place] == _server_of(url):
                return text
        return ""

    return CalDAV(
        url=url,
        username=username or meant_for_it("CALDAV_USERNAME"),
        password=password or meant_for_it("CALDAV_PASSWORD"),
        allow_http=meant_for_it("CALDAV_ALLOW_HTTP").lower() == "on",
    )


def _split_login(url: str) -> tuple[str, str, str]:
    """An address without the user name and the password that it may hold, and those two."""
    found = re.fullmatch(r"(https?://)([^/:]*)(?::([^/]*))?@(.*)", url)
    if not found:
        return url, "", ""
    return found[1] + found[4], unquote(found[2]), unquote(found[3] or "")


def _server_of(url: str) -> list[str]:
    return _split_login(url)[0].lower().split("/")[:3]


def _phone_at() -> str:
    if value("CALDAV_URL"):
        with suppress(OSError, UnicodeError):
            return phone_path().read_text("utf-8")
    return ""


def _zone() -> str:
    return value("TZ").removeprefix(":").rpartition("zoneinfo/")[2].replace("/etc/localtime", "")


def _briefing_time() -> time | None:
    match value("TASK_AGENT_BRIEFING_TIME").lower():
        case "":
            return USUAL_BRIEFING
        case "off":
            return None
        case hour:
            return _time(hour)


def _quiet_hours() -> tuple[time, time] | None:
    begin, _, end = value("TASK_AGENT_QUIET_HOURS").partition("-")
    if not end:
        return None
    return _time(begin), _time(end)


def _time(text: str) -> time:
    return time.fromisoformat(text.zfill(5))


def _is_day_first() -> bool:
    if order := value("TASK_AGENT_DATE_ORDER"):
        return order.lower() == "dmy"
    return region.is_day_first()


def _is_imperial() -> bool:
    if units := value("TASK_AGENT_UNITS"):
        return units.lower() == "imperial"
    return region.is_imperial()


def _is_twelve_hour() -> bool:
    if clock := value("TASK_AGENT_CLOCK"):
        return clock == "12"
    return region.is_twelve_hour()
