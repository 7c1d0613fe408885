"""Starting a debate, and taking part in it."""

from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import (
    MAX_QUESTION,
    AFile,
    CouncilOrAuto,
    SomeFiles,
    ThatDebate,
    WhichDebate,
)
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.conversation.intake import MAX_TEXT
from council_core.conversation.reply import typed_id
from council_core.domain.councils.editing import same_name
from council_core.domain.debate import user_actions
from council_core.domain.debate.events import CouncilAsked
from council_core.domain.debate.screening import screen
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.messages import message
from council_core.presentation.views.receipts import which_to_withdraw
from council_core.presentation.views.view import WRITER, View
from council_core.reasons import Reason
from council_core.text import bold


@command("deliberate", example={"question": "Should we rewrite the monolith?"})
async def deliberate(
    ctx: Context,
    question: Annotated[str, Option("What should the council decide", Kind.TEXT, MAX_QUESTION)],
    council: CouncilOrAuto = None,
    rounds: Annotated[int, Option("The most debate rounds: 0, 1 or 2", Kind.INTEGER, most=2)] = 2,
    file: SomeFiles = None,
) -> View:
    """Debate a question, and end in a brief."""
    await ctx.permissions.require_starter()
    chosen = await ctx.find.council_to_ask(council)
    if ctx.screens_questions:
        screen(question)
    uploads = file if isinstance(file, list) else [file] if file else []
    debate = await ctx.questions.open_debate(
        question, chosen, rounds=rounds, uploads=uploads, request_id=ctx.request_id
    )
    with speaking(await ctx.languages.own()):
        return View(message("REPLY.opened"), private=True, debate=debate)


@command("evidence", example={"text": "The load test failed at 2,000 users."}, private=True)
async def evidence(
    ctx: Context,
    text: Annotated[str, Option("What the council should know", Kind.TEXT, MAX_TEXT)],
    file: AFile = None,
    debate: WhichDebate = None,
) -> View:
    """Add evidence. The round runs again with it, and an ended debate reopens."""
    summary = await ctx.find.summary(debate)
    piece = await ctx.participant.submit_evidence(
        summary, text, [file] if file else [], ctx.request_id
    )
    key = "REPLY.evidence" if summary.status is Status.RUNNING else "REPLY.evidence_reopened"
    return View(message(key, label=piece.label), debate=summary.id)


@command("stop", example={}, private=True)
async def stop(ctx: Context, debate: WhichDebate = None) -> View:
    """Stop a debate. What was said stays."""
    summary = await ctx.find.summary(debate)
    ctx.permissions.require_owner(summary.starter.id, Reason.of("FORBIDDEN.stop"))
    if summary.status is not Status.RUNNING:
        raise CouncilError("DEBATE_NOT_RUNNING")
    await ctx.debates.stop(summary.id, ctx.caller.person)
    return View(message("REPLY.stopped"), debate=summary.id)


@command("reopen", private=True)
async def reopen(
    ctx: Context,
    debate: ThatDebate = None,
    replies: Annotated[
        bool, Option("Take the facts posted since the brief as evidence", Kind.FLAG, hidden=True)
    ] = False,
) -> View:
    """Reopen a debate for one round and a revised brief."""
    summary = await ctx.find.summary(debate)
    if replies:
        await ctx.reopen_offer.accept(await ctx.debates.load(summary.id))
    else:
        await ctx.participant.reopen(summary.id)
    return View(message("REPLY.reopened"), debate=summary.id)


@command("withdraw", private=True)
async def withdraw(
    ctx: Context,
    number: Annotated[int, Option("The evidence's number", Kind.INTEGER, least=1)],
    debate: ThatDebate = None,
    last: Annotated[
        int | None,
        Option("The last number on a shared receipt", Kind.INTEGER, least=1, hidden=True),
    ] = None,
) -> View:
    """Withdraw a piece of evidence."""
    held, person = await ctx.find.debate(debate), ctx.caller.person.id
    user_actions.numbered(held, number)
    may_withdraw_any = ctx.caller.admin or person == held.opened.starter.id
    shared = [e for e in held.evidence.values() if number <= e.number <= (last or number)]
    if not (allowed := [e for e in shared if may_withdraw_any or e.author.id == person]):
        raise CouncilError("FORBIDDEN.withdraw")
    piece, *others = [e for e in allowed if not e.withdrawn] or allowed[:1]
    if others:
        return which_to_withdraw(held, [piece, *others])
    await ctx.debates.withdraw_evidence(held.id, piece.number, ctx.caller.person)
    return View(message("REPLY.withdrawn", label=piece.label), debate=held.id)


@command("pause", private=True)
async def pause(ctx: Context, debate: ThatDebate = None) -> View:
    """Keep the round open."""
    summary = await ctx.find.summary(debate)
    await ctx.participant.pause(summary)
    return View(message("REPLY.paused"), debate=summary.id)


@command("continue", private=True)
async def resume(ctx: Context, debate: ThatDebate = None) -> View:
    """Close the round, or stop waiting for answers, and go on."""
    summary = await ctx.find.summary(debate)
    await ctx.permissions.require_witness(summary.starter.id)
    await ctx.debates.amend(summary.id, lambda now: user_actions.resume(now, ctx.caller.person))
    return View(message("REPLY.continued"), debate=summary.id)


@command("ask", private=True)
async def ask(
    ctx: Context,
    member: Annotated[str, Option("Whom to ask", suggest=suggestions.seats, closed=True)],
    question: Annotated[str, Option("Your question", Kind.TEXT, 1000)],
    debate: ThatDebate = None,
) -> View:
    """Ask a member a question, or the synthesizer to write something. Nothing restarts."""
    held = await ctx.find.debate(debate)
    await ctx.permissions.require_asker(held)
    writer = WRITER.translated()
    seat = next((s for s in held.seats if s.id == member or same_name(s.name, member)), None)
    request = seat is None and any(same_name(member, w.name) for w in (WRITER, writer))
    if seat is None and not request:
        if not held.seats:
            raise CouncilError("MEMBER_NOT_FOUND.not_convened")
        raise CouncilError("MEMBER_NOT_FOUND.in_debate", names=[each.name for each in held.seats])
    origin = ctx.request_id and typed_id(ctx.request_id)
    asked = CouncilAsked(
        asker=ctx.caller.person,
        text=question,
        member=seat and seat.id,
        request=request,
        origin=origin,
    )
    if not (origin and held.exchange_from(origin)):
        await ctx.answers.answer_now(held, asked)
    return View(message("REPLY.answered", member=bold((seat or writer).name)), debate=held.id)
