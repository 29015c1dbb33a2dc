"""A typed function becomes a tool."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import TypeVar

from msgspec import Struct, field

from assistant.calls import Arguments, Call, Channel
from assistant.language import slots
from assistant.language.candidates import Reader
from assistant.language.sentences import Phrasebook, Sentence, slots_in
from assistant.toolkit.consent import Alteration, Errand
from assistant.toolkit.parameters import signature
from assistant.toolkit.results import Result
from assistant.toolkit.schemas import Schema, json_schema

Function = TypeVar("Function", bound=Callable[..., Result])


class Tool(Struct, frozen=True, kw_only=True):
    """See `tool` for the fields."""

    name: str
    function: Callable[..., Result]
    description: str  # empty for a tool that only sentences and buttons call
    says: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    readers: Mapping[str, Reader] = field(default_factory=dict)
    core: bool = False
    cues: str = ""
    consulted: bool = False
    writes: bool = False
    asks_itself: bool = False
    terminal_only: bool = False
    sends: tuple[str, ...] | None = None
    errand: Callable[..., Errand | None] | None = None
    alters: Callable[..., Sequence[Alteration]] | None = None
    # An MCP server's tool has its owner's schema, and stands for a call of the gateway.
    parameters: Schema | None = None
    forward: Callable[[Arguments], Call] | None = None

    def schema(self, *, plain: bool = False) -> Schema:
        """The tool as a model is told of it. schemas.py says who needs it `plain`."""
        parameters = self.parameters or json_schema(self.function, plain=plain)
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    @property
    def is_one_transaction(self) -> bool:
        return self.writes and self.sends is None

    def works_on(self, channel: Channel) -> bool:
        return not (self.terminal_only and channel in ("telegram", "mcp"))

    def is_cued_by(self, message: str) -> bool:
        return bool(self.cues and re.search(rf"(?<!\w)({self.cues})", message, re.I))


TOOLS: dict[str, Tool] = {}


def tool(
    *says: str,
    examples: tuple[str, ...] = (),
    readers: Mapping[str, Reader] | None = None,
    core: bool = False,
    cues: str = "",
    consulted: bool = False,
    writes: bool = False,
    asks_itself: bool = False,
    terminal_only: bool = False,
    sends: tuple[str, ...] | None = None,
    errand: Callable[..., Errand | None] | None = None,
    alters: Callable[..., Sequence[Alteration]] | None = None,
) -> Callable[[Function], Function]:
    """Register a function as a tool. Its docstring and types are what the model sees.

    A function without a docstring can't be called by a model or a client.

    says: the sentence forms that call it without a model (see language/sentences.py).
    examples: sentences for `help` to show; the tests check that each calls this tool.
    readers: its own slot readers, beside the shared ones in language/slots.py.
    core: offered with every request to the model. It can ask for any other tool by name.
    cues: a regular expression; it is also offered when a word of the message starts with this.
    consulted: a model calls it for its own use, so what it says meanwhile is not the answer.
    writes: it changes what is stored, so it runs in one transaction and must not use the network.
        One that also `sends` opens its own once it has fetched, and must not change tasks.
    asks_itself: it puts its own question, in place of the one about changing many tasks.
    terminal_only: it touches this computer's files or desktop.
    sends: it reaches a service, and these arguments, if any, go there.
    errand: says what else a call would do beyond the list. It takes any of the tool's parameters.
    alters: says what a call would change besides tasks. It takes parameters in the same way.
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
            consulted=consulted,
            writes=writes,
            asks_itself=asks_itself,
            terminal_only=terminal_only,
            sends=sends,
            errand=errand,
            alters=alters,
        )
        return function

    return register


@cache
def load(package: ModuleType) -> Phrasebook:
    """Import a package's modules, which registers their tools, and give their sentences."""
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    sentences = []
    for each in TOOLS.values():
        if each.function.__module__.startswith(package.__name__):
            readers = _readers(each)
            sentences += [Sentence(form, each.name, readers, each.writes) for form in each.says]
    return Phrasebook(sentences)


def _readers(tool: Tool) -> dict[str, Reader]:
    """A reader for each slot of a tool's forms. A mistyped name would match anything."""
    readers = {**slots.READERS, **tool.readers}
    for slot in slots_in(tool.says):
        if slot.reader in readers:
            continue
        if slot.reader != slot.argument or slot.argument not in signature(tool.function).given:
            raise LookupError(f"{tool.name} has no reader or argument named {slot.reader!r}.")
        readers[slot.reader] = slots.as_typed
    return readers
