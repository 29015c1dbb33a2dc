"""Recent posts from an Instagram MCP server, through the tools that only read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from assistant.errors import UserError
from assistant.skills import mcp_client
from assistant.skills.instagram.posts import Account, Post, account_of, hashtags_in
from assistant.skills.mcp_client import servers
from assistant.text import one_line
from assistant.toolkit import Errand, Listener

if TYPE_CHECKING:
    from assistant.skills.mcp_client.session import Session

MOST_POSTS = 50  # each costs one request of Meta's hourly allowance

_LISTERS = ("get_media", "list_media", "get_media_posts", "list_all_media")
_INSIGHTS = "get_media_insights"
_OUR_NAMES = {
    "like_count": "likes",
    "comments_count": "comments",
    "saved": "saves",
    "profile_visits": "profile visits",
}


def server_name() -> str | None:
    names = servers.configured()
    return next((n for n in names if re.search(r"insta(gram|\b)|\big(\b|_)", n, re.I)), None)


def fetching(server: str) -> Errand:
    allowed = set(servers.configured()[server].allow)
    return Errand(
        action=f"read your recent posts from {server}",
        granted=_INSIGHTS in allowed and not allowed.isdisjoint(_LISTERS),
        acts=True,
        private=True,
    )


def fetch(server: str, listener: Listener) -> Account:
    session = mcp_client.connect(server, listener)
    lister = next((name for name in _LISTERS if name in session.tools), None)
    if lister is None or _INSIGHTS not in session.tools:
        raise UserError(f"{server} needs the tools {_INSIGHTS} and one of {', '.join(_LISTERS)}.")
    listener.waiting(f"Asking {server}")
    arguments = {}
    if "limit" in session.tools[lister].input_schema.get("properties", {}):
        arguments["limit"] = MOST_POSTS
    listing = _objects(session, lister, arguments)
    media = {str(m["id"]): m for m in listing if "id" in m and m.keys() & {"media_type", "caption"}}
    if not media:
        raise UserError(
            f"{server} gave no posts. Check its access token in {servers.config_file()}; "
            f'"call {lister} on {server}" shows its answer.'
        )
    posts = [
        _post(item, _objects(session, _INSIGHTS, {"media_id": media_id}))
        for media_id, item in list(media.items())[:MOST_POSTS]
    ]
    return account_of(f"{server} (live)", posts, [])


def _objects(session: "Session", tool: str, arguments: dict[str, Any]) -> list[dict[str, Any]]:
    """Every JSON object in a result: each server wraps Meta's items in its own way."""
    text, ok = session.call(tool, arguments)
    if ok:
        with suppress(msgspec.DecodeError, RecursionError):
            return list(_within(msgspec.json.decode(text)))
    return []


def _within(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _within(inner)


def _post(item: dict[str, Any], insights: list[dict[str, Any]]) -> Post:
    figures = {name: item.get(name) for name in ("like_count", "comments_count")}
    for insight in insights:
        match insight:
            case {"name": str(name), "values": [{"value": value}, *_]}:
                figures[name] = value
            case {"name": str(name), "total_value": {"value": value}}:
                figures[name] = value
    posted = None
    with suppress(ValueError):
        posted = datetime.fromisoformat(str(item.get("timestamp")))
    caption = one_line(str(item.get("caption") or ""))
    kind = item.get("media_type")
    if item.get("media_product_type") == "REELS":
        kind = "reel"
    counts = {_OUR_NAMES.get(name, name): n for name, n in figures.items() if type(n) is int}
    return Post(counts, caption, hashtags_in(caption), str(kind or ""), posted)
