"""Turning a question into a decision context, and into a council when there is none."""

import contextlib

from council_core.calls.forms import Form
from council_core.calls.meter import Budget
from council_core.councils.library import roles
from council_core.councils.roles import BaseRole
from council_core.councils.seating import seat_members
from council_core.debate import events as ev
from council_core.debate.answers import NEW_ROLE, ConveneAnswer, FrameAnswer
from council_core.debate.dossier import Dossier
from council_core.debate.options import distinct, options_in
from council_core.debate.parts import DecisionContext
from council_core.debate.prompts import bullets, prompt
from council_core.debate.recruiting import MOST, recruit
from council_core.debate.run import Run
from council_core.debate.screening import HINT, may_be_nonsense
from council_core.debate.templates import tie_breaker
from council_core.ports.models import ModelFailed

MOST_CUSTOM_ROLES = 30


async def frame(run: Run, dossier: Dossier, budget: Budget) -> None:
    """Runs beside the openings, which do not wait for it."""
    answer = None
    with contextlib.suppress(ModelFailed):
        answer = await run.moderate(dossier, budget, prompt("moderator.frame"), Form(FrameAnswer))
    await run.append(ev.Framed(context=_context(run, answer)))


async def convene(run: Run) -> None:
    engine, opened = run.engine, run.debate.opened
    custom = await engine.storage.workspace(opened.place.workspace).roles.all()
    known = [*roles().values(), *custom[:MOST_CUSTOM_ROLES]]
    catalogue = bullets(*(f"{role.key}: {role.focus}" for role in known))
    task = f"{prompt('moderator.frame')}\n{prompt('moderator.convene', roles=catalogue)}"
    keys = [*(role.key for role in known), NEW_ROLE]
    form = Form(ConveneAnswer, {"roles": keys, "bases": list(BaseRole)})

    answer = None
    with contextlib.suppress(ModelFailed):
        dossier = await Dossier.gather(engine.knowledge, run.debate)
        answer = await run.moderate(dossier, await run.budget(), task, form)
    if answer and answer.kind == "nonsense" and may_be_nonsense(opened.question):
        await run.append(ev.Failed(reason=HINT))
        return
    members, invented = recruit(opened.question, answer.members if answer else (), custom)
    seats = seat_members(members, [*custom, *invented], engine.models)
    if run.debate.demonstration and len(seats) < MOST:
        seats = seat_members([*members, *tie_breaker(seats)], custom, engine.models)
    await run.append(ev.Framed(context=_context(run, answer), convened=seats))


def _context(run: Run, answer: FrameAnswer | None) -> DecisionContext:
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
