"""Opening web pages, and opening and closing the apps that are installed."""

import re
from typing import Literal
from urllib.parse import quote_plus

from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.slots import as_typed
from assistant.skills.desktop import apps, sites
from assistant.text import clip, one_line
from assistant.toolkit import Context, Errand, Text, tool

_APP = "(app|application|program)"
_WEB = "(the web|the internet|online|google)"
_IN_BROWSER = "[in (the|my|a) browser|in a new tab]"
# Where a request begins, unlike in "my open tasks" or "remind me to close the window".
_FIRST = r"(^|(?<=[,.;] )|(and|then|please|you|also|now) )"
_OPEN = rf"{_FIRST}(open|launch|fire up) (?!tasks?\b|items?\b|ones\b)"


def _installed(text: str, context: Context) -> str | None:
    name = as_typed(text, context)
    if len(name.split()) <= 5 and apps.called(name):
        return name
    return None


def _site(text: str, context: Context) -> str | None:
    site = as_typed(text, context)
    if sites.is_site(site):
        return site
    return None


def _word(text: str, context: Context) -> str | None:
    if " " in text:
        return None
    return as_typed(text, context)


def _query(text: str, context: Context) -> str | None:
    """Words to search for, unless they go on to another request or point at something else."""
    query = as_typed(text, context)
    other = r"\b(and|then) (add|remind|put|tell|show|open|summari[sz]e)\b|^(it|that|this|them)$"
    if re.search(other, query, re.I):
        return None
    return query


def _subject(text: str, context: Context) -> str | None:
    """For looser forms: "the order I placed online" is the user's affair, not the web's."""
    if re.search(r"\b(i|my|please|pls)\b", text, re.I):
        return None
    return _query(text, context)


def _googled(text: str, context: Context) -> str | None:
    """Read here, where the comma of "Google, cancel the meeting" can be seen."""
    verb, _, rest = text.partition(" ")
    if verb.lower() == "google" and rest:
        return _subject(rest, context)
    return None


_READERS = {
    reader.__name__[1:]: reader for reader in (_installed, _site, _word, _query, _subject, _googled)
}


def _opening(app: str) -> Errand:
    found = _find(app)
    names = (found.name, *found.short_names)
    return Errand(action=f"open {found.name}", names=names, acts=True, settled={"app": found.name})


def _closing(app: str) -> Errand | None:
    from assistant.skills.desktop import processes

    found = _find(app)
    running = processes.running(found)
    if not running:
        return None
    caution = "It is asked to quit, never forced."
    if processes.lacks_windows(running):
        caution = "Without wmctrl it can only be told to stop, so unsaved work may be lost."
    return replace(_opening(app), action=f"close {found.name}", caution=caution)


def _visiting(url: str) -> Errand:
    address = sites.address(url)
    return Errand(action=f"open <{address}>", names=sites.spellings(address), acts=True)


def _searching(query: str, on: str = "web") -> Errand:
    return Errand(action=f"open <{_search_address(query, on)}>", names=[query], acts=True)


# Before open_website, so that "open Spotify" prefers the app to the site.
@tool(
    f"(open|launch|start|run|fire up|bring up) [up] [the|my] <app:installed> [{_APP}] [for me]",
    f"(open|launch) the <app:word> {_APP}",
    examples=("open the calculator app",),
    readers=_READERS,
    cues=_OPEN,
    terminal_only=True,
    errand=_opening,
)
def open_app(app: str) -> Text:
    """Start an installed app."""
    from assistant.skills.desktop import processes

    found = _find(app)
    processes.start(found)
    return Text(f"Opened {found.name}.")


@tool(
    f"(close|quit|exit|shut down) [the|my] <app:installed> [{_APP}|window] [for me]",
    f"(close|quit) the <app:word> {_APP}",
    examples=("close the calculator app",),
    readers=_READERS,
    cues=rf"{_FIRST}(close|quit|exit|shut down) (?!#?\d|tasks?\b|to\b)",
    terminal_only=True,
    errand=_closing,
)
def close_app(app: str) -> Text:
    """Ask a running app to quit."""
    from assistant.skills.desktop import processes

    found = _find(app)
    running = processes.running(found)
    if not running:
        return Text(f"{found.name} is not running, or runs under a name that I can't tie to it.")
    if processes.ask_to_quit(found, running):
        return Text(f"Closed {found.name}.")
    return Text(f"{found.name} was asked to quit and is still open. It may be waiting to save.")


@tool(
    "(open|launch|visit|go to|browse [to]|pull up|bring up|take me to) [up] [the] "
    f"[website|site|page|link] <url:site> [website|site|homepage] {_IN_BROWSER} [for me]",
    examples=("open YouTube",),
    readers=_READERS,
    cues=rf"{_OPEN}|website|browser|https?:|www\.|youtube|\w+\.(com|org|net|io)\b",
    terminal_only=True,
    errand=_visiting,
)
def open_website(url: str) -> Text:
    """Open a page in the user's browser."""
    return _browse(sites.address(url))


@tool(
    f"search [on] {_WEB} for <query>",
    f"(search [for]|look up) <query:subject> (online|on {_WEB})",
    "([do] [a] (web|google|internet) search [for]|google for) <query>",
    "<query:googled>",
    "search [on] youtube for <query> -> on=youtube",
    "(search [for]|look up|find) <query> on youtube -> on=youtube",
    examples=("search the web for train times",),
    readers=_READERS,
    cues=r"google|the (web|internet)\b|web search|(search|look)\b.{0,80}\b(online|youtube)",
    terminal_only=True,
    errand=_searching,
)
def search_web(query: str, on: Literal["web", "youtube"] = "web") -> Text:
    """Show a search in the user's browser. You get no results."""
    return _browse(_search_address(query, on))


def _search_address(query: str, on: str) -> str:
    return sites.address(sites.SEARCHES[on] + quote_plus(one_line(query)))


def _browse(address: str) -> Text:
    from assistant.skills.desktop import processes

    processes.browse(address)
    return Text(f"Opened {address}")


def _find(name: str) -> apps.App:
    match apps.called(name):
        case [app]:
            return app
        case []:
            raise UserError(
                f"No app called {clip(name, 60)!r} was found. Use its name in the menu."
            )
        case several:
            names = " or ".join(sorted(app.name for app in several)[:5])
            raise UserError(f"That could be {names}. Give the whole name.")
