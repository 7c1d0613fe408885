"""Making and changing councils."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.rosters import create_council, show_roster
from council_core.commands.handlers.shared_options import (
    DEFAULT,
    MAX_NAME,
    PAGE,
    Confirmed,
    WhichCouncil,
    WhichPage,
    count_pages,
    known_role,
)
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.councils import editing
from council_core.domain.councils.council import Council, Member
from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import Voting
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.presentation.messages.library import preset_member
from council_core.presentation.views.view import View
from council_core.presentation.views.workspace import confirm_deletion_view, councils_view
from council_core.reasons import Reason
from council_core.text import bold

VotingMethod = Annotated[
    str | None, Option("How votes are counted", choices=tuple(Voting), code="VOTING_METHOD")
]
OwnModel = Annotated[str | None, Option("Its own model", suggest=suggestions.models)]
Avatar = Annotated[str | None, Option("An emoji, or a picture's address", limit=250)]


@command("create", example={"name": "Review Board", "topic": "System design", "voting": "weighted"})
async def create(
    ctx: Context,
    name: Annotated[str, Option("What to call the council", limit=MAX_NAME)],
    topic: Annotated[str, Option("What it decides about", limit=1000)],
    voting: VotingMethod = None,
    preset: Annotated[
        str | None, Option("Ready-made members", suggest=suggestions.presets, closed=True)
    ] = None,
) -> View:
    """Create a council and make it current here."""
    members = tuple(map(preset_member, editing.preset_members(preset))) if preset else ()
    default = Voting.CONFIDENCE if preset else Voting.MAJORITY
    council = await create_council(ctx, name, topic, Voting(voting or default), members)
    return await show_roster(ctx, council, message("REPLY.created"))


@command("add", example={"name": "Alice", "role": "analyst", "perspective": "data engineering"})
async def add(
    ctx: Context,
    name: Annotated[str, Option("The member's name", limit=MAX_NAME, code="MEMBER_NAME")],
    role: Annotated[
        Role,
        Option(
            "How it argues, such as critic",
            suggest=suggestions.roles,
            resolve=known_role,
            code="MEMBER_ROLE",
        ),
    ],
    perspective: Annotated[
        str, Option("What it looks at, such as cost", limit=1000, code="MEMBER_PERSPECTIVE")
    ],
    weight: Annotated[float, Option("How much its vote counts. 1 by default", Kind.NUMBER)] = 1,
    model: OwnModel = None,
    avatar: Avatar = None,
    council: WhichCouncil = None,
) -> View:
    """Add a member."""
    chosen = await _own_council(ctx, council)
    _check_choices(ctx, model, avatar)
    member = Member(
        name=name, role=role.key, perspective=perspective, weight=weight, model=model, avatar=avatar
    )
    changed = await _change(ctx, chosen, lambda now: editing.with_member(now, member))
    lead = message("REPLY.added", member=bold(name))
    return await show_roster(ctx, changed, lead, member, _warnings(ctx, changed, [member], model))


@command("edit", example={"member": "Alice", "perspective": "cost"})
async def edit(
    ctx: Context,
    member: Annotated[
        str | None,
        Option(
            "Whom to change. Left out, the council", limit=MAX_NAME, suggest=suggestions.members
        ),
    ] = None,
    name: Annotated[str | None, Option("A new name", limit=MAX_NAME)] = None,
    role: Annotated[
        Role | None, Option("How it argues", suggest=suggestions.roles, resolve=known_role)
    ] = None,
    perspective: Annotated[str | None, Option("What it looks at", limit=1000)] = None,
    weight: Annotated[float | None, Option("How much its vote counts", Kind.NUMBER)] = None,
    model: OwnModel = None,
    avatar: Avatar = None,
    topic: Annotated[str | None, Option("What the council decides about", limit=1000)] = None,
    voting: VotingMethod = None,
    council: WhichCouncil = None,
) -> View:
    """Change a member in place or, with no member, the council."""
    chosen = await _own_council(ctx, council)
    of_member = _given(
        role=role and role.key, perspective=perspective, weight=weight, model=model, avatar=avatar
    )
    of_council = _given(topic=topic, voting=voting and Voting(voting))
    if member and of_council:
        raise CouncilError("INVALID_EDIT.of_the_council", option=min(of_council), member=member)
    if of_member and not member:
        raise CouncilError("INVALID_EDIT.of_a_member", option=min(of_member))
    if not (changes := of_member | of_council | _given(name=name)):
        raise CouncilError("INVALID_EDIT.nothing")
    if member:
        return await _edit_member(ctx, chosen, member, changes)
    changed = await _change(ctx, chosen, lambda now: now.model_copy(update=changes))
    warnings = _warnings(ctx, changed, changed.members if voting else ())
    return await show_roster(ctx, changed, message("REPLY.edited_council"), warnings=warnings)


async def _edit_member(ctx: Context, council: Council, name: str, changes: dict[str, Any]) -> View:
    changes |= {key: None for key in ("model", "avatar") if changes.get(key, "").lower() == DEFAULT}
    _check_choices(ctx, changes.get("model"), changes.get("avatar"))
    changed = await _change(ctx, council, lambda now: editing.with_changes(now, name, changes))
    member = editing.member_named(changed, changes.get("name", name))
    warnings = _warnings(
        ctx, changed, [member] if "weight" in changes else (), changes.get("model")
    )
    lead = message("REPLY.edited_member", member=bold(member.name))
    return await show_roster(ctx, changed, lead, member, warnings)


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
    return await show_roster(
        ctx, changed, message("REPLY.removed", member=bold(leaving.name)), leaving
    )


@command("show", example={"council": "Review Board"})
async def show(ctx: Context, council: WhichCouncil = None) -> View:
    """Show a council's members, roles, weights and records."""
    return await show_roster(ctx, await ctx.find.council(council))


