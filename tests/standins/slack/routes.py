"""From the bot to Slack: every request is recorded, may meet a fault, and may be refused."""

import base64
import contextlib
import json
import time

from aiohttp import web

from tests.standins.slack.faults import RateLimits, too_many_requests
from tests.standins.slack.methods import METHODS
from tests.standins.slack.records import Call, Refusal, Refused, require

JSON_FIELDS = ("blocks", "attachments", "metadata", "view", "files")
LOGIN_PAGE = (
    "<!DOCTYPE html><html><title>Slack</title><body>Sign in to your workspace</body></html>"
)


async def read_params(request):
    is_json = request.content_type == "application/json" and await request.read()
    params = {**request.query, **(await request.json() if is_json else await request.post())}
    for key in JSON_FIELDS:
        if params.get(key) and isinstance(params[key], str):
            params[key] = json.loads(params[key])
    return params


@contextlib.contextmanager
def refusing_malformed_arguments():
    # Otherwise they would surface as a 500, which a bot retries and no test sees.
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Refused("invalid_arguments", repr(error)) from error


def error_response(refused):
    body = {"ok": False, "error": refused.error, **refused.fields}
    if refused.detail:
        body["response_metadata"] = {"messages": [refused.detail]}
    return web.json_response(body, status=refused.status, headers=refused.headers)


class Routes:
    def __init__(self, chat):
        self.chat, self.limits = chat, RateLimits(chat)

    def application(self):
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.router.add_route("*", "/api/{method}", self.api)
        app.router.add_post("/respond/{id}", self.respond)
        app.router.add_get("/files/{id}", self.download)
        app.router.add_post("/upload/{id}", self.upload)
        app.router.add_get("/socket", self.chat.delivery.serve_socket)
        return app

    async def _serve(self, request, method, params, act):
        bearer = request.headers.get("Authorization", "").partition("Bearer ")[2]
        call = Call(method, params, time.monotonic(), bearer or params.get("token"))
        self.chat.calls.append(call)
        self.chat.notify()
        fault = self.chat.faults.draw(call)
        call.fault = fault and fault.kind
        if call.fault == "rate_limit":
            return error_response(too_many_requests(fault.retry_after))
        if call.fault == "server_error":
            return web.Response(status=fault.status, text="Server error")
        if call.fault == "error":
            return error_response(Refused(fault.error))
        try:
            with refusing_malformed_arguments():
                response = act(call)
        except Refused as refused:
            call.error = refused.error
            self.chat.refuse(Refusal(method, refused.error, refused.detail))
            response = error_response(refused)
        if call.fault == "lose_response" and request.transport:
            request.transport.abort()
        return response

    def _space(self, token):
        return next((space for space in self.chat.workspaces if space.token == token), None)

    async def api(self, request):
        def act(call):
            if call.method == "apps.connections.open":
                return web.json_response({"ok": True, "url": self._socket_url(call)})
            if call.method == "oauth.v2.access":
                return web.json_response({"ok": True, **self._exchange_code(request, call)})
            require(call.method in METHODS, "unknown_method")
            require(call.token, "not_authed")
            space = self._space(call.token)
            require(space, "invalid_auth")
            require(space.installed, "account_inactive")
            scope, function = METHODS[call.method]
            if scope:
                space.require_scope(scope)
            self.limits.admit(space, call.method, call.params.get("channel"))
            headers = {"x-oauth-scopes": ",".join(sorted(space.scopes))}
            return web.json_response({"ok": True, **function(space, call.params)}, headers=headers)

        params = await read_params(request)
        return await self._serve(request, request.match_info["method"], params, act)

    def _socket_url(self, call):
        require(not self._space(call.token), "not_allowed_token_type")
        require(call.token == self.chat.app_token, "invalid_auth")
        ticket = self.chat.next_id("ticket-")
        self.chat.delivery.tickets.add(ticket)
        return f"{self.chat.url.replace('http', 'ws', 1)}/socket?ticket={ticket}"

    def _exchange_code(self, request, call):
        client = call.params.get("client_id"), call.params.get("client_secret")
        if (header := request.headers.get("Authorization", "")).startswith("Basic "):
            client = base64.b64decode(header.removeprefix("Basic ")).decode().split(":")
        require(client[0] == self.chat.client_id, "invalid_client_id")
        require(client[1] == self.chat.client_secret, "bad_client_secret")
        return self.chat.oauth.exchange(call.params.get("code"), call.params.get("redirect_uri"))

    async def respond(self, request):
        def act(call):
            interaction = self.chat.interactions.get(request.match_info["id"])
            try:
                require(interaction, "invalid_url")
                interaction.use_response_url(call.params)
            except Refused as refused:
                # Unlike the Web API, a response_url tells of failure in its status.
                refused.status = max(refused.status, 400)
                raise
            return web.Response(text="ok")

        return await self._serve(request, "response_url", await read_params(request), act)

    async def download(self, request):
        def act(call):
            space = self._space(call.token)
            file = space and space.installed and space.files.get(call.params["id"])
            if not (file and space.has_scope("files:read")):
                call.error = "login_page"
                self.chat.refuse(Refusal(call.method, call.error, call.params["id"]))
            if call.error or self.chat.downloads_show_login_page:
                return web.Response(text=LOGIN_PAGE, content_type="text/html")
            return web.Response(body=file.data, content_type=file.payload()["mimetype"])

        return await self._serve(request, "file_download", dict(request.match_info), act)

    async def upload(self, request):
        data = await request.read()

        def act(call):
            for space in self.chat.workspaces:
                if (file := space.files.get(call.params["id"])) and not file.shared:
                    file.data = data
                    return web.Response(text=f"OK - {len(data)}")
            raise Refused("file_not_found", status=404)

        return await self._serve(request, "file_upload", dict(request.match_info), act)
