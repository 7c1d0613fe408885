"""What every REST call goes through: the record, faults, the token and rate limits."""

import json
import time
import traceback
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from aiohttp import web

from . import ratelimits
from .errors import Refusal, Refused
from .faults import Filtered

PREFIX = "/api/v10"


@dataclass
class Call:
    name: str
    """Its handler's name, such as `execute_webhook` or `edit_message`."""
    route: str
    group: str
    ids: dict = field(repr=False)
    query: dict
    body: Any
    files: list = field(repr=False)
    user_agent: str
    at: float = field(default_factory=time.monotonic)
    status: int | None = None
    fault: str | None = None

    def flag(self, name):
        return self.query.get(name, "").lower() in ("1", "true")


class Routes:
    """Handlers `(chat, call) -> JSON or None` that share a way of being authorised and limited."""

    def __init__(self, group):
        self.group = group
        self.handlers = []

    def __call__(self, route, limit=ratelimits.PER_ROUTE):
        def register(handler):
            self.handlers.append((route, handler, limit))
            return handler

        return register

    def mount(self, app, chat):
        for route, handler, limit in self.handlers:
            method, path = route.split()
            serve = partial(_serve, chat, self.group, route, handler, limit)
            app.router.add_route(method, PREFIX + path, serve)


def respond(status, body, headers=None):
    # discord.py wants this exact content type, and takes a 429 without Via for a Cloudflare ban.
    headers = (headers or {}) | {"Via": "1.1 google"}
    if body is None:
        return web.Response(status=204, headers=headers)
    headers["Content-Type"] = "application/json"
    return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)


async def _read(request):
    if request.content_type == "multipart/form-data":
        body, files = {}, []
        async for part in await request.multipart():
            if part.name == "payload_json":
                body = json.loads(await part.read())
            else:
                files.append((part.filename, bytes(await part.read())))
        return body, files
    return json.loads(await request.read() or "{}"), []


async def _serve(chat, group, route, handler, limit, request):
    ids, query = dict(request.match_info), dict(request.query)
    agent = request.headers.get("User-Agent", "")
    call = Call(handler.__name__, route, group, ids, query, *await _read(request), agent)
    chat.calls.append(call)
    fault = chat.faults.pick(call)
    if fault is None or fault.takes_effect:
        response = _answer(chat, call, handler, limit, request.headers.get("Authorization"))
    chat.changed()
    if fault:
        call.fault = fault.kind
        if fault.error is None:
            if request.transport:
                request.transport.abort()
            return response
        response = respond(fault.error.status, fault.error.body, fault.error.headers)
    call.status = response.status
    return response


def _answer(chat, call, handler, limit, authorization):
    headers = {}
    try:
        headers = _admit(chat, call, limit, authorization)
        return respond(200, handler(chat, call), headers)
    except Filtered as blocked:
        call.fault = "content_filter"
        return respond(blocked.status, blocked.body, headers)
    except Refused as refused:
        error = refused
    except (KeyError, TypeError, ValueError, AttributeError):
        error = Refused(400, 50035, f"The stand-in could not read this:\n{traceback.format_exc()}")
    chat.refusals.append(Refusal(call.route, error.code or error.status, error.why))
    return respond(error.status, error.body, headers | error.headers)


def _admit(chat, call, limit, authorization):
    if "interaction_id" in call.ids:
        return {}
    if call.group == "interaction":  # limited as a webhook is, but not globally
        return chat.limits.spend("followups", call.ids["token"], ratelimits.PER_WEBHOOK)
    if "token" in call.ids:
        chat.limits.spend("global", "address", ratelimits.GLOBAL, "global")
        return chat.limits.spend("webhook", call.ids["webhook_id"], ratelimits.PER_WEBHOOK)
    if authorization != f"Bot {chat.token}":
        raise Refused(401, 0, "401: Unauthorized")
    chat.limits.spend("global", "bot", ratelimits.GLOBAL, "global")
    major = call.ids.get("channel_id") or call.ids.get("guild_id") or call.ids.get("webhook_id")
    return chat.limits.spend(call.name, major, limit)
