"""The commands that only a terminal has. The rest come from the core's command table.

To add one, write a function here. Import its body inside it, so that `council --help` stays quick.
Its docstring is its help, and a `CouncilError` that it raises is shown with its code.
"""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

if TYPE_CHECKING:
    from council_bot.settings import Settings

T = TypeVar("T")

operations = typer.Typer()


def run(body: Callable[["Settings"], Awaitable[T]]) -> T:
    """Runs an asynchronous body with the settings."""
    import asyncio

    from council_bot.settings import load_settings

    async def with_settings() -> T:
        return await body(load_settings())

    return asyncio.run(with_settings())


@operations.command()
def serve() -> None:
    """Run the web view, and each chat platform that has tokens."""
    from council_bot.cli.serve import serve

    run(serve)


@operations.command()
def worker(
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="For /metrics and /healthz. 0 takes a free one.")
    ] = 0,
) -> None:
    """Run debates for `council serve`, through Temporal."""
    from council_bot.cli.worker import run_worker

    run(lambda settings: run_worker(settings, port))


@operations.command()
def doctor(
    channel: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="A Discord or Slack channel's id or link. In place of the other checks, try there "
            "what a debate does: post, edit, open a thread, read it back, upload and delete.",
        ),
    ] = None,
) -> None:
    """Check the settings, storage, models and chat platforms.

    It makes one tiny call to each default model, and prints Discord's invite link and Slack's
    manifest.
    """
    from council_bot.cli.doctor import examine, examine_channel

    passed = run(examine if channel is None else lambda each: examine_channel(each, channel))
    raise typer.Exit(0 if passed else 1)


@operations.command()
def action() -> None:
    """Answer JSON actions from standard input, one a line."""
    from council_bot.cli.table_commands import answer_actions

    raise typer.Exit(0 if run(answer_actions) else 1)


@operations.command()
def token(
    workspace: Annotated[
        str, typer.Option(help="Any name, or a chat's: discord:SERVER_ID or slack:TEAM_ID.")
    ] = "local",
    days: Annotated[float, typer.Option(help="Until it expires.")] = 30,
) -> None:
    """Print a token for the HTTP API, as a workspace's admin."""
    from council_adapters.terminal.output import say
    from council_bot.services.web import tokens
    from council_bot.settings import load_settings

    say(tokens(load_settings()).for_workspace(workspace, days))


@operations.command()
def revoke(
    token: Annotated[str, typer.Argument(help="The token, or the whole link in quotes")],
) -> None:
    """End one API token, sign-in link or room link. The others go on working."""
    from council_adapters.terminal.output import say
    from council_bot.services.web import revoke

    say(run(lambda settings: revoke(settings, token)))


@operations.command()
def mcp() -> None:
    """Offer the commands to an assistant, as MCP tools over stdio."""
    from council_bot.cli.mcp_command import serve_assistant

    run(serve_assistant)


_EVAL_FILE = (
    "Questions (JSON Lines), recorded answers (CSV), open decisions (TOML or JSON Lines), "
    "or the word decisions for the 20 that come with Council"
)


@operations.command("eval")
def evaluate(
    file: Annotated[Path, typer.Argument(help=_EVAL_FILE)],
    out: Annotated[Path | None, typer.Option(help="The report's folder: NAME-eval.")] = None,
    fit: Annotated[bool, typer.Option("--fit", help="Store a track record.")] = False,
    decide: Annotated[bool, typer.Option("--decide", help="Answer the rows with no gold.")] = False,
    council: Annotated[
        str | None, typer.Option(help="Who debates: the panel, or for decisions auto.")
    ] = None,
    rounds: Annotated[int | None, typer.Option(min=0, max=2, help="Debate rounds: 2.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Ask only this many questions.")] = None,
    budget: Annotated[float | None, typer.Option(help="Dollars: COUNCIL_PERSON_CAP.")] = None,
    parallel: Annotated[
        int | None, typer.Option(min=1, max=50, help="How many at once: 1.")
    ] = None,
    compare_checks: Annotated[
        bool, typer.Option("--compare-checks", help="Debate each without checks too.")
    ] = False,
    cases: Annotated[str | None, typer.Option(help="Only these decisions: ID,ID.")] = None,
    judge: Annotated[str | None, typer.Option(help="The model that judges decisions.")] = None,
    judge_api_base: Annotated[str | None, typer.Option(help="Where the judge is served.")] = None,
) -> None:
    """Measure a council on questions with known answers, or on open decisions."""
    from council_bot.cli.evaluation.command import evaluate
    from council_bot.cli.evaluation.request import Request

    live = (council, rounds, limit, budget, parallel, compare_checks)
    request = Request(file, out, fit, decide, *live, cases, judge, judge_api_base)
    run(lambda settings: evaluate(settings, request))


@operations.command()
def backup(path: Annotated[Path, typer.Argument(help="A new file to write")]) -> None:
    """Copy the SQLite database to a file, even while serving."""
    from council_bot.cli.backup import back_up

    run(lambda settings: back_up(settings, path))


@operations.command()
def copy(
    postgres_url: Annotated[str, typer.Argument(help="postgresql://USER:PASSWORD@HOST/NAME")],
) -> None:
    """Copy the SQLite database into an empty PostgreSQL one."""
    from council_bot.cli.backup import copy_to

    run(lambda settings: copy_to(settings, postgres_url))
