"""What the gateway answers with: JSON, and errors with a fitting status."""

import json
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from council_adapters.web.headers import preferred_language
from council_core.commands.actions import failure
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.wire.answers import Refusal

ACTIONS_PATH = "/api/actions"

_CODES_BY_STATUS = {
    401: "UNAUTHORIZED",
    402: "OVER_BUDGET",
    403: "FORBIDDEN FOREIGN_ORIGIN MODEL_NOT_ALLOWED",
    404: "UNKNOWN_COMMAND",
    409: "DEBATE_NOT_RUNNING DEBATE_STOPPED DUPLICATE_MEMBER DUPLICATE_ROLE FORGOTTEN NO_BRIEF "
    "NO_MEMBERS ROLE_IN_USE ROUND_NOT_OPEN THREAD_BUSY TOO_MANY_MEMBERS TOO_MUCH_EVIDENCE",
    413: "BODY_TOO_LARGE FILE_TOO_LARGE",
    422: "IDEMPOTENCY_KEY_REUSED",
    429: "RATE_LIMITED TOO_MANY_QUEUED",
    500: "INTERNAL_ERROR",
    502: "DEBATE_FAILED MEMBER_ABSENT NO_QUORUM",
    503: "ORIGINALS_UNAVAILABLE STORAGE_UNAVAILABLE",
}
_STATUS = {code: status for status, codes in _CODES_BY_STATUS.items() for code in codes.split()}


class RateLimited(CouncilError):
    def __init__(self, wait: int) -> None:
        super().__init__("RATE_LIMITED.requests", seconds=wait)
        self.wait = wait


class AsciiJSONResponse(JSONResponse):
    def render(self, content: Any) -> bytes:
        # In ASCII, as an error may quote half a surrogate pair, which UTF-8 cannot hold.
        return json.dumps(content, separators=(",", ":"), allow_nan=False).encode()


def status_of(code: str) -> int:
    return _STATUS.get(code, 404 if code.endswith("_NOT_FOUND") else 400)


async def error_response(connection: HTTPConnection, error: Exception) -> Response:
    """Returns the response to any exception. An unexpected one is described only in the log."""
    headers: dict[str, str] = {}
    match error:
        case CouncilError():
            known, status = error, status_of(error.code)
        case HTTPException(status_code=status):
            known = _routing_error(error)
            headers |= error.headers or {}
        case _:
            known, status = CouncilError("INTERNAL_ERROR.http"), 500
    if isinstance(known, RateLimited):
        headers["Retry-After"] = str(known.wait)
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    admitted_in = getattr(connection.state, "language", None)
    with speaking(admitted_in, preferred_language(connection), connection.app.state.language):
        body = (
            failure(known) if connection.scope["path"] == ACTIONS_PATH else Refusal.json_of(known)
        )
    return AsciiJSONResponse(body, status, headers)


def _routing_error(error: HTTPException) -> CouncilError:
    """Returns our error for one of Starlette's: no such route or method, or a malformed form."""
    match error.status_code:
        case 404:
            return CouncilError("NOT_FOUND.http")
        case 405:
            return CouncilError("METHOD_NOT_ALLOWED.http")
    return CouncilError("BAD_REQUEST.http", detail=error.detail.rstrip("."))
