"""A typed function becomes a tool."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

from msgspec import Struct, field

from assistant.language.sentences import Phrasebook, Reader, Sentence
from assistant.toolkit.parameters import checked, json_schema
from assistant.toolkit.results import Result
from assistant.toolkit.turn import Channel

Function = TypeVar("Function", bound=Callable[..., Result])


class Tool(Struct, frozen=True, kw_only=True):
    name: str
    function: Callable[..., Result]
    description: str  # empty for a tool that only sentences and buttons call
    says: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    readers: Mapping[str, Reader] = field(default_factory=dict)
    core: bool = False
    cues: str = ""
    writes: bool = False
    asks_itself: bool = False
    terminal_only: bool = False
    sends: bool = False
    parameters: dict[str, Any] | None = None  # a schema from elsewhere, whose owner checks it

    def schema(self, *, full: bool = True) -> dict[str, Any]:
        """The tool as a model is told of it; keyword-only parameters only when `full`."""
        parameters = self.parameters or json_schema(self.function, full=full)
        return {
            "type": "function",
            "function": {
                "name": self.name,
                "description": self.description,
                "parameters": parameters,
            },
        }

    def works_on(self, channel: Channel) -> bool:
        return not (self.terminal_only and channel in ("telegram", "mcp"))

    def check(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return dict(arguments) if self.parameters else checked(self.function, arguments)


TOOLS: dict[str, Tool] = {}


def tool(
    *says: str,
    examples: tuple[str, ...] = (),
    readers: Mapping[str, Reader] | None = None,
    core: bool = False,
    cues: str = "",
    writes: bool = False,
    asks_itself: bool = False,
    terminal_only: bool = False,
    sends: bool = False,
) -> Callable[[Function], Function]:
    """Register a function as a tool. Its docstring and types are what the model sees.

    A function without a docstring, or a parameter that starts with "_", is not shown to it.

    says: the sentence forms that call it without a model (see language/sentences.py).
    examples: sentences for `help` to show; the tests check that each calls this tool.
    readers: its own slot readers, beside the shared ones in language/slots.py.
    core: offered with every request to the model, though without its keyword-only parameters.
    cues: a regular expression; the whole tool is offered when a word of the message starts with it.
    writes: it changes tasks, so it runs in one transaction and must not use the network.
    asks_itself: it puts its own question, in place of the one about changing many tasks.
    terminal_only: it touches this computer's files or desktop.
    sends: its arguments leave this computer.
    """

    def register(function: Function) -> Function:
        TOOLS[function.__name__] = Tool(
            name=function.__name__,
            function=function,
            description=" ".join((function.__doc__ or "").split()),
            says=says,
            examples=examples,
            readers=readers or {},
            core=core,
            cues=cues,
            writes=writes,
            asks_itself=asks_itself,
            terminal_only=terminal_only,
            sends=sends,
        )
        return function

    return register


@cache
def load(package: ModuleType) -> Phrasebook:
    """Import a package's modules, which registers their tools, and give their sentences."""
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    ours = (t for t in TOOLS.values() if t.function.__module__.startswith(package.__name__))
    return Phrasebook(Sentence(form, t.name, t.readers, t.writes) for t in ours for form in t.says)
