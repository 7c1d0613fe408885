"""`council eval`: tells what a file holds, and evaluates known or recorded answers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from council_adapters.evaluation.decisions.case_files import SHIPPED, holds_cases
from council_adapters.evaluation.files import read_text
from council_adapters.evaluation.live import marking
from council_adapters.evaluation.live.questions import holds_questions, read_questions
from council_adapters.evaluation.live.quiz import Quiz
from council_adapters.evaluation.recorded.answers import read_recorded
from council_adapters.evaluation.recorded.held_out import evaluate_recorded
from council_adapters.evaluation.recorded.predictions import decide_recorded
from council_adapters.evaluation.report import Report
from council_adapters.evaluation.report_files import (
    markdown,
    write_answers,
    write_report,
)
from council_adapters.minimiser import minimise
from council_adapters.terminal.output import say_file, warn
from council_adapters.terminal.progress import progress_bar
from council_bot.cli.evaluation.decisions import judge_decisions
from council_bot.cli.evaluation.live_run import open_run
from council_bot.cli.evaluation.request import Request
from council_bot.settings import Settings
from council_core.domain.councils.track_record import Case
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.services.track_records import fit_operators_record
from council_storage.storage import open_storage

_LIVE_ONLY = ("council", "rounds", "limit", "budget", "parallel", "compare_checks")
_DECISIONS_ONLY = ("cases", "judge", "judge_api_base")


async def evaluate(settings: Settings, request: Request) -> None:
    """Runs an evaluation. Results go to standard output, and all else to standard error."""
    if request.file == Path(SHIPPED.stem) and not request.file.is_file():
        request = replace(request, file=SHIPPED)
    if guess := read_text(request.file).guess:
        warn(message("ENCODING_GUESSED.of", name=request.file.name, encoding=guess))
    if holds_cases(request.file):
        await judge_decisions(settings, request)
    elif stray := request.first_given(*_DECISIONS_ONLY):
        raise CouncilError("INVALID_USAGE.only_decisions", option=stray)
    elif holds_questions(request.file):
        await _live(settings, request)
    else:
        await _recorded(settings, request)


async def _recorded(settings: Settings, request: Request) -> None:
    recorded = read_recorded(request.file)
    if stray := request.first_given(*_LIVE_ONLY):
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
    async with open_run(settings, request) as run:
        council = run.council
        assert council
        warn(
            message("SUMMARY.asking", council=council.name, count=len(questions), budget=run.budget)
        )
        results = await run.examine(Quiz(run.debater, request.compare_checks), questions)

    shortfall = run.shortfall(results, len(questions))
    if results.trials:
        setup = f"Council: {council.name}, by {council.voting} voting, with --rounds {run.rounds}."
        notes = [setup, explain(shortfall)] if shortfall else [setup]
        write_answers(marking.answers(results.trials), request.folder)
        _publish(marking.live_report(results.trials, run.seats, notes), request.folder)
        if request.fit:
            await _store_record(settings, marking.cases(results.trials))
    if shortfall:
        raise shortfall


async def _store_record(settings: Settings, cases: Sequence[Case]) -> None:
    storage = await open_storage(settings.database_url)
    try:
        record = await fit_operators_record(storage, cases, minimise)
    finally:
        await storage.close()
    warn(
        message(
            "SUMMARY.record_stored",
            models=message("SUMMARY.models", count=len(record.models)),
            outcomes=message("SUMMARY.outcomes", count=record.outcomes),
        )
    )


def _publish(report: Report, folder: Path) -> None:
    say_file(markdown(report))
    warn(f"Saved as {write_report(report, folder)}")
