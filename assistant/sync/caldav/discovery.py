"""From an address that the user gave to the account's task lists."""

import re
import zlib
from urllib.parse import unquote, urljoin, urlsplit

from msgspec import Struct

from assistant.sync.caldav import dav
from assistant.sync.caldav.account import Account, ServerError
from assistant.sync.caldav.collection import NOTE, Collection, is_calendar, note_on
from assistant.sync.caldav.dav import Resource
from assistant.text import clip, one_line, printable
from config import redact

OWN_TITLE = "Task Agent"

_KINDS = "c:supported-calendar-component-set"
_ABOUT_A_LIST = ("d:resourcetype", "d:displayname", "d:owner", _KINDS, *NOTE)
_WAY_HOME = ("d:current-user-principal", "c:calendar-home-set")


class TaskList(Struct, frozen=True):
    url: str  # ends with a slash
    title: str
    is_own: bool = True  # and not someone else's, shared with this user
    has_note: bool = False  # so it is some machine's main list


class Home(Struct, frozen=True):
    """Where an account keeps its collections, and those of them that can hold tasks."""

    url: str
    lists: list[TaskList]

    def titled(self, title: str) -> TaskList | None:
        alike = (each for each in self.lists if each.title.casefold() == title.casefold())
        return next(alike, None)

    def usual(self) -> TaskList | None:
        """The list to use when none was chosen. Every machine must come to the same one."""
        own = Home(self.url, [each for each in self.lists if each.is_own])
        for lists in ([each for each in own.lists if each.has_note], own.lists):
            if len(lists) == 1:
                return lists[0]
        return own.titled(OWN_TITLE) or own.titled("Tasks")


def named_list(account: Account) -> TaskList | None:
    """The list that the account's address names, if it is that of one collection."""
    url, resource = _about(account, account.url, *_ABOUT_A_LIST)
    if resource is None or not is_calendar(resource):
        return None
    if not _holds_tasks(resource):
        problem = "That address is of a calendar that holds only events. Give the account's."
        raise ServerError(problem, lasting=True)
    return _task_list(url, resource, None)


def home(account: Account) -> Home:
    """Each way in is tried in turn, since servers answer 404 on one or another."""
    for start in (account.url, "/.well-known/caldav", "/"):
        url, resource = _about(account, urljoin(account.url, start), *_WAY_HOME)
        principal = resource.link("d:current-user-principal", url) if resource else None
        if principal:
            url, resource = _about(account, principal, *_WAY_HOME)
        if resource and (found := resource.link("c:calendar-home-set", url)):
            return _lists_in(account, found, principal)
    raise ServerError(
        f"No CalDAV account was found at {account.host}. Check the address.", lasting=True
    )


def create(account: Account, place: Home, title: str) -> TaskList:
    """A new list. Its address comes from its title, so two machines make it only once."""
    name = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "tasks"
    url = f"{place.url}{name}/"
    if Collection(account, url).glance():  # under another title, or for events
        url = f"{place.url}{name}-{zlib.crc32(title.encode()):08x}/"
    Collection(account, url).create(title)
    return TaskList(url, title)


def main_list(account: Account) -> TaskList:
    """The list that the address leads to with nothing asked. It is made if there is none."""
    if named := named_list(account):
        return named
    place = home(account)
    wanted = _with_slash(account.url)
    if _path(urljoin(wanted, "..")) == _path(place.url) != _path(wanted):  # named, but not there
        Collection(account, wanted).create(_last_part(wanted))
        return TaskList(wanted, _last_part(wanted))
    return place.usual() or create(account, place, OWN_TITLE)


def _about(account: Account, url: str, *names: str) -> tuple[str, Resource | None]:
    response = dav.propfind(account, url, *names)
    if response.status >= 500 and response.status != 501:
        raise dav.unexpected(account, response)
    root = dav.multistatus(response)
    found = dav.resources(root) if root is not None else []
    return response.url, found[0] if found else None


def _lists_in(account: Account, url: str, principal: str | None) -> Home:
    response = dav.propfind(account, url, *_ABOUT_A_LIST, depth=1)
    root = dav.multistatus(response)
    if root is None:
        raise dav.unexpected(account, response)
    lists = [
        _task_list(dav.address(response.url, each.href), each, principal)
        for each in dav.resources(root)
        if is_calendar(each) and _holds_tasks(each)
    ]
    return Home(_with_slash(response.url), sorted(lists, key=lambda each: each.url))


def _task_list(url: str, resource: Resource, principal: str | None) -> TaskList:
    title = resource.text("d:displayname") or _last_part(url)
    owner = resource.link("d:owner", url)
    is_own = not (owner and principal) or _path(owner) == _path(principal)
    title = clip(one_line(printable(redact(title))), 100)
    return TaskList(_with_slash(url), title, is_own, bool(note_on(resource)))


def _holds_tasks(resource: Resource) -> bool:
    """A calendar that names no kinds takes them all."""
    kinds = resource.get(_KINDS)
    if kinds is None or not len(kinds):
        return True
    return any(kind.get("name", "").upper() == "VTODO" for kind in kinds)


def _with_slash(url: str) -> str:
    return url.rstrip("/") + "/"


def _path(url: str) -> str:
    return unquote(urlsplit(url).path).rstrip("/")


def _last_part(url: str) -> str:
    return _path(url).rpartition("/")[2]
