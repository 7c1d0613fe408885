"""Making and changing councils and roles."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import MAX_NAME, ThatDebate, WhichCouncil
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.councils import editing
from council_core.domain.councils.council import Council, Member, Seat
from council_core.domain.councils.library import find_role, role_key, roles
from council_core.domain.councils.roles import BaseRole, Role
from council_core.domain.councils.tally import Voting
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.views.councils import role_view, roster
from council_core.presentation.views.view import View
from council_core.presentation.views.workspace import confirm_deletion_view, councils_view
from council_core.reasons import Reason
from council_core.text import bold, clip

PAGE = 10


@dataclass(frozen=True, kw_only=True)
class Roster(View):
    """A council's view, with the facts behind it for the JSON actions."""

    council: Council
    member: Member | None
    """The one who was just added or removed."""


async def _known_role(ctx: Context, spelling: str) -> Role:
    return editing.known_role(spelling, await ctx.stores.roles.all())


@command("create", example={"name": "Review Board", "topic": "System design", "voting": "weighted"})
async def create(
    ctx: Context,
    name: Annotated[str, Option("What to call the council", limit=MAX_NAME)],
    topic: Annotated[str, Option("What it decides about", limit=1000)],
    voting: Annotated[
        str | None, Option("How votes are counted", choices=tuple(Voting), code="VOTING_METHOD")
    ] = None,
    preset: Annotated[
        str | None, Option("Ready-made members", suggest=suggestions.presets, closed=True)
    ] = None,
) -> View:
    """Create a council and make it current here."""
    members = editing.preset_members(preset) if preset else ()
    default = Voting.CONFIDENCE if preset else Voting.MAJORITY
    council = await _create(ctx, name, topic, Voting(voting or default), members)
    return await _roster(ctx, council, message("REPLY.created"))


@command("add", example={"name": "Alice", "role": "analyst", "perspective": "data engineering"})
async def add(
    ctx: Context,
    name: Annotated[str, Option("The member's name", limit=MAX_NAME, code="MEMBER_NAME")],
    role: Annotated[
        Role,
        Option(
            "How it argues, such as critic",
            suggest=suggestions.roles,
            resolve=_known_role,
            code="MEMBER_ROLE",
        ),
    ],
    perspective: Annotated[
        str, Option("What it looks at, such as cost", limit=1000, code="MEMBER_PERSPECTIVE")
    ],
    weight: Annotated[float, Option("How much its vote counts. 1 by default", Kind.NUMBER)] = 1,
    model: Annotated[str | None, Option("Its own model", suggest=suggestions.models)] = None,
    avatar: Annotated[str | None, Option("An emoji, or a picture's address", limit=250)] = None,
    council: WhichCouncil = None,
) -> View:
    """Add a member."""
    chosen = await _own_council(ctx, council)
    if model and not ctx.caller.operator:
        editing.check_model(model, ctx.rules.allowed_models)
    if avatar:
        editing.check_avatar(avatar)
    member = Member(
        name=name, role=role.key, perspective=perspective, weight=weight, model=model, avatar=avatar
    )
    changed = await _change(ctx, chosen, lambda now: editing.with_member(now, member))
    return await _roster(ctx, changed, message("REPLY.added", member=bold(name)), member)


@command("remove", example={"name": "Alice"})
async def remove(
    ctx: Context,
    name: Annotated[
        str,
        Option(
            "The member's name", limit=MAX_NAME, suggest=suggestions.members, code="MEMBER_NAME"
        ),
    ],
    council: WhichCouncil = None,
) -> View:
    """Remove a member."""
    chosen = await _own_council(ctx, council)
    leaving = editing.member_named(chosen, name)
    changed = await _change(ctx, chosen, lambda now: editing.without_member(now, name))
    return await _roster(ctx, changed, message("REPLY.removed", member=bold(leaving.name)), leaving)


@command("show", example={"council": "Review Board"})
async def show(ctx: Context, council: WhichCouncil = None) -> View:
    """Show a council's members, roles, weights and records."""
    return await _roster(ctx, await ctx.find.council(council))


@command("use", example={"council": "Review Board"})
async def use(ctx: Context, council: WhichCouncil = None) -> View:
    """Make a council the current one here."""
    chosen = await ctx.find.council(council)
    await ctx.stores.councils.make_current(ctx.place.channel, chosen.id)
    return await _roster(ctx, chosen, message("REPLY.current"))


