"""What a debate is likely to cost."""

from collections.abc import Sequence

from council_core.debate.prompting.task import MOST_FOR_SOURCES, room_in
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.usage import Usage
from council_core.ports.ledger import Scope
from council_core.ports.models import Models
from council_core.services.model_calls.charges import likely_tokens, priced

# Tokens, from the prompts' sizes and the lengths that they ask for.
_INSTRUCTIONS = 1200
_TURN_AS_READ = 150
_TURN, _REVIEW, _BALLOT, _BRIEF = 240, 260, 80, 900
_WORTH_SAYING = 0.25
"""By what share an estimate must have moved for the card to give the new one."""


def estimate(
    models: Models, members: Sequence[str], officer: str, *, rounds: int, source_tokens: int
) -> Usage:
    """Returns the likely usage of this many rounds with their reviews, a ballot and a brief.

    `members` are the members' models, and `source_tokens` the size of the question and evidence.
    """
    read = _INSTRUCTIONS + source_tokens + _TURN_AS_READ * len(members)
    calls = [(model, _TURN) for model in members] * rounds + [(officer, _REVIEW)] * rounds
    calls += [*((model, _BALLOT) for model in members), (officer, _BRIEF)]
    return sum((priced(models.profile(model), read, written) for model, written in calls), Usage())


def still_to_spend(debate: Debate, speakers: Speakers, rounds: int) -> Usage:
    """Returns the likely usage of this many more rounds and the close, with today's sources."""
    if (officer := debate.opened.moderator_model) is None:
        return Usage()
    models = speakers.engine.models
    profile = models.profile(officer)
    sources = speakers.sources.select(min(room_in(profile) // 2, MOST_FOR_SOURCES), profile)
    members = [debate.seat(member).model or officer for member in debate.present]
    return estimate(
        models, members, officer, rounds=rounds, source_tokens=likely_tokens(sources.text)
    )


async def revise_estimate(ctx: StageContext, speakers: Speakers) -> None:
    """Logs a new estimate as a round begins, if its evidence or its depth has moved the old one."""
    debate, current = ctx.debate, ctx.debate.latest_round
    as_asked = len(debate.attempts) == 1 and not (debate.admitted or speakers.sources.passages)
    if debate.demonstration or current.turns or as_asked:
        return
    rounds = 1 if current.challenge else debate.sitting.final_round - current.number + 1
    spent = (await ctx.engine.meter.totals(debate.payer)).get(Scope.DEBATE, Usage())
    expected = spent + still_to_spend(debate, speakers, rounds)
    stated = (debate.estimate or debate.opened.estimate).tokens
    if abs(expected.tokens - stated) > _WORTH_SAYING * stated:
        await ctx.append(ev.Estimated(usage=expected))
