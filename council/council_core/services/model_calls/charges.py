"""What a call costs: by the server's own count where that is credible, or else by estimate."""

from collections.abc import Iterable

from council_core.domain.usage import Usage
from council_core.ports.models import Completion, ModelProfile, ModelRequest

LIKELY_BYTES_A_TOKEN = 4
TOKENS_AN_IMAGE = 1500
LIKELY_SHARE_OF_ROOM = 1 / 3
"""How much of `max_tokens` an answer usually fills."""

# No provider comes near these, so a count or a price beyond them is a server's mistake.
MOST_THINKING_TOKENS = 200_000
MOST_DOLLARS_A_TOKEN = 0.001


def priced(profile: ModelProfile, input_tokens: int, output_tokens: int) -> Usage:
    cost = None
    if profile.input_price is not None and profile.output_price is not None:
        cost = input_tokens * profile.input_price + output_tokens * profile.output_price
    return _usage(input_tokens, output_tokens, cost)


def most_usage(profile: ModelProfile, request: ModelRequest) -> Usage:
    """Returns what to set aside for a call. It is doubled, since our count is a guess."""
    written = request.max_tokens + max(request.max_tokens, profile.thinking_tokens)
    return priced(profile, 2 * prompt_tokens(request), written)


def finished_usage(profile: ModelProfile, request: ModelRequest, completion: Completion) -> Usage:
    """Returns what the server reported, with an estimate for whatever is missing or absurd."""
    sent = prompt_tokens(request)
    read = _credible(completion.input_tokens, most=profile.window + 10 * sent)
    written = _credible(completion.output_tokens, most=request.max_tokens + MOST_THINKING_TOKENS)
    cost = completion.cost
    if read and written and cost is not None:
        plausible = 0 <= cost <= (read + written) * MOST_DOLLARS_A_TOKEN
        return _usage(read, written, cost) if plausible else priced(profile, read, written)
    likely = likely_tokens(completion.text) + profile.thinking_tokens
    return priced(profile, read or sent, written or likely)


def unfinished_usage(profile: ModelProfile, request: ModelRequest, streamed: str | None) -> Usage:
    """Returns the likely bill for a call that was cut off, of which providers report nothing.

    `streamed` is the text that had arrived, or None if the call did not stream. However soon it
    was cut off, it pays for all its likely thinking, since a provider may not stop when we leave.
    """
    likely = round(request.max_tokens * LIKELY_SHARE_OF_ROOM)
    written = likely if streamed is None else likely_tokens(streamed)
    return priced(profile, prompt_tokens(request), written + profile.thinking_tokens)


def embedding_usage(texts: Iterable[str], price: float | None) -> Usage:
    tokens = sum(map(likely_tokens, texts))
    return _usage(tokens, 0, None if price is None else tokens * price)


def likely_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // LIKELY_BYTES_A_TOKEN)


def prompt_tokens(request: ModelRequest) -> int:
    return sum(likely_tokens(m.text) + TOKENS_AN_IMAGE * len(m.images) for m in request.messages)


def _credible(count: int | None, most: int) -> int | None:
    return count if count is not None and 0 < count <= most else None


def _usage(input_tokens: int, output_tokens: int, cost: float | None) -> Usage:
    return Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=cost or 0,
        unpriced_tokens=input_tokens + output_tokens if cost is None else 0,
    )
