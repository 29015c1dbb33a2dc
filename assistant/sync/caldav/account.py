"""Requests to one account. The password goes to its hosts alone, and into no message."""

import ipaddress
import re
import time
from collections.abc import Mapping
from urllib.parse import SplitResult, urljoin, urlsplit

import requests
from msgspec import Struct

from assistant.errors import UserError
from assistant.text import clip, printable
from config import VERSION, CalDAV

CONNECT_TIME = 5  # seconds, as are the next two
SILENCE = 30
LONGEST_ANSWER = 600
MAX_MEGABYTES = 200
LOCKED_OUT = 15 * 60  # seconds; servers ban a client that keeps giving a wrong password

_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 5
_READING = ("GET", "PROPFIND", "REPORT")
_BUSY = (408, 429, 502, 503, 504)


class ServerError(UserError):
    """Nothing more can be done with the server for now. A `lasting` fault needs the user."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class Response(Struct, frozen=True):
    url: str  # after any redirects
    status: int
    headers: Mapping[str, str]
    body: bytes


class Account:
    def __init__(self, login: CalDAV) -> None:
        self.url, self.user = login.url, login.username
        try:
            self._address = urlsplit(login.url)
            _port(self._address)
        except ValueError:
            raise ServerError("CALDAV_URL is not a valid address.", lasting=True) from None
        self.host = _host(self._address)
        if is_exposed(login.url) and not login.allow_http:
            raise ServerError(
                f"Plain http would show your password on its way to {self.host}. Use https, or "
                "set CALDAV_ALLOW_HTTP=on for a network that you trust.",
                lasting=True,
            )
        self._session = requests.Session()
        self._session.auth = login.username.encode(), login.password.encode()  # type: ignore[assignment]
        self._session.headers["User-Agent"] = f"task-agent/{VERSION}"
        # A proxy could read plain http, so only https goes through one.
        self._session.trust_env = self._address.scheme == "https"

    def close(self) -> None:
        self._session.close()

    def request(
        self,
        method: str,
        url: str,
        body: str = "",
        headers: Mapping[str, str] | None = None,
        silence: float = SILENCE,
    ) -> Response:
        """The server's answer, unless it is one that would be the same for every request."""
        for _ in range(_MOST_REDIRECTS):
            self._check(url)
            response = self._send(method, url, body.encode(), headers or {}, silence)
            if response.status not in _REDIRECTS:
                return self._accepted(response)
            if method not in _READING:  # a login page would answer "OK" and store nothing
                break
            url = urljoin(url, response.headers.get("Location", ""))
        raise ServerError(f"{self.host} redirects the request. Check CALDAV_URL.", lasting=True)

    def owns(self, url: str) -> bool:
        """Whether an address is the account's: its own, or a host under it over https."""
        try:
            ours, other = self._address, urlsplit(url)
            host, port = other.hostname or "", _port(other)
        except ValueError:
            return False
        if "@" in other.netloc or "\\" in other.netloc:  # parsers disagree on where those lead
            return False
        if (other.scheme, host, port) == (ours.scheme, ours.hostname, _port(ours)):
            return True
        if (other.scheme, port) != ("https", 443):
            return False
        if ours.hostname == "caldav.icloud.com":
            return bool(re.fullmatch(r"(p\d+-)?caldav\.icloud\.com", host))
        return host == ours.hostname or host.endswith(f".{ours.hostname}")

    def _check(self, url: str) -> None:
        if not self.owns(url):
            elsewhere = re.sub(r"(?<=//).*@", "", "/".join(url.split("/")[:3]))
            raise ServerError(
                f"{self.host} points to {clip(printable(elsewhere), 80)}, and your password was "
                "not sent there. If that is your provider's, use it as the address.",
                lasting=True,
            )

    def _send(
        self, method: str, url: str, body: bytes, headers: Mapping[str, str], silence: float
    ) -> Response:
        try:
            with self._session.request(
                method,
                url,
                data=body,
                headers=headers,
                timeout=(CONNECT_TIME, silence),
                allow_redirects=False,
                stream=True,
            ) as answer:
                return Response(url, answer.status_code, answer.headers, self._body(answer))
        except requests.exceptions.SSLError:
            error = ServerError(
                f"The certificate of {self.host} is not trusted. For a server of your own, name "
                "its authority's file in REQUESTS_CA_BUNDLE.",
                lasting=True,
            )
        except requests.ReadTimeout:
            error = ServerError(f"{self.host} did not answer in time.")
        except (OSError, ValueError):
            error = ServerError(f"{self.host} can't be reached. Check the connection.")
        raise error  # out here, so that it is not chained to one that holds the request

    def _body(self, answer: requests.Response) -> bytes:
        deadline, body = time.monotonic() + LONGEST_ANSWER, bytearray()
        for chunk in answer.iter_content(2**16):
            body += chunk
            if len(body) > MAX_MEGABYTES * 2**20:
                raise ServerError(f"{self.host} sent over {MAX_MEGABYTES} MB.", lasting=True)
            if time.monotonic() > deadline:
                raise ServerError(f"{self.host} did not answer in time.")
        return bytes(body)

    def _accepted(self, response: Response) -> Response:
        if response.status == 401:
            raise ServerError(
                f"{self.host} refused the user name or the password. Make an app password "
                'there, and give it to "task-agent setup".',
                lasting=True,
            )
        if response.status in _BUSY:
            raise ServerError(f"{self.host} is busy or down (HTTP {response.status}).")
        return response


def is_exposed(url: str) -> bool:
    """Whether what is sent to an address crosses a network unencrypted."""
    address = urlsplit(url)
    if address.scheme == "https" or address.hostname == "localhost":
        return False
    try:
        return not ipaddress.ip_address(address.hostname or "").is_loopback
    except ValueError:
        return True


def _host(address: SplitResult) -> str:
    return clip(printable(address.hostname or "the server"), 80)


def _port(address: SplitResult) -> int:
    return address.port or (443 if address.scheme == "https" else 80)
