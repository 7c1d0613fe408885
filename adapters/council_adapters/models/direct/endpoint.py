"""Where a model's server is, and how to connect to it."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from ssl import SSLContext
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx2
from yarl import URL

from council_adapters.models.failures import Fault
from council_adapters.models.routing import Route
from council_core.domain.failures import Cause
from council_core.reasons import Reason

_HOSTED = {"openai": "https://api.openai.com/v1", "openrouter": "https://openrouter.ai/api/v1"}


@dataclass(frozen=True)
class Endpoint:
    base: URL
    options: dict[str, Any]
    """aiohttp's arguments for every request to it."""

    def openai_url(self, path: str) -> URL:
        return self.base.with_path(f"{self._prefix}/{path}", keep_query=True)

    def own_url(self, path: str) -> URL:
        """Returns an address in the server's own API, which stands beside /v1."""
        return self.base.with_path(f"{self._prefix.removesuffix('/v1')}/{path}", keep_query=True)

    @property
    def _prefix(self) -> str:
        return self.base.path.rstrip("/").removesuffix("/chat/completions")


@lru_cache(maxsize=256)
def endpoint_of(route: Route) -> Endpoint:
    """Returns a route's endpoint. The first call may read certificates, so make it in a thread."""
    base = URL(route.base or _HOSTED[route.provider])
    # aiohttp's trust_env would look the proxy up again, in a thread, for every call.
    nearby = base.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(base.host or "")
    options = {
        # A user name in the address takes this header, for basic authentication.
        "headers": {} if base.user or base.password else {"Authorization": f"Bearer {route.key}"},
        "proxy": None if nearby else getproxies().get(base.scheme),
        "ssl": _tls() if base.scheme == "https" else True,
        "allow_redirects": False,
    }
    return Endpoint(base, options)


@cache
def _tls() -> SSLContext:
    """Returns TLS settings that obey SSL_VERIFY and SSL_CERT_FILE, as litellm's do."""
    verify = os.environ.get("SSL_VERIFY", "").lower() != "false"
    try:
        return httpx2.create_ssl_context(verify=verify)
    except OSError:
        raise Fault(403, seen=Reason.of("MODEL_FAULT.certificates"), cause=Cause.REFUSED) from None
