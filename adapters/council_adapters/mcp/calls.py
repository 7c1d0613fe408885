"""Running a command for an assistant, and waiting for its debate."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing

import anyio
from mcp.types import CallToolResult, TextContent

from council_adapters.mcp.tools import WAITING, offered
from council_core.commands.context import Context
from council_core.commands.table import Command, find_command
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.card import status
from council_core.presentation.views.view import View
from council_core.presentation.wire import debates as shapes
from council_core.presentation.wire.base import Json
from council_core.reasons import Reason
from council_core.text import clip, paragraphs, plain

Report = Callable[[float, float | None, str], Awaitable[None]]
"""Takes how far a call has got, of how much, and what is happening."""


async def call(ctx: Context, name: str, given: Json, report: Report) -> CallToolResult:
    """Runs a tool. A refusal is a result, not a protocol error, so the assistant can mend it."""
    try:
        command = find_command(name)
        _refuse_unoffered(command, given)
        if command.name == "deliberate":
            return await _deliberate(ctx, command, given, report)
        view = await command.run(ctx, given)
        if command.name in WAITING and view.debate:
            return _outcome(await _ended(ctx, view.debate, report), lead=view.text)
        return _result(_text(view))
    except CouncilError as error:
        return _result(f"{error.code}: {explain(error)}", failed=True)


async def _deliberate(
    ctx: Context, command: Command, given: Json, report: Report
) -> CallToolResult:
    # Cancelled halfway, this could open a debate whose id we never learn, and so never stop.
    with anyio.CancelScope(shield=True):
        debate = (await command.run(ctx, given)).debate
    assert debate
    try:
        return _outcome(await _ended(ctx, debate, report))
    except anyio.get_cancelled_exc_class():
        with anyio.CancelScope(shield=True):
            await ctx.debates.stop(debate, ctx.caller.person)
        raise


async def _ended(ctx: Context, debate_id: str, report: Report) -> Debate:
    reported = 0
    async with aclosing(ctx.debates.follow(debate_id)) as states:
        async for debate in states:
            if debate.running and debate.seq > reported:
                reported = debate.seq
                await report(reported, None, plain(status(debate)))
    return debate


def _refuse_unoffered(command: Command, given: Json) -> None:
    names = [option.name for option in offered(command)]
    if unknown := given.keys() - names:
        known = ", ".join(names) or Reason.of("OPTION.none")
        option = clip(min(unknown), 40)
        raise CouncilError(
            "UNKNOWN_OPTION.not_offered", command=command.name, option=option, known=known
        )


def _outcome(debate: Debate, lead: str = "") -> CallToolResult:
    brief = debate.brief if debate.status is Status.COMPLETE else None
    if brief:
        text = brief_view(debate, brief, whole=True).markdown()
    else:
        text = f"DEBATE_{debate.status.name}: {explain(debate.ending)}"
    text = paragraphs(lead, text, message("MCP.debate_id", debate=debate.id))
    return _result(text, shapes.Debate.of(debate).to_json(), failed=brief is None)


def _text(view: View) -> str:
    if view.file:
        return view.file.content
    if view.asks:
        return paragraphs(view.markdown(), message("MCP.unconfirmed"))
    return view.markdown()


def _result(text: str, structured: Json | None = None, *, failed: bool = False) -> CallToolResult:
    content = TextContent(type="text", text=text)
    return CallToolResult(content=[content], structured_content=structured, is_error=failed)
