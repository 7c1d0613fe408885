"""Downloading what a stranger's link points to, without letting it reach our own network."""

import asyncio
import re
import socket
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any

import aiohttp
from yarl import URL

from council_adapters.documents import limits
from council_adapters.documents.addresses import AddressPolicy
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import MAX_FILE_BYTES, Unreadable

MAX_REDIRECTS = 5
GOOGLE_DOCS_HOST = "docs.google.com"

_REDIRECTS = {301, 302, 303, 307, 308}
_GOOGLE_FILE = re.compile(r"(?:/a/[^/]+)?/(\w+)(?:/u/\d+)?/d/(e/)?([\w-]+)(/.*)?")
_GOOGLE_FORMATS = {"document": "docx", "spreadsheets": "xlsx", "presentation": "pptx"}
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; CouncilBot)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
}


async def download(link: str, allow: AddressPolicy, seconds: float) -> Source:
    """Returns what the link leads to, or raises Unreadable with what stood in the way."""
    url = export_address(_checked(link.strip()))
    try:
        async with asyncio.timeout(seconds):
            for _ in range(MAX_REDIRECTS + 1):
                answer = await _get(url, allow)
                if isinstance(answer, Source):
                    return answer
                url = answer
    except TimeoutError:
        raise Unreadable("LINK_TIMEOUT", seconds=seconds) from None
    raise Unreadable("LINK_REDIRECTS", limit=MAX_REDIRECTS)


def export_address(url: URL) -> URL:
    """Returns where a Google Doc, Sheet or deck is served as a file, or any other link as it is."""
    found = _GOOGLE_FILE.fullmatch(url.path) if url.host == GOOGLE_DOCS_HOST else None
    if not found or found[1] not in _GOOGLE_FORMATS or found[4] == "/export":
        return url
    app, published, file, _ = found.groups()
    if published:  # A published Doc is an ordinary page, but a published Sheet needs a browser.
        sheet = url.with_path(f"/{app}/d/e/{file}/pub").with_query(output="xlsx")
        return sheet if app == "spreadsheets" else url
    key = {name: value for name, value in url.query.items() if name == "resourcekey"}
    return url.with_path(f"/{app}/d/{file}/export").with_query(format=_GOOGLE_FORMATS[app], **key)


class _Gate:
    """Opens sockets only to allowed addresses.

    It sees the very address that is about to be connected to, after any lookup, so neither an
    odd spelling nor a name whose answer changes can get around it.
    """

    def __init__(self, allow: AddressPolicy) -> None:
        self._allow = allow
        self._verdicts: set[bool] = set()

    def __call__(self, target: tuple[Any, ...]) -> socket.socket:
        family, kind, protocol, _, address = target
        self._verdicts.add(allowed := self._allow(ip_address(address[0])))
        if not allowed:
            raise PermissionError("not a public address")
        return socket.socket(family, kind, protocol)

    @property
    def refused_all(self) -> bool:
        return self._verdicts == {False}


async def _get(url: URL, allow: AddressPolicy) -> Source | URL:
    # A session for each request, so that nothing carries over to the next site.
    gate = _Gate(allow)
    try:
        async with (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=gate),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers=_HEADERS,
                trust_env=False,
                max_field_size=64 * 1024,
            ) as session,
            session.get(url, allow_redirects=False) as response,
        ):
            if response.status in _REDIRECTS and "Location" in response.headers:
                return _checked(response.headers["Location"], url)
            if response.status >= 300:
                raise _refusal_for(response.status)
            return await _body(response)
    except (aiohttp.InvalidURL, ValueError) as error:
        raise Unreadable("LINK_INVALID") from error
    except aiohttp.ClientSSLError as error:
        raise Unreadable("LINK_INSECURE") from error
    except aiohttp.ClientConnectorDNSError as error:
        raise Unreadable("LINK_DEAD.no_site") from error
    except (aiohttp.ClientError, OSError) as error:
        raise Unreadable("LINK_PRIVATE" if gate.refused_all else "LINK_DEAD.no_answer") from error


async def _body(response: aiohttp.ClientResponse) -> Source:
    if (response.content_length or 0) > MAX_FILE_BYTES:
        raise Unreadable("FILE_TOO_LARGE", megabytes=MAX_FILE_BYTES // limits.MB)
    data = bytearray()
    async for piece in response.content.iter_any():  # already decompressed, a piece at a time
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable("FILE_TOO_LARGE", megabytes=MAX_FILE_BYTES // limits.MB)
        await asyncio.sleep(0)  # A well-compressed body never has to wait for the network.
    url, disposition = response.url, response.content_disposition
    name = (disposition and disposition.filename) or url.name or url.host or "page"
    return Source(name, bytes(data), str(url), response.content_type, response.charset)


def _checked(link: str, base: URL | None = None) -> URL:
    try:
        url = base.join(URL(link)) if base else URL(link)
        if url.scheme not in {"http", "https"} or not url.host:
            raise Unreadable("LINK_INVALID")
    except ValueError as error:
        raise Unreadable("LINK_INVALID") from error
    if url.user is not None or url.password is not None:
        raise Unreadable("LINK_LOGIN.password")
    return url


def _refusal_for(status: int) -> Unreadable:
    if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED}:
        return Unreadable("LINK_LOGIN")
    if status == HTTPStatus.FORBIDDEN:
        return Unreadable("LINK_LOGIN.forbidden")
    busy = status == HTTPStatus.TOO_MANY_REQUESTS or status >= 500
    return Unreadable("LINK_UNAVAILABLE" if busy else "LINK_DEAD.status", status=status)
