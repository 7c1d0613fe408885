"""Facts about models, from the map that litellm ships, read without importing litellm."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Listing:
    """One model in the map. Prices are US dollars a token."""

    provider: str
    window: int | None
    max_output: int | None
    sees_images: bool
    thinks: bool
    speaks_chat: bool
    """False for models that only OpenAI's Responses API serves."""
    native_schema: bool
    """True for Claude models that take a schema without a tool call."""
    retires: str | None
    input_price: float | None
    output_price: float | None
    cache_read_price: float | None
    cache_write_price: float | None

    def cost(self, usage: Mapping[str, Any]) -> float | None:
        """The price of a call, given its usage in OpenAI's form."""
        read, written = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if None in (read, written) or self.input_price is None or self.output_price is None:
            return None
        reused = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        stored = usage.get("cache_creation_input_tokens") or 0
        return float(
            (usage["prompt_tokens"] - reused - stored) * self.input_price
            + reused * (self.cache_read_price or self.input_price)
            + stored * (self.cache_write_price or self.input_price)
            + usage["completion_tokens"] * self.output_price
        )


def find(model: str) -> Listing | None:
    """The map lists some models with their provider's prefix and some without."""
    if listing := listings().get(model):
        return listing
    provider, _, name = model.partition("/")
    listing = listings().get(name)
    return listing if listing and listing.provider == provider else None


@cache
def listings() -> dict[str, Listing]:
    spec = find_spec("litellm")
    assert spec is not None and spec.origin is not None  # noqa: PT018
    path = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
    return {
        model: Listing(
            provider=entry["litellm_provider"],
            window=entry.get("max_input_tokens"),
            max_output=entry.get("max_output_tokens"),
            sees_images=bool(entry.get("supports_vision")),
            thinks=bool(entry.get("supports_reasoning")),
            speaks_chat=entry["mode"] == "chat",
            native_schema=bool(entry.get("supports_native_structured_output")),
            retires=entry.get("deprecation_date"),
            input_price=entry.get("input_cost_per_token"),
            output_price=entry.get("output_cost_per_token"),
            cache_read_price=entry.get("cache_read_input_token_cost"),
            cache_write_price=entry.get("cache_creation_input_token_cost"),
        )
        for model, entry in json.loads(path.read_bytes()).items()
        if entry.get("mode") in ("chat", "responses")
    }
