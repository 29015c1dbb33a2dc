"""What went wrong with a request to the model: its cause in words, and what may cure it."""

import re
from typing import Any, Literal
from urllib.request import getproxies

import groq
import httpx
from msgspec import Struct
from msgspec.structs import replace

from assistant.errors import ModelError
from assistant.llm.replies import Garbled
from assistant.text import clip, one_line
from config import redact, settings

Cure = Literal[
    "none", "reconnect", "retry", "wait", "other model", "shrink", "lower cap", "no extras"
]

# The SDK lets httpx's errors and those of a malformed body through unwrapped.
_UNWRAPPED = (httpx.HTTPError, httpx.InvalidURL, ValueError, AttributeError, TypeError)
ERRORS = (groq.APIError, Garbled, *_UNWRAPPED)

_REASON_LENGTH = 300
_TOO_LONG = r"context.(length|size|window)|prompt is too long|maximum prompt length"


class Fault(Struct, frozen=True):
    problem: str
    remedy: str
    cure: Cure
    reason: str = ""  # in the server's own words
    wait: float = 0
    generation: str = ""  # what the model wrote, when the server refused that
    counted: int = 0  # the tokens of a request that was too large
    limit: int = 0  # and the most that it may have

    @property
    def cause(self) -> str:
        if self.reason:
            return f'{self.problem}: "{self.reason}"'
        return self.problem


class Failed(ModelError):
    """A fault that nothing cured."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(f"{fault.cause}. {fault.remedy}")
        self.fault = fault


def diagnose(error: Exception, model: str) -> Fault:
    server = "Groq"
    if settings().llm_url:
        server = "The model server"
    if isinstance(error, groq.APITimeoutError | httpx.TimeoutException):
        remedy = "Try again, or raise TASK_AGENT_MODEL_TIMEOUT."
        return Fault(f"{server} did not answer in time", remedy, "none")
    if isinstance(error, groq.APIConnectionError):
        # A second try is instant, and cures a kept connection that the server has closed.
        return Fault(f"{server} can't be reached", _what_to_check(), "reconnect")
    if isinstance(error, httpx.InvalidURL):
        return Fault(f"The address of the model is not valid ({error})", "Check it.", "none")
    if isinstance(error, groq.APIError):
        return replace(_refusal(error, model, server), reason=reason_in(error.body))
    if isinstance(error, Garbled):
        return Fault(f"{server} {error}", "Try again.", "retry", reason_in(error.body))
    return Fault(f"{server} sent a reply that was cut off or garbled", "Try again.", "retry")


def _what_to_check() -> str:
    remedy = "Check the connection"
    if settings().llm_url:
        remedy = "Check that it is running at LLM_BASE_URL"
    for scheme, address in getproxies().items():
        if scheme in ("all", "https", "http"):
            kind = "proxy"
            if address.startswith("socks"):
                kind = "SOCKS proxy"
            return f"{remedy}, and the {kind} in {scheme.upper()}_PROXY."
    return f"{remedy}."


def _refusal(error: groq.APIError, model: str, server: str) -> Fault:
    details = _details(error.body)
    prefix = _prefix_of_settings()
    status = getattr(error, "status_code", None) or details.get("status_code") or 500
    code, message = str(details.get("code")), str(details.get("message") or "")
    said = f"{code} {details.get('type')} {message}".lower()
    if code in ("tool_use_failed", "output_parse_failed"):
        return _unusable_call(details, model)
    if status == 401 or re.search("incorrect api key|api key not valid", said):
        remedy = f'Check {prefix}_API_KEY, or run "task-agent setup".'
        return Fault(f"{server} refused the API key", remedy, "none")
    if status == 404 or code.startswith("model_"):
        remedy = f"Check {prefix}_MODEL and {prefix}_BASE_URL."
        return Fault(f"The model {model} is not available", remedy, "other model", wait=3600)
    if "otpm" in said and "too large" in said:
        return Fault(f"{model} allows only short replies", "Try again shortly.", "lower cap")
    if status == 413 or (status != 429 and re.search(_TOO_LONG, said)):
        counted, limit = _sizes(details, message)
        problem = f"The request is too large for {model}"
        return Fault(problem, "Say it in parts.", "shrink", counted=counted, limit=limit)
    if status == 402 or "insufficient_quota" in said:
        return Fault(f"{server} refused the request (HTTP {status})", "Check your account.", "none")
    if status == 429:
        wait = _wait(error, message)
        return Fault(f"{model} is rate limited", f"Try again in {_span(wait)}.", "wait", wait=wait)
    if re.search("stream_options|reasoning_content|extra_content", str(error.body)):
        cure: Cure = "no extras"
    elif status >= 500 or status in (408, 422, 498):
        remedy = "If it lasts, try another model."
        return Fault(f"{server} has a fault (HTTP {status})", remedy, "retry")
    else:
        cure = "none"
    return Fault(f"{server} refused the request (HTTP {status})", 'Run "task-agent doctor".', cure)


def _prefix_of_settings() -> str:
    if settings().llm_url:
        return "LLM"
    return "GROQ"


def _unusable_call(details: dict[str, Any], model: str) -> Fault:
    fault = Fault(f"{model} made a call that can't be used", "Try other words.", "retry")
    if details["code"] == "tool_use_failed":
        return replace(fault, generation=str(details.get("failed_generation") or ""))
    return fault


def _span(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes"


def _details(body: object) -> dict[str, Any]:
    """The error object: bare in mid-stream, else wrapped, at Gemini in a list, at xAI a string."""
    if isinstance(body, list):
        body = next(iter(body), None)
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        return body
    return {"message": body}


def reason_in(body: object) -> str:
    """Why the server refused, in its own words."""
    details = _details(body)
    said = str(details.get("message") or details.get("detail") or "")
    if said.lstrip().startswith("<"):  # a gateway's page
        return ""
    return clip(one_line(redact(said)), _REASON_LENGTH).rstrip(".")


def _sizes(details: dict[str, Any], message: str) -> tuple[int, int]:
    """The size of a request that was refused, and the limit, as far as the server gives them."""
    if "n_ctx" in details:  # llama.cpp
        return int(details.get("n_prompt_tokens") or 0), int(details["n_ctx"])
    if figures := re.search(r"(?:Limit|length is) (\d+)\b.*?[Rr]equested (\d+)", message):
        return int(figures[2]), int(figures[1])
    return 0, 0


def _wait(error: groq.APIError, message: str) -> float:
    if isinstance(error, groq.APIStatusError):
        header = error.response.headers.get("retry-after", "")
        if header.isdecimal():
            return max(float(header), 1)
    units = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
    advice = re.split("try again in|retry in", message)[1:]
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|s|m|h)", "".join(advice))
    if not parts:
        return 60
    return max(sum(float(number) * units[unit] for number, unit in parts), 1)
