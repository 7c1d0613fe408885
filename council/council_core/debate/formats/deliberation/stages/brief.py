"""Ends a deliberation with its brief."""

from council_core.debate.formats.deliberation.brief.writer import compose_brief
from council_core.debate.prompting.digest import verdict_of
from council_core.debate.prompting.earlier_debates import reasons_in, title_of
from council_core.debate.prompting.prompts import prompt
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.values import Brief
from council_core.domain.usage import Usage
from council_core.ports.ledger import Scope
from council_core.text import clip


async def write_brief(ctx: StageContext) -> None:
    await publish_brief(ctx, await compose_brief(ctx))


async def publish_brief(ctx: StageContext, brief: Brief) -> None:
    """Adds what the debate has cost to a composed brief, remembers it, and appends it."""
    spent = (await ctx.engine.meter.totals(ctx.debate.payer)).get(Scope.DEBATE, Usage())
    brief = brief.model_copy(update={"usage": spent})
    # First, so that a question asked the moment that the brief appears can follow it up.
    await _remember(ctx, brief)
    await ctx.append(ev.BriefWritten(brief=brief))


async def _remember(ctx: StageContext, brief: Brief) -> None:
    opened = ctx.debate.opened
    if ctx.debate.demonstration or not opened.remembers:
        return
    # This is what the debate is found by. Prompts get it from its log.
    text = prompt(
        "closing.remembered",
        question=clip(opened.question, 600),
        verdict=verdict_of(ctx.debate, brief),
        summary=reasons_in(brief),
    )
    title = title_of(ctx.debate)
    await ctx.engine.knowledge.decisions.remember(
        opened.place, ctx.debate.payer.person, ctx.debate.id, title, text
    )