@command("delete", example={"council": "Review Board"}, private=True)
async def delete(
    ctx: Context,
    council: WhichCouncil = None,
    yes: Annotated[bool, Option("Do not ask first", Kind.FLAG, hidden=True)] = False,
) -> View:
    """Delete a council, after asking. Its debates stay."""
    chosen = await _own_council(ctx, council)
    if not yes:
        return confirm_deletion_view(chosen)
    await ctx.stores.councils.delete(chosen.id)
    return View(message("REPLY.deleted", council=bold(chosen.name)), replaces=True)


@command("list", example={})
async def list_councils(
    ctx: Context,
    page: Annotated[int, Option("Which page", Kind.INTEGER, least=1, most=1_000_000)] = 1,
) -> View:
    """List the councils."""
    councils = ctx.stores.councils
    if not (total := await councils.count()):
        return View(message("REPLY.no_councils"))
    pages = -(-total // PAGE)
    if page > pages:
        raise CouncilError("INVALID_PAGE", pages=pages)
    current = await councils.current(ctx.place.channel)
    shown = await councils.page((page - 1) * PAGE, PAGE)
    return councils_view(shown, current, page, pages)


@command("role", example={"name": "Data Steward", "brief": "Ask who owns each dataset."})
async def role(
    ctx: Context,
    name: Annotated[str, Option("The role's name", limit=MAX_NAME, suggest=suggestions.roles)],
    brief: Annotated[
        str | None, Option("How it thinks. Left out, it is shown", Kind.TEXT, 2000, bare=True)
    ] = None,
    base: Annotated[
        str, Option("Its temperament. Analyst by default", choices=tuple(BaseRole))
    ] = BaseRole.ANALYST,
) -> View:
    """Save a role of your own, or show one."""
    own = ctx.stores.roles
    if brief is None:
        return role_view(await _known_role(ctx, name))
    if builtin := find_role(name):
        raise CouncilError("DUPLICATE_ROLE", title=builtin.title)
    key = role_key(name)
    if author := await own.author_of(key):
        ctx.permissions.require_owner(author, Reason.of("FORBIDDEN.change_role", name=name))
    saved = Role(key=key, title=name, base=BaseRole(base), focus=clip(brief, 60), brief=brief)
    await own.save(saved, author or ctx.caller.person.id)
    return role_view(saved, message("REPLY.role_saved") + "\n")


@command("keep")
async def keep(ctx: Context, debate: ThatDebate = None) -> View:
    """Keep a debate's council for next time."""
    held = await ctx.find.debate(debate)
    if not held.seats:
        raise CouncilError("NO_MEMBERS.to_keep")
    name, topic = clip(held.opened.question, 50).rstrip("?"), clip(held.opened.question, 300)
    seats, stores = held.seats, ctx.stores
    if held.opened.place.private_to:
        # The whole server sees its councils, so nothing of a private question may go into one.
        name = message("KEPT_PRIVATE.name", role=seats[0].role.title)
        topic = message("KEPT_PRIVATE.topic")
        seats = tuple(map(_without_question, seats))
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
    council = await _create(ctx, name, topic, held.opened.voting, members)
    return await _roster(ctx, council, message("REPLY.kept"))


def _without_question(seat: Seat) -> Seat:
    """Returns the seat with stock wording, since its own was written for the question."""
    stock = roles().get(seat.role.key) or roles()[seat.role.base]
    role = seat.role.model_copy(update={"focus": stock.focus, "brief": stock.brief})
    return seat.model_copy(update={"role": role, "perspective": stock.focus})


async def _own_council(ctx: Context, named: str | None) -> Council:
    """Returns the council that is meant, if the caller may change it."""
    council = await ctx.find.council(named)
    refusal = Reason.of("FORBIDDEN.change_council", name=council.name)
    ctx.permissions.require_owner(council.creator, refusal)
    return council


async def _create(
    ctx: Context, name: str, topic: str, voting: Voting, members: tuple[Member, ...] = ()
) -> Council:
    council = Council(
        id=str(uuid.uuid4()),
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


async def _change(ctx: Context, council: Council, edit: Callable[[Council], Council]) -> Council:
    if changed := await ctx.stores.councils.change(council.id, edit):
        return changed
    raise CouncilError("COUNCIL_NOT_FOUND.just_deleted", name=council.name)


async def _roster(
    ctx: Context, council: Council, lead: str = "", member: Member | None = None
) -> Roster:
    view = roster(
        council, await ctx.questions.seats(council), await ctx.stores.track_record(), lead
    )
    return Roster(**vars(view), council=council, member=member)
