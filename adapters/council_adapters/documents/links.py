"""Downloading what a stranger's link points to, without letting it reach our own network."""

import asyncio
import socket
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any

import aiohttp
from yarl import URL

from council_adapters.documents import refusals
from council_adapters.documents.addresses import AddressPolicy
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.refusals import Refusal
from council_core.ports.documents import MAX_FILE_BYTES

MAX_REDIRECTS = 5
SEND_IT = "Copy the text or download the file, and send that."

_REDIRECTS = {301, 302, 303, 307, 308}
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; CouncilBot)",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
}


async def download(link: str, allow: AddressPolicy, seconds: float) -> Source:
    """Raises Refusal, naming whatever stood in the way."""
    url = _checked(link.strip())
    try:
        async with asyncio.timeout(seconds):
            for _ in range(MAX_REDIRECTS + 1):
                answer = await _get(url, allow)
                if isinstance(answer, Source):
                    return answer
                url = answer
    except TimeoutError:
        raise Refusal(
            "LINK_TIMEOUT", f"did not load within the limit of {seconds:g} s. {SEND_IT}"
        ) from None
    raise Refusal("LINK_REDIRECTS", f"redirects more than {MAX_REDIRECTS} times. {SEND_IT}")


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
        raise _invalid() from error
    except aiohttp.ClientSSLError as error:
        raise Refusal("LINK_INSECURE", f"has no valid TLS certificate. {SEND_IT}") from error
    except aiohttp.ClientConnectorDNSError as error:
        raise _dead("no site has that name") from error
    except (aiohttp.ClientError, OSError) as error:
        if gate.refused_all:
            raise Refusal(
                "LINK_PRIVATE",
                f"leads to a private address, and Council opens only public ones. {SEND_IT}",
            ) from error
        raise _dead("the site did not answer, or broke off") from error


async def _body(response: aiohttp.ClientResponse) -> Source:
    if (response.content_length or 0) > MAX_FILE_BYTES:
        raise refusals.too_large()
    data = bytearray()
    async for piece in response.content.iter_any():  # already decompressed, a piece at a time
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise refusals.too_large()
        await asyncio.sleep(0)  # A well-compressed body never has to wait for the network.
    url, disposition = response.url, response.content_disposition
    name = (disposition and disposition.filename) or url.name or url.host or "page"
    return Source(name, bytes(data), str(url), response.content_type, response.charset)


def _checked(link: str, base: URL | None = None) -> URL:
    try:
        url = base.join(URL(link)) if base else URL(link)
        if url.scheme not in {"http", "https"} or not url.host:
            raise _invalid()
    except ValueError as error:
        raise _invalid() from error
    if url.user is not None or url.password is not None:
        raise Refusal(
            "LINK_LOGIN", f"holds a user name or password, which Council never sends. {SEND_IT}"
        )
    return url


def _refusal_for(status: int) -> Refusal:
    if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED}:
        return refusals.login_wall()
    if status == HTTPStatus.FORBIDDEN:
        return Refusal("LINK_LOGIN", f"is behind a login or turns bots away (HTTP 403). {SEND_IT}")
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= 500:
        return Refusal(
            "LINK_UNAVAILABLE",
            f"is on a site that is busy or failing (HTTP {status}). Try later, or paste the text.",
        )
    return _dead(f"the site answered HTTP {status}")


def _dead(cause: str) -> Refusal:
    return Refusal("LINK_DEAD", f"is a dead link: {cause}. Check the address, or paste the text.")


def _invalid() -> Refusal:
    return Refusal(
        "LINK_INVALID", "does not lead to an ordinary http:// or https:// address. Check the link."
    )
