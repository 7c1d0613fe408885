"""Saving, listing, replacing and deleting a workspace's own roles."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import (
    MAX_NAME,
    PAGE,
    Confirmed,
    WhichPage,
    count_pages,
    known_role,
)
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.councils.library import find_role, role_key
from council_core.domain.councils.roles import BaseRole, Role
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.messages import message
from council_core.presentation.messages.library import role_title
from council_core.presentation.views.councils import role_view
from council_core.presentation.views.view import Button, View
from council_core.presentation.views.workspace import roles_view
from council_core.reasons import Reason
from council_core.text import bold, clip, id_for, inline

MOST_NAMED = 5


@command("role", example={"name": "Data Steward", "brief": "Ask who owns each dataset."})
async def role(
    ctx: Context,
    name: Annotated[str, Option("The role's name", limit=MAX_NAME, suggest=suggestions.roles)],
    brief: Annotated[
        str | None, Option("How it thinks. Left out, it is shown", Kind.TEXT, 2000, bare=True)
    ] = None,
    base: Annotated[
        str | None, Option("Its temperament. Analyst by default", choices=tuple(BaseRole))
    ] = None,
    delete: Annotated[bool, Option("Delete this saved role", Kind.FLAG)] = False,
    yes: Confirmed = False,
) -> View:
    """Save a role of your own, show one, or delete one."""
    if delete and brief:
        raise CouncilError("INVALID_DELETE.with_a_brief")
    with speaking(own := await ctx.languages.own()):  # of errors, and of what is asked in private
        if delete:
            return await _delete(ctx, await known_role(ctx, name), confirmed=yes)
        if brief is not None and (builtin := find_role(name)):
            raise CouncilError("DUPLICATE_ROLE", title=role_title(builtin))
    if brief is None:
        with speaking(own):
            shown = await known_role(ctx, name)
        return role_view(shown)
    earlier = find_role(name, await ctx.stores.roles.all())
    saved = Role(
        key=earlier.key if earlier else role_key(name),
        title=name,
        base=BaseRole(base or (earlier.base if earlier else BaseRole.ANALYST)),
        focus=clip(brief, 60),
        brief=brief,
    )
    if earlier is None or earlier == saved or yes:
        return await _save(ctx, saved)
    await _require_author(ctx, earlier)
    # A button holds 100 characters, so the new brief waits in storage.
    await ctx.stores.values.put(_draft_name(saved), draft := saved.model_dump_json())
    options = {"role": id_for(saved.key), "draft": id_for(draft)}
    with speaking(own):
        text = message("ROLE.replace", role=bold(earlier.title), brief=inline(earlier.brief))
        confirm = Button(message("BUTTON.replace"), "confirm_role", options, "danger")
    return View(text, buttons=(confirm,), private=True, asks=True)


@command("roles", example={}, private=True)
async def list_roles(ctx: Context, page: WhichPage = 1) -> View:
    """List the roles that were saved here."""
    if not (saved := await ctx.stores.roles.all()):
        return View(message("ROLE.none_saved"))
    return roles_view(saved[(page - 1) * PAGE :][:PAGE], page, count_pages(len(saved), page))


@command("confirm_role", private=True)
async def confirm_role(
    ctx: Context,
    role: Annotated[str, Option("A saved role's id")],
    draft: Annotated[str | None, Option("The id of what replaces it", hidden=True)] = None,
) -> View:
    """Replace a saved role with its draft or, with no draft, delete it."""
    saved = next((each for each in await ctx.stores.roles.all() if id_for(each.key) == role), None)
    if saved and draft is None:
        return await _delete(ctx, saved, confirmed=True)
    stored = saved and await ctx.stores.values.get(_draft_name(saved))
    if not stored or id_for(stored) != draft:
        raise CouncilError("ROLE_NOT_FOUND.changed")
    return replace(await _save(ctx, Role.model_validate_json(stored)), replaces=True)


async def _save(ctx: Context, role: Role) -> View:
    author = await _require_author(ctx, role)
    await ctx.stores.roles.save(role, author or ctx.caller.person.id)
    await _drop_draft(ctx, role)
    return role_view(role, message("REPLY.role_saved") + "\n")


async def _delete(ctx: Context, role: Role, *, confirmed: bool) -> View:
    if await _require_author(ctx, role) is None:
        raise CouncilError("INVALID_DELETE.built_in", title=role_title(role))
    councils = await ctx.stores.councils.page(0, await ctx.stores.councils.count())
    if using := [each.name for each in councils if any(m.role == role.key for m in each.members)]:
        raise CouncilError("ROLE_IN_USE", title=role.title, councils=using[:MOST_NAMED])
    if not confirmed:
        options = {"role": id_for(role.key)}
        confirm = Button(message("BUTTON.delete"), "confirm_role", options, "danger")
        text = message("ROLE.delete", role=bold(role.title))
        return View(text, buttons=(confirm,), private=True, asks=True)
    await ctx.stores.roles.delete(role.key)
    await _drop_draft(ctx, role)
    return View(message("ROLE.deleted", role=bold(role.title)), private=True, replaces=True)


async def _require_author(ctx: Context, role: Role) -> str | None:
    """Returns who saved the role, if anyone did. Raises unless the caller may change it."""
    if author := await ctx.stores.roles.author_of(role.key):
        ctx.permissions.require_owner(author, Reason.of("FORBIDDEN.change_role", name=role.title))
    return author


async def _drop_draft(ctx: Context, role: Role) -> None:
    if await ctx.stores.values.get(_draft_name(role)):  # Deleting clears the database's files.
        await ctx.stores.values.delete(_draft_name(role))


def _draft_name(role: Role) -> str:
    return f"role_draft:{role.key}"
