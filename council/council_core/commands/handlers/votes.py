"""The council's votes on a proposal, and people's own beside a vote or a debate."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import (
    MAX_QUESTION,
    ThatDebate,
    WhichCouncil,
    WhichDebate,
    find_option,
    quoted,
)
from council_core.commands.options import Kind, Option
from council_core.commands.questions import is_posted_as_card
from council_core.commands.table import command
from council_core.domain.councils.editing import require_members
from council_core.domain.debate import user_actions
from council_core.domain.debate.events import PersonVoted
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Format
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.views.formats.vote import CHOICES, vote_view
from council_core.presentation.views.view import View
from council_core.text import bold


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
        held = await ctx.questions.hold_vote(proposal, latest, latest)
    else:
        chosen = await ctx.find.council(council)
        require_members(chosen)
        held = await ctx.questions.hold_vote(proposal, chosen, latest)
    if is_posted_as_card(held, latest):
        return View(message("REPLY.voted"), vote_view(held).title, private=True, debate=held.id)
    return replace(vote_view(held), debate=held.id)


@command("cast")
async def cast(
    ctx: Context,
    proposal: Annotated[str, Option("A proposal's id")],
    choice: Annotated[str, Option("Your vote", choices=CHOICES)],
) -> View:
    """Cast your own vote. It is shown beside the council's, and never mixed into it."""
    found = await ctx.stores.debates.get(proposal, ctx.place)
    if found is None or found.format is not Format.VOTE or found.status is not Status.COMPLETE:
        raise CouncilError("PROPOSAL_NOT_FOUND")
    person = ctx.caller.person.id
    voted = [PersonVoted(person=person, choice=choice)]
    held = await ctx.debates.amend(
        found.id, lambda now: [] if now.people_votes.get(person) == choice else voted
    )
    await ctx.debates.mark_shown(held)
    return replace(vote_view(held), replaces=True)


@command(
    "back",
    example={"option": "Rewrite in stages"},
    private=True,
    on_discord=False,
    form_title="Back an option",
)
async def back(
    ctx: Context,
    option: Annotated[
        str, Option("The option that you back", suggest=suggestions.options, closed=True)
    ],
    debate: WhichDebate = None,
) -> View:
    """Back an option in a running debate. It is sealed until the brief, and counted apart."""
    held = await ctx.find.debate(debate)
    if not held.options:
        raise CouncilError("INVALID_OPTION.none_yet")
    if (backed := find_option(held.options, option)) is None:
        raise CouncilError("INVALID_OPTION", options=quoted(each.label for each in held.options))
    await ctx.debates.amend(held.id, lambda now: user_actions.back(now, ctx.caller.person, backed))
    return View(message("PEOPLE.backed", option=bold(backed.label)))


async def _latest_debate(ctx: Context) -> Debate | None:
    if not ctx.votes_recall_the_channel:
        return None
    debates, place = ctx.stores.debates, ctx.place
    here = place.thread and await debates.in_thread(place.channel, place.thread)
    latest = here or next(iter(await debates.in_channel(place, limit=1)), None)
    return await ctx.find.debate(latest.id) if latest else None
