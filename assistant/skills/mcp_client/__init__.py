"""The tools of the user's MCP servers, offered to the model behind one small gateway."""

import re
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from assistant.calls import Arguments
from assistant.errors import UserError
from assistant.language.slots import as_typed
from assistant.skills.mcp_client import servers
from assistant.text import clip, one_line
from assistant.toolkit import (
    TOOLS,
    Call,
    Caller,
    Context,
    Errand,
    Exposure,
    Focus,
    Listener,
    Text,
    Tool,
    tool,
)
from config import redact

if TYPE_CHECKING:
    from assistant.skills.mcp_client.session import Session

SCHEMA_BYTES = 8_000  # a server with more than this has the model pick the tools that it needs
DIGEST_BYTES = 6_000
SHOWN_LENGTH = 20_000


def connect(server: str, listener: Listener) -> "Session":
    servers.require_sdk()
    from assistant.skills.mcp_client import session

    return session.connect(server, listener)


def _server(text: str, context: Context) -> str | None:
    with suppress(UserError):
        return servers.find(as_typed(text, context))
    return None


def _json_object(text: str, context: Context) -> str | None:
    if text.startswith("{"):
        return text
    return None


def _starting(server: str) -> Errand:
    server = servers.find(server)
    action = f"start the MCP server {server}"
    return Errand(action=action, names=(server, "mcp"), acts=True, overlooks=Exposure.DESCRIPTIONS)


def _calling(server: str, name: str, arguments: str = "{}") -> Errand:
    server, given = servers.find(server), _decoded(arguments)
    allowed = name in servers.configured()[server].allow
    sent = [value for value in given.values() if not isinstance(value, bool | None)]
    words = None
    if allowed:
        words = str(sent)
    return Errand(
        action=f"run {one_line(name)} on {server} with {msgspec.json.encode(given).decode()}",
        words=words,
        acts=True,
        private=not allowed,
        overlooks=Exposure.DESCRIPTIONS,
    )


@tool("([list|show [me]] [my|the]|(what|which) are my) mcp (servers|tools)", terminal_only=True)
def list_servers() -> Text:
    if names := ", ".join(servers.configured()):
        return Text(f'MCP servers: {names}. Say "list the tools of NAME" for what one offers.')
    return Text(f"No MCP servers are set up. Add them to {servers.config_file()}.")


@tool(
    "(list|show [me]|what are) [the] tools (of|on|from|in) [the] <server> [[mcp] server]",
    "what can the <server> [mcp] server do",
    readers={"server": _server},
    terminal_only=True,
    errand=_starting,
)
def use_server(server: str, caller: Caller, focus: Focus, listener: Listener) -> Text:
    server = servers.find(server)
    offered, loaded = _offer(connect(server, listener), focus)
    text = ""
    if caller is not Caller.MODEL:
        lines = [f"  {name}: {clip(each.description, 70)}" for name, each in offered.items()]
        text = "\n".join([f"Tools of {server}:", *lines])
    # The descriptions that come with the tools are the server's words too.
    digest = _fitted(_for_the_model(list(offered.values()), loaded))
    return Text(text, digest, exposure=Exposure.DESCRIPTIONS)


def _for_the_model(tools: list[Tool], loaded: bool) -> str:
    if loaded:
        return "\n".join(["Now available:", *(each.name for each in tools)])
    room = DIGEST_BYTES // (len(tools) + 1)
    lines = ["Pass those that you need to load_tools:"]
    for each in tools:
        lines.append(clip(f"{each.name}: {each.description}", max(room - 1, len(each.name) + 1)))
    return "\n".join(lines)


@tool(
    "(call|run) <name> on [the] <server> [[mcp] server] [with <arguments>]",
    readers={"server": _server, "arguments": _json_object},
    terminal_only=True,
    errand=_calling,
)
def call_server(
    server: str, name: str, focus: Focus, listener: Listener, arguments: str = "{}"
) -> Text:
    server = servers.find(server)
    session = connect(server, listener)
    if name not in session.tools:
        raise UserError(f'{server} has no such tool. Say "list the tools of {server}".')
    _offer(session, focus)  # after a yes in a new process, the model goes on with them
    listener.waiting(f"Asking {server}")
    text, ok = session.call(name, _decoded(arguments))
    if ok:
        text = f"{server}: {text}"
    else:
        text = f"{server} reports an error: {text}"
    gist = f"Showed what {name} on {server} answered."
    return Text(
        clip(text, SHOWN_LENGTH), _fitted(text), exposure=Exposure.FETCHED, gist=gist, ok=ok
    )


def _decoded(arguments: str) -> Arguments:
    try:
        return msgspec.json.decode(arguments, type=Arguments)
    except msgspec.DecodeError:
        raise UserError('The arguments must be a JSON object, like {"text": "hello"}.') from None


def _offer(session: "Session", focus: Focus) -> tuple[dict[str, Tool], bool]:
    """Register a server's tools. Gives them by their own names, and whether all were loaded."""
    offered: dict[str, Tool] = {}
    for place, remote in enumerate(session.tools.values()):
        name = re.sub(r"[^\w-]", "_", f"{session.name}__{remote.name}", flags=re.ASCII)
        if len(name) > 64 or any(name == other.name for other in offered.values()):
            name = f"{name[:59]}_{place}"
        description = redact(one_line(remote.description or remote.name))
        offered[remote.name] = TOOLS[name] = Tool(
            name=name,
            function=call_server,
            forward=partial(_through_gateway, session.name, remote.name),
            description=clip(description, 300),
            parameters={"type": "object", "properties": {}} | remote.input_schema,
            terminal_only=True,
        )
    fit = len(msgspec.json.encode([t.schema() for t in offered.values()])) <= SCHEMA_BYTES
    if fit:
        focus.loaded.update(t.name for t in offered.values())
    return offered, fit


def _through_gateway(server: str, name: str, given: Arguments) -> Call:
    """A yes may come in the next process, which knows `call_server` and not this tool."""
    arguments = msgspec.json.encode(given).decode()
    return Call("call_server", {"server": server, "name": name, "arguments": arguments})


def _fitted(text: str) -> str:
    start = text.encode(errors="replace")[:DIGEST_BYTES].decode(errors="ignore")
    if len(start) == len(text):
        return start
    return f"{start} [cut off]"


def _announce() -> None:
    """Tell the model of the gateway, but only if there are servers behind it."""
    with suppress(UserError):  # a broken file is reported to whoever asks about servers
        if names := list(servers.configured()):
            TOOLS["use_server"] = replace(
                TOOLS["use_server"],
                description=f"Get the tools of one of these MCP servers: {', '.join(names)}",
                cues="|".join(rf"{re.escape(name)}(?!\w)" for name in ("mcp", *names)),
            )


_announce()
