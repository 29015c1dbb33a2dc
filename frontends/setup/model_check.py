"""Whether the model in the settings can be used."""

import re

import httpx

from assistant.errors import ModelError
from assistant.llm import client, faults
from assistant.llm.replies import Garbled
from config import settings

_ERRORS = (*faults.ERRORS, httpx.InvalidURL, KeyError)

# Sent with the greeting, so that a model that can't use tools is refused now.
_TOOL = {
    "name": "noop",
    "description": "Unused.",
    "parameters": {"type": "object", "properties": {}},
}


class Unusable(ModelError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}. {remedy}")
        self.cause = cause


def in_use() -> str:
    """The configured model and where it runs."""
    place = re.sub(r"^https?://(.*@)?|/.*", "", settings().llm_url) or "Groq"  # not its password
    return f"{client.models()[0]} at {place}"


def check() -> str:
    """The model that would answer. Groq is only asked for its list, which spends no allowance."""
    if settings().llm_url:
        _greet(client.models()[0])
        return client.models()[0]
    served = offered()
    for model in client.models():
        if model in served:
            return model
    raise Unusable(f"Groq no longer offers {client.models()[0]}", "Set GROQ_MODEL to one it does.")


def offered() -> list[str]:
    try:
        listing = client.sdk().get("/models", cast_to=httpx.Response).json()
        return [str(model["id"]) for model in listing.get("data") or ()]
    except _ERRORS as error:
        raise _unusable(error) from None


def _greet(model: str) -> None:
    # Other servers list their models to anyone, or leave aliases out: only a request tells.
    body = {
        "model": model,
        "messages": [{"role": "user", "content": "Reply with the one word OK."}],
        "tools": [{"type": "function", "function": _TOOL}],
    }
    try:
        reply = client.sdk().post("/chat/completions", body=body, cast_to=httpx.Response)
        if '"choices"' not in reply.text:
            raise Garbled("sent something other than a model's reply")
    except _ERRORS as error:
        raise _unusable(error) from None


def _unusable(error: Exception) -> Unusable:
    if isinstance(error, httpx.InvalidURL):
        return Unusable("The address is not valid", "Check LLM_BASE_URL and GROQ_BASE_URL.")
    fault = faults.diagnose(error, client.models()[0])
    return Unusable(fault.cause, fault.remedy)
