"""Turning a question into a decision context, and into a council when there is none."""

import contextlib

from council_core.debate.formats.deliberation.answers import NEW_ROLE, ConveneAnswer, FrameAnswer
from council_core.debate.formats.deliberation.recruiting import MOST, recruit
from council_core.debate.prompting.prompts import bullets, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.stage_context import StageContext
from council_core.debate.templates import tie_breaker
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import distinct, options_in
from council_core.domain.debate.screening import may_be_nonsense
from council_core.domain.debate.values import DecisionContext
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import Form
from council_core.services.seating import seat_members

MOST_CUSTOM_ROLES = 30


async def frame(run: StageContext, dossier: PromptSources, budget: Budget) -> None:
    """Runs beside the openings, which do not wait for it."""
    answer = None
    with contextlib.suppress(ModelFailed):
        answer = await run.moderate(dossier, budget, prompt("moderator.frame"), Form(FrameAnswer))
    await run.append(ev.Framed(context=_context(run, answer)))


async def convene(run: StageContext) -> None:
    engine, opened = run.engine, run.debate.opened
    custom = await engine.storage.workspace(opened.place.workspace).roles.all()
    known = [*roles().values(), *custom[:MOST_CUSTOM_ROLES]]
    catalogue = bullets(*(f"{role.key}: {role.focus}" for role in known))
    task = f"{prompt('moderator.frame')}\n{prompt('moderator.convene', roles=catalogue)}"
    keys = [*(role.key for role in known), NEW_ROLE]
    form = Form(ConveneAnswer, {"roles": keys, "bases": list(BaseRole)})

    answer = None
    with contextlib.suppress(ModelFailed):
        dossier = await PromptSources.gather(engine.knowledge, run.debate)
        answer = await run.moderate(dossier, await run.budget(), task, form)
    if answer and answer.kind == "nonsense" and may_be_nonsense(opened.question):
        await run.append(ev.Failed(reason=Reason.of("NOT_A_QUESTION")))
        return
    members, invented = recruit(opened.question, answer.members if answer else (), custom)
    seats = seat_members(members, [*custom, *invented], engine.models)
    if run.debate.demonstration and len(seats) < MOST:
        seats = seat_members([*members, *tie_breaker(seats)], custom, engine.models)
    await run.append(ev.Framed(context=_context(run, answer), convened=seats))


def _context(run: StageContext, answer: FrameAnswer | None) -> DecisionContext:
    if answer is None:
        # With a model, the members' own answers make better options than a guess would.
        guessed = options_in(run.debate.opened.question) if run.debate.demonstration else ()
        return DecisionContext(options=guessed)
    factual = answer.kind == "factual"
    return DecisionContext(
        factual=factual,
        framing=answer.framing,
        # Suggested answers to a factual question would anchor the blind openings.
        options=() if factual else distinct(answer.options)[:4],
        constraints=answer.constraints[:4],
        criteria=distinct(answer.criteria)[:4],
        stakes=answer.stakes,
        unknowns=tuple(filter(None, answer.unknowns))[:3],
    )
