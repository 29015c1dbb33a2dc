"""HTTP for the skills: one User-Agent, a deadline on the whole request and a cap on its size."""

import time
from collections.abc import Mapping
from string import punctuation
from typing import TypeVar
from urllib.parse import quote

import msgspec

from assistant.deadlines import TooSlow, within
from assistant.errors import UserError
from config import VERSION, value

T = TypeVar("T")

DEADLINE = 8  # seconds
MEGABYTE = 2**20


class Missing(UserError):
    """The service answered, and has no such thing."""


class TooMany(UserError):
    """The service wants fewer requests."""


def get(
    service: str, url: str, query: Mapping[str, str] | None = None, megabytes: int = 2
) -> bytes:
    """The body at an address. Errors name the service and never the address: it may be secret."""
    # The library's timeout is for each read, and covers neither name lookup nor a slow drip.
    return within(DEADLINE, service, lambda: _download(service, url, query, megabytes))


def get_json(service: str, url: str, shape: type[T], query: Mapping[str, str] | None = None) -> T:
    try:
        return msgspec.json.decode(get(service, url, query), type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UserError(
            f"{service} sent an answer that I can't read. Check the connection, or try later."
        ) from None


def _download(service: str, url: str, query: Mapping[str, str] | None, megabytes: int) -> bytes:
    import requests

    # Wikimedia refuses the library's own name, and allows more to a client that gives a contact.
    # The project has no address of its own, so only the user can give one.
    contact = quote(value("TASK_AGENT_CONTACT"), safe=punctuation + " ")
    about = contact or "a personal to-do list, run by its one user"
    headers = {"User-Agent": f"task-agent/{VERSION} ({about})"}
    deadline, body = time.monotonic() + DEADLINE, bytearray()
    try:
        with requests.get(url, query, headers=headers, timeout=DEADLINE, stream=True) as response:
            if not response.ok:
                raise _refusal(service, response.status_code)
            for chunk in response.iter_content(2**16):
                body += chunk
                if len(body) > megabytes * MEGABYTE:
                    raise UserError(f"{service} sent over {megabytes} MB. Check its address.")
                if time.monotonic() > deadline:
                    raise TooSlow(service)
    except requests.Timeout:
        raise TooSlow(service) from None
    except (OSError, ValueError):  # their text quotes the address
        raise UserError(f"{service} can't be reached. Check your connection.") from None
    return bytes(body)


def _refusal(service: str, status: int) -> UserError:
    if status == 404:
        return Missing(f"{service} was not found (HTTP 404). Check its address.")
    if status == 429:
        return TooMany(f"{service} has had too many requests (HTTP 429). Wait a minute.")
    if status >= 500:
        return UserError(f"{service} is down (HTTP {status}). Try again later.")
    return UserError(f"{service} refused the request (HTTP {status}). Check its address.")
