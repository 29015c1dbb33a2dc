"""One request to the model, through the groq SDK, with its fallbacks and bounded waits.

The SDK takes a fifth of a second to import, so this module is imported only when it is needed.
"""

import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import groq
import httpx
from msgspec.structs import replace

from assistant.errors import ModelError
from assistant.llm import faults
from assistant.llm.faults import Fault
from assistant.llm.prompt import Prompt
from assistant.llm.replies import Completion, Garbled, assemble, calls_in
from assistant.toolkit import Reply, Text
from config import GROQ_MODELS, settings

GROQ_TIMEOUT = 20  # seconds of silence
OTHER_TIMEOUT = 180  # a model on a laptop may read its prompt for minutes
LONGEST_WAIT = 15  # for a rate limit to pass
REPLY_CAP = 1_024  # Groq counts the cap against the minute's allowance

# Models that are limited or gone, with when to try them again. Spares a request in each round.
_resting: dict[str, tuple[float, Fault]] = {}


def sdk() -> groq.Groq:
    """The client for the configured server. Only Groq is ever given the Groq key."""
    current = settings()
    if current.llm_url:
        return _sdk(
            current.llm_url, current.llm_key or "none", current.llm_timeout or OTHER_TIMEOUT
        )
    url = f"{current.groq_url}/openai/v1"
    return _sdk(url, current.groq_key, current.llm_timeout or GROQ_TIMEOUT)


def models() -> list[str]:
    """The models to try, in order."""
    if settings().llm_url:
        return [settings().llm_model or "default"]
    return list(dict.fromkeys(filter(None, (settings().groq_model, *GROQ_MODELS))))


def complete(prompt: Prompt, reply: Reply) -> Completion:
    """The model's next reply. Each cure is tried once, and then it is a ModelError."""
    tried: set[str] = set()
    refused = Counter[str]()
    cap, avoid = REPLY_CAP, None
    while True:
        model = _choose(reply, tried, avoid)
        reply.listener.waiting("Thinking")
        try:
            return assemble(_chunks(_body(prompt, model, cap)), reply.listener.words)
        except faults.ERRORS as error:
            fault = faults.diagnose(error, model)
        if calls := calls_in(fault.generation):
            # The registry repairs or refuses them.
            return Completion(calls=calls, finish="tool_calls")
        if fault.cure in ("wait", "other model"):
            _resting[model] = time.monotonic() + fault.wait, fault
            refused[model] += 1
            if refused[model] > 2:
                raise fault.as_error()
            continue
        if fault.cure == "none" or fault.cure in tried:
            raise fault.as_error()
        tried.add(fault.cure)
        if fault.cure == "retry":
            avoid = model, fault
        elif fault.cure == "less history":
            prompt = replace(prompt, earlier=[])
        elif fault.cure == "lower cap":
            cap //= 2


def _choose(reply: Reply, tried: set[str], avoid: tuple[str, Fault] | None) -> str:
    """The first model that can be asked, after a short wait if need be. A fallback is said."""
    resting = {m: rest for m, rest in _resting.items() if rest[0] > time.monotonic()}
    ready = [model for model in models() if model not in resting]
    if not ready:
        model = min(models(), key=lambda model: resting[model][0])
        wait, fault = resting[model][0] - time.monotonic(), resting[model][1]
        if wait > LONGEST_WAIT or "wait" in tried:
            _resting.clear()  # the user may fix the cause before the next turn
            raise fault.as_error()
        tried.add("wait")
        _mention(reply, f"{fault.cause}; waiting {wait:.0f} s.")
        reply.listener.waiting("Waiting (Ctrl-C cancels)")
        time.sleep(wait)
        return model
    if avoid and avoid[0] == ready[0] and ready[1:]:
        _mention(reply, f"{avoid[1].cause}; trying {ready[1]}.")
        return ready[1]
    if ready[0] != models()[0]:
        _mention(reply, f"{resting[models()[0]][1].cause}; using {ready[0]}.")
    return ready[0]


def _mention(reply: Reply, news: str) -> None:
    if Text(news) not in reply.parts:
        reply.say(Text(news))


def _body(prompt: Prompt, model: str, cap: int) -> dict[str, Any]:
    body = {"model": model, "messages": prompt.messages, "tools": prompt.tools, "stream": True}
    if settings().llm_url:
        return body  # other servers each refuse or ignore a different one of the options
    reasons = "gpt-oss" in model or "qwen3.8" in model
    return body | {"max_completion_tokens": cap} | ({"reasoning_effort": "low"} if reasons else {})


def _chunks(body: dict[str, Any]) -> Iterator[Any]:
    client = sdk()
    with client.post(
        "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=groq.Stream[object]
    ) as stream:
        kind = stream.response.headers.get("content-type", "")
        if "html" in kind:
            raise Garbled("sent a web page in place of a reply (a proxy or a login page?)")
        if "json" in kind:  # some servers do not stream
            stream.response.read()
            yield stream.response.json()
            return
        # The SDK bounds each read but not the whole, and a reply can trickle for ever.
        deadline = time.monotonic() + 3 * (httpx.Timeout(client.timeout).read or 0)
        for chunk in stream:
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("The reply did not end.")
            yield chunk


@cache
def _sdk(url: str, key: str, timeout: float) -> groq.Groq:
    if not (key.isascii() and key.isprintable()):
        raise ModelError('The API key has characters that no key has. Run "task-agent setup".')
    limits = httpx.Timeout(timeout, connect=min(timeout, 5))
    return groq.Groq(api_key=key, base_url=url, timeout=limits, max_retries=0)
