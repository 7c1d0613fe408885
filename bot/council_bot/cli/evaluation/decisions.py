"""`council eval` on open decisions."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from council_adapters.documents.reader import DocumentReader
from council_adapters.evaluation.decisions import report
from council_adapters.evaluation.decisions.case_files import chosen, read_cases
from council_adapters.evaluation.decisions.contest import Contest
from council_adapters.evaluation.decisions.material import Material
from council_adapters.evaluation.decisions.replies import Model
from council_adapters.terminal.output import say_file, warn
from council_bot.cli.evaluation.live_run import LiveRun, open_run
from council_bot.cli.evaluation.request import Request
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.app import App
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message


async def judge_decisions(settings: Settings, request: Request) -> None:
    cases = read_cases(request.file)
    cases = (cases if request.cases is None else chosen(cases, request.cases))[: request.limit]
    if stray := request.first_given("fit", "decide"):
        raise CouncilError("INVALID_USAGE.not_for_decisions", option=stray)
    if not (judge := (request.judge or "").strip()):
        raise CouncilError("INVALID_USAGE.no_judge")
    reader = DocumentReader(fetch_links=False)
    materials = [await Material.load(case, request.file.parent, reader) for case in cases]

    async with (
        open_run(settings, request, may_convene=True) as run,
        _app_for(judge, request.judge_api_base, run) as judges_app,
    ):
        debater = run.debater
        single = Model(run.officer, debater.app, debater.payer)
        judging = Model(judge, judges_app, debater.payer)
        contest = Contest(debater, single, judging, request.compare_checks, request.folder)
        warn(message("EVAL.starting", count=len(cases), budget=run.budget))
        results = await run.examine(contest, materials)

    shortfall = run.shortfall(results, len(cases))
    if played := [(material.case, outcome) for material, outcome in results.trials]:
        notes = [
            message("EVAL.council", name=run.council.name, rounds=run.rounds)
            if run.council
            else message("EVAL.convened", rounds=run.rounds),
            message("EVAL.models", single=run.officer, judge=judge),
        ]
        scores = report.build_report(played, [*notes, explain(shortfall)] if shortfall else notes)
        say_file(report.markdown(scores))
        path = report.save(scores, played, request.folder)
        warn(message("EVAL.saved", path=str(path), folder=str(request.folder / "cases")))
    if shortfall:
        raise shortfall


@asynccontextmanager
async def _app_for(judge: str, address: str | None, run: LiveRun) -> AsyncIterator[App]:
    """Yields an app that reaches the judge. At an address of its own, it gets none of our keys."""
    if address is None:
        yield run.debater.app
        return
    if not address.startswith(("http://", "https://")):
        raise CouncilError("INVALID_USAGE.judge_address")
    changes = {
        "council_model": judge,
        "council_api_base": address,
        "council_api_key": run.settings.council_judge_api_key,
    }
    async with open_installation(run.settings.model_copy(update=changes), environ={}) as second:
        yield second.app
