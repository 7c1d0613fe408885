"""The room's unit tests fold a recording, which must stay true to what the server sends."""

import json
from collections import Counter

from jsonschema import Draft202012Validator

from tests.adapters.web.recording import RECORDING, record

STALE = "The room's recording is stale. Run `make room`, and commit the result."
BY_OPTION_OR_MEMBER = ("votes", "scores", "positions")
AT_ONCE = ("agent:", "moderator:", "words:erased")


def shapes(value, path):
    """Each path in a JSON value, with the type that it holds."""
    yield path, type(value).__name__
    if isinstance(value, list):
        for each in value:
            yield from shapes(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from shapes(each, f"{path}.{'*' if path.endswith(BY_OPTION_OR_MEMBER) else key}")


def outline(events):
    """What every run has in common. Words differ, and so does the order of what is done at once."""
    stored = [event["type"] for event in events if "seq" in event]
    return {
        "shapes": {shape for event in events for shape in shapes(event, event["type"])},
        "counts": Counter(stored),
        "order": [kind for kind in stored if not kind.startswith(AT_ONCE)],
    }


async def test_the_server_sends_what_was_recorded_and_what_its_reference_says(open_site, model):
    site = await open_site(templates=False)
    events = await record(site, model)

    assert outline(events) == outline(json.loads(RECORDING.read_text(encoding="utf-8"))), STALE

    document = (await site.get("/openapi.json")).json()
    answer = document["paths"]["/api/debates/{debate}/events"]["get"]["responses"]["200"]
    schema = answer["content"]["text/event-stream"]["schema"]
    validator = Draft202012Validator(schema | {"components": document["components"]})
    for event in events:
        validator.validate(event)
    assert not validator.is_valid({**events[0], "state": "ASLEEP"})
