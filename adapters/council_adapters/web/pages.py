"""Serves what is outside the API: the room's files, the API's reference, health and metrics."""

import base64
import hashlib
import re
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from council_adapters.web.headers import POLICY
from council_adapters.web.tokens import opens_metrics
from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.wire.base import Json

ROOM = Path(__file__).parent / "static"
REFERENCE_FILES = "docs/assets"

router = APIRouter(include_in_schema=False)
_room_files = StaticFiles(directory=ROOM, html=True, check_dir=False)


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def health(request: Request) -> Json:
    try:
        await request.app.state.authenticator.app.check_storage()
    except StorageUnavailable:
        # Its own message may name the database, and anyone may ask this route.
        raise StorageUnavailable("STORAGE_UNAVAILABLE.health") from None
    return {"status": "ok"}


@router.get("/metrics")
async def metrics(request: Request) -> Response:
    if not opens_metrics(request.headers.get("authorization", ""), request.app.state.metrics_token):
        raise CouncilError("UNAUTHORIZED.metrics")
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


@router.get("/docs")
async def reference() -> Response:
    page = get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Council's API",
        swagger_js_url=f"{REFERENCE_FILES}/swagger-ui-bundle.js",
        swagger_css_url=f"{REFERENCE_FILES}/swagger-ui.css",
        swagger_favicon_url=f"{REFERENCE_FILES}/favicon.png",
    )
    # FastAPI starts the page from an inline script, which the policy admits by its hash.
    [script] = re.findall(rb"<script>(.*?)</script>", page.body, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    policy = POLICY.replace("script-src 'self'", f"script-src 'self' 'sha256-{digest}'")
    page.headers["Content-Security-Policy"] = policy
    return page


async def room(scope: Scope, receive: Receive, send: Send) -> None:
    """Serves the room's files where no route matches. A mount at / would hide Slack's routes."""
    if scope["type"] != "http" or scope["method"] not in {"GET", "HEAD"} or not ROOM.is_dir():
        raise HTTPException(404)
    await _room_files(scope, receive, send)
