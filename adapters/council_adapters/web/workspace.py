"""The routes that say what a token opens: its workspace, with that one's councils and roles."""

from fastapi import APIRouter

from council_adapters.web.access import Admitted
from council_adapters.web.paging import Offset, page_of
from council_core.debate import templates
from council_core.domain.councils import library
from council_core.domain.councils.roles import Preset, Role
from council_core.presentation.wire.shapes import Json, agent_json, council_json, timestamp
from council_core.services.seating import officers_model, seat_members

PAGE = 100

router = APIRouter(prefix="/api", tags=["Workspace"])


@router.get("/me")
async def read_the_token(visit: Admitted) -> Json:
    """`debateId` is set for a room link's token, and `demonstration` if there is no model."""
    has_model = officers_model((), visit.ctx.engine.models)
    return {
        "workspace": visit.grant.workspace,
        "name": visit.ctx.caller.person.name,
        "debateId": visit.grant.debate,
        "demonstration": None if has_model else templates.label(),
        "expiresAt": timestamp(visit.grant.exp),
    }


@router.get("/councils")
async def list_councils(visit: Admitted, offset: Offset) -> Json:
    """Oldest first. `agents` are the members as a debate would seat them."""
    ctx = visit.whole_workspace()
    custom = await ctx.stores.roles.all()
    councils = []
    for council in await ctx.stores.councils.page(offset, PAGE + 1):
        seats = seat_members(council.members, custom, ctx.engine.models)
        councils.append({**council_json(council), "agents": [agent_json(each) for each in seats]})
    current = await ctx.stores.councils.current(ctx.place.channel)
    return {**page_of("councils", councils, offset, PAGE), "currentId": current and current.id}


@router.get("/roles")
async def list_roles(visit: Admitted) -> Json:
    """The library's roles, the workspace's own, and the presets."""
    custom = await visit.whole_workspace().stores.roles.all()
    roles = [_role_json(role, custom=False) for role in library.roles().values()]
    return {
        "roles": roles + [_role_json(role, custom=True) for role in custom],
        "presets": [_preset_json(preset) for preset in library.presets().values()],
    }


def _role_json(role: Role, *, custom: bool) -> Json:
    shown = role.model_dump(mode="json", include={"key", "title", "base", "emoji", "focus"})
    return {**shown, "styleAfter": role.after, "custom": custom}


def _preset_json(preset: Preset) -> Json:
    members = [seat.model_dump(include={"name", "role", "perspective"}) for seat in preset.seats]
    return {"key": preset.key, "title": preset.title, "summary": preset.summary, "members": members}
