"""Writes a request in OpenAI's form, which is translated for the other APIs."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from council_adapters.models.catalog import Listing
from council_adapters.models.profiles import ModelFacts
from council_adapters.models.request_style import LIMITS, RequestStyle, SchemaStyle
from council_adapters.models.routing import Route
from council_core.ports.models import Image, Message, ModelRequest

_SCHEMA_IN_PROMPT = (
    'Answer with one JSON object and nothing else. It must fit this JSON Schema, named "{}":\n{}'
)


@dataclass(frozen=True)
class Payload:
    messages: list[dict[str, Any]]
    options: dict[str, Any]
    room: int
    """The most tokens that the model may write."""
    window: int
    """The context size to ask for, where that can be done."""

    @property
    def streamed(self) -> bool:
        return "stream" in self.options


def build(
    request: ModelRequest,
    route: Route,
    facts: ModelFacts,
    style: RequestStyle,
    *,
    listened_to: bool,
) -> Payload:
    listing, room = facts.listing, facts.room_for(request, route.thinking_room)
    options = {_limit_name(route, listing, style): room} | _schema_options(request, listing, style)
    if listened_to and route.streams and style.may_stream:
        options |= {"stream": True, "stream_options": {"include_usage": True}}
    mark: dict[str, Any] = {}
    if style.marks_cache and "claude" in route.model and not route.is_ollama:
        mark = {"cache_control": {"type": "ephemeral"}}
    elif style.marks_cache and listing and listing.cache_breakpoints:
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        # Otherwise OpenAI also writes each whole prompt to the cache, and charges for it.
        options["prompt_cache_options"] = {"mode": "explicit"}
    messages = list(request.messages)
    if style.schema is SchemaStyle.IN_PROMPT:
        schema = json.dumps(request.schema)
        place = -1 if messages[-1].stands_last else len(messages)
        messages.insert(place, Message("user", _SCHEMA_IN_PROMPT.format(request.purpose, schema)))
    # Many local chat templates reject two messages in a row from one role.
    runs = groupby(messages, lambda message: message.role)
    wire = [{"role": role, "content": _content(list(run), mark)} for role, run in runs]
    return Payload(wire, options, room, facts.offered_window)


def _limit_name(route: Route, listing: Listing | None, style: RequestStyle) -> str:
    """Returns the field for the output limit. OpenAI's thinking models refuse `max_tokens`."""
    at_openai = route.provider == "openai" and (listing.thinks if listing else not route.base)
    newer = at_openai or route.provider == "azure"
    return "max_completion_tokens" if newer != style.swaps_limit_name else "max_tokens"


def _schema_options(
    request: ModelRequest, listing: Listing | None, style: RequestStyle
) -> dict[str, Any]:
    if style.schema is SchemaStyle.IN_PROMPT:
        return {}
    if listing and listing.provider == "anthropic" and listing.native_schema:
        # litellm would send response_format as output_format, which Anthropic has deprecated.
        return {
            "output_config": {"format": {"type": "json_schema", "schema": _relax(request.schema)}}
        }
    schema = request.schema if style.schema is SchemaStyle.ENFORCED else _relax(request.schema)
    named = {"name": request.purpose, "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _content(run: Sequence[Message], mark: dict[str, Any]) -> Any:
    """Returns messages as one text, or as parts if they hold pictures or end a cached prefix."""
    ends = [place for place, message in enumerate(run, 1) if message.ends_shared_prefix]
    if mark and ends:
        *pictures, text = _parts(run[: ends[-1]])
        return [*pictures, text | mark, *_parts(run[ends[-1] :])]
    parts = _parts(run)
    return parts if len(parts) > 1 else parts[0]["text"]


def _parts(run: Sequence[Message]) -> list[dict[str, Any]]:
    pictures = [_picture(image) for message in run for image in message.images]
    text = "\n\n".join(message.text for message in run)
    return [*pictures, {"type": "text", "text": text}] if run else []


def _picture(image: Image) -> dict[str, Any]:
    url = f"data:{image.media_type};base64,{b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _relax(schema: dict[str, Any]) -> dict[str, Any]:
    """Moves a schema's limits into its descriptions, where the model can still read them."""
    relaxed = {key: value for key, value in schema.items() if key not in LIMITS}
    if limits := ", ".join(f"{key}: {schema[key]}" for key in LIMITS if key in schema):
        relaxed["description"] = f"{schema.get('description', '')} ({limits})".lstrip()
    for key in schema.keys() & {"properties", "$defs"}:
        relaxed[key] = {name: _relax(child) for name, child in schema[key].items()}
    if "anyOf" in schema:
        relaxed["anyOf"] = [_relax(branch) for branch in schema["anyOf"]]
    if "items" in schema:
        relaxed["items"] = _relax(schema["items"])
    return relaxed
