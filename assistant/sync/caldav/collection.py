"""One collection on the server: what has changed in it, and reading and writing its items.

An item goes by its name, the last part of its address, since servers spell addresses differently.
A name with a key in it is known outside this file only by a stand-in.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

from msgspec import Struct

from assistant.errors import UserError
from assistant.sync.caldav import dav
from assistant.sync.caldav.account import Account, Response, ServerError
from assistant.sync.caldav.dav import Resource
from assistant.tasks.identity import is_stand_in, keyless

LISTING_TIME = 120  # seconds; a server may read every item before it says a word

_GONE = (404, 410)
_MOST_PAGES = 1_000
_COUNTING_TOKEN = re.compile(r"(.*[/-])([0-9]{1,18})")  # as Nextcloud's are
NOTE = ("t:note", "d:comment")  # servers keep properties that they don't know, or the second
_OPENING = "Task Agent "
# Why a write was refused, by the condition that failed or by the status. A server's own words are
# never passed on, as they may quote the request.
_CONDITIONS = {
    b"need-privileges": "the list is read-only",
    b"supported-calendar-component": "the list takes no tasks",
    b"valid-calendar": "it does not take what the task holds",
    b"max-instances": "the repeat has too many occurrences",
    b"max-resource-size": "it is too large",
    b"-date-time": "a date is out of its range",
}
_STATUSES = {
    400: "it does not take what the task holds",
    403: "the list may be read-only",
    413: "it is too large",
    507: "the account is full",
}


class Stale(Exception):
    """The item is not as it was last seen. With `elsewhere`, another item may have its UID."""

    def __init__(self, *, elsewhere: bool = False) -> None:
        self.elsewhere = elsewhere


class Forgotten(Exception):
    """The server does not know a token that it gave: it has expired, or the past was replaced."""


class Refused(UserError):
    """The server won't take this one request."""


class Glance(Struct, frozen=True):
    token: str  # for `changes`; empty if the server has none
    version: str  # differs whenever anything in the collection does; empty if that can't be told
    note: str  # what `leave_note` left


class Listing(Struct):
    etags: dict[str, str] = {}  # by name
    removed: set[str] = set()
    token: str = ""


class Version(Struct, frozen=True, gc=False):
    etag: str
    text: str


class Fetched(Struct):
    """A name that is in neither could not be read."""

    found: dict[str, Version] = {}
    gone: set[str] = set()


