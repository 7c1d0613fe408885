"""The names that programs rely on. Lines may be added to surface.txt, and never removed."""

import json
import shutil
from pathlib import Path

import typer

from council_bot.cli.operations import operations
from council_bot.services import web
from council_bot.settings import Settings
from council_core.commands import COMMANDS
from council_core.commands.actions import ACTIONS
from council_core.presentation.wire.stream import follow
from tests.release.make_fixture import STORED

SURFACE = Path(__file__).with_name("surface.txt")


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
    for path, methods in web.build(installation).openapi()["paths"].items():
        for method, route in methods.items():
            yield f"route {method.upper()} {path}"
            for each in route.get("parameters", ()):
                yield f"route {method.upper()} {path} {each['name']}"


def fields(value, path):
    yield path
    if isinstance(value, list):
        for each in value:
            yield from fields(each, path)
    elif isinstance(value, dict) and not path.endswith(("votes", "scores", "positions")):
        for key, each in value.items():
            yield from fields(each, f"{path} {key}")


async def test_the_surface_is_what_was_released(open_room, tmp_path):
    folder = shutil.copytree(min(STORED.iterdir()), tmp_path / "stored")
    room = await open_room(COUNCIL_DATABASE_URL=f"sqlite:///{folder / 'council.db'}")
    finished = json.loads((folder / "expected.json").read_text())["finished"]
    events = [event.to_json() async for event in follow(room.app.debates, finished, fresh=True)]

    surface = {
        *commands(),
        *routes(room.installation),
        *(f"setting {name.upper()}" for name in Settings.model_fields),
        *(f"action {name}" for name in ACTIONS),
        *(line for event in events for line in fields(event, f"event {event['type']}")),
    }
    released = set(SURFACE.read_text().splitlines())
    assert sorted(released - surface) == [], "These were released, and must keep working."
    assert sorted(surface - released) == [], "Add these to surface.txt, if they are meant for good."
