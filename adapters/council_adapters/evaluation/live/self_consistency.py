"""The rival that a debate has to beat: one member, asked again and again for the same money."""

from council_adapters.evaluation.live.trials import OWN_FAILINGS, Attempt, Effort, Unscored
from council_core.app import App
from council_core.background import together
from council_core.domain.debate.state import Debate
from council_core.domain.people import Payer
from council_core.domain.usage import Usage
from council_core.ports.ledger import Scope
from council_core.ports.models import ModelFailed
from council_core.text import new_id

MOST_SAMPLES = 100


async def sample(app: App, debate: Debate, spent: Usage) -> tuple[list[Attempt], Effort]:
    """Repeat the first member's opening until that has cost about as much as `spent`.

    Cost is in dollars, or in tokens if some model's price is unknown or nothing.
    """
    payer = Payer(debate.payer.workspace, debate.payer.person, new_id())
    stores = app.workspace(payer.workspace)
    attempts: list[Attempt] = []

    async def attempt() -> None:
        try:
            turn = await app.repeat_opening(debate, payer)
        except ModelFailed as failure:
            if failure.cause not in OWN_FAILINGS:
                raise Unscored(failure.cause, failure.reason) from None
            attempts.append(Attempt())
        else:
            attempts.append(Attempt(answer=turn.answer, confidence=turn.confidence))

    started, used, more = app.clock.monotonic(), Usage(), 1
    while more > 0:
        await together(attempt() for _ in range(more))
        used = (await stores.spent(payer.person, payer.debate)).get(Scope.DEBATE, Usage())
        wanted = min(_affordable(spent, used, len(attempts)), MOST_SAMPLES)
        more = min(wanted - len(attempts), len(debate.seats))  # As many at once as debated.
    return attempts, Effort(usage=used, seconds=app.clock.monotonic() - started)


def _affordable(target: Usage, used: Usage, samples: int) -> int:
    if used.cost and not target.unpriced_tokens:
        return round(samples * target.cost / used.cost)
    return round(samples * target.tokens / used.tokens) if used.tokens else samples
