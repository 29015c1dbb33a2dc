"""WebDAV's XML: asking for properties, and reading an answer about many resources."""

import re
from contextlib import suppress
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from msgspec import Struct

from assistant.sync.caldav.account import SILENCE, Account, Response, ServerError

_NAMESPACES = {
    "d": "DAV:",
    "c": "urn:ietf:params:xml:ns:caldav",
    "s": "http://calendarserver.org/ns/",
    "t": "urn:task-agent",
}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
_STATUS = re.compile(r"\b\d{3}\b")


class Resource(Struct, frozen=True, gc=False):
    """What an answer says of one address."""

    href: str
    status: int
    properties: dict[str, Element]  # those that it has

    def get(self, name: str) -> Element | None:
        return self.properties.get(tag(name))

    def text(self, name: str) -> str:
        found = self.get(name)
        if found is not None:
            return (found.text or "").strip()
        return ""

    def link(self, name: str, base: str) -> str | None:
        found = self.get(name)
        if found is not None and (href := found.findtext(tag("d:href"), "").strip()):
            return address(base, href)
        return None


def address(base: str, href: str) -> str:
    try:
        return urljoin(base, href)
    except ValueError:
        raise ServerError("The server's answer has an address that can't be read.") from None


def tag(name: str) -> str:
    """A name such as "d:href", as the parser has it."""
    return f"{{{_NAMESPACES[name[0]]}}}{name[2:]}"


def element(name: str, text: str) -> str:
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f"<{name}>{escaped}</{name}>"


def asking_for(*names: str) -> str:
    return f"<d:prop>{''.join(f'<{name}/>' for name in names)}</d:prop>"


def send(
    account: Account,
    method: str,
    url: str,
    root: str,
    inside: str,
    *,
    depth: int = 0,
    silence: float = SILENCE,
) -> Response:
    body = f'<?xml version="1.0" encoding="utf-8"?><{root} {_DECLARED}>{inside}</{root}>'
    headers = {"Content-Type": "application/xml; charset=utf-8", "Depth": str(depth)}
    return account.request(method, url, body, headers, silence)


def propfind(
    account: Account, url: str, *names: str, depth: int = 0, silence: float = SILENCE
) -> Response:
    inside = asking_for(*names)
    return send(account, "PROPFIND", url, "d:propfind", inside, depth=depth, silence=silence)


def multistatus(response: Response) -> Element | None:
    """None for any other answer, and for one that is cut off. Neither may pass for an empty one."""
    if response.status == 207:
        with suppress(ElementTree.ParseError, ValueError, LookupError):  # or an unknown encoding
            root = ElementTree.fromstring(response.body)
            if root.tag == tag("d:multistatus"):
                return root
    return None


def resources(root: Element) -> list[Resource]:
    found = []
    for response in root.iterfind("{DAV:}response"):
        properties: dict[str, Element] = {}
        for group in response.iterfind("{DAV:}propstat"):
            if _status(group) == 200:
                properties |= {each.tag: each for each in group.iterfind("{DAV:}prop/*")}
        for href in response.iterfind("{DAV:}href"):
            found.append(Resource((href.text or "").strip(), _status(response), properties))
    return found


def unexpected(account: Account, response: Response) -> ServerError:
    """The error for an answer that is not the one that was needed."""
    code = response.status
    if code == 403:
        return ServerError(f"{account.host} does not let this user in (HTTP 403).", lasting=True)
    if code >= 500:
        return ServerError(f"{account.host} has a fault (HTTP {code}).")
    return ServerError(f"The answer of {account.host} can't be read (HTTP {code}).")


def _status(holder: Element) -> int:
    code = _STATUS.search(holder.findtext("{DAV:}status", ""))
    return int(code[0]) if code else 200
