"""The MCP servers that the user has set up, and what each may do unasked."""

import re
import shlex
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct

import config
from assistant.errors import UserError
from assistant.text import clip

SDK = "mcp~=2.4"


class Server(Struct, frozen=True):
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    allow: list[str] = []  # tools that need no yes
    timeout: float = 60  # seconds
    disabled: bool = False


class _File(Struct, rename="camel"):
    mcp_servers: dict[str, Server]


def config_file() -> Path:
    return config.config_dir() / "mcp.json"


@cache
def configured() -> dict[str, Server]:
    path = config_file()
    try:
        servers = msgspec.json.decode(path.read_text("utf-8-sig"), type=_File).mcp_servers
    except FileNotFoundError:
        return {}
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise UserError(f"{path} can't be used: {error}. Correct it and start again.") from None
    for server in servers.values():
        for name, value in server.env.items():
            if re.search("key|token|secret|pass|auth", name, re.I):
                config.keep_secret(value)
    return {name: server for name, server in servers.items() if not server.disabled}


def find(name: str) -> str:
    """A server's name as the file spells it."""
    for known in configured():
        if known.casefold() == name.casefold():
            return known
    raise UserError(f"There is no MCP server {clip(name, 40)!r}. Add it to {config_file()}.")


def require_sdk() -> None:
    if find_spec("mcp") is None:
        raise UserError(f'MCP needs the optional "mcp" package. Run: {_install_command()}')


def _install_command() -> str:
    """For the Python that is running. The shell's own pip is seldom that of this environment."""
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", SDK]
    else:  # uv makes environments without it
        words = ["uv", "pip", "install", "--python", sys.executable, SDK]
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    return shlex.join(words)
