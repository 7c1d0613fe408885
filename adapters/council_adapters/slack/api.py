"""Slack's Web API, with its many ways of failing reduced to three."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from slack_bolt.logger.messages import warning_client_prioritized_and_token_skipped
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient

from council_adapters.chat.platform import RetryLater
from council_adapters.slack import Json

T = TypeVar("T")

TIMEOUT = aiohttp.ClientTimeout(total=30, connect=10)
TRIES = 4
SIGNED_OUT = frozenset(
    {"account_inactive", "invalid_auth", "not_authed", "token_expired", "token_revoked"}
)
PAGE = 200
_PASSING = {
    *("fatal_error", "internal_error", "request_timeout", "service_unavailable", "update_failed"),
    *("external_channel_migrating", "org_login_required", "team_added_to_org"),
}

# Below warnings, Slack's libraries log whole requests, with people's text in them.
library_logger = logging.getLogger("slack_libraries")
library_logger.setLevel(logging.WARNING)
# Bolt finds SLACK_BOT_TOKEN in the environment, and would warn that it goes unused.
library_logger.addFilter(lambda line: line.msg != warning_client_prioritized_and_token_skipped())


class Refused(Exception):
    """Slack did nothing, and said why."""

    def __init__(self, error: str) -> None:
        super().__init__(error)
        self.error = error


class NoAnswer(Exception):
    """The call may or may not have taken effect."""


FAILURES = (Refused, NoAnswer, RetryLater)


class Api:
    def __init__(self, session: aiohttp.ClientSession, base: str, token: str | None = None) -> None:
        self.session, self.base, self.token = session, base, token
        # No retries of the SDK's own: they post a message twice when an answer is lost.
        self.client = AsyncWebClient(
            token, base, session=session, logger=library_logger, retry_handlers=[]
        )
        self.client.proxy = proxy_for(base)

    def with_token(self, token: str) -> "Api":
        return Api(self.session, self.base, token)

    async def once(self, method: str, /, **arguments: Any) -> Json:
        """Calls a method of the SDK's client once. The answer also has the token's `scopes`."""
        try:
            answer = await getattr(self.client, method)(**arguments)
        except SlackApiError as error:
            raise _failure(error) from None
        except (aiohttp.ClientError, SlackRequestError, TimeoutError) as error:
            raise NoAnswer(type(error).__name__) from None
        scopes = answer.headers.get("x-oauth-scopes")
        return {"scopes": None if scopes is None else re.findall(r"[^, ]+", scopes), **answer.data}

    async def read(self, method: str, /, **arguments: Any) -> Json:
        """Calls a method that does no harm if made twice, and retries it if no answer comes."""
        return await with_retries(lambda: self.once(method, **arguments), repeatable=True)

    async def write(self, method: str, /, **arguments: Any) -> Json:
        """Calls a method that must not be made twice, so it is retried only after a 429."""
        return await with_retries(lambda: self.once(method, **arguments), repeatable=False)

    async def pages(self, method: str, /, **arguments: Any) -> AsyncIterator[Json]:
        """Yields every page of an answer. One may be short, or empty, and still not be the last."""
        cursor = None
        while cursor != "":
            page = await self.read(method, limit=PAGE, cursor=cursor, **arguments)
            yield page
            cursor = page.get("response_metadata", {}).get("next_cursor") or ""

    async def messages(self, method: str, /, **arguments: Any) -> AsyncIterator[Json]:
        async for page in self.pages(method, **arguments):
            for message in page["messages"]:
                yield message


async def with_retries(call: Callable[[], Awaitable[T]], *, repeatable: bool) -> T:
    """Makes a call, and again after a 429, or after no answer if it is `repeatable`."""
    for attempt in range(TRIES - 1):
        try:
            return await call()
        except RetryLater as later:
            await asyncio.sleep(later.seconds)
        except NoAnswer:
            if not repeatable:
                raise
            await asyncio.sleep(0.1 * 3**attempt)
    return await call()


def retry_later(headers: Any) -> RetryLater:
    seconds = str(headers.get("Retry-After", ""))
    return RetryLater(int(seconds) if seconds.isdecimal() else 1)


def proxy_for(url: str) -> str | None:
    """Returns the proxy to use, heeding NO_PROXY, which the SDK does not."""
    parts = urlsplit(url)
    return None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)


def _failure(error: SlackApiError) -> Exception:
    answer = error.response
    data = getattr(answer, "data", None)
    code = data.get("error") if isinstance(data, dict) else None
    if getattr(answer, "status_code", None) == 429 or code in {"ratelimited", "rate_limited"}:
        return retry_later(answer.headers)
    return Refused(code) if code and code not in _PASSING else NoAnswer(code or "server error")
