"""A request's messages and schema in OpenAI's form, which litellm translates for the others."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import Any

from council_adapters.models import catalog
from council_core.ports.models import Message, ModelRequest

LIMITS = ("minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "pattern")


class SchemaStyle(IntEnum):
    """Ways to ask for structured output, best first."""

    ENFORCED = 0
    """Limits and all. Small models need them, or they never finish a string."""
    WITHOUT_LIMITS = 1
    IN_PROMPT = 2


@dataclass(frozen=True)
class Payload:
    messages: list[dict[str, Any]]
    options: dict[str, Any]
    max_tokens: int


def build(request: ModelRequest, style: SchemaStyle, max_tokens: int) -> Payload:
    messages = list(request.messages)
    options: dict[str, Any] = {}
    if style is SchemaStyle.IN_PROMPT:
        instruction = (
            "Answer with one JSON object and nothing else. "
            f'It must fit this JSON Schema, named "{request.purpose}":\n'
        )
        messages.append(Message("user", instruction + json.dumps(request.schema)))
    elif _takes_output_config(request.model):
        # litellm would send response_format as output_format, which Anthropic has deprecated.
        wanted = {"type": "json_schema", "schema": _relax(request.schema)}
        options["output_config"] = {"format": wanted}
    else:
        schema = request.schema if style is SchemaStyle.ENFORCED else _relax(request.schema)
        named = {"name": request.purpose, "strict": True, "schema": schema}
        options["response_format"] = {"type": "json_schema", "json_schema": named}
    # Many local chat templates reject two messages in a row from one role.
    runs = [list(run) for _, run in groupby(messages, lambda message: message.role)]
    wire = [{"role": run[0].role, "content": _content(run)} for run in runs]
    # Claude caches only what is marked. Others cache any repeated prefix unasked.
    if "claude" in request.model and runs[0][0].role == "system":
        shared, *own = ({"type": "text", "text": message.text} for message in runs[0])
        wire[0]["content"] = [{**shared, "cache_control": {"type": "ephemeral"}}, *own]
    return Payload(wire, options, max_tokens)


def _takes_output_config(model: str) -> bool:
    listing = catalog.find(model)
    return listing is not None and listing.provider == "anthropic" and listing.native_schema


def _content(run: Sequence[Message]) -> Any:
    text = "\n\n".join(message.text for message in run)
    images = [
        {
            "type": "image_url",
            "image_url": {
                "url": f"data:{image.media_type};base64,{b64encode(image.data).decode()}"
            },
        }
        for message in run
        for image in message.images
    ]
    return [{"type": "text", "text": text}, *images] if images else text


def _relax(schema: dict[str, Any]) -> dict[str, Any]:
    """Move a schema's limits into its descriptions, where the model can still read them."""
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
