"""Running a command of the table, and showing what comes of it."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from council_adapters.dates import local_zone
from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.files import upload
from council_adapters.terminal.output import report, say_file, warn
from council_adapters.terminal.parameters import Given
from council_adapters.terminal.progress import progress_bar
from council_adapters.terminal.stdin import Lines
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.table import Command
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.fold import fold
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

if TYPE_CHECKING:
    from council_adapters.terminal.live_debate import LiveDebate

OPERATOR = Person(id="operator", name="Operator")
PLACE = Place(surface=Surface.TERMINAL, workspace=LOCAL_WORKSPACE, channel="web")
"""The web view's channel, so that the two share a current council and a latest debate."""


def operator(*, program: bool = False) -> Caller:
    at_a_screen = os.isatty(0) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    paced = at_a_screen and not program
    person = OPERATOR.model_copy(update={"name": message("UNNAMED.operator")})
    return Caller(
        person=person, place=PLACE, admin=True, operator=True, paced=paced, zone=local_zone()
    )


async def run(ctx: Context, command: Command, given: Given, *, as_json: bool = False) -> int:
    """Runs the command, shows its result, and returns the exit status."""
    if "file" in given:
        given = given | {"file": upload(given["file"])}
    if command.name == "deliberate":
        return await _deliberate(ctx, given, as_json)
    if command.name == "evidence":
        return await _evidence(ctx, given)
    with progress_bar() as show:

        async def progress(done: int, total: int) -> None:
            show(done, total)

        view = await command.run(replace(ctx, progress=progress), given)
    _show(view)
    if view.asks:
        await _require_a_yes()
        confirm = view.buttons[0]
        _show(await COMMANDS[confirm.command].run(ctx, confirm.options))
    return 0


async def _deliberate(ctx: Context, given: Given, as_json: bool) -> int:
    with progress_bar():
        view = await COMMANDS["deliberate"].run(replace(ctx, starts_debates=False), given)
    assert view.debate
    status = await _live(ctx, view.debate, as_json).run(Lines())
    _all_were_read((await ctx.debates.load(view.debate)).evidence.values())
    return status


async def _evidence(ctx: Context, given: Given) -> int:
    began = ctx.now()
    view = await COMMANDS["evidence"].run(replace(ctx, starts_debates=False), given)
    assert view.debate
    _show(view)
    with progress_bar():
        await ctx.intake.drain()
    debate = await ctx.debates.load(view.debate)
    earlier = [entry for entry in debate.entries if entry.at < began]
    since = [entry.event for entry in debate.entries[len(earlier) :]]
    added = (debate.evidence[each.number] for each in since if isinstance(each, ev.EvidenceAdded))
    status = 0 if _all_were_read(added) else 1
    reopened = any(isinstance(each, ev.Reopened) for each in since)
    # No other process is running it, so it would stand still if this one left.
    if reopened or await ctx.debates.is_abandoned(debate.id):
        already = fold(debate.id, earlier or debate.entries[:1])
        return await _live(ctx, debate.id).run(None, already) or status
    return status


def _live(ctx: Context, debate: str, as_json: bool = False) -> "LiveDebate":
    from council_adapters.terminal.live_debate import LiveDebate

    return LiveDebate(ctx, debate, as_json=as_json)


def _all_were_read(pieces: Iterable[Evidence]) -> bool:
    troubled = [each for piece in pieces for each in piece.attachments if each.problem]
    for each in troubled:
        if each.document:
            warn(message("TERMINAL.warning", problem=each.problem))
        else:
            report(CouncilError("NOT_READ.terminal", reason=each.problem))
    return all(each.document for each in troubled)


def _show(view: View) -> None:
    if view.file:
        say_file(view.file.content)
    else:
        screen = Screen()
        screen.show(screen.draw(view))


async def _require_a_yes() -> None:
    lines, answers = Lines(), list[str]()
    if asked := os.isatty(0):
        sys.stderr.write(message("TERMINAL.confirm", key="y") + " ")
        sys.stderr.flush()
    # An open pipe with nothing in it must not hang a script.
    while not answers and not lines.ended and (asked or lines.ready):
        answers = await lines.read()
    if not answers or answers[0].strip().lower() not in {"y", "yes"}:
        raise CouncilError("NOT_CONFIRMED.terminal")
