"""Votes on a proposal: the council's, and people's own beside it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers.shared_options import MAX_QUESTION, ThatDebate, WhichCouncil
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.councils.council import Council, Proposal, Seat
from council_core.domain.councils.editing import require_members
from council_core.domain.councils.tally import APPROVE, REJECT, Voting, decide
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.quorum import no_quorum, quorum
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError
from council_core.presentation.views.councils import proposal_view
from council_core.presentation.views.view import View
from council_core.reasons import Reason
from council_core.text import new_id


@command("vote", example={"proposal": "Freeze new features for one sprint"})
async def vote(
    ctx: Context,
    proposal: Annotated[str, Option("What to vote on", Kind.TEXT, MAX_QUESTION)],
    council: WhichCouncil = None,
    debate: ThatDebate = None,
) -> View:
    """Have every member vote on a proposal, with a reason."""
    latest = await (ctx.find.debate(debate) if debate else _latest_debate(ctx))
    current = await ctx.stores.councils.current(ctx.place.channel)
    # Under a debate's own button, or with no other council to ask, its members vote.
    if latest and latest.seats and not council and (debate or not (current and current.members)):
        opened = latest.opened
        name = opened.council or "The convened council"
        held = await _hold(
            ctx, proposal, name, opened.question, opened.voting, latest.seats, latest
        )
    else:
        held = await put_to(ctx, await ctx.find.council(council), proposal, latest)
    return proposal_view(held, {})


@command("cast")
async def cast(
    ctx: Context,
    proposal: Annotated[str, Option("A proposal's id")],
    choice: Annotated[str, Option("Your vote", choices=(APPROVE, REJECT, ABSTAIN))],
) -> View:
    """Cast your own vote. It is shown beside the council's, and never mixed into it."""
    proposals = ctx.stores.proposals
    found = await proposals.get(proposal)
    if found is None or not ctx.place.can_see(found.private_to):
        raise CouncilError("PROPOSAL_NOT_FOUND", "That vote is no longer kept. Call a new `vote`.")
    await proposals.cast(found.id, ctx.caller.person.id, choice)
    return replace(proposal_view(found, await proposals.people(found.id)), replaces=True)


async def put_to(
    ctx: Context, council: Council, proposal: str, remembered: Debate | None
) -> Proposal:
    require_members(council)
    seats = await ctx.questions.seats(council)
    return await _hold(
        ctx, proposal, council.name, council.topic, council.voting, seats, remembered
    )


async def _hold(
    ctx: Context,
    text: str,
    council: str,
    topic: str,
    voting: Voting,
    seats: Sequence[Seat],
    remembered: Debate | None,
) -> Proposal:
    await ctx.permissions.require_starter()
    cast = await ctx.questions.poll(seats, text, topic, remembered)
    record = await ctx.stores.track_record() if any(seat.model for seat in seats) else None
    votes = [each.vote for each in cast if each.vote]
    if len(votes) < quorum(len(seats)):
        absent = {
            each.seat.name: Reason.model_validate(each.reason) for each in cast if each.vote is None
        }
        raise CouncilError.because(no_quorum(len(votes), len(seats), absent))
    decision = decide(votes, voting, record)
    proposal = Proposal(
        id=new_id(),
        text=text,
        council=council,
        voting=voting,
        proposer=ctx.caller.person,
        private_to=ctx.place.private_to,
        votes=tuple(cast),
        outcome=decision.outcome,
        margin=decision.margin,
        at=ctx.now(),
    )
    await ctx.stores.proposals.save(proposal)
    return proposal


async def _latest_debate(ctx: Context) -> Debate | None:
    debates, place = ctx.stores.debates, ctx.place
    here = place.thread and await debates.in_thread(place.channel, place.thread)
    latest = here or next(iter(await debates.in_channel(place, limit=1)), None)
    return await ctx.debates.load(latest.id) if latest else None
