"""Turning a question into a decision context, and into a council when there is none."""

import contextlib
from collections.abc import Callable

from council_core.debate.checking import checks_asked, offering_checks
from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import NEW, ConveneAnswer, FrameAnswer
from council_core.debate.formats.deliberation.positions import options_named
from council_core.debate.formats.deliberation.recruiting import recruit
from council_core.debate.formats.deliberation.stages import waiting
from council_core.debate.prompting.prompts import bullets, prompt
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate import events as ev
from council_core.domain.debate.screening import may_be_nonsense
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import DecisionContext
from council_core.language import speaking
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.services.model_calls.output_schema import Form
from council_core.services.seating import seat_members

MOST_CUSTOM_ROLES = 30


async def frame(ctx: StageContext, speakers: Speakers, openings_shown: Callable[[], bool]) -> bool:
    """Has the moderator frame the question, beside the openings. Returns whether they may go on."""
    debate, answer = ctx.debate, FrameAnswer()
    form = Form(FrameAnswer, omit=_unasked(debate))
    task = Task(form, _instructions(debate), lambda: templates.frame(ctx.engine.wording, debate))
    task = await offering_checks(speakers, task, prompt("checks.framing"))
    with contextlib.suppress(ModelFailed):
        answer = (await speakers.on(debate.opened.moderator_model).answer(task)).answer
    context = _context(answer)
    if answer.too_vague and context.unknowns and not openings_shown():
        await waiting.ask(ctx, context)
        return False
    await ctx.append(ev.Framed(context=context), *(checks := checks_asked(answer)))
    return not checks


async def frame_again(ctx: StageContext) -> None:
    """Frames the question after a wait. The openings follow it, as they need its assumptions."""
    await frame(ctx, await ctx.speakers(), openings_shown=lambda: False)


async def convene(ctx: StageContext) -> None:
    """Has the moderator frame the question and pick members for it."""
    engine, opened = ctx.engine, ctx.debate.opened
    custom = await engine.storage.workspace(opened.place.workspace).roles.all()
    known = [*roles().values(), *custom[:MOST_CUSTOM_ROLES]]
    catalogue = bullets(*(f"{role.key}: {role.focus}" for role in known))
    text = f"{_instructions(ctx.debate)}\n{prompt('moderator.convene', roles=catalogue)}"
    keys = [*(role.key for role in known), NEW]
    form = Form(ConveneAnswer, {"roles": keys, "bases": list(BaseRole)}, _unasked(ctx.debate))
    task = Task(form, text, lambda: templates.convene(engine.wording, ctx.debate))

    speakers, answer = await ctx.speakers(), ConveneAnswer()
    task = await offering_checks(speakers, task, prompt("checks.framing"))
    with contextlib.suppress(ModelFailed):
        answer = (await speakers.on(opened.moderator_model).answer(task)).answer
    if answer.kind == "nonsense" and may_be_nonsense(opened.question):
        await ctx.append(ev.Failed(reason=Reason.of("NOT_A_QUESTION")))
        return
    context = _context(answer)
    if answer.too_vague and context.unknowns and waiting.may_ask(await ctx.reread()):
        # The council is chosen afterwards, to fit the answers.
        await waiting.ask(ctx, context)
        return
    with speaking(context.language):
        members, invented = recruit(engine.wording, opened.question, answer.members, custom)
    seats = seat_members(members, [*custom, *invented], engine.models)
    await ctx.append(ev.Framed(context=context, convened=seats), *checks_asked(answer))


def _instructions(debate: Debate) -> str:
    vagueness = f"{prompt('moderator.too_vague')}\n" if waiting.may_ask(debate) else ""
    gaps = prompt("moderator.unknowns")
    if debate.wait:
        asked = "\n".join(f"  - {question}" for question in debate.wait.questions)
        gaps = prompt("moderator.assumptions", questions=asked)
    return prompt("moderator.frame", vagueness=vagueness, gaps=gaps)


def _unasked(debate: Debate) -> list[str]:
    """Returns the fields that the framing goes without."""
    gaps = "unknowns" if debate.wait else "assumptions"
    return [gaps] if waiting.may_ask(debate) else [gaps, "too_vague"]


def _context(answer: FrameAnswer) -> DecisionContext:
    factual = answer.kind == "factual"
    return DecisionContext(
        factual=factual,
        framing=answer.framing,
        # Suggested answers to a factual question would anchor the blind openings.
        options=() if factual else options_named(answer.options[:4]),
        constraints=answer.constraints[:4],
        criteria=tuple(dict.fromkeys(answer.criteria))[:4],
        stakes=answer.stakes,
        unknowns=tuple(filter(None, answer.unknowns))[:3],
        assumptions=answer.assumptions[:3],
        language=answer.language,
    )
