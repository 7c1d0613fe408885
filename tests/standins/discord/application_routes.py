"""Logging in and registering commands."""

from . import payloads, validation
from .errors import Refused, found, require
from .gateway import IDENTIFIES_A_DAY
from .model import APPLICATION_ID
from .rest import Routes

route = Routes("application")


@route("GET /users/@me")
def get_self(chat, call):
    return payloads.user(chat.bot)


@route("GET /users/@me/guilds")
def list_guilds(chat, call):
    after = int(call.query.get("after", 0))
    return [
        {"id": space.id, "name": space.name, "permissions": str(space.permissions(chat.bot))}
        for space in chat.workspaces
        if int(space.id) > after
    ][: int(call.query.get("limit", 200))]


@route("GET /applications/@me")
@route("GET /oauth2/applications/@me")
def get_application(chat, call):
    return {
        "id": APPLICATION_ID,
        "name": chat.bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "owner": payloads.user(chat.operator),
        "verify_key": "0" * 64,
        "flags": chat.application_flags,
        "approximate_guild_count": len(chat.workspaces),
    } | chat.portal


@route("GET /gateway/bot")
def get_gateway(chat, call):
    starts = {
        "total": IDENTIFIES_A_DAY,
        "remaining": IDENTIFIES_A_DAY - chat.gateway.identifies,
        "reset_after": 86_400_000,
        "max_concurrency": 1,
    }
    return {"url": chat.gateway_url, "shards": chat.shards, "session_start_limit": starts}


def _space(chat, call):
    wanted = call.ids["guild_id"]
    return found(next((s for s in chat.workspaces if s.id == wanted), None), 10004, "Guild")


@route("GET /guilds/{guild_id}")
def get_guild(chat, call):
    data = payloads.guild(_space(chat, call))
    return {key: data[key] for key in ("id", "name", "owner_id", "roles")}


@route("GET /guilds/{guild_id}/members/{user_id}")
def get_member(chat, call):
    space = _space(chat, call)
    members = {who.id: who for who in (chat.bot, *space.people)}
    return payloads.member(space, found(members.get(call.ids["user_id"]), 10007, "Member"))


def _scope(chat, call):
    if call.ids["application_id"] != APPLICATION_ID:
        raise Refused(403, 50001, "Missing Access to that application")
    return _space(chat, call).id if "guild_id" in call.ids else None


@route("GET /applications/{application_id}/commands")
@route("GET /applications/{application_id}/guilds/{guild_id}/commands")
def list_commands(chat, call):
    return chat.commands.get(_scope(chat, call), [])


@route("PUT /applications/{application_id}/commands")
@route("PUT /applications/{application_id}/guilds/{guild_id}/commands")
def sync_commands(chat, call):
    scope = _scope(chat, call)
    validation.commands(call.body)
    ids = {(c["type"], c["name"]): c["id"] for c in chat.commands.get(scope, [])}
    installs = [int(kind) for kind in chat.portal["integration_types_config"]]
    defaults = {"type": 1, "description": "", "integration_types": installs}
    commands = [defaults | command for command in call.body]
    for command in commands:
        supported = set(command["integration_types"] or ()) <= set(installs)
        require(supported, "integration_types must be among the application's")
    created = chat.commands_created[scope] + sum(
        (c["type"], c["name"]) not in ids for c in commands
    )
    if created > 200:
        raise Refused(400, 30034, "Max number of daily application command creates reached (200)")
    chat.commands_created[scope] = created
    for command in commands:
        command["id"] = ids.get((command["type"], command["name"])) or chat.new_id()
        command |= {"application_id": APPLICATION_ID} | ({"guild_id": scope} if scope else {})
    chat.commands[scope] = commands
    return commands
