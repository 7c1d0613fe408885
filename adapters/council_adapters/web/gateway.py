"""The routes, put together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from council_adapters.web import commands, debates, events, pages, workspace
from council_adapters.web.access import Door
from council_adapters.web.headers import SafeHeaders
from council_adapters.web.replies import JsonReply, refusal
from council_adapters.web.tokens import Tokens
from council_core.app import App
from council_core.errors import CouncilError
from council_core.presentation.wire.shapes import Json

_ERROR = {
    "type": "object",
    "properties": {"error": {"type": "string"}, "message": {"type": "string"}},
}
_REFUSED = {
    "description": "A stable code, and a message that names the cause and the fix.",
    "content": {"application/json": {"schema": _ERROR}},
}


def gateway(app: App, tokens: Tokens, public_url: str | None = None) -> FastAPI:
    http = FastAPIOffline(
        title="Council",
        description="Press Authorize, and paste what `council token` prints.",
        version=version("council-bot"),
        docs_url=None,
        redoc_url=None,
        static_url=f"/{pages.REFERENCE_FILES}",
        # FastAPI's own spans would carry query strings, which hold users' text.
        telemetry={"tracing": False, "logs": False},
        default_response_class=JsonReply,
        exception_handlers=dict.fromkeys((CouncilError, HTTPException, Exception), refusal),
    )
    http.state.door = Door(app, tokens, public_url)
    http.state.streams = events.Streams()
    for part in (debates, events, workspace, commands):
        http.include_router(part.router, responses={"4XX": _REFUSED})
    http.include_router(pages.router)
    http.router.default = pages.room
    http.add_middleware(SafeHeaders)
    _describe_tokens(http)
    return http


def _describe_tokens(http: FastAPI) -> None:
    """FastAPI's own bearer scheme cannot guard a WebSocket, so the reference is told by hand."""
    generate = http.openapi

    def openapi() -> Json:
        schema = generate()
        bearer = {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}
        schema.setdefault("components", {})["securitySchemes"] = {"token": bearer}
        return schema | {"security": [{"token": []}]}

    http.openapi = openapi  # type: ignore[method-assign]
