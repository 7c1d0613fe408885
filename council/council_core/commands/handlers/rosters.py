"""What the commands about councils share: storing a new one, and answering with its roster."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from council_core.commands.context import Context
from council_core.domain.councils.council import Council, Member
from council_core.domain.councils.tally import Voting
from council_core.presentation.views.councils import roster
from council_core.presentation.views.view import View, lines
from council_core.text import escape


@dataclass(frozen=True, kw_only=True)
class Roster(View):
    """A council's view, with the facts behind it for the JSON actions."""

    council: Council
    member: Member | None
    """The one who was just added, changed or removed."""
    warnings: Sequence[str]


async def create_council(
    ctx: Context,
    name: str,
    topic: str,
    voting: Voting,
    members: tuple[Member, ...] = (),
    council_id: str = "",
) -> Council:
    """Stores a council as the caller's, and makes it current in their channel."""
    council = Council(
        id=council_id or str(uuid.uuid4()),
        name=name,
        topic=topic,
        voting=voting,
        members=members,
        creator=ctx.caller.person.id,
        created_at=ctx.now(),
    )
    await ctx.stores.councils.create(council)
    await ctx.stores.councils.make_current(ctx.place.channel, council.id)
    return council


async def show_roster(
    ctx: Context,
    council: Council,
    lead: str = "",
    member: Member | None = None,
    warnings: Sequence[str] = (),
) -> Roster:
    lead = lines(lead, *(f"⚠ {escape(each)}" for each in warnings))
    view = roster(
        council, await ctx.questions.seats(council), await ctx.stores.track_record(), lead
    )
    return Roster(**vars(view), council=council, member=member, warnings=warnings)
