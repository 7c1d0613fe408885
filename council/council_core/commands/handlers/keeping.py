"""Keeping a debate's members as a council."""

import uuid
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from council_core.commands.context import Context
from council_core.commands.handlers.councils import use
from council_core.commands.handlers.rosters import create_council, show_roster
from council_core.commands.handlers.shared_options import ThatDebate
from council_core.commands.table import command
from council_core.domain.councils.council import Member, Seat
from council_core.domain.councils.library import find_role, roles
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.messages.library import role_focus, role_title
from council_core.presentation.views.view import View
from council_core.text import clip


@command("keep")
async def keep(ctx: Context, debate: ThatDebate = None) -> View:
    """Keep a debate's council for next time."""
    held = await ctx.find.debate(debate)
    if not held.seats:
        raise CouncilError("NO_MEMBERS.to_keep")
    # The id follows from the debate's, so that two clicks at once make one council.
    council_id = str(uuid.UUID(bytes=sha256(held.id.encode()).digest()[:16], version=4))
    if await ctx.stores.councils.get(council_id):
        return await use(ctx, council_id)
    name, topic = (
        clip(held.opened.question, 50).rstrip("?？").lstrip("¿"),
        clip(held.opened.question, 300),
    )
    seats, stores = held.seats, ctx.stores
    if not held.opened.place.is_public:
        # The whole server sees its councils, so nothing of a private question may go into one.
        seats = _in_stock_words(seats)
        name = message("KEPT_PRIVATE.name", role=role_title(seats[0].role))
        topic = message("KEPT_PRIVATE.topic")
    members = tuple(
        Member(name=s.name, role=s.role.key, perspective=s.perspective, weight=s.weight)
        for s in seats
    )
    for kept in await stores.councils.named(name):
        if kept.members == members:
            return await use(ctx, kept.id)
    custom = await stores.roles.all()
    for seat in seats:
        if find_role(seat.role.key, custom) is None:
            await stores.roles.save(seat.role, ctx.caller.person.id)
    council = await create_council(ctx, name, topic, held.opened.voting, members, council_id)
    return await show_roster(ctx, council, message("REPLY.kept"))


def _in_stock_words(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Returns the seats with the library's roles and names. Their own were made for a question."""
    stock, taken = [], Counter[str]()
    for seat in seats:
        role = roles().get(seat.role.key) or roles()[seat.role.base]
        taken[role.key] += 1
        title = role_title(role)
        name = title if taken[role.key] == 1 else f"{title} {taken[role.key]}"
        stock.append(
            seat.model_copy(update={"name": name, "role": role, "perspective": role_focus(role)})
        )
    return tuple(stock)
