"""The `council` command.

Importing the command table takes longer than `council --help` may. So the table is loaded only
when one of its commands is asked for, and the overview lists them from a generated file.
"""

import json
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from council_adapters.terminal.output import prepare_streams, report, say
from council_bot.cli.operations import operations

SUMMARIES = Path(__file__).with_name("summaries.json")
"""Written by `python -m council_bot.reference`."""


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        match args:
            case ["help", name] if name in self.commands:
                args = [name, "--help"]
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if operation := self.commands.get(cmd_name):
            return operation
        from council_bot.cli.table_commands import table_command

        return table_command(cmd_name, others=list(self.commands))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        sections = {
            "Commands": json.loads(SUMMARIES.read_bytes()),
            "Running Council": {
                name: each.get_short_help_str(100) for name, each in self.commands.items()
            },
        }
        for title, summaries in sections.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), text) for name, text in summaries.items()])


cli = typer.Typer(
    cls=Commands,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
cli.add_typer(operations)


@cli.callback(invoke_without_command=True)
def council(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """A council of AI agents debates your decision, and ends in a brief.

    Try: council deliberate "Should we rewrite the monolith?"
    """
    if version:
        from importlib import metadata

        say(f"council {metadata.version('council-bot')}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        say(ctx.get_help())


def main() -> None:
    prepare_streams()
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # Libraries' warnings are for programmers, who have -W.
    try:
        sys.exit(run(sys.argv[1:]))
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def run(arguments: Sequence[str]) -> int:
    """Runs a command line, and returns its exit status."""
    try:
        return cli(list(arguments), prog_name="council", standalone_mode=False) or 0
    except Exception as error:
        return _report(error, as_json="--json" in arguments)


def _report(error: Exception, *, as_json: bool) -> int:
    """Shows an error that the user can mend, and returns the exit status. Others are raised."""
    from council_core.errors import CouncilError  # It brings pydantic, which --help cannot afford.

    match error:
        case CouncilError():
            report(error, as_json=as_json)
        case typer.TyperException():
            key = "UNKNOWN_OPTION.flag" if hasattr(error, "possibilities") else "INVALID_USAGE"
            fault = error.format_message().rstrip(".")
            command = getattr(getattr(error, "ctx", None), "command_path", "council")
            report(CouncilError(key, fault=fault, command=command), as_json=as_json)
            return error.exit_code
        case OSError() if not isinstance(error, BrokenPipeError):  # Such as a full disk.
            report(CouncilError("SYSTEM_ERROR", cause=str(error)))
        case _:
            raise error
    return 1
