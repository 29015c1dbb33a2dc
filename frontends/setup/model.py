"""The step that chooses a model. A key goes only to its provider, and is saved once it works."""

import re
from collections.abc import Mapping

from msgspec import Struct

import config
from assistant.errors import UserError
from frontends.setup import env_file, model_check
from frontends.setup.talk import ask, say, until_settled


class Provider(Struct, frozen=True):
    name: str
    about: str
    url: str = ""
    model: str = ""
    prefix: str = ""  # how its keys begin
    key_name: str = ""  # where its key is usually kept


GROQ = Provider(
    "Groq", "free at https://console.groq.com/keys", prefix="gsk_", key_name="GROQ_API_KEY"
)
PROVIDERS = [
    GROQ,
    Provider("Grok", "from xAI", "https://api.x.ai/v1", "grok-latest", "xai-", "XAI_API_KEY"),
    Provider(
        "Claude",
        "from Anthropic",
        "https://api.anthropic.com/v1",
        "claude-haiku-5-5",
        "sk-ant-",
        "ANTHROPIC_API_KEY",
    ),
    Provider("Ollama", "on this machine", "http://localhost:11434/v1"),
    Provider("llama.cpp", "on this machine", "http://localhost:8080/v1"),
    Provider("Other", "any OpenAI-compatible server"),
]
_NO_SERVER = dict.fromkeys(("LLM_BASE_URL", "LLM_API_KEY", "LLM_MODEL"), "")
_NAMED = 12  # of a server's models
_KEY = re.compile(r"[\w.~+/=-]{8,}", re.ASCII)  # with no colon, it is not a bot's token


def step() -> bool:
    say("Plain requests work with no model. With one, you can say anything.")
    for number, provider in enumerate(PROVIDERS, 1):
        found = provider.key_name and config.value(provider.key_name)
        about = f"found your {provider.key_name}" if found else provider.about
        say(f"  {number} {provider.name:10}{about}", hang=4)
    if config.settings().has_model:
        say(f"Now: {model_check.in_use()}. Enter keeps it.")
    return until_settled("Paste a key, or a number", _choose)


def _choose(answer: str) -> None:
    for number, provider in enumerate(PROVIDERS, 1):
        if answer.lower() in (str(number), provider.name.lower()):
            if not provider.prefix:
                _own_server(provider)
            elif key := _ask_key(provider):
                _hosted(provider, key)
            return
    if not _KEY.fullmatch(answer):
        raise UserError(f"That is neither a key nor a number from 1 to {len(PROVIDERS)}.")
    if answer.startswith("sk-") and not _issuer(answer):
        raise UserError(f"That is not a Groq key. For another server, choose {len(PROVIDERS)}.")
    _hosted(_issuer(answer) or GROQ, answer)


def _issuer(key: str) -> Provider | None:
    return next((each for each in PROVIDERS if each.prefix and key.startswith(each.prefix)), None)


def _ask_key(provider: Provider) -> str:
    if found := config.value(provider.key_name):
        say(f"Enter uses your {provider.key_name}.")
    return ask(f"{provider.name} key", secret=True) or found


def _hosted(provider: Provider, key: str) -> None:
    if not _KEY.fullmatch(key):
        raise UserError("That does not look like a key.")
    if (issuer := _issuer(key)) and issuer is not provider:
        raise UserError(f"That key is for {issuer.name}, not {provider.name}, and was not sent.")
    if provider is GROQ:
        _adopt("Groq", {"GROQ_API_KEY": key} | _NO_SERVER)
    else:
        _adopt_server(provider.name, provider.url, key, provider.model)


def _own_server(provider: Provider) -> None:
    question = f"Address [{provider.url}]" if provider.url else "Address"
    url = ask(question) or provider.url
    if not url:
        return
    if not re.fullmatch(r"https?://[^/\s]\S*", url):
        raise UserError("An address looks like http://localhost:8080/v1.")
    url = url.rstrip("/")
    if url.count("/") == 2:  # it has no path
        url += "/v1"
    key = "" if provider.url else ask("Key, if it needs one", secret=True)
    with config.trying({"LLM_BASE_URL": url, "LLM_API_KEY": key}):
        try:
            names = model_check.offered()
        except model_check.Unusable as error:
            if provider.url:
                raise UserError(f"{error.cause}. Is {provider.name} running at {url}?") from None
            names = []  # not every server has a list
    if provider.url and not names:
        raise UserError(f"{provider.name} has no model yet. Give it one that can use tools.")
    model = _ask_model(names)
    _adopt_server(provider.name if provider.url else "the server", url, key, model)


def _ask_model(names: list[str]) -> str:
    if not names:
        return ask("Model")
    if len(names) > 1:
        more = " and more" if len(names) > _NAMED else ""
        say(f"It has {', '.join(names[:_NAMED])}{more}.")
    return ask(f"Model [{names[0]}]") or names[0]


def _adopt_server(name: str, url: str, key: str, model: str) -> None:
    server = {"LLM_BASE_URL": url, "LLM_API_KEY": key}
    # Were only one of the two to take effect, a key would go to a server that it is not for.
    for setting, place in env_file.overridden(server):
        raise UserError(
            f"Not saved: {setting} is set in {place}, which overrides setup. Remove it there first."
        )
    _adopt(name, server | {"LLM_MODEL": model})


def _adopt(name: str, values: Mapping[str, str]) -> None:
    say(f"Checking with {name}…")
    try:
        with config.trying(values):
            model = model_check.check()
    except model_check.Unusable as error:
        raise UserError(f"Not saved: {error.cause}.") from None
    say(f"It works, with {model}.")
    env_file.save(values)
