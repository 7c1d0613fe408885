"""Who pays for a debate's calls: whoever caused them.

Whoever opens or reopens a debate pays for each of its steps once. A step that is run again, because
someone restarted the round or paused it, is paid for by them.
"""

from collections.abc import Sequence

from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate, Step
from council_core.domain.debate.user_actions import is_held
from council_core.domain.people import Payer, Person
from council_core.domain.usage import Usage


def who_pays(debate: Debate) -> Payer:
    """Returns who pays for the calls that the debate makes in this state."""
    repeater = debate.sitting.repeated_for.get(_step(debate))
    return debate.paid_by(repeater) if repeater else debate.payer


def steps_repeated(debate: Debate, event: ev.Event) -> dict[Step, Person]:
    """Returns the steps that an event is about to make the debate run again, and for whom."""
    match event:
        case ev.RoundWithdrawn(round=number, by=Person() as person):
            return {Step(number, closing=False): person, _step(debate): person}
        case ev.Paused(by=person) if has_calls_to_lose(debate):
            return {_step(debate): person}
    return {}


def has_calls_to_lose(debate: Debate) -> bool:
    """Whether a pause now would cancel calls, which would have to be made again."""
    idle = debate.awaits_answers or debate.restarting or is_held(debate)
    return debate.running and debate.sitting.started and not idle


def at_cost_of(person: Person | None, events: Sequence[ev.Event]) -> list[ev.Event]:
    """Returns the events with any restart charged to the person. With nobody, it is left out."""
    if person is None:
        return [each for each in events if not isinstance(each, ev.RoundWithdrawn)]
    return [
        each.model_copy(update={"by": person}) if isinstance(each, ev.RoundWithdrawn) else each
        for each in events
    ]


def likely_cost_of_a_round(debate: Debate) -> Usage:
    whole, rounds = debate.opened.estimate, 1 + debate.opened.debate_rounds
    return Usage(cost=whole.cost / rounds, unpriced_tokens=whole.unpriced_tokens // rounds)


def _step(debate: Debate) -> Step:
    if (current := debate.latest_attempt) is None:
        return Step(0, closing=False)
    return Step(current.number, closing=not (debate.restarting or current.thinking))