@command("use", example={"council": "Review Board"})
async def use(ctx: Context, council: WhichCouncil = None) -> View:
    """Make a council the current one here."""
    chosen = await ctx.find.council(council)
    await ctx.stores.councils.make_current(ctx.place.channel, chosen.id)
    return await show_roster(ctx, chosen, message("REPLY.current"))


@command("delete", example={"council": "Review Board"}, private=True)
async def delete(
    ctx: Context,
    council: WhichCouncil = None,
    yes: Confirmed = False,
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
    page: WhichPage = 1,
) -> View:
    """List the councils."""
    councils = ctx.stores.councils
    if not (total := await councils.count()):
        return View(message("REPLY.no_councils"))
    pages = count_pages(total, page)
    current = await councils.current(ctx.place.channel)
    shown = await councils.page((page - 1) * PAGE, PAGE)
    return councils_view(shown, current, page, pages)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _check_choices(ctx: Context, model: str | None, avatar: str | None) -> None:
    if model and not ctx.caller.operator:
        editing.check_model(model, ctx.rules.allowed_models)
    if avatar:
        editing.check_avatar(avatar)


def _warnings(
    ctx: Context, council: Council, weighted: Sequence[Member], model: str | None = None
) -> list[str]:
    """Returns a warning of weights that will not count, and one of a model that will not answer."""
    found = [editing.ignored_weights(council, weighted), ctx.doubt_about(model) if model else None]
    return [explain(each) for each in found if each]


async def _own_council(ctx: Context, named: str | None) -> Council:
    """Returns the council that is meant, if the caller may change it."""
    council = await ctx.find.council(named)
    refusal = Reason.of("FORBIDDEN.change_council", name=council.name)
    ctx.permissions.require_owner(council.creator, refusal)
    return council


async def _change(ctx: Context, council: Council, edit: Callable[[Council], Council]) -> Council:
    if changed := await ctx.stores.councils.change(council.id, edit):
        return changed
    raise CouncilError("COUNCIL_NOT_FOUND.just_deleted", name=council.name)
