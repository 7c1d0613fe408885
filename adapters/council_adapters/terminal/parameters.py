"""A command of the table as a Typer command.

Typer only sorts the words. Every value stays text, so that the core judges it as on any surface.
"""

import inspect
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperCommand

from council_adapters.terminal.files import as_typed, exists, looks_like_a_path, names_a_document
from council_core.commands.handlers.help import example
from council_core.commands.options import Kind, Option
from council_core.commands.table import Command
from council_core.domain.people import Surface
from council_core.errors import CouncilError
from council_core.language import listed

Given = dict[str, Any]

STREAMS_EVENTS = "deliberate"
JSON_HELP = "Print the debate's events as JSON, one a line"


def arguments(command: Command) -> list[Option]:
    """Returns the options that need no flag: those required, and the one that people expect."""
    if natural := [each for each in command.offered if each.required or each.bare]:
        return natural
    return [each for each in command.offered[:1] if not each.choices]


def flag(option: Option) -> str:
    return f"--{option.name.replace('_', '-')}"


def metavar(option: Option) -> str:
    return option.name.upper() if option.required else f"[{option.name.upper()}]"


def describe(option: Option) -> str:
    choices = f". One of {listed(option.choices, 'or')}" if option.choices else ""
    return f"{option.help}{choices}"


def typer_command(command: Command, run: Callable[[list[Given], bool], int]) -> Any:
    """Returns the Typer command. `run` takes the requests and --json, and gives the status."""

    def callback(as_json: bool = False, **parsed: Any) -> None:
        raise typer.Exit(run(_requests(command, parsed), as_json))

    class WithUsage(TyperCommand):
        """Shows which arguments are required. Typer cannot, since the core requires them."""

        def collect_usage_pieces(self, ctx: Any) -> list[str]:
            return ["[OPTIONS]", *map(metavar, arguments(command))]

        def format_options(self, ctx: Any, formatter: Any) -> None:
            if rows := [(metavar(each), describe(each)) for each in arguments(command)]:
                with formatter.section("Arguments"):
                    formatter.write_dl(rows)
            super().format_options(ctx, formatter)

    parameters = _parameters(command)
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {each.name: each.annotation for each in parameters}
    one = typer.Typer(add_completion=False, rich_markup_mode=None)
    epilog = f"Example: {example(command, Surface.TERMINAL)}"
    one.command(command.name, cls=WithUsage, help=command.summary, epilog=epilog)(callback)
    return typer.main.get_command(one)


def _parameters(command: Command) -> list[inspect.Parameter]:
    declared: dict[str, tuple[Any, Any]] = {}
    unflagged = arguments(command)
    for option in unflagged:
        # The last takes the rest of the words, so that a question needs no quotes.
        kind = list[str] if option is unflagged[-1] else str
        declared[f"bare_{option.name}"] = kind, typer.Argument(None, hidden=True)
    for option in command.options:
        if option.kind is Kind.FLAG:
            declared[option.name] = bool, typer.Option(False, flag(option), help=option.help)
        elif not option.required:
            # A list, because Typer would keep the last of several and drop the rest in silence.
            name, text = option.name, describe(option)
            declared[name] = (
                list[str],
                typer.Option(None, flag(option), metavar=name.upper(), help=text),
            )
    if command.name == STREAMS_EVENTS:
        declared["as_json"] = bool, typer.Option(False, "--json", help=JSON_HELP)
    return [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        for name, (kind, default) in declared.items()
    ]


def _requests(command: Command, parsed: dict[str, Any]) -> list[Given]:
    """Returns the options of each request: one, unless the words name several files."""
    given = _given(command, parsed)
    if "file" in given or not {"text", "file"} <= {option.name for option in command.options}:
        return [given]
    words, text = parsed["bare_text"] or [], command.option("text")
    if text.required:
        is_file = len(words) == 1 and (exists(words[0]) or names_a_document(words[0]))
        return [given | {"file": words[0]} if is_file else given]
    # A mistyped name must be an error, and not become a note that holds a file's name.
    if words and all(exists(word) or looks_like_a_path(word) for word in words):
        return [{"file": word} for word in words]
    return [given]


def _given(command: Command, parsed: dict[str, Any]) -> Given:
    given: Given = {}
    for option in command.options:
        bare, flagged = parsed.get(f"bare_{option.name}"), parsed.get(option.name)
        values = ["yes"] if flagged is True else list(flagged or ())
        if isinstance(bare, list | tuple) and len(bare) > 1:
            _refuse_slack_spelling(command, bare[-1])
        if bare:
            values.append(bare if isinstance(bare, str) else " ".join(bare))
        if len(values) > 1:
            raise CouncilError("INVALID_USAGE.repeated", name=option.name)
        if values:
            given[option.name] = values[0] if option.kind is Kind.FILE else as_typed(values[0])
    return given


def _refuse_slack_spelling(command: Command, word: str) -> None:
    """Refuses a closing `weight=2`, which would pass for text and be lost unseen."""
    key, _, value = word.partition("=")
    meant = next((each for each in command.offered if each.name == key), None)
    if meant and not meant.required and value and value[-1] not in ".?!":
        raise CouncilError("INVALID_USAGE.slack_spelling", flag=flag(meant), value=value)
