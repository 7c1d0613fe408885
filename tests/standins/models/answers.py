"""What the stand-in says when nothing is scripted."""

import math
import re
import zlib

DIMENSIONS = 64


def default_answer(call):
    """A valid instance of `call.schema`, whose strings all hold `call.number`."""
    if call.schema is None:
        return f"Stand-in answer {call.number}."
    return instance_of(call.schema, call.number)


def instance_of(schema, number=0):
    """The plainest valid instance: first enum values, shortest lists, booleans false."""

    def build(node, name):
        if "$ref" in node:
            target = schema
            for step in node["$ref"].split("/")[1:]:
                target = target[step]
            return build(target, name)
        if "const" in node:
            return node["const"]
        if "enum" in node:
            return node["enum"][0]
        if branches := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
            return build(branches[0], name)
        kind = node.get("type", "object")
        kind = kind[0] if isinstance(kind, list) else kind
        if kind == "object":
            return {key: build(child, key) for key, child in node.get("properties", {}).items()}
        if kind == "array":
            return [build(node["items"], f"{name} {i + 1}") for i in range(node.get("minItems", 0))]
        return _scalar(kind, node, name, number)

    return build(schema, "answer")


def _scalar(kind, node, name, number):
    if kind == "string":
        text = f"Call {number} gives this {name}."
        return text.ljust(node.get("minLength", 0), ".")[: node.get("maxLength")]
    if kind == "integer":
        return node.get("minimum", min(1, node.get("maximum", 1)))
    if kind == "number":
        return min(max(0.7, node.get("minimum", 0.7)), node.get("maximum", math.inf))
    return False if kind == "boolean" else None


def embedding(text):
    """A unit vector of hashed words, so that texts which share words are close."""
    vector = [0.0] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()) or [""]:
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    length = math.hypot(*vector)
    return [value / length for value in vector]
