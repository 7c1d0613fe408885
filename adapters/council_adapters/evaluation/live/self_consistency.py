"""The rival that a debate has to beat: one member, asked again and again for the same money."""

from council_adapters.evaluation.live.trials import OWN_FAILINGS, Attempt, Effort, Unscored
from council_core.background import together
from council_core.debate.formats.deliberation.turns import take_turn
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.stage_context import StageContext
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.usage import Usage
from council_core.ports.ledger import Payer, Scope
from council_core.ports.log import Fence
from council_core.ports.models import ModelFailed
from council_core.presentation.messages import explain
from council_core.services.engine import Engine
from council_core.text import new_id

MOST_SAMPLES = 100


async def sample(engine: Engine, debate: Debate, spent: Usage) -> tuple[list[Attempt], Effort]:
    """Repeat the first member's opening until that has cost about as much as `spent`.

    Cost is in dollars, or in tokens if some model's price is unknown or nothing.
    """
    blind = fold(debate.id, debate.entries[: debate.rounds[0].opened])
    run = StageContext(engine, blind, Fence("", blind.epoch))  # Taking a turn writes nothing.
    dossier = await PromptSources.gather(engine.knowledge, blind)
    payer = Payer(blind.payer.workspace, blind.payer.person, new_id())
    budget = await engine.meter.budget(payer)
    attempts: list[Attempt] = []

    async def attempt() -> None:
        try:
            turn = await take_turn(run, dossier, budget, blind.seats[0], None)
        except ModelFailed as failure:
            if failure.cause not in OWN_FAILINGS:
                raise Unscored(failure.cause, explain(failure.reason)) from None
            attempts.append(Attempt())
        else:
            attempts.append(Attempt(answer=turn.answer, confidence=turn.confidence))

    started, used, more = engine.clock.now(), Usage(), 1
    while more > 0:
        await together(attempt() for _ in range(more))
        used = (await engine.meter.totals(payer)).get(Scope.DEBATE, Usage())
        wanted = min(_affordable(spent, used, len(attempts)), MOST_SAMPLES)
        more = min(wanted - len(attempts), len(blind.seats))  # As many at once as debated.
    return attempts, Effort(usage=used, seconds=engine.clock.now() - started)


def _affordable(target: Usage, used: Usage, samples: int) -> int:
    if used.cost and not target.unpriced_tokens:
        return round(samples * target.cost / used.cost)
    return round(samples * target.tokens / used.tokens) if used.tokens else samples
