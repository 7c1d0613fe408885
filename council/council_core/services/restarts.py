"""Changing a debate in a way that makes it run a round again, at the cost of whoever does so."""

from collections.abc import Callable, Sequence

from council_core.domain.debate.events import Event
from council_core.domain.debate.paying import at_cost_of, likely_cost_of_a_round
from council_core.domain.debate.state import Debate
from council_core.domain.people import Person
from council_core.reasons import Reason
from council_core.services.engine import Engine


async def amend_at_cost_of(
    engine: Engine, person: Person, debate_id: str, rule: Callable[[Debate], Sequence[Event]]
) -> Debate:
    """Stores what a rule decides, and charges any restart to this person.

    If they cannot pay for one, the round stands, and their change waits for the next.
    """
    debate = await engine.journal.load(debate_id)
    payer = None if await why_unaffordable(engine, debate, person) else person
    return await engine.journal.amend(debate_id, lambda now: at_cost_of(payer, rule(now)))


async def why_unaffordable(engine: Engine, debate: Debate, person: Person) -> Reason | None:
    """Returns why a person cannot pay for a round of someone else's debate, if they cannot."""
    if debate.demonstration or person.id == debate.payer.person.id:
        return None
    budget = await engine.meter.budget(debate.paid_by(person))
    scope = await engine.meter.cap_reached(budget, likely_cost_of_a_round(debate))
    return Reason.of("OVER_BUDGET.round", cap=budget.describe(scope)) if scope else None
