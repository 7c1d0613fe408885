"""The MCP server, on the official SDK."""

from importlib.metadata import version
from typing import Any

from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.types import CallToolRequestParams, CallToolResult, ListToolsResult

from council_adapters.dates import local_zone
from council_adapters.mcp.calls import call
from council_adapters.mcp.tools import tool
from council_core.app import App
from council_core.commands import COMMANDS
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.language import speaking
from council_core.presentation.messages import message

INSTRUCTIONS = (
    "A council of AI agents that debates a decision and ends in a brief. To ask it, call "
    "`deliberate` with the question and all the context that it needs: it cannot see this "
    "conversation. Nothing needs setting up first. A brief marked as a demonstration was made "
    "from templates: say so, and do not pass it on as advice."
)

# Not the operator: what an assistant reads can steer it, so it keeps to the allowed models.
ASSISTANT = Caller(
    person=Person(id="assistant", name="Assistant"),
    place=Place(surface=Surface.TERMINAL, workspace=LOCAL_WORKSPACE, channel="mcp"),
    admin=True,
    zone=local_zone(),
    paced=False,
    streamed=False,
)


def server_for(app: App) -> Server[Any]:
    async def list_tools(*_: object) -> ListToolsResult:
        return ListToolsResult(tools=[tool(each) for each in COMMANDS.values() if each.listed])

    async def call_tool(
        request: ServerRequestContext[Any], params: CallToolRequestParams
    ) -> CallToolResult:
        report = request.session.report_progress
        with speaking(await app.context(ASSISTANT).languages.server()):
            person = Person(id=ASSISTANT.person.id, name=message("UNNAMED.assistant"))
            ctx = app.context(ASSISTANT.model_copy(update={"person": person}), report)
            return await call(ctx, params.name, params.arguments or {}, report)

    return Server(
        "council",
        version=version("council-bot"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(app: App) -> None:
    """Serves one client, until it closes standard input."""
    server = server_for(app)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
