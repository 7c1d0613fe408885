"""Web search, through any provider of litellm's search API."""

import asyncio
import html
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from yarl import URL

from council_adapters.models import litellm_loader
from council_adapters.models.failures import Fault
from council_core.domain.checks import WebPage
from council_core.domain.failures import Cause
from council_core.ports.checks import CheckFailed
from council_core.text import clip, well_formed

SECONDS = 15
MOST_HITS = 5
LONGEST_SNIPPET, LONGEST_ADDRESS = 900, 500
UNLISTED_PRICE = 0.01
"""Dollars a query, where litellm knows no single price. Few providers charge more."""

_UNSET = re.compile(r"\b([A-Z][A-Z_]+) is (?:not set|required)")
_HIGHLIGHT = re.compile(r"</?(?:b|strong|em|mark)>")
_PLAN_IS_USED_UP = {432, 433}
"""Tavily's own statuses."""


class LiteLLMSearch:
    """The `WebSearch` port. litellm is imported by the first query."""

    def __init__(self, provider: str, environ: Mapping[str, str]) -> None:
        self.provider = provider.lower()
        self._litellm: Any = None
        # litellm looks for a provider's key and address in the environment, and not in .env.
        prefix = self.provider.partition("_")[0].removeprefix("fast").upper()
        os.environ.update({k: v for k, v in environ.items() if k.startswith(prefix)})

    async def price(self) -> float:
        listing = (await self._loaded()).model_cost.get(f"{self.provider}/search", {})
        return float(listing.get("input_cost_per_query", UNLISTED_PRICE))

    async def search(self, query: str) -> Sequence[WebPage]:
        litellm = await self._loaded()
        if self.provider not in (known := sorted(each.value for each in litellm.SearchProviders)):
            raise CheckFailed("SEARCH_FAILED.unknown", provider=self.provider, names=known)
        try:
            async with asyncio.timeout(SECONDS):
                response = await litellm.asearch(
                    query=query, search_provider=self.provider, max_results=MOST_HITS
                )
        except Exception as error:  # litellm's errors have no common base of their own.
            raise self._failure(error) from None
        return [page for hit in response.results if (page := _page(hit))][:MOST_HITS]

    async def aclose(self) -> None:
        if self._litellm:
            from council_adapters.models import litellm_transport  # It brings in aiohttp.

            await litellm_transport.aclose()

    async def _loaded(self) -> Any:
        self._litellm = self._litellm or await asyncio.to_thread(litellm_loader.load)
        return self._litellm

    def _failure(self, error: Exception) -> CheckFailed:
        """Returns the cause without the provider's own words, which may hold its key."""
        provider, status = self.provider, getattr(error, "status_code", None) or 500
        if unset := _UNSET.search(str(error)):
            return CheckFailed("SEARCH_FAILED.not_set", provider=provider, setting=unset[1])
        match Cause.NO_CREDIT if status in _PLAN_IS_USED_UP else Fault(status, str(error)).cause:
            case Cause.BAD_KEY:
                return CheckFailed("SEARCH_FAILED.bad_key", provider=provider)
            case Cause.NO_CREDIT:
                return CheckFailed("SEARCH_FAILED.no_credit", provider=provider)
            case Cause.RATE_LIMIT:
                return CheckFailed("SEARCH_FAILED.rate_limit", provider=provider)
            case _:
                return CheckFailed("SEARCH_FAILED.down", provider=provider)


def _page(hit: Any) -> WebPage | None:
    """Returns a hit as plain text, or None if it has no ordinary web address."""
    with suppress(ValueError):
        url = URL(hit.url)
        if url.scheme in {"http", "https"} and url.host and len(str(url)) <= LONGEST_ADDRESS:
            return WebPage(
                title=_plain(hit.title, 150),
                url=str(url),
                text=_plain(hit.snippet, LONGEST_SNIPPET),
                date=_plain(hit.date or hit.last_updated, 40),
            )
    return None


def _plain(text: str | None, limit: int) -> str:
    return clip(well_formed(html.unescape(_HIGHLIGHT.sub("", text or ""))), limit)
