"""The headers that say which language a browser wants, and those that keep it safe."""

import re

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from council_core.language import supported

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_RANGE = re.compile(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?", re.IGNORECASE | re.ASCII)


def preferred_language(connection: HTTPConnection) -> str | None:
    """Returns the most wanted language in `Accept-Language` that has a catalogue, if any has."""
    ranges = map(_RANGE.fullmatch, connection.headers.get("accept-language", "").split(","))
    weighed = [(float(each[2] or 1), supported(each[1])) for each in ranges if each]
    usable = [(weight, code) for weight, code in weighed if weight and code]
    return max(usable, key=lambda each: each[0])[1] if usable else None


class SafeHeaders:
    """Middleware that adds the headers to each response, but for any that its route has set."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                for name, value in {**_HEADERS, "Cache-Control": caching}.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, sending)