class Collection:
    def __init__(self, account: Account, url: str) -> None:
        self.account, self.url = account, url
        self._path = urlsplit(url).path
        self._real_names: dict[str, str] = {}  # by their stand-ins

    def glance(self) -> Glance | None:
        """How it stands, in one small request. None if it is not there."""
        wanted = ("d:resourcetype", "d:sync-token", "s:getctag", *NOTE)
        response = dav.propfind(self.account, self.url, *wanted)
        if response.status in _GONE:
            return None
        found = self._resources(response)
        if not found:
            raise dav.unexpected(self.account, response)
        own = found[0]
        if not is_calendar(own):
            return None
        token = own.text("d:sync-token")
        return Glance(token, token or own.text("s:getctag"), note_on(own))

    def listing(self) -> dict[str, str]:
        """Every item's ETag, by its name."""
        response = dav.propfind(self.account, self.url, "d:getetag", depth=1, silence=LISTING_TIME)
        listing = Listing()
        for each in self._resources(response):
            self._enter(each, listing)
        return listing.etags

    def changes(self, token: str) -> Listing | None:
        """What has changed since a token was given. None if the server won't say.

        Raises Forgotten if it no longer can.
        """
        listing = Listing(token=token)
        for _ in range(_MOST_PAGES):
            # No limit is asked for: some servers would skip the rest without a word.
            inside = dav.element("d:sync-token", listing.token) + "<d:sync-level>1</d:sync-level>"
            root = self._report("d:sync-collection", inside + dav.asking_for("d:getetag"))
            if root is None:
                return None
            following = root.findtext("{DAV:}sync-token", "").strip()
            if not following:
                return None
            found = dav.resources(root)
            for each in found:
                self._enter(each, listing)
            is_cut_short = any(each.status == 507 for each in found)
            if is_cut_short and following == listing.token:
                return None
            listing.token = following
            if not is_cut_short:
                return listing
        return None

    def fetch(self, names: Sequence[str]) -> Fetched:
        """An item counts as gone only when the server says so of that very item."""
        fetched = Fetched()
        hrefs = "".join(dav.element("d:href", self._path + self._segment(name)) for name in names)
        wanted = dav.asking_for("d:getetag", "c:calendar-data")
        root = self._report("c:calendar-multiget", wanted + hrefs)
        if root is None and len(names) > 1:  # one damaged item can spoil a whole answer
            for half in (names[: len(names) // 2], names[len(names) // 2 :]):
                part = self.fetch(half)
                fetched.found |= part.found
                fetched.gone |= part.gone
            return fetched
        said = {}
        if root is not None:
            said = {self._name(each): each for each in dav.resources(root)}
        for name in names:
            each = said.get(name)
            if each and each.status in _GONE:
                fetched.gone.add(name)
            elif each and each.text("c:calendar-data") and each.text("d:getetag"):
                fetched.found[name] = Version(each.text("d:getetag"), each.text("c:calendar-data"))
            else:
                self._get(name, fetched)
        return fetched

    def put(self, name: str, text: str, etag: str | None) -> str:
        """Replace the version with this ETag, or with None, create. Gives the new ETag, if any."""
        headers = {"Content-Type": "text/calendar; charset=utf-8"}
        if etag:
            headers["If-Match"] = etag
        else:
            headers["If-None-Match"] = "*"
        response = self.account.request("PUT", self.url + self._segment(name), text, headers)
        if response.status in (200, 201, 204):
            return _etag(response)
        if b"no-uid-conflict" in response.body or response.status == 409:
            raise Stale(elsewhere=True)
        if response.status in (412, *_GONE) and not _condition(response):
            raise Stale
        raise _refusal(response)

    def delete(self, name: str, etag: str) -> None:
        response = self.account.request(
            "DELETE", self.url + self._segment(name), "", {"If-Match": etag}
        )
        if response.status == 412:
            raise Stale
        if response.status not in (200, 202, 204, *_GONE):
            raise _refusal(response)

    def create(self, title: str) -> None:
        """Make the collection, for tasks only."""
        kinds = "c:supported-calendar-component-set"
        properties = dav.element("d:displayname", title)
        properties += f'<{kinds}><c:comp name="VTODO"/></{kinds}>'
        inside = f"<d:set><d:prop>{properties}</d:prop></d:set>"
        response = dav.send(self.account, "MKCALENDAR", self.url, "c:mkcalendar", inside)
        if response.status != 201 and not self.glance():  # another machine may have been first
            raise ServerError(
                f"{self.account.host} would not create a list (HTTP {response.status}). "
                'Make a task list there, and choose it in "task-agent setup".',
                lasting=True,
            )

    def leave_note(self, note: str) -> bool:
        """Keep a text on the collection itself, where no app shows it. Tells whether it stuck."""
        for name in NOTE:
            inside = f"<d:set><d:prop>{dav.element(name, _OPENING + note)}</d:prop></d:set>"
            dav.send(self.account, "PROPPATCH", self.url, "d:propertyupdate", inside)
            glance = self.glance()
            if glance and glance.note == note:
                return True
        return False

    def _report(self, kind: str, inside: str) -> Element | None:
        response = dav.send(self.account, "REPORT", self.url, kind, inside, silence=LISTING_TIME)
        is_refused = kind == "d:sync-collection" and response.status != 207
        if is_refused and b"valid-sync-token" in response.body:
            raise Forgotten
        return dav.multistatus(response)

    def _get(self, name: str, fetched: Fetched) -> None:
        # A server that compresses an item may give it another ETag.
        plain = {"Accept-Encoding": "identity"}
        response = self.account.request("GET", self.url + self._segment(name), headers=plain)
        if response.status in _GONE:
            fetched.gone.add(name)
        elif response.status == 200 and _etag(response):
            with suppress(UnicodeError):
                fetched.found[name] = Version(_etag(response), response.body.decode())

    def _enter(self, each: Resource, listing: Listing) -> None:
        if name := self._name(each):
            if each.status in _GONE:
                listing.removed.add(name)
            else:
                listing.etags[name] = each.text("d:getetag")

    def _resources(self, response: Response) -> list[Resource]:
        root = dav.multistatus(response)
        if root is None:
            raise dav.unexpected(self.account, response)
        return dav.resources(root)

    def _name(self, each: Resource) -> str:
        """Empty for the collection itself, and for any inside it."""
        if unquote(each.href).endswith(unquote(self._path).rstrip("/")):
            return ""
        name = unquote(each.href.rpartition("/")[2])
        if name in (".", ".."):
            return ""
        stand_in = keyless(name)
        if stand_in != name:
            self._real_names[stand_in] = name
        return stand_in

    def _segment(self, name: str) -> str:
        """The end of an item's address. Only a listing tells what a stand-in stands for."""
        if is_stand_in(name) and name not in self._real_names:
            self.listing()
            self._real_names.setdefault(name, name)  # it has gone, as the server will say
        return quote(self._real_names.get(name, name), safe="@")


def is_earlier(token: str, other: str) -> bool:
    """Only tokens that count a collection's changes can tell."""
    first, second = _COUNTING_TOKEN.fullmatch(token), _COUNTING_TOKEN.fullmatch(other)
    if not (first and second) or first[1] != second[1]:
        return False
    return int(first[2]) < int(second[2])


def is_calendar(resource: Resource) -> bool:
    kinds = resource.get("d:resourcetype")
    return kinds is not None and kinds.find(dav.tag("c:calendar")) is not None


def note_on(resource: Resource) -> str:
    texts = (resource.text(name) for name in NOTE)
    return next((text for text in texts if text.startswith(_OPENING)), "").removeprefix(_OPENING)


def _etag(response: Response) -> str:
    """A weak one is of no use in If-Match."""
    etag = response.headers.get("ETag", "")
    if etag.startswith("W/"):
        return ""
    return etag


def _condition(response: Response) -> str | None:
    return next((why for name, why in _CONDITIONS.items() if name in response.body), None)


def _refusal(response: Response) -> Refused:
    if why := _condition(response) or _STATUSES.get(response.status):
        return Refused(f"HTTP {response.status}: {why}")
    return Refused(f"HTTP {response.status}")
