"""The names that programs rely on. Lines may be added to surface.txt, and never removed."""

import json
import re
from pathlib import Path
from typing import get_args

import httpx
import typer
from prometheus_client import Counter, Gauge, Histogram
from pydantic import TypeAdapter

from council_adapters.observability import metrics
from council_adapters.web import bodies, debates, events, paging
from council_bot.cli.operations import operations
from council_bot.services import web
from council_bot.settings import Settings
from council_core.commands import COMMANDS, actions
from council_core.commands.options import Option
from council_core.errors import CouncilError
from council_core.presentation.messages import catalogue
from council_core.presentation.wire import events as wire
from council_core.presentation.wire.debates import QuickExport
from council_core.presentation.wire.votes import Vote
from tests.source import trees, uses

SURFACE = Path(__file__).with_name("surface.txt")
LISTED_WITH_EVENTS = {"Brief": {}, "Turn": {}}


def commands():
    for name, command in COMMANDS.items():
        yield f"command {name}"
        for place, option in enumerate(command.options, 1):
            need = f"required at {place}" if option.required else "optional"
            yield f"command {name} {option.name}: {option.kind.name.lower()}, {need}"
            yield from (f"command {name} {option.name} = {choice}" for choice in option.choices)
    for name, operation in typer.main.get_group(operations).commands.items():
        yield f"operation {name}"
        yield from (f"operation {name} {each.opts[0]}" for each in operation.params)


def routes(installation):
    described = web.build(installation).openapi()
    named = described["components"]["schemas"] | LISTED_WITH_EVENTS
    for path, methods in described["paths"].items():
        for method, route in methods.items():
            name = f"route {method.upper()} {path}"
            yield name
            yield from (f"{name} {each['name']}" for each in route.get("parameters", ()))
            # Each command takes its options, and answers as `help` does.
            if path.startswith("/api/commands/") and not path.endswith("/help"):
                continue
            bodies = {"takes": route.get("requestBody", {}), "gives": route["responses"].get("200")}
            for way, body in bodies.items():
                schema = (body or {}).get("content", {}).get("application/json", {}).get("schema")
                yield from fields(schema or {}, f"{name} {way}", named)


def written_codes(*, errors):
    """Yields the codes of the errors that the source raises, or else of the reasons it makes."""
    for use in uses(trees()):
        for pattern in use.patterns if use.is_error == errors else ():
            keys = [key for key in catalogue() if re.fullmatch(pattern, key)]
            if use.worded and re.fullmatch("[A-Z_]+", pattern):
                keys = [pattern]
            yield from (key.partition(".")[0] for key in keys)


def option_codes():
    """Yields the codes that each option really gives for nothing, too much, and the wrong kind."""
    modules = (actions, bodies, debates, events, paging)
    loose = (each for module in modules for each in vars(module).values())
    in_table = (each for command in COMMANDS.values() for each in command.options)
    for option in (each for each in (*in_table, *loose) if isinstance(each, Option)):
        for given in (None, "x" * (option.limit + 1), ["x"]):
            try:
                option.read(given)
            except CouncilError as error:
                yield error.code


async def routing_codes(installation):
    transport = httpx.ASGITransport(web.build(installation))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        answers = [await client.get("/api/nothing"), await client.delete("/api/me")]
    return [answer.json()["error"] for answer in answers]


def metric_names():
    for each in vars(metrics).values():
        if isinstance(each, Counter | Gauge | Histogram):
            [family] = each.describe()
            name = f"metric {family.name}{'_total' * (family.type == 'counter')}"
            yield f"{name}: {family.type}"
            yield from (f"{name} {label}" for label in each._labelnames)


def fields(schema, path, named, inside=()):
    """Yields the path of every field of a JSON Schema, at any depth. `named` resolves a $ref."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if inside.count(name) < 2:  # A shape may hold itself.
            yield from fields(named[name], path, named, (*inside, name))
        return
    for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if each:
            yield from fields(each, path, named, inside)
    for key, each in schema.get("properties", {}).items():
        yield f"{path} {key}"
        yield from fields(each, f"{path} {key}", named, inside)


def declared_events():
    """Yields every type of event with its fields, whether or not a stored debate has one."""
    shapes = (each for each in vars(wire).values() if isinstance(each, type))
    for shape in (each for each in shapes if issubclass(each, wire.Stored | wire.Piece)):
        schema = shape.model_json_schema(mode="serialization")
        for kind in get_args(shape.model_fields["type"].annotation):
            yield f"event {kind}"
            yield from fields(schema, f"event {kind}", schema.get("$defs"))


def exports():
    """Yields the fields of the other exports. A debate's are listed with its route."""
    for name, shape in {"quick": QuickExport, "vote": Vote}.items():
        for field in shape.model_json_schema(mode="serialization")["properties"]:
            yield f"export {name} {field}"


def test_every_event_and_its_fields_are_documented_and_in_the_schema():
    page = (SURFACE.parents[2] / "docs" / "api.md").read_text("utf-8")
    rows = [line for line in page.splitlines() if line.startswith("| `")]
    schema = json.dumps(TypeAdapter(wire.DebateEvent).json_schema(mode="serialization"))
    for line in declared_events():
        _, kind, *field = line.split()[:3]
        about = " ".join(row for row in rows if f"`{kind}`" in row.split("|")[1])
        assert about, f"docs/api.md has no row for {kind}"
        assert set(field) <= {"type", "debateId", "seq", *re.findall(r"\w+", about)}, line
        assert f'"{kind}"' in schema, f"Add {kind} to DebateEvent."


async def test_the_surface_is_what_was_released(room):
    codes = {*written_codes(errors=True), *option_codes(), *await routing_codes(room.installation)}
    codes.discard("JSON_FAULT")  # It is always caught, and shown as INVALID_JSON.
    # Some errors begin as a reason. Most reasons never become one, so none has to be listed.
    reasons = {f"error {code}" for code in written_codes(errors=False)}

    surface = {
        *commands(),
        *metric_names(),
        *(f"error {code}" for code in codes),
        *routes(room.installation),
        *(f"setting {name.upper()}" for name in Settings.model_fields),
        *(f"action {name}" for name in actions.ACTIONS),
        *declared_events(),
        *exports(),
    }
    released = set(SURFACE.read_text().splitlines())
    assert sorted(released - surface - reasons) == [], "These were released, and must keep working."
    assert sorted(surface - released) == [], "Add these to surface.txt, if they are meant for good."
