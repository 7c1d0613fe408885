import pytest

from council_core.ports.models import Message, ModelFailed, ModelRequest
from council_core.presentation.messages import explain

SCHEMA = {
    "title": "turn",
    "type": "object",
    "properties": {
        "reasoning": {"type": "string", "maxLength": 200},
        "stance": {"type": "string", "enum": ["affirm", "critique"]},
        "sources": {"type": "array", "items": {"type": "string", "maxLength": 9}, "maxItems": 2},
    },
    "required": ["reasoning", "stance", "sources"],
    "additionalProperties": False,
}


def ask(model, *, images=(), text="Ship on Friday?"):
    messages = [
        Message("system", "You sit on a council."),
        Message("system", "Your name is Carol.\nYou find errors."),
        Message("user", text, images),
    ]
    return ModelRequest(model, messages, "turn", SCHEMA, max_tokens=120)


async def failure_of(attempt, saying=""):
    with pytest.raises(ModelFailed) as caught:
        await attempt
    assert saying in explain(caught.value.reason)
    return caught.value
