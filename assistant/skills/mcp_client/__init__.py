"""The tools of the user's MCP servers, offered to the model behind one small gateway."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from assistant.errors import UserError
from assistant.language.slots import as_typed
from assistant.skills.files import access
from assistant.skills.mcp_client import servers
from assistant.text import clip, one_line
from assistant.toolkit import (
    TOOLS,
    Ask,
    Call,
    Context,
    Question,
    Result,
    Text,
    Tool,
    confirm,
    current_turn,
    tool,
)

if TYPE_CHECKING:
    from assistant.skills.mcp_client.session import Session

SCHEMA_BYTES = 8_000  # a server with more than this has the model pick the tools that it needs
DIGEST_BYTES = 6_000
SHOWN_LENGTH = 20_000


def connect(server: str) -> "Session":
    servers.require_sdk()
    from assistant.skills.mcp_client import session

    return session.connect(server)


def _server(text: str, context: Context) -> str | None:
    with suppress(UserError):
        return servers.find(as_typed(text, context))
    return None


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
)
def use_server(server: str) -> Text:
    server, turn = servers.find(server), current_turn()
    if turn.dry_run:
        return Text(f"Dry run: would start the MCP server {server}.")
    offered, loaded = _offer(connect(server))
    how = "Now available" if loaded else "Pass those that you need to load_tools"
    room = DIGEST_BYTES // (len(offered) + 1)
    summary = [
        t.name if loaded else clip(f"{t.name}: {t.description}", max(room - 1, len(t.name) + 1))
        for t in offered.values()
    ]
    lines = [f"  {name}: {clip(t.description, 70)}" for name, t in offered.items()]
    text = "" if turn.by_model else "\n".join([f"Tools of {server}:", *lines])
    # The descriptions that come with the tools are the server's words too.
    return Text(text, digest=_fitted("\n".join([f"{how}:", *summary])), outside=True)


@tool(
    "(call|run) <name> on [the] <server> [[mcp] server] [with <arguments>]",
    readers={"server": _server, "arguments": lambda text, _: text if text[0] == "{" else None},
    terminal_only=True,
)
def call_server(server: str, name: str, arguments: str = "{}") -> Text:
    server, turn = servers.find(server), current_turn()
    try:
        given = msgspec.json.decode(arguments, type=dict[str, Any])
    except msgspec.DecodeError:
        raise UserError('The arguments must be a JSON object, like {"text": "hello"}.') from None
    action = f"{one_line(name)} on {server} with {msgspec.json.encode(given).decode()}"
    if turn.dry_run:
        return Text(f"Dry run: would run {action}.")
    if turn.by_model and name not in servers.configured()[server].allow:
        confirm(f"Let the model run {action}?")
    access.guard_sending(f"run {action}", given.values())
    session = connect(server)
    if name not in session.tools:
        raise UserError(f'{server} has no such tool. Say "list the tools of {server}".')
    _offer(session)  # after a yes in a new process, the model goes on with them
    text, ok = session.call(name, given)
    text = f"{server}{'' if ok else ' reports an error'}: {text}"
    return Text(clip(text, SHOWN_LENGTH), digest=_fitted(text), outside=True, ok=ok)


def _offer(session: "Session") -> tuple[dict[str, Tool], bool]:
    """Register a server's tools. Gives them by their own names, and whether all were loaded."""
    offered: dict[str, Tool] = {}
    for place, remote in enumerate(session.tools.values()):
        name = re.sub(r"[^\w-]", "_", f"{session.name}__{remote.name}", flags=re.ASCII)
        if len(name) > 64 or any(name == other.name for other in offered.values()):
            name = f"{name[:59]}_{place}"
        description = servers.redact(one_line(remote.description or remote.name))
        offered[remote.name] = TOOLS[name] = Tool(
            name=name,
            function=_forwarder(session.name, remote.name),
            description=clip(description, 300),
            parameters={"type": "object", "properties": {}} | remote.input_schema,
            terminal_only=True,
        )
    fit = len(msgspec.json.encode([t.schema() for t in offered.values()])) <= SCHEMA_BYTES
    if fit:
        current_turn().loaded.update(t.name for t in offered.values())
    return offered, fit


def _forwarder(server: str, name: str) -> Callable[..., Result]:
    def forward(**given: Any) -> Result:
        call = {"server": server, "name": name, "arguments": msgspec.json.encode(given).decode()}
        try:
            return call_server(**call)
        except Ask as ask:
            # The yes may come in the next process, which knows call_server and not this tool.
            again, turn = Call("call_server", call, agreed=frozenset()), current_turn()
            return Question(ask.text, again, about=turn.message, by_model=turn.by_model)

    return forward


def _fitted(text: str) -> str:
    start = text.encode(errors="replace")[:DIGEST_BYTES].decode(errors="ignore")
    return start if len(start) == len(text) else f"{start} [cut off]"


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
