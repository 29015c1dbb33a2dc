"""A CalDAV server in memory, for the faults and habits that the real Radicale doesn't have."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from tests.support.server import Response, Server

USER, PASSWORD = "ada", "correct-horse-battery"
HOME = "/dav/ada/"

_CALENDAR = "<d:resourcetype><d:collection/><c:calendar/></d:resourcetype>"


@dataclass
class Calendar:
    title: str
    kind: str = "VTODO"
    owner: str = "/people/ada/"
    note: str = ""
    items: dict = field(default_factory=dict)  # name: (version, text)
    changed: dict = field(default_factory=dict)  # name: version, also of those that were deleted
    born: int = 0


class Calendars:
    """The server itself, which needs no socket."""

    def __init__(self):
        self.calendars = {}
        self.version = 0
        self.interfere = lambda request: None  # may give a Response in place of the usual one
        self.has_tokens = self.gives_etags = self.keeps_notes = True
        self.page = None  # changes in one report
        self.unlisted = set()  # names that listings leave out

    def make(self, name="tasks", title="Tasks", **more):
        self.version += 1
        self.calendars[name] = Calendar(title, born=self.version, **more)

    def store(self, name, text, calendar="tasks"):
        """Write as another client would. None deletes."""
        self.version += 1
        found = self.calendars[calendar]
        found.changed[name] = self.version
        if text is None:
            del found.items[name]
        else:
            found.items[name] = self.version, text

    def texts(self, calendar="tasks"):
        return {name: text for name, (_, text) in self.calendars[calendar].items.items()}

    def respond(self, request):
        login = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        if answer := self.interfere(request):
            return answer
        if request.headers.get("Authorization") != f"Basic {login}":
            return Response(f"Unknown: {request.headers.get('Authorization')}", 401)
        if request.path == "/.well-known/caldav":
            return Response(status=301, headers={"Location": "/dav/"})
        if request.path == "/dav/":
            return _multi(_found("/dav/", _link("d:current-user-principal", "/people/ada/")))
        if request.path == "/people/ada/":
            return _multi(_found(request.path, _link("c:calendar-home-set", HOME)))
        if request.path == HOME:
            return _multi(*(self._about(name) for name in self.calendars))
        if not request.path.startswith(HOME):
            return Response(status=404)
        calendar, _, name = unquote(request.path.removeprefix(HOME)).partition("/")
        if request.method == "MKCALENDAR" and calendar not in self.calendars:
            self.make(calendar, ElementTree.fromstring(request.body).findtext(".//{*}displayname"))
            return Response(status=201)
        if calendar not in self.calendars:
            return Response(status=409 if request.method == "PUT" else 404)
        return self._item(request, calendar, name) if name else self._whole(request, calendar)

    def _whole(self, request, calendar):
        asked, found = ElementTree.fromstring(request.body), self.calendars[calendar]
        if request.method == "PROPPATCH":
            if self.keeps_notes:
                found.note = asked.findtext(".//{*}prop/*")
            return _multi()
        if request.method == "PROPFIND":
            names = found.items.keys() - self.unlisted if request.headers["Depth"] == "1" else ()
            return _multi(self._about(calendar), *(self._entry(calendar, name) for name in names))
        if asked.tag.endswith("multiget"):
            names = (unquote(href.text.rpartition("/")[2]) for href in asked.iterfind("{*}href"))
            return _multi(*(self._entry(calendar, name, with_text=True) for name in names))
        if asked.tag.endswith("sync-collection") and self.has_tokens:
            return self._changes(calendar, int(asked.findtext("{*}sync-token").rpartition("/")[2]))
        return Response(status=405)

    def _changes(self, calendar, since):
        found = self.calendars[calendar]
        if not found.born <= since <= self.version:
            return Response('<d:error xmlns:d="DAV:"><d:valid-sync-token/></d:error>', 403)
        news = sorted((at, name) for name, at in found.changed.items() if at > since)
        entries = [self._entry(calendar, name) for _, name in news[: self.page]]
        token = self._token(calendar)
        if len(entries) < len(news):
            token = f"token/{news[self.page - 1][0]}"
            entries.append(_status(f"{HOME}{calendar}/", 507))
        return _multi(*entries, f"<d:sync-token>{token}</d:sync-token>")

    def _item(self, request, calendar, name):
        items = self.calendars[calendar].items
        etag = f'"{items[name][0]}"' if name in items else None
        if request.method == "GET":
            return (
                Response(items[name][1], headers={"ETag": etag}) if etag else Response(status=404)
            )
        if request.headers.get("If-Match") != etag:  # this server takes no blind write
            return Response(status=412 if etag or request.method == "PUT" else 404)
        if request.method == "DELETE":
            self.store(name, None, calendar)
            return Response(status=204)
        text = request.body.decode()
        if any(_uid(other) == _uid(text) for at, (_, other) in items.items() if at != name):
            return Response('<d:error xmlns:d="DAV:"><c:no-uid-conflict/></d:error>', 403)
        self.store(name, text, calendar)
        headers = {"ETag": f'"{self.version}"'} if self.gives_etags else {}
        return Response(status=204 if etag else 201, headers=headers)

    def _token(self, calendar):
        found = self.calendars[calendar]
        return f"token/{max(found.changed.values(), default=found.born)}"

    def _about(self, calendar):
        found = self.calendars[calendar]
        kinds = "c:supported-calendar-component-set"
        properties = [
            _CALENDAR,
            f"<d:displayname>{escape(found.title)}</d:displayname>",
            f'<{kinds}><c:comp name="{found.kind}"/></{kinds}>',
            f"<t:note>{escape(found.note)}</t:note>",
            _link("d:owner", found.owner),
            _link("d:current-user-principal", "/people/ada/"),
        ]
        if self.has_tokens:
            properties.append(f"<d:sync-token>{self._token(calendar)}</d:sync-token>")
        return _found(f"{HOME}{calendar}/", *properties)

    def _entry(self, calendar, name, with_text=False):
        href, item = f"{HOME}{calendar}/{quote(name)}", self.calendars[calendar].items.get(name)
        if item is None:
            return _status(href, 404)
        text = f"<c:calendar-data>{escape(item[1])}</c:calendar-data>" if with_text else ""
        return _found(href, f'<d:getetag>"{item[0]}"</d:getetag>', text)


class CalDAV(Calendars, Server):
    """The same on loopback, with one list."""

    def __init__(self):
        Calendars.__init__(self)
        Server.__init__(self)
        self.make()
        self.settings = login_to(f"{self.url}{HOME}tasks/")


def login_to(url, user=USER):
    return {"CALDAV_URL": url, "CALDAV_USERNAME": user, "CALDAV_PASSWORD": PASSWORD}


def item(uid, title, *lines, app="Some App"):
    """A task as another app writes it."""
    todo = [f"UID:{uid}", "DTSTAMP:20270101T090000Z", f"SUMMARY:{title}", *lines]
    whole = ["BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:{app}", "BEGIN:VTODO", *todo, "END:VTODO"]
    return "\r\n".join([*whole, "END:VCALENDAR", ""])


def unfolded(text):
    return re.sub(r"\r?\n[ \t]", "", text).replace("\r\n", "\n")


def edited(text, **values):
    """An item with some of its task's lines replaced, such as DUE=";VALUE=DATE:20270105"."""
    head, begin, rest = unfolded(text).partition("BEGIN:VTODO\n")
    for name, value in values.items():
        name = name.replace("_", "-")
        rest = re.sub(rf"(?m)^{name}[;:].*\n", "", rest, count=1)
        if value is not None:
            rest = f"{name}{'' if value[:1] == ';' else ':'}{value}\n{rest}"
    return head + begin + rest


def _uid(text):
    return re.findall(r"(?m)^UID:(.*)", unfolded(text))[:1]


def _link(name, href):
    return f"<{name}><d:href>{href}</d:href></{name}>"


def _found(href, *properties):
    status = "<d:status>HTTP/1.1 200 OK</d:status>"
    inside = f"<d:propstat><d:prop>{''.join(properties)}</d:prop>{status}</d:propstat>"
    return f"<d:response><d:href>{href}</d:href>{inside}</d:response>"


def _status(href, code):
    return f"<d:response><d:href>{href}</d:href><d:status>HTTP/1.1 {code}</d:status></d:response>"


def _multi(*parts):
    spaces = 'xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav" xmlns:t="urn:task-agent"'
    return Response(f"<d:multistatus {spaces}>{''.join(parts)}</d:multistatus>", 207)
