"""`council eval`: live debates on questions with known answers, or rules on recorded answers."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr

from council_adapters.evaluation.files import read_text
from council_adapters.evaluation.live import marking
from council_adapters.evaluation.live.questions import holds_questions, read_questions
from council_adapters.evaluation.live.runner import Examiner, Results, workspace_for
from council_adapters.evaluation.recorded.answers import read_recorded
from council_adapters.evaluation.recorded.held_out import evaluate_recorded
from council_adapters.evaluation.recorded.predictions import decide_recorded
from council_adapters.evaluation.report import Report
from council_adapters.evaluation.report_files import (
    CannotWrite,
    markdown,
    write_answers,
    write_report,
)
from council_adapters.minimiser import minimise
from council_adapters.terminal.interrupts import on_interrupt
from council_adapters.terminal.output import say_file, warn
from council_adapters.terminal.progress import progress_bar
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.domain.councils.council import Council
from council_core.domain.councils.editing import preset_members, require_members
from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import Voting
from council_core.domain.councils.track_record import Case
from council_core.domain.failures import Cause
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.domain.usage import Usage, dollars
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.reasons import Reason
from council_core.services.seating import officers_model, seat_members
from council_core.services.track_records import fit_operators_record
from council_core.text import counted
from council_storage.storage import open_storage

_LIVE_ONLY = ("council", "rounds", "limit", "budget")
_OPERATOR = Caller(
    person=Person(id="eval", name="Evaluation"),
    place=Place(surface=Surface.TERMINAL, workspace=LOCAL_WORKSPACE, channel="eval"),
)


@dataclass(frozen=True)
class Request:
    file: Path
    out: Path | None = None
    fit: bool = False
    decide: bool = False
    council: str | None = None
    rounds: int | None = None
    limit: int | None = None
    budget: float | None = None

    @property
    def folder(self) -> Path:
        return self.out or Path(f"{self.file.stem}-eval")


async def evaluate(settings: Settings, request: Request) -> None:
    """Runs an evaluation. Results go to standard output, and all else to standard error."""
    if guess := read_text(request.file).guess:
        warn(message("ENCODING_GUESSED.of", name=request.file.name, encoding=guess))
    if holds_questions(request.file):
        await _live(settings, request)
    else:
        await _recorded(settings, request)


async def _recorded(settings: Settings, request: Request) -> None:
    recorded = read_recorded(request.file)
    if stray := next((name for name in _LIVE_ONLY if getattr(request, name) is not None), None):
        raise CouncilError("INVALID_USAGE.only_live", option=stray)
    if request.decide:
        # With no stored record beneath it, so that a file always gives the same answers.
        decided = decide_recorded(recorded)
        for note in recorded.notes:
            warn(explain(note))
        say_file(decided)
    else:
        with progress_bar("Scoring") as progress:
            report = evaluate_recorded(recorded, progress=progress)
        _publish(report, request.folder)
    if request.fit:
        await _store_record(settings, recorded.cases)


async def _live(settings: Settings, request: Request) -> None:
    questions = read_questions(request.file)[: request.limit]
    if request.decide:
        raise CouncilError("INVALID_USAGE.only_recorded")
    budget = settings.council_person_cap if request.budget is None else request.budget
    if not 0 < budget < math.inf:
        raise CouncilError("INVALID_USAGE.budget")
    council, roles = await _council(settings, request.council)
    rounds = 2 if request.rounds is None else request.rounds

    async with open_installation(_isolated(settings, request.folder, budget)) as installation:
        app = installation.app
        seats = seat_members(council.members, roles, installation.models)
        workspace = workspace_for(
            council, seats, officers_model(seats, installation.models), rounds
        )
        for role in roles:
            await installation.storage.workspace(workspace).roles.save(role, _OPERATOR.person.id)
        examiner = Examiner(app, workspace, council, rounds)
        warn(
            f"Asking {council.name} {counted(len(questions), 'question')}, within "
            f"{dollars(budget)}. If this is interrupted, the same command resumes it."
        )
        with progress_bar("Debating") as progress:

            def show(results: Results, spent: Usage) -> None:
                progress(len(results.trials), len(questions), str(spent))

            results = await _unless_interrupted(asyncio.create_task(examiner.run(questions, show)))

    shortfall = _shortfall(results, len(questions), budget)
    if results.trials:
        setup = f"Council: {council.name}, by {council.voting} voting, with --rounds {rounds}."
        notes = [setup, explain(shortfall)] if shortfall else [setup]
        write_answers(marking.answers(results.trials), request.folder)
        _publish(marking.live_report(results.trials, seats, notes), request.folder)
        if request.fit:
            await _store_record(settings, marking.cases(results.trials))
    if shortfall:
        raise shortfall


async def _unless_interrupted(running: asyncio.Task[Results]) -> Results:
    """Awaits the run, and cancels it on Ctrl-C: a killed call would be charged at its most."""
    try:
        with on_interrupt(running.cancel):
            await asyncio.wait([running])
    finally:
        running.cancel()
        await asyncio.wait([running])
    if running.cancelled():
        raise CouncilError("INTERRUPTED")
    return running.result()


async def _council(settings: Settings, named: str | None) -> tuple[Council, Sequence[Role]]:
    """Returns the council that is to debate, with the custom roles that it may use."""
    here = settings.model_copy(update={"council_temporal_address": None})
    async with open_installation(here) as installation:
        context = installation.app.context(_OPERATOR)
        council = await context.find.council(named) if named else _panel()
        require_members(council)
        if not any(seat.model for seat in await context.questions.seats(council)):
            raise CouncilError("NO_MODEL")
        return council, await context.stores.roles.all()


def _panel() -> Council:
    return Council(
        id="panel",
        name="Panel",
        topic="Evaluation",
        voting=Voting.CONFIDENCE,
        members=preset_members("panel"),
        creator=_OPERATOR.person.id,
        created_at=0,
    )


def _isolated(settings: Settings, folder: Path, budget: float) -> Settings:
    """Returns settings that keep a run out of everyone's history, memory, queue and caps."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotWrite(folder, error) from error
    changes = {
        "council_database_url": SecretStr(f"sqlite:///{folder.absolute() / 'debates.db'}"),
        "council_data_dir": folder,
        "council_originals": None,
        "council_temporal_address": None,
        "council_redis_url": None,
        "council_embedding_model": "none",
        "council_fetch_links": False,
        "council_fallback_model": None,  # Its answers would be marked as a member's own.
        "council_debate_cap": budget,
        "council_person_cap": budget,
        "council_server_cap": budget,
        "council_total_cap": 1e9,  # It would count what other set-ups spent in this folder.
    }
    return settings.model_copy(update=changes)


def _shortfall(results: Results, asked: int, budget: float) -> CouncilError | None:
    if results.mishap is None:
        return None
    left = Reason.of("EVAL_INCOMPLETE.count", left=asked - len(results.trials), asked=asked)
    if results.mishap.cause is Cause.OVER_BUDGET:
        return CouncilError("OVER_BUDGET.eval", left=left, budget=budget)
    return CouncilError("EVAL_INCOMPLETE", left=left, reason=results.mishap.reason)


async def _store_record(settings: Settings, cases: Sequence[Case]) -> None:
    storage = await open_storage(settings.database_url)
    try:
        record = await fit_operators_record(storage, cases, minimise)
    finally:
        await storage.close()
    warn(
        f"Stored a track record of {counted(len(record.models), 'model')} over "
        f"{counted(record.outcomes, 'outcome')}, in place of any earlier one."
    )


def _publish(report: Report, folder: Path) -> None:
    say_file(markdown(report))
    warn(f"Saved as {write_report(report, folder)}")
