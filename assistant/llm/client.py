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
from msgspec import Struct

from assistant.errors import ModelError
from assistant.llm import faults, sizes
from assistant.llm.faults import Fault
from assistant.llm.history import Completion, without_echoes
from assistant.llm.prompt import Prompt
from assistant.llm.replies import Garbled, assemble, calls_in
from assistant.toolkit import Reply, Text
from config import GROQ_MODELS, settings

GROQ_TIMEOUT = 20  # seconds of silence
OTHER_TIMEOUT = 180  # a model on a laptop may read its prompt for minutes
PATIENCE = 60  # for rate limits to pass; Groq's allowance refills in a minute
SHORT_WAIT = 15
LONGEST_REPLY = 4_000  # tokens

_TRIES = {"none": 0, "wait": 4, "other model": 3, "shrink": 2}  # any other cure has one try


class _Rest(Struct, frozen=True):
    until: float  # by the monotonic clock
    fault: Fault


# Models that are limited or gone. Knowing that spares a request in each round.
_resting: dict[str, _Rest] = {}


def sdk() -> groq.Groq:
    """The client for the configured server. Only Groq is ever given the Groq key."""
    current = settings()
    if current.llm_url:
        key = current.llm_key or "none"  # the SDK wants one, even where the server does not
        return connect(current.llm_url, key, current.llm_timeout or OTHER_TIMEOUT)
    url = f"{current.groq_url}/openai/v1"
    return connect(url, current.groq_key, current.llm_timeout or GROQ_TIMEOUT)


def models() -> list[str]:
    """The models to try, in order."""
    if settings().llm_url:
        return [settings().llm_model or "default"]
    return list(dict.fromkeys(filter(None, (settings().groq_model, *GROQ_MODELS))))


def complete(prompt: Prompt, reply: Reply, *, patient: bool = True) -> Completion:
    """The model's next reply. When the cures for a fault are used up, it is a ModelError.

    Unless it is `patient`, only the shortest rate limit is waited out.
    """
    attempt = _Attempt(prompt, sizes.room(), sizes.REPLY, PATIENCE)
    if not patient:
        attempt.patience = SHORT_WAIT
    tried = Counter[str]()
    while True:
        model = _choose(attempt, reply)
        reply.listener.waiting("Thinking")
        try:
            completion = assemble(_chunks(attempt.body(model)), reply.listener.words)
        except faults.ERRORS as error:
            fault = faults.diagnose(error, model)
        else:
            if completion.prompt_tokens:
                sizes.learn(attempt.size, completion.prompt_tokens)
            # A long call, or long reasoning, may have used up the cap.
            unusable = completion.cut_off and (completion.calls or not completion.text)
            if unusable and attempt.raise_cap():
                continue
            return completion
        if calls := calls_in(fault.generation):
            # The registry repairs or refuses them.
            return Completion(calls=calls, finish="tool_calls")
        tried[fault.cure] += 1
        if tried[fault.cure] > _TRIES.get(fault.cure, 1):
            raise faults.Failed(fault)
        if not attempt.cure(fault, model):
            raise faults.Failed(fault)


class _Attempt(Struct):
    """How the next try at a request is made."""

    prompt: Prompt
    room: int
    cap: int  # on the reply, which Groq counts against the minute's allowance
    patience: float  # seconds that may still be spent waiting
    extras: bool = True  # the fields that only some servers know
    avoid: str = ""  # a model that has just failed
    size: int = 0  # of the last try, by our estimate

    def body(self, model: str) -> dict[str, Any]:
        messages, tools = self.prompt.messages(self.room), self.prompt.tools
        other_server = bool(settings().llm_url)
        if not (other_server and self.extras):
            messages = [without_echoes(message) for message in messages]
        self.size = sizes.tokens(messages) + sizes.tokens(tools)
        body = {"model": model, "messages": messages, "tools": tools, "stream": True}
        if not other_server:  # the others each refuse or ignore a different one of these
            body["max_completion_tokens"] = self.cap
            if "gpt-oss" in model or "qwen3.8" in model:
                body["reasoning_effort"] = "low"
        elif self.extras:
            body["stream_options"] = {"include_usage": True}
        return body

    def cure(self, fault: Fault, model: str) -> bool:
        """Change what the fault calls for. False if there is nothing left to change."""
        match fault.cure:
            case "wait" | "other model":
                _resting[model] = _Rest(time.monotonic() + fault.wait, fault)
            case "retry":
                self.avoid = model
                if fault.generation:  # a call that could not be read, as when it was cut off
                    self.raise_cap()
            case "lower cap":
                self.cap //= 2
            case "no extras":
                self.extras = False
            case "shrink":
                return self._shrink(fault, model)
        return True

    def _shrink(self, fault: Fault, model: str) -> bool:
        refused = self.body(model)
        share = 0.7  # of the refused request, for the next try
        if fault.counted:
            counted = fault.counted
            if not settings().llm_url:
                counted -= self.cap  # Groq counts the reply's cap too
            sizes.learn(self.size, counted, fault.limit)
            share = 0.95  # the server's own figures now bound the room
        self.cap = min(self.cap, sizes.REPLY)
        self.room = min(sizes.room(), int(self.size * share))
        return self.body(model) != refused

    def raise_cap(self) -> bool:
        """Allow a longer reply, if that is in our hands and there is room for one."""
        wanted = min(sizes.spare(self.size), LONGEST_REPLY)
        if settings().llm_url or self.cap != sizes.REPLY or wanted <= self.cap:
            return False
        self.cap = wanted
        return True


def _choose(attempt: _Attempt, reply: Reply) -> str:
    """The first model that can be asked, after a wait if need be. The user hears of a fallback."""
    resting = {m: rest for m, rest in _resting.items() if rest.until > time.monotonic()}
    ready = [model for model in models() if model not in resting]
    if not ready:
        model = min(models(), key=lambda model: resting[model].until)
        wait, fault = resting[model].until - time.monotonic(), resting[model].fault
        if wait > attempt.patience:
            _resting.clear()  # the user may fix the cause before the next turn
            raise faults.Failed(fault)
        attempt.patience -= wait
        _mention(reply, f"{fault.problem}; waiting {wait:.0f} s.")
        reply.listener.waiting("Waiting (Ctrl-C cancels)")
        time.sleep(wait)
        _resting.pop(model, None)
        return model
    if attempt.avoid == ready[0] and len(ready) > 1:
        return ready[1]
    preferred = models()[0]
    if ready[0] != preferred:
        _mention(reply, f"{resting[preferred].fault.problem}; using {ready[0]}.")
    return ready[0]


def _mention(reply: Reply, news: str) -> None:
    if Text(news) not in reply.parts:
        reply.say(Text(news))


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
def connect(url: str, key: str, timeout: float) -> groq.Groq:
    if not (key.isascii() and key.isprintable()):
        raise ModelError('The API key has characters that no key has. Run "task-agent setup".')
    limits = httpx.Timeout(timeout, connect=min(timeout, 5))
    try:
        return groq.Groq(api_key=key, base_url=url, timeout=limits, max_retries=0)
    except ImportError:
        raise ModelError('A SOCKS proxy needs one more package: pip install "socksio".') from None
    except ValueError:  # its text would give away the proxy's password
        kinds = "http://, https:// or socks5://"
        raise ModelError(
            f"The proxy in ALL_PROXY or HTTPS_PROXY must start with {kinds}."
        ) from None
