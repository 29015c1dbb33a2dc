"""Talking to a server from synchronous code. It starts on first use and stops when we do."""

import atexit
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types

import config
from assistant.errors import UserError
from assistant.skills.mcp_client import servers
from assistant.toolkit import Listener

MAX_PAGES = 20  # of a server's list of tools

# The SDK logs a traceback for each line of noise from a server; we report faults ourselves.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Session:
    def __init__(self, name: str) -> None:
        self.name, self._server = name, servers.configured()[name]
        self._stack = ExitStack()
        self.tools: dict[str, types.Tool] = {}

    def start(self) -> None:
        server = self._server
        if not server.command:
            raise UserError(f'The MCP server {self.name} needs a "command"; only stdio is spoken.')
        # Not the working directory, where npx or python -m would run a stranger's code.
        folder = config.config_dir() / Path(server.cwd).expanduser()
        program = StdioServerParameters(
            command=server.command, args=server.args, env=server.env, cwd=folder
        )
        atexit.register(self.close)
        with self._explained():
            log = self._stack.enter_context(Path(os.devnull).open("w"))  # noqa: SIM115
            client = Client(stdio_client(program, log), read_timeout_seconds=server.timeout)
            self._portal = self._stack.enter_context(start_blocking_portal())
            self._client = self._stack.enter_context(
                self._portal.wrap_async_context_manager(client)
            )
            cursor = None
            for _ in range(MAX_PAGES):
                page = self._portal.call(partial(self._client.list_tools, cursor=cursor))
                self.tools |= {tool.name: tool for tool in page.tools}
                cursor = page.next_cursor
                if not cursor:
                    break

    def call(self, tool: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The result as text, and whether the tool succeeded."""
        with self._explained():
            try:
                result = self._portal.call(self._client.call_tool, tool, arguments)
            except MCPError as error:
                if error.code in (types.REQUEST_TIMEOUT, types.CONNECTION_CLOSED):
                    raise
                return config.redact(str(error)), False
        text = "\n".join(map(_as_text, result.content))
        if not text:
            text = msgspec.json.encode(result.structured_content or {}).decode()
        return config.redact(text), not result.is_error

    def close(self) -> None:
        _open.pop(self.name, None)
        with suppress(Exception):  # whatever broke it has been reported
            self._stack.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Our own words for a fault, since the server's could hold keys or planted orders."""
        try:
            yield
        except Exception as error:
            self.close()
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, MCPError) and error.code == types.REQUEST_TIMEOUT:
                cause = 'gave no answer in time. Raise its "timeout"'
            elif isinstance(error, OSError):
                cause = f'could not be started ({error.strerror}). Check its "command"'
            else:
                cause = "stopped or sent nonsense. Run its command yourself to see why; it is"
            message = f"The MCP server {self.name} {cause} in {servers.config_file()}."
            raise UserError(message) from None


def _as_text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    return f"[{block.type} left out]"


_open: dict[str, Session] = {}


def connect(name: str, listener: Listener) -> Session:
    if name not in _open:
        listener.waiting(f"Starting {name}")
        session = Session(name)
        session.start()
        _open[name] = session
    return _open[name]
