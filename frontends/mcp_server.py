"""`task-agent mcp`: the task tools for other assistants, on standard input and output."""

from typing import Any

import msgspec

import tools
from assistant.errors import UserError
from assistant.skills.mcp_client.servers import require_sdk
from assistant.text import clip
from assistant.toolkit import Call, Question, Text, Turn
from assistant.toolkit.parameters import checked, json_schema
from config import VERSION
from frontends import conversation, render
from frontends.options import Options, TakeTurn

INSTRUCTIONS = (
    "The user's to-do list. Pass dates in the user's own words, and name tasks by id or by words "
    'of the title. When a result has "question": true, that call has changed nothing yet: put the '
    "question to the user, then call answer_question."
)


class Desk:
    """Takes one assistant's calls. Its open question is kept here, where no other can answer it."""

    def __init__(self, take_turn: TakeTurn, options: Options) -> None:
        self.take_turn, self.options = take_turn, options
        self.question: Question | None = None
        self.tools = {
            name: tool
            for name, tool in tools.registry().items()
            if tool.function.__module__.startswith("task_tools.")
            and tool.description
            and tool.works_on("mcp")
        }

    def schemas(self) -> list[dict[str, Any]]:
        answer = {
            "name": "answer_question",
            "description": "Answer the open question: yes or no, and for a choice the ids.",
            "parameters": json_schema(self._answer),
        }
        return [*(tool.schema()["function"] for tool in self.tools.values()), answer]

    def call(self, name: str, arguments: dict[str, Any]) -> Turn:
        turn = Turn(
            message=name.replace("_", " "),
            channel="mcp",
            yes=self.options.yes,
            dry_run=self.options.dry_run,
        )
        try:
            call = self._chosen(name, arguments)
        except UserError as error:
            turn.say(Text(str(error), ok=False))
            return turn
        if call:
            turn.chosen = [call]
            self.take_turn(turn, [])
        else:
            turn.via = "local"
            turn.say(conversation.NOTHING_CHANGED)
        self.question = turn.question
        return turn

    def _chosen(self, name: str, arguments: dict[str, Any]) -> Call | None:
        if any(argument.startswith("_") for argument in arguments):
            raise UserError('Arguments that start with "_" are private. Leave them out.')
        if name == "answer_question":
            return self._answer(**checked(self._answer, arguments))
        if name not in self.tools:
            raise UserError(f"There is no tool named {clip(name, 64)!r}.")
        return Call(name, arguments)

    def _answer(self, yes: bool, task_ids: list[int] | None = None) -> Call | None:
        question = self.question
        if question is None:
            raise UserError("No question is open. Make the call again.")
        if not yes or question.name is None:
            return question.call if yes else None
        offered = [task.id for task in question.tasks]
        chosen = task_ids or (offered if len(offered) == 1 else [])
        if not chosen or not set(chosen) <= set(offered):
            raise UserError(f"Give task_ids from among {offered}.")
        return question.choosing(chosen)


def run(take_turn: TakeTurn, options: Options) -> int:
    require_sdk()
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    desk = Desk(take_turn, options)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[types.Tool(input_schema=s.pop("parameters"), **s) for s in desk.schemas()]
        )

    # It never awaits, so calls run one at a time, in order, on one database connection.
    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        turn = desk.call(params.name, params.arguments or {})
        return types.CallToolResult(
            content=[types.TextContent(text=render.reply(turn))],
            structured_content=msgspec.json.decode("".join(render.json_line(turn))),
            is_error=not turn.ok,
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

    anyio.run(serve)
    return 0
