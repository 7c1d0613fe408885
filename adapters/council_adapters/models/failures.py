"""Turns what a provider or the network did into a cause, and a reason that is safe to post."""

import json
import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from yarl import URL

from council_adapters.models.routing import Route
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.text import well_formed

# A short wait mends neither of these, though both call themselves rate limits.
_QUOTAS = {
    "small_plan": r"request too large for .{0,200}tokens per min|quota exceeded .{0,200}limit: 0\b",
    "daily_quota": r"(requests|tokens|models)[ _-]?per[ _-]?(model[ _])?(per[ _])?day"
    r"|daily (quota|limit)",
}
# Statuses mislead: an empty account is a 429 at OpenAI and a 400 at Anthropic, and a bad key is a
# 400 at Google. So the wording is read first.
_WORDINGS = {
    Cause.NO_CREDIT: r"insufficient[_ ](quota|credits|balance|funds)|credit balance"
    r"|billing_hard_limit|out of credits|spending limit|credits are depleted|have any credits"
    rf"|specified (workspace )?API usage limits|key limit exceeded|{'|'.join(_QUOTAS.values())}",
    # Anthropic's limit on compiling schemas is a 400.
    Cause.RATE_LIMIT: r"rate[_ ]limit",
    Cause.TOO_LONG: r"context[_ ](length|window|size)|ContextWindowExceeded|prompt is too long"
    r"|input token count.{0,40}exceeds|maximum prompt length|input is too long",
    Cause.BAD_KEY: r"api[_ ]key[_ ](not valid|invalid|expired)|(invalid|incorrect)[_ ]api[_ ]key",
    Cause.UNKNOWN_MODEL: r"model_not_found|decommissioned|not a valid model|invalid model"
    r"|model not exist|LLM Provider NOT provided",
    # A 500 from llama.cpp, and 403s that are not about the key.
    Cause.REFUSED: r"image input is not supported|requires moderation|territory not supported",
}
_STATUSES = {
    401: Cause.BAD_KEY,
    402: Cause.NO_CREDIT,
    403: Cause.BAD_KEY,
    404: Cause.UNKNOWN_MODEL,
    408: Cause.TIMEOUT,
    410: Cause.UNKNOWN_MODEL,
    413: Cause.TOO_LONG,
    429: Cause.RATE_LIMIT,
}
_WINDOW = re.compile(
    r"(?:context[_ ](?:length|size|window)|n_ctx|maximum prompt length|allowed|configured limit)"
    r"\W+(?:(?:is|of|only) )*(\d[\d,]{2,9})|> (\d{3,9}) maximum"
)
_RETRY_IN = re.compile(r"Please retry in ([\d.]+)s")  # Google sends no Retry-After.
_STATUS = re.compile(r'"(?:code|status|status_code)": "?([45]\d\d)\b')
_MESSAGE = re.compile(r'"(?:message|error|detail)":\s*("(?:[^"\\]|\\.)*")')
_LITELLM_WORDS = re.compile(
    r"^(litellm\.\w+: |\w+(Exception|Error)( -|:) )+|Handle with `litellm.*"
)
_SECRET_SHAPED = re.compile(r"\w+://\S+|\S*\*{3}\S*|\b(sk|gsk|xai)[-_]\S+|[\w-]{32,}")
_DETAIL_LENGTH = 300


class Fault(Exception):
    """A failed exchange, as it came. Its text may hold a key, so it never leaves this package."""

    def __init__(
        self,
        status: int = 500,
        text: str = "",
        retry_after: str | None = None,
        *,
        cause: Cause | None = None,
        seen: Reason | None = None,
    ) -> None:
        """`text` is what the server said, and `seen` what went wrong if it said nothing."""
        super().__init__(status)
        self.status = status
        self.text = text = text[:20_000]
        self.retry_after = retry_after
        self.seen = seen
        self.cause = cause or _classify(status, text)

    @classmethod
    def inside_a_200(cls, error: Any) -> "Fault":
        text = json.dumps({"error": error})
        status = _STATUS.search(text)
        return cls(int(status[1]) if status else 500, text)

    @property
    def window(self) -> int | None:
        """The model's context size, if this is an overflow that gives it."""
        found = _WINDOW.search(self.text) if self.cause is Cause.TOO_LONG else None
        return int((found[1] or found[2]).replace(",", "")) if found else None

    def explain(self, route: Route) -> ModelFailed:
        words = _own_words(self.text, route)
        facts = {  # Each message takes some of these.
            "host": route.host,
            "model": route.model,
            "name": route.name,
            "key": route.key_setting,
            "base": route.base_setting,
            "detail": self.seen or words or f"HTTP {self.status}",
            "quote": Reason.of("MODEL_SERVER.said", words=words) if words else None,
        }
        reason = Reason.of(f"MODEL_FAILED.{self._variant(route)}", **facts)
        told = _RETRY_IN.search(self.text)
        return ModelFailed(self.cause, reason, _seconds(told[1] if told else self.retry_after))

    def _variant(self, route: Route) -> str:
        if self.cause is Cause.NO_CREDIT:
            for variant, wording in _QUOTAS.items():
                if re.search(wording, self.text, re.IGNORECASE):
                    return variant
        if self.cause is Cause.UNKNOWN_MODEL and route.is_ollama:
            return "not_pulled"
        if route.base and self.cause in (Cause.UNKNOWN_MODEL, Cause.UNREACHABLE, Cause.MALFORMED):
            return f"{self.cause}_at_base"
        return self.cause


def _classify(status: int, text: str) -> Cause:
    for cause, wording in _WORDINGS.items():
        if re.search(wording, text, re.IGNORECASE):
            return cause
    return _STATUSES.get(status, Cause.OUTAGE if status >= 500 else Cause.REFUSED)


def _own_words(text: str, route: Route) -> str:
    """Returns the provider's first line, without anything that could be a secret."""
    if message := _MESSAGE.search(text):
        with suppress(ValueError):
            text = json.loads(message[1])
    url = URL(route.base or "")
    for secret in filter(None, (route.key, url.password, url.user, *url.query.values())):
        # Local servers are given keys like "x", which must not eat the letters of other words.
        edge = r"\b" if len(secret) < 8 and secret.isalnum() else ""
        text = re.sub(edge + re.escape(secret) + edge, "…", text)
    line = _LITELLM_WORDS.sub("", text.strip().partition("\n")[0][:1000])
    if line.startswith("<"):  # a proxy's error page
        return ""
    return well_formed(_SECRET_SHAPED.sub("…", line))[:_DETAIL_LENGTH].rstrip(". \r")


def _seconds(retry_after: str | None) -> float | None:
    """Returns the wait that Retry-After asks for, as a number of seconds or as a date."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
