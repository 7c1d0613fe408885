"""Facts about models, from the map that litellm ships, read without importing litellm."""

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# The map files some models under an API or a family, which is no part of their prefix.
_SUBDIVISION = re.compile(r"(?<=^bedrock)_converse|(?<=^vertex_ai)-.*")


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
    cache_breakpoints: bool
    """True for OpenAI's models that cache only up to a marked place, from GPT-5.6."""


def find(model: str) -> Listing | None:
    """Returns a model's listing. The map has some with their provider's prefix, some without."""
    if listing := listings().get(model):
        return listing
    provider, _, name = model.partition("/")
    if provider == "bedrock":  # A route, a region or an ARN may stand before the model's id.
        name = name.rpartition("/")[2]
    listing = listings().get(name)
    return listing if listing and listing.provider == provider else None


def find_dated(model: str) -> Listing | None:
    """Returns the listing of a model's snapshot, or else that of the model."""
    return find(model) or find(re.sub(r"-\d{4}-\d\d-\d\d$", "", model))


@cache
def listings() -> dict[str, Listing]:
    spec = find_spec("litellm")
    assert spec is not None and spec.origin is not None  # noqa: PT018
    path = Path(spec.origin).with_name("model_prices_and_context_window_backup.json")
    return {
        model: Listing(
            provider=_SUBDIVISION.sub("", entry["litellm_provider"]),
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
            cache_breakpoints=bool(
                re.match(r"gpt-|(azure|openrouter/openai)/", model)
                and entry.get("cache_creation_input_token_cost")
            ),
        )
        for model, entry in json.loads(path.read_bytes()).items()
        if entry.get("mode") in ("chat", "responses")
    }
