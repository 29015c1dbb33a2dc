"""What went wrong with a request to the model: its cause in words, and what may cure it."""

import re
from typing import Any, Literal

import groq
import httpx
from msgspec import Struct

from assistant.errors import ModelError
from assistant.llm.replies import Garbled
from assistant.text import clip, one_line
from config import redact, settings

Cure = Literal["none", "reconnect", "retry", "wait", "other model", "less history", "lower cap"]

# The SDK lets httpx's errors and those of a malformed body through unwrapped.
_UNWRAPPED = (httpx.HTTPError, httpx.InvalidURL, ValueError, AttributeError, TypeError)
ERRORS = (groq.APIError, Garbled, *_UNWRAPPED)


class Fault(Struct, frozen=True):
    cause: str
    remedy: str
    cure: Cure
    wait: float = 0
    generation: str = ""  # what the model wrote, when the server refused that

    def as_error(self) -> ModelError:
        return ModelError(f"{self.cause}. {self.remedy}")


def diagnose(error: Exception, model: str) -> Fault:
    local = bool(settings().llm_url)
    server = "The model server" if local else "Groq"
    if isinstance(error, groq.APITimeoutError | httpx.TimeoutException):
        remedy = "Try again, or raise TASK_AGENT_MODEL_TIMEOUT."
        return Fault(f"{server} did not answer in time", remedy, "none")
    if isinstance(error, groq.APIConnectionError):
        remedy = "Check that it is running at LLM_BASE_URL." if local else "Check the connection."
        # A second try is instant, and cures a kept connection that the server has closed.
        return Fault(f"{server} can't be reached", remedy, "reconnect")
    if isinstance(error, httpx.InvalidURL):
        return Fault(f"The address of the model is not valid ({error})", "Check it.", "none")
    if isinstance(error, groq.APIError):
        return _refusal(error, model, server, "LLM" if local else "GROQ")
    cause = str(error) if isinstance(error, Garbled) else "sent a reply that was cut off or garbled"
    return Fault(f"{server} {cause}", "Try again.", "retry")


def _refusal(error: groq.APIError, model: str, server: str, prefix: str) -> Fault:
    details = _details(error.body)
    status = getattr(error, "status_code", None) or details.get("status_code") or 500
    code, message = details.get("code"), str(details.get("message") or "")
    if code in ("tool_use_failed", "output_parse_failed"):
        generation = str(details.get("failed_generation") or "") * (code == "tool_use_failed")
        return Fault(
            f"{model} made a call that can't be used", "Try other words.", "retry", 0, generation
        )
    if status == 401 or "incorrect api key" in message.lower():
        remedy = f'Check {prefix}_API_KEY, or run "task-agent setup".'
        return Fault(f"{server} refused the API key", remedy, "none")
    if code in ("model_not_found", "model_decommissioned") or status in (403, 404):
        remedy = f"Check {prefix}_MODEL and {prefix}_BASE_URL."
        return Fault(f"The model {model} is not available", remedy, "other model", wait=3600)
    if "OTPM" in message and "too large" in message:
        return Fault(f"{model} allows only short replies", "Try again shortly.", "lower cap")
    if status == 413 or "context" in f"{code} {details.get('type')}":
        return Fault(f"The request is too large for {model}", "Say it in parts.", "less history")
    if status == 429:
        wait = _wait(error, message)
        span = f"{wait:.0f} seconds" if wait < 120 else f"{wait / 60:.0f} minutes"
        return Fault(f"{model} is rate limited", f"Try again in {span}.", "wait", wait)
    if status >= 500 or status in (408, 422, 498):
        return Fault(f"{server} has a fault (HTTP {status})", "Try again shortly.", "retry")
    cause = f"{server} refused the request (HTTP {status}: {clip(one_line(redact(message)), 160)})"
    return Fault(cause, 'Run "task-agent doctor".', "none")


def _details(body: object) -> dict[str, Any]:
    """The error object, which is bare in mid-stream, wrapped otherwise, and a string at xAI."""
    inner = body.get("error", body) if isinstance(body, dict) else {}
    return inner if isinstance(inner, dict) else {"message": inner}


def _wait(error: groq.APIError, message: str) -> float:
    header = (
        error.response.headers.get("retry-after", "")
        if isinstance(error, groq.APIStatusError)
        else ""
    )
    if header.isdecimal():
        return max(float(header), 1)
    units = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|s|m|h)", message.partition("try again in")[2])
    return max(sum(float(number) * units[unit] for number, unit in parts), 1) if parts else 60
