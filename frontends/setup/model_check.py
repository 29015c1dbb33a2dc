"""Whether the model in the settings can be used."""

import re

import httpx

import tools
from assistant import clock
from assistant.calls import Exposure, Origin
from assistant.errors import ModelError
from assistant.llm import client, faults, prompt
from assistant.llm.background import Background
from assistant.llm.history import Exchange, call_of
from assistant.toolkit import Reply, Text
from assistant.toolkit.reply import Step
from config import settings

_ERRORS = (*faults.ERRORS, httpx.InvalidURL, KeyError)

_ASKED = "This is a check of the connection. Call read_tasks, and then say OK."
_NOTHING = Text("", digest="No tasks.")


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
        _rehearse()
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


def _rehearse() -> None:
    """Two rounds as a real turn makes them, with nothing of the user's in either.

    Other servers list their models to anyone, and many a fault shows only in the second round.
    """
    now = clock.now()
    known = Background(now=now)
    schemas = prompt.offered(tools.offered_on("terminal"), (), "")
    exchange = Exchange.opened_by(_ASKED)
    try:
        first = client.complete(
            prompt.Prompt(known, exchange.messages, schemas), Reply(), patient=False
        )
        exchange.add_completion(first, Exposure.NONE)
        exchange.add_results([Step(call_of(call, Origin()), _NOTHING) for call in first.calls], now)
        if not first.calls:
            known, exchange = Background(now=now, turns=[exchange]), Exchange.opened_by(_ASKED)
        client.complete(prompt.Prompt(known, exchange.messages, schemas), Reply(), patient=False)
    except faults.Failed as error:
        raise Unusable(error.fault.cause, error.fault.remedy) from None


def _unusable(error: Exception) -> Unusable:
    if isinstance(error, httpx.InvalidURL):
        return Unusable("The address is not valid", "Check LLM_BASE_URL and GROQ_BASE_URL.")
    fault = faults.diagnose(error, client.models()[0])
    return Unusable(fault.cause, fault.remedy)
