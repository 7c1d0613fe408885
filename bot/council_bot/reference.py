"""Writes the references from the command table and the settings.

Run it from the project's folder: python -m council_bot.reference
"""

import json
import textwrap
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

import typer
from pydantic.fields import FieldInfo

from council_adapters.terminal import parameters
from council_bot.cli.operations import operations
from council_bot.settings import Settings
from council_core.commands import COMMANDS
from council_core.commands.handlers.help import example
from council_core.commands.options import Kind, Option
from council_core.commands.table import Command
from council_core.domain.people import Surface
from council_core.text import one_line

GENERATED = "<!-- Written by `python -m council_bot.reference`. Edit the source, not this. -->"


def references() -> dict[str, str]:
    """Returns the text of each file, by its path in the project."""
    listed = [each for each in COMMANDS.values() if each.listed]
    summaries = {each.name: each.summary for each in listed}
    return {
        "docs/commands.md": _commands(listed),
        "docs/settings.md": _settings(),
        ".env.example": _env_example(),
        "bot/council_bot/cli/summaries.json": f"{json.dumps(summaries, indent=2)}\n",
    }


def _commands(listed: list[Command]) -> str:
    group: Any = typer.main.get_command(operations)
    return _page(
        "# Commands",
        GENERATED,
        "Each is `/council NAME` on Discord and Slack, and `council NAME` in a "
        "[terminal](terminal.md). Limits on text are in characters.",
        *(block for each in listed for block in _command(each)),
        "# Terminal only",
        *(block for name, each in group.commands.items() for block in _operation(name, each)),
    )


def _command(command: Command) -> list[str]:
    surfaces = filter(command.is_typed_on, (Surface.DISCORD, Surface.SLACK, Surface.TERMINAL))
    examples = "\n".join(f"{each.title():<10}{example(command, each)}" for each in surfaces)
    rows = [_option(each) for each in command.options]
    if command.name == parameters.STREAMS_EVENTS:
        rows.append(("`--json`", "terminal only", parameters.JSON_HELP, ""))
    table = _table(("option", "", "what it is", "limit"), rows)
    return [f"## {command.name}", command.summary, f"```\n{examples}\n```", table]


def _option(option: Option) -> tuple[str, ...]:
    is_text = option.kind in {Kind.LINE, Kind.TEXT} and not option.choices
    name = parameters.flag(option) if option.hidden else option.name
    need = "terminal only" if option.hidden else "required" if option.required else "optional"
    return f"`{name}`", need, parameters.describe(option), f"{option.limit:,}" if is_text else ""


def _operation(name: str, command: Any) -> list[str]:
    rows = [
        (
            f"`{each.opts[0] if each.opts[0].startswith('-') else each.name.upper()}`",
            each.help or "",
        )
        for each in command.params
        if not each.hidden and "completion" not in each.name
    ]
    return [f"## {name}", command.help, _table(("option", "what it is"), rows)]


def _settings() -> str:
    rows = [
        (f"`{name.upper()}`", _default(field) and f"`{_default(field)}`", field.description or "")
        for name, field in Settings.model_fields.items()
    ]
    keys = [(name, ", ".join(f"`{key}`" for key in keys)) for name, keys in provider_keys().items()]
    return _page(
        "# Settings",
        GENERATED,
        "Council reads the environment, and beneath it `.env` in the current folder. Start from a "
        "copy of `.env.example`, and check it with `council doctor`. Commas separate a list.",
        _table(("setting", "default", "what it does"), rows),
        "## Providers' keys",
        "Any one is enough to run every seat. [Models](models.md) says which seat gets which.",
        _table(("provider", "key"), keys),
    )


def _env_example() -> str:
    def entry(name: str, field: FieldInfo) -> str:
        about = textwrap.wrap(one_line(field.description or ""), 96, break_on_hyphens=False)
        return "\n".join([*(f"## {line}" for line in about), f"# {name.upper()}={_default(field)}"])

    keys = (f"# {key}=" for keys in provider_keys().values() for key in keys)
    return _page(
        "## Copy this to .env, and take the # off the lines that you set. Each shows its default.\n"
        "## Written by `python -m council_bot.reference`.",
        "\n".join(["## Any one provider's key is enough to run every seat.", *keys]),
        *(entry(name, field) for name, field in Settings.model_fields.items()),
    )


def provider_keys() -> dict[str, list[str]]:
    defaults = tomllib.loads(
        (files("council_adapters.models") / "defaults.toml").read_text("utf-8")
    )
    return {provider["name"]: provider["keys"] for provider in defaults.values()}


def _default(field: FieldInfo) -> str:
    if isinstance(field.default, bool):
        return str(field.default).lower()
    return "" if field.default in (None, ()) else str(field.default)


def _table(heads: tuple[str, ...], rows: list[Any]) -> str:
    lines = [heads, ["---"] * len(heads), *rows] if rows else []
    cells = ([one_line(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    for path, text in references().items():
        Path(path).write_text(text, encoding="utf-8", newline="\n")
