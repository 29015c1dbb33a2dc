"""`task-agent mcp`: the task tools for other assistants, on standard input and output."""

import msgspec
from msgspec.structs import replace

import tools
from assistant import clock
from assistant.calls import Arguments, Origin
from assistant.errors import UserError
from assistant.skills.mcp_client.servers import require_sdk
from assistant.text import clip
from assistant.toolkit import Answer, Call, Caller, Conversation, Reply, Request, Text, Tool
from assistant.toolkit.arguments import checked
from assistant.toolkit.schemas import Schema, json_schema
from config import VERSION
from frontends import render, routines, upkeep
from frontends.command_line import CommandLine, Respond
from frontends.syncing import Syncer
from frontends.workers import Workers, on_stderr

INSTRUCTIONS = (
    "The user's to-do list. Pass dates in the user's own words, and name tasks by id or by words "
    'of the title. When a result has "question": true, that call has changed nothing yet: put the '
    "question to the user, then call answer_question."
)
_PRIVATE = ("remember", "forget", "set_briefing_time", "set_quiet_hours", "set_hours")


class Desk:
    """Takes one assistant's calls, which are a conversation of their own."""

    def __init__(self, respond: Respond, command_line: CommandLine) -> None:
        self._respond, self._options = respond, command_line.options("mcp")
        self._conversation = Conversation.new()
        self._tools = {tool.name: tool for tool in tools.offered_on("mcp") if _is_shared(tool)}

    def schemas(self) -> list[Schema]:
        answer = {
            "name": "answer_question",
            "description": "Answer the open question: yes or no, and for a choice the ids.",
            "parameters": json_schema(_answer),
        }
        return [*(tool.schema()["function"] for tool in self._tools.values()), answer]

    def call(self, name: str, arguments: Arguments) -> Reply:
        label = name.replace("_", " ")
        request = Request(message=label, conversation=self._conversation, options=self._options)
        try:
            if name == "answer_question":
                request = replace(request, answer=_answer(**checked(_answer, arguments)))
            elif name in self._tools:
                origin = Origin(by=Caller.CLIENT, message=label, at=request.now)
                request = replace(request, calls=[Call(name, arguments, origin)])
            else:
                raise UserError(f"There is no tool named {clip(name, 64)!r}.")
        except UserError as error:
            refusal = Reply()
            refusal.say(Text(str(error), ok=False))
            return refusal
        return self._respond(request, None)


def _is_shared(tool: Tool) -> bool:
    """The list is shared with other assistants. Settings and remembered facts are not."""
    return tool.function.__module__.startswith("task_tools.") and tool.name not in _PRIVATE


def _answer(yes: bool, task_ids: list[int] | None = None) -> Answer:
    return Answer(yes, tuple(task_ids or ()))


def run(respond: Respond, command_line: CommandLine) -> int:
    require_sdk()
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    desk, workers = Desk(respond, command_line), Workers(on_stderr, on_stderr)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[types.Tool(input_schema=s.pop("parameters"), **s) for s in desk.schemas()]
        )

    # It never awaits, so calls run one at a time, in order, on one database connection.
    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        reply, now = desk.call(params.name, params.arguments or {}), clock.now()
        if not command_line.dry_run:
            workers.attempt(upkeep.back_up)
        return types.CallToolResult(
            content=[types.TextContent(text=render.plain(reply, now))],
            structured_content=msgspec.json.decode("".join(render.json_line(reply, now))),
            is_error=not reply.ok,
        )

    server = Server(
        "task-agent",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    if not command_line.dry_run:
        workers.start(Syncer(workers).beat, every=routines.BEAT)
    anyio.run(serve)
    workers.close()
    return 0
