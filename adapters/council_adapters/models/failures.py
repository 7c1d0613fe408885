"""Turns what a provider or the network did into a cause, and one sentence that is safe to post."""

import json
import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from yarl import URL

from council_adapters.models.routing import Route
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed

# Waiting mends neither of these, though both call themselves rate limits.
_SMALL_PLAN = r"request too large for .{0,200}tokens per min|quota exceeded .{0,200}limit: 0\b"
# Statuses mislead: an empty account is a 429 at OpenAI and a 400 at Anthropic, and a bad key is a
# 400 at Google. So the wording is read first.
_WORDINGS = {
    Cause.NO_CREDIT: r"insufficient[_ ](quota|credits|balance|funds)|credit balance"
    r"|billing_hard_limit|out of credits|spending limit|credits are depleted|have any credits"
    rf"|specified (workspace )?API usage limits|key limit exceeded|{_SMALL_PLAN}",
    Cause.TOO_LONG: r"context[_ ](length|window|size)|ContextWindowExceeded|prompt is too long"
    r"|input token count.{0,40}exceeds|maximum prompt length",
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
_REASONS = {
    Cause.BAD_KEY: "{host} did not accept the key for {model}: check {key}.",
    Cause.NO_CREDIT: "{host} says that the account behind {key} has no credit left for {model}: "
    "add credit or choose another model.",
    Cause.UNKNOWN_MODEL: "{host} does not serve {model}, which may be retired or misspelt: "
    "choose a current model{or_check_base}.",
    Cause.RATE_LIMIT: "{host} is rate-limiting {model}: wait, or raise the account's limit.",
    Cause.TOO_LONG: "{host} says that the debate is too long for {model}: "
    "use less evidence or a model with a larger context window.",
    Cause.REFUSED: "{host} refused the request for {model} ({detail}): "
    "change the request or choose another model.",
    Cause.UNREACHABLE: "{host} could not be reached for {model}: check {connection}.",
    Cause.OUTAGE: "{host} failed while running {model} ({detail}): try again shortly.",
    Cause.TIMEOUT: "{host} took too long to run {model}: try again or choose a faster model.",
    Cause.MALFORMED: "{host} sent something other than a model's answer for {model}: "
    "choose another model{or_check_base}.",
}
_SMALL_PLAN_REASON = (
    "{host} says that the plan behind {key} is too small for this call to {model}: "
    "move to a higher plan or choose another model."
)
_RETRY_IN = re.compile(r"Please retry in ([\d.]+)s")  # Google sends no Retry-After.
_MESSAGE = re.compile(r'"message":\s*("(?:[^"\\]|\\.)*")')
_LITELLM_WORDS = re.compile(
    r"^(litellm\.\w+: |\w+(Exception|Error)( -|:) )+|Handle with `litellm.*"
)
_SECRET_SHAPED = re.compile(r"\w+://\S+|\S*\*{3}\S*|\b(sk|gsk|xai)[-_]\S+|[\w-]{32,}")
_DETAIL_LENGTH = 160


class Fault(Exception):
    """A failed exchange, as it came. Its text may hold a key, so it never leaves this package."""

    def __init__(
        self,
        status: int = 500,
        text: str = "",
        retry_after: str | None = None,
        *,
        cause: Cause | None = None,
    ) -> None:
        super().__init__(status)
        self.status = status
        self.text = text
        self.retry_after = retry_after
        self.cause = cause or _classify(status, text)

    def explain(self, route: Route) -> ModelFailed:
        small_plan = re.search(_SMALL_PLAN, self.text, re.IGNORECASE)
        reason = (_SMALL_PLAN_REASON if small_plan else _REASONS[self.cause]).format(
            host=route.host[0].upper() + route.host[1:],
            model=route.model,
            key=route.key_setting,
            detail=_detail(self.text, route) or f"HTTP {self.status}",
            or_check_base=f", or check {route.base_setting}" if route.base else "",
            connection="the address and that it is running" if route.base else "the network",
        )
        told = _RETRY_IN.search(self.text)
        return ModelFailed(self.cause, reason, _seconds(told[1] if told else self.retry_after))


def _classify(status: int, text: str) -> Cause:
    for cause, wording in _WORDINGS.items():
        if re.search(wording, text, re.IGNORECASE):
            return cause
    return _STATUSES.get(status, Cause.OUTAGE if status >= 500 else Cause.REFUSED)


def _detail(text: str, route: Route) -> str:
    """The provider's own first line, with anything that could be a secret removed."""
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
    return _SECRET_SHAPED.sub("…", line)[:_DETAIL_LENGTH].rstrip(". \r")


def _seconds(retry_after: str | None) -> float | None:
    """Retry-After is either a number of seconds or a date."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
