"""Commands' options as JSON Schema, for the HTTP API's reference and for MCP tools."""

import math
from collections.abc import Iterable

from council_core.commands.options import Kind, Option
from council_core.presentation.wire.base import Json


def object_schema(options: Iterable[Option]) -> Json:
    named = {option.name: option for option in options}
    required = [name for name, option in named.items() if option.required]
    properties = {name: {**_type(each), "description": each.help} for name, each in named.items()}
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _type(option: Option) -> Json:
    match option.kind:
        case Kind.FILE:
            return {"type": "string", "format": "binary"}
        case Kind.FLAG:
            return {"type": "boolean"}
        case Kind.INTEGER | Kind.NUMBER:
            most = {"maximum": option.most} if math.isfinite(option.most) else {}
            return {"type": option.kind.name.lower(), "minimum": option.least, **most}
    if option.choices:
        return {"type": "string", "enum": [str(choice) for choice in option.choices]}
    return {"type": "string", "maxLength": option.limit}
