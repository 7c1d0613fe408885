"""Asks Claude for a turn in the words that Anthropic recommends.

Claude may refuse a request for a field called `reasoning`, which it takes to mean its private
thinking. Ours is a short speech, and Anthropic's advice is to ask for an explanation.
"""

import re
from dataclasses import replace

from council_adapters.models.routing import Route
from council_core.ports.models import ModelRequest
from council_core.services.model_calls.output_schema import SPEECH, SPEECH_ALIAS

# What is fenced was written by people or members, and stays as it is.
_FENCED_OR_FIELD = re.compile(
    rf"(^<(\w+)[^>\n]*>\n.*?\n</\2>)|`{SPEECH}`", re.DOTALL | re.MULTILINE
)


def reworded(request: ModelRequest, route: Route) -> ModelRequest:
    fields = request.schema.get("properties", {})
    # A server behind COUNCIL_API_BASE is promised the usual name.
    promised = route.base_setting == "COUNCIL_API_BASE"
    if "claude" not in route.name or SPEECH not in fields or promised:
        return request
    fields = {SPEECH_ALIAS if name == SPEECH else name: node for name, node in fields.items()}
    messages = [
        replace(message, text=_FENCED_OR_FIELD.sub(_renamed, message.text))
        for message in request.messages
    ]
    schema = request.schema | {"properties": fields, "required": list(fields)}
    return replace(request, messages=messages, schema=schema)


def _renamed(found: re.Match[str]) -> str:
    return found[1] or f"`{SPEECH_ALIAS}`"
