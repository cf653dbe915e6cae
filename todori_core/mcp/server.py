"""Serving the tools over stdio."""

import errno
import sys
from contextlib import closing, redirect_stdout
from types import ModuleType
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from todori_core import __version__
from todori_core.errors import TodoriError
from todori_core.mcp import answers, catalogue, wire
from todori_core.mcp.session import Session
from todori_core.text import one_line, printable
from todori_core.validation import checked
from todori_core.workspace import files
from todori_core.workspace.log import report_unexpected

# Every conversation pays for this line.
INSTRUCTIONS = (
    "When the user asks to create, find or claim a task, use this project board."
    " For your own work of 3+ steps, keep a plan in its todo tool."
)


def serve() -> None:
    output = wire.Output(sys.stdout)
    try:
        with closing(Session()) as session, redirect_stdout(sys.stderr):
            anyio.run(_serve, _server(session), output)
    except* BrokenPipeError:  # the client is gone, which click takes quietly
        raise BrokenPipeError(errno.EPIPE, "The client is gone") from None


async def _serve(server: Server[Any], output: wire.Output) -> None:
    async with stdio_server(stdout=output) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _server(session: Session) -> Server[Any]:
    tools = catalogue.modules()

    async def list_tools(context: object, request: object) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=name, description=catalogue.description(tool), input_schema=catalogue.schema(tool)
            )
            for name, tool in tools.items()
        ]
        return types.ListToolsResult(tools=listed)

    # A tool never awaits, so calls reach the board one at a time.
    async def call_tool(context: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            session.begin_call(dict(request.meta or {}).get("claudecode/toolUseId"))
            text, failed = _answer(session, tools, request.name, request.arguments or {}), False
        except TodoriError as error:
            next_step = error.next_step.replace("--force", "claim_task's force")
            text, failed = str(TodoriError(error.cause, next_step)), True
        except OSError as error:
            text, failed = str(files.explain(error)), True
        except Exception as error:
            text, failed = str(report_unexpected(f"mcp {request.name}", error)), True
        content: list[types.ContentBlock] = [types.TextContent(text=printable(text))]
        if request.name != "todo":
            content += [types.TextContent(text=printable(note)) for note in session.look_after()]
        return types.CallToolResult(content=content, is_error=failed)

    server: Server[Any] = Server(
        "todori",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # its tracing costs time on every call
    return server


def _answer(session: Session, tools: dict[str, ModuleType], name: str, given: dict[str, Any]) -> str:
    if name not in tools:
        raise TodoriError(f'There is no tool "{one_line(name, 80)}".', f"Use one of: {', '.join(tools)}.")
    shape = tools[name].Arguments
    arguments = checked(shape, given, "The arguments", f"It takes: {', '.join(shape.__dataclass_fields__)}.")
    answer = tools[name].run(session, arguments)
    return answer if isinstance(answer, str) else answers.as_text(answer)
