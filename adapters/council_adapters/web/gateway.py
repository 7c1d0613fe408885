"""Puts the routes together. Run as a module, it prints the OpenAPI document."""

import json
import sys
from functools import cache
from importlib.metadata import version

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException

from council_adapters.web import (
    administration,
    commands,
    debates,
    events,
    messages,
    pages,
    workspace,
)
from council_adapters.web.access import Authenticator
from council_adapters.web.headers import SafeHeaders
from council_adapters.web.responses import AsciiJSONResponse, error_response
from council_adapters.web.room_requests import RoomWording
from council_adapters.web.tokens import Tokens
from council_core.app import App
from council_core.errors import CouncilError
from council_core.presentation.wire.answers import Refusal
from council_core.presentation.wire.base import Json
from council_core.presentation.wire.events import DebateEvent

_REFUSED = {"model": Refusal, "description": "The request was refused."}


def gateway(
    app: App, tokens: Tokens, public_url: str | None = None, metrics_token: str | None = None
) -> FastAPI:
    """Returns the web application that serves this installation."""
    http = _routes()
    http.state.authenticator = Authenticator(app, tokens, public_url)
    http.state.language = app.language
    http.state.metrics_token = metrics_token
    http.state.streams = events.OpenStreams()
    return http


def _routes() -> FastAPI:
    http = FastAPIOffline(
        title="Council",
        description="Press Authorize, and paste what `council token` prints.",
        version=version("council-bot"),
        docs_url=None,
        redoc_url=None,
        static_url=f"/{pages.REFERENCE_FILES}",
        # FastAPI's own spans would carry query strings, which hold users' text.
        telemetry={"tracing": False, "logs": False},
        default_response_class=AsciiJSONResponse,
        exception_handlers=dict.fromkeys((CouncilError, HTTPException, Exception), error_response),
    )
    for part in (debates, events, workspace, administration, commands):
        http.include_router(part.router, responses={"4XX": _REFUSED})
    http.include_router(pages.router)
    http.include_router(messages.router)
    http.router.default = pages.room
    http.add_middleware(RoomWording)
    http.add_middleware(SafeHeaders)
    _complete_openapi(http)
    return http


def _complete_openapi(http: FastAPI) -> None:
    """Adds what FastAPI cannot infer: the events, and a token that also guards a WebSocket."""
    generate = http.openapi

    @cache
    def openapi() -> Json:
        document = generate()
        event = TypeAdapter(DebateEvent).json_schema(
            mode="serialization", ref_template="#/components/schemas/{model}"
        )
        components = document["components"]
        components["schemas"] |= {
            **event.pop("$defs"),
            "DebateEvent": event | {"title": "DebateEvent"},
        }
        bearer = {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}
        components["securitySchemes"] = {"token": bearer}
        return document | {"security": [{"token": []}]}

    http.openapi = openapi  # type: ignore[method-assign]


if __name__ == "__main__":
    json.dump(_routes().openapi(), sys.stdout)
