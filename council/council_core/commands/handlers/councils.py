"""Making and changing councils and roles."""

import uuid
from collections.abc import Callable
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
from council_core.presentation.views.councils import council_line, role_view, roster
from council_core.presentation.views.view import Button, View, lines
from council_core.reasons import Reason
from council_core.text import bold, clip, counted

PAGE = 10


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
    council = await found(ctx, name, topic, Voting(voting or default), members)
    return await _roster(ctx, council, "Created. It is now the current council here.")


@command("add", example={"name": "Alice", "role": "analyst", "perspective": "data engineering"})
async def add(
    ctx: Context,
    name: Annotated[str, Option("The member's name", limit=MAX_NAME, code="MEMBER_NAME")],
    role: Annotated[
        str,
        Option("How it argues, such as critic", suggest=suggestions.roles, code="MEMBER_ROLE"),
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
    chosen = await own_council(ctx, council)
    key = editing.known_role(role, await ctx.stores.roles.all()).key
    member = Member(
        name=name, role=key, perspective=perspective, weight=weight, model=model, avatar=avatar
    )
    return await _roster(ctx, await enrol(ctx, chosen, member), f"Added {bold(name)}.")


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
    chosen = await own_council(ctx, council)
    leaving = editing.member_named(chosen, name)
    changed = await change(ctx, chosen, lambda now: editing.without_member(now, name))
    return await _roster(ctx, changed, f"Removed {bold(leaving.name)}.")


@command("show", example={"council": "Review Board"})
async def show(ctx: Context, council: WhichCouncil = None) -> View:
    """Show a council's members, roles, weights and records."""
    return await _roster(ctx, await ctx.find.council(council))


@command("use", example={"council": "Review Board"})
async def use(ctx: Context, council: WhichCouncil = None) -> View:
    """Make a council the current one here."""
    chosen = await ctx.find.council(council)
    await ctx.stores.councils.make_current(ctx.place.channel, chosen.id)
    return await _roster(ctx, chosen, "It is now the current council here.")


@command("delete", example={"council": "Review Board"}, private=True)
async def delete(
    ctx: Context,
    council: WhichCouncil = None,
    yes: Annotated[bool, Option("Do not ask first", Kind.FLAG, hidden=True)] = False,
) -> View:
    """Delete a council, after asking. Its debates stay."""
    chosen = await own_council(ctx, council)
    if not yes:
        confirm = Button("Delete", "delete", {"council": chosen.id, "yes": "1"}, "danger")
        text = f"Delete {bold(chosen.name)}, with {counted(len(chosen.members), 'member')}?"
        return View(f"{text} Its debates stay.", buttons=(confirm,), asks=True)
    await ctx.stores.councils.delete(chosen.id)
    return View(f"Deleted {bold(chosen.name)}.", replaces=True)


@command("list", example={})
async def list_councils(
    ctx: Context,
    page: Annotated[int, Option("Which page", Kind.INTEGER, least=1, most=1_000_000)] = 1,
) -> View:
    """List the councils."""
    councils = ctx.stores.councils
    if not (total := await councils.count()):
        return View("No councils yet. Make one with `create`, or just ask with `deliberate`.")
    pages = -(-total // PAGE)
    if page > pages:
        raise CouncilError("INVALID_PAGE", f"The list has only {counted(pages, 'page')}.")
    current = await councils.current(ctx.place.channel)
    shown = await councils.page((page - 1) * PAGE, PAGE)
    turns = {"Previous": page - 1, "Next": page + 1}
    return View(
        lines(*(council_line(each, current == each) for each in shown)),
        "Councils",
        footer=f"Page {page} of {pages}" if pages > 1 else "",
        buttons=tuple(
            Button(label, "list", {"page": str(to)})
            for label, to in turns.items()
            if 0 < to <= pages
        ),
        replaces=True,
    )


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
        return role_view(editing.known_role(name, await own.all()))
    if builtin := find_role(name):
        message = f'"{builtin.title}" is a built-in role. Give yours another name.'
        raise CouncilError("DUPLICATE_ROLE", message)
    key = role_key(name)
    if author := await own.author_of(key):
        ctx.permissions.require_owner(author, Reason.of("FORBIDDEN.change_role", name=name))
    saved = Role(key=key, title=name, base=BaseRole(base), focus=clip(brief, 60), brief=brief)
    await own.save(saved, author or ctx.caller.person.id)
    return role_view(saved, "Saved. Give it to a member with `add`.\n")


@command("keep")
async def keep(ctx: Context, debate: ThatDebate = None) -> View:
    """Keep a debate's council for next time."""
    held = await ctx.find.debate(debate)
    if not held.seats:
        raise CouncilError("NO_MEMBERS", "That debate has no council yet.")
    name, topic = clip(held.opened.question, 50).rstrip("?"), clip(held.opened.question, 300)
    seats, stores = held.seats, ctx.stores
    if held.opened.place.private_to:
        # The whole server sees its councils, so nothing of a private question may go into one.
        name, topic = f"{seats[0].role.title} and others", "Kept from a private debate"
        seats = tuple(map(_discreet, seats))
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
    council = await found(ctx, name, topic, held.opened.voting, members)
    return await _roster(ctx, council, "Kept. It is now the current council here.")


def _discreet(seat: Seat) -> Seat:
    """An invented role's words were written for the question, so it takes its base's."""
    stock = roles().get(seat.role.key) or roles()[seat.role.base]
    role = seat.role.model_copy(update={"focus": stock.focus, "brief": stock.brief})
    return seat.model_copy(update={"role": role, "perspective": stock.focus})


async def own_council(ctx: Context, named: str | None) -> Council:
    """Returns the council that is meant, if the caller may change it."""
    council = await ctx.find.council(named)
    refusal = Reason.of("FORBIDDEN.change_council", name=council.name)
    ctx.permissions.require_owner(council.creator, refusal)
    return council


async def found(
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


async def enrol(ctx: Context, council: Council, member: Member) -> Council:
    if member.model and not ctx.caller.operator:
        editing.check_model(member.model, ctx.rules.allowed_models)
    if member.avatar:
        editing.check_avatar(member.avatar)
    return await change(ctx, council, lambda now: editing.with_member(now, member))


async def change(ctx: Context, council: Council, edit: Callable[[Council], Council]) -> Council:
    if changed := await ctx.stores.councils.change(council.id, edit):
        return changed
    raise CouncilError("COUNCIL_NOT_FOUND", f'"{council.name}" has just been deleted.')


async def _roster(ctx: Context, council: Council, lead: str = "") -> View:
    record = await ctx.stores.track_record()
    return roster(council, await ctx.questions.seats(council), record, lead)
