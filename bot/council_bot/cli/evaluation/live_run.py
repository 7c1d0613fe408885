"""A run of real debates: setting it up apart from everyone else's, and seeing it through."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr

from council_adapters.evaluation.live.debater import ASKER, Debater, workspace_for
from council_adapters.evaluation.live.runner import Examiner, Q, R, Results, run_all
from council_adapters.evaluation.report_files import (
    CannotWrite,
)
from council_adapters.terminal.interrupts import on_interrupt
from council_adapters.terminal.progress import progress_bar
from council_bot.cli.evaluation.request import Request
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.commands.lookup import AUTO
from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.editing import preset_members, require_members
from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import Voting
from council_core.domain.failures import Cause
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Place, Surface
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.services.seating import seat_members

_OPERATOR = Caller(
    person=ASKER, place=Place(surface=Surface.TERMINAL, workspace=LOCAL_WORKSPACE, channel="eval")
)


@dataclass(frozen=True)
class LiveRun:
    settings: Settings
    """Its own, which keep it apart."""
    debater: Debater
    council: Council | None
    """None if members are convened for each question."""
    seats: Sequence[Seat]
    officer: str
    """The model of the moderator and the synthesizer."""
    rounds: int
    budget: float
    at_once: int

    async def examine(self, examiner: Examiner[Q, R], questions: Sequence[Q]) -> Results[Q, R]:
        """Runs the questions, and stops on Ctrl-C: a killed call would be charged at its most."""
        with progress_bar("Debating") as progress:

            async def show(done: int) -> None:
                progress(done, len(questions), str(await self.debater.spent()))

            running = asyncio.create_task(run_all(examiner, questions, self.at_once, show))
            try:
                with on_interrupt(running.cancel):
                    await asyncio.wait([running])
            finally:
                running.cancel()
                await asyncio.wait([running])
        if running.cancelled():
            raise CouncilError("INTERRUPTED")
        return running.result()

    def shortfall(self, results: Results[Q, R], asked: int) -> CouncilError | None:
        """Returns why some questions were left unscored, if any were."""
        if results.mishap is None:
            return None
        left = Reason.of("EVAL_INCOMPLETE.count", left=asked - len(results.trials), asked=asked)
        if results.mishap.cause is Cause.OVER_BUDGET:
            return CouncilError("OVER_BUDGET.eval", left=left, budget=self.budget)
        return CouncilError("EVAL_INCOMPLETE", left=left, reason=results.mishap.reason)


@asynccontextmanager
async def open_run(
    settings: Settings, request: Request, *, may_convene: bool = False
) -> AsyncIterator[LiveRun]:
    budget = settings.council_person_cap if request.budget is None else request.budget
    if not 0 < budget < math.inf:
        raise CouncilError("INVALID_USAGE.budget")
    if request.compare_checks and not settings.council_checks:
        raise CouncilError("INVALID_USAGE.checks_off")
    council, roles, officer = await _council(settings, request.council, may_convene)
    rounds, at_once = 2 if request.rounds is None else request.rounds, request.parallel or 1
    settings = _isolated(settings, request.folder, budget)
    async with open_installation(settings) as installation:
        seats = seat_members(council.members, roles, installation.models) if council else ()
        workspace = workspace_for(council, seats, officer, rounds)
        for role in roles:
            await installation.storage.workspace(workspace).roles.save(role, ASKER.id)
        debater = Debater(installation.app, workspace, council, rounds)
        yield LiveRun(settings, debater, council, seats, officer, rounds, budget, at_once)


async def _council(
    settings: Settings, named: str | None, may_convene: bool
) -> tuple[Council | None, Sequence[Role], str]:
    """Returns the council that is to debate, the custom roles, and its moderator's model."""
    here = settings.model_copy(update={"council_temporal_address": None})
    async with open_installation(here) as installation:
        context, council = installation.app.context(_OPERATOR), None
        if not (may_convene and (named or AUTO).lower() == AUTO):
            council = await context.find.council(named) if named else _panel()
            require_members(council)
        seats = await context.questions.seats(council) if council else ()
        if (officer := context.questions.moderator_model(seats)) is None:
            raise CouncilError("NO_MODEL")
        return council, await context.stores.roles.all(), officer


def _panel() -> Council:
    return Council(
        id="panel",
        name="Panel",
        topic="Evaluation",
        voting=Voting.CONFIDENCE,
        members=preset_members("panel"),
        creator=ASKER.id,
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
        "council_max_debates": 1000,  # `--parallel` says how many.
        "council_debate_cap": budget,
        "council_person_cap": budget,
        "council_server_cap": budget,
        "council_total_cap": 1e9,  # It would count what other set-ups spent in this folder.
    }
    return settings.model_copy(update=changes)
