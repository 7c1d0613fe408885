"""A quick answer, and the debate that goes on from it."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers.shared_options import MAX_QUESTION, AFile, CouncilOrAuto
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.debate.screening import screen
from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Format
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.messages import message
from council_core.presentation.views.formats.quick import quick_view
from council_core.presentation.views.view import View


@command("quick", example={"question": "Should we close on Mondays?"})
async def quick(
    ctx: Context,
    question: Annotated[str, Option("What should the council answer", Kind.TEXT, MAX_QUESTION)],
    council: CouncilOrAuto = None,
    file: AFile = None,
) -> View:
    """Get one short answer from up to three members, with no debate."""
    await ctx.permissions.require_starter()
    chosen = await ctx.find.council_to_ask(council)
    screen(question)
    quick_id = await ctx.quick_answers.open(question, chosen, [file] if file else [])
    if not ctx.place.surface.is_chat:
        return replace(quick_view(await ctx.quick_answers.answered(quick_id)), debate=quick_id)
    # In chat it is posted as a card is, so that it still arrives after a crash.
    await ctx.debates.start(quick_id)
    with speaking(await ctx.languages.own()):
        return View(message("REPLY.quick"), private=True, debate=quick_id)


@command("debate_this", private=True)
async def debate_this(ctx: Context, answer: Annotated[str, Option("A quick answer's id")]) -> View:
    """Debate a quick answer, going on from its members' openings."""
    await ctx.permissions.require_starter()
    found = await ctx.stores.debates.get(answer, ctx.place)
    if found is None or found.format is not Format.QUICK or found.status is not Status.COMPLETE:
        raise CouncilError("DEBATE_NOT_FOUND.quick")
    debate, is_new = await ctx.quick_answers.debate(await ctx.debates.load(found.id))
    text = message("REPLY.opened") if is_new else message("REPLY.already_debated", debate=debate)
    return View(text, debate=debate)
