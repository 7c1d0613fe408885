"""What members are asked outside a debate's course: a vote on a proposal, or one question."""

import asyncio
from collections.abc import Sequence

from council_core.debate import templates
from council_core.debate.formats.deliberation.answers import ReplyAnswer, VoteAnswer
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import digest, identity
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.domain.councils.council import CastVote, Seat
from council_core.domain.councils.tally import APPROVE, REJECT, Vote
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError
from council_core.ports.ledger import Payer
from council_core.ports.models import Message, ModelFailed
from council_core.presentation.messages import explain
from council_core.services.engine import Engine
from council_core.services.model_calls.caller import Call
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import Form
from council_core.text import one_line, paragraphs


async def poll_members(
    engine: Engine,
    payer: Payer,
    seats: Sequence[Seat],
    proposal: str,
    topic: str,
    remembered: Debate | None,
) -> list[CastVote]:
    budget = await engine.meter.budget(payer)
    dossier = await PromptSources.gather(engine.knowledge, remembered) if remembered else None
    task = prompt("aside.vote", proposal=fenced("proposal", proposal), topic=one_line(topic))
    return await asyncio.gather(*(_vote(engine, budget, seat, task, dossier) for seat in seats))


async def question_member(
    engine: Engine, payer: Payer, debate: Debate, seat: Seat, question: str
) -> str:
    if seat.model is None:
        return templates.reply(seat, question)
    masks = Anonymizer(debate, seat.id)
    task = paragraphs(
        _course(debate, masks),
        identity(seat, masks),
        prompt("aside.reply", question=fenced("question", question)),
    )
    dossier = await PromptSources.gather(engine.knowledge, debate)
    messages = dossier.select(engine.models.profile(seat.model), task).messages(task)
    call = Call(await engine.meter.budget(payer), seat.model, messages, Form(ReplyAnswer))
    try:
        return masks.reveal((await engine.caller.ask(call)).answer.reply)
    except ModelFailed as failure:
        raise CouncilError("MEMBER_ABSENT", name=seat.name, reason=failure.reason) from None


async def _vote(
    engine: Engine, budget: Budget, seat: Seat, task: str, dossier: PromptSources | None
) -> CastVote:
    if seat.model is None:
        return CastVote(seat=seat, vote=templates.vote(seat), reason=templates.vote_reason(seat))
    masks = Anonymizer(dossier.debate, seat.id) if dossier else None
    if dossier and masks:
        sat = masks if seat.id in masks.alias else None
        task = paragraphs(_course(dossier.debate, masks), identity(seat, sat), task)
        selection = dossier.select(engine.models.profile(seat.model), task)
        messages = selection.messages(task, preface=prompt("aside.remembered"))
    else:
        text = paragraphs(identity(seat), task)
        messages = [Message("system", prompt("shared.system")), Message("user", text)]
    form = Form(VoteAnswer, {"votes": [APPROVE, REJECT, ABSTAIN]})
    try:
        reply = await engine.caller.ask(Call(budget, seat.model, messages, form))
    except ModelFailed as failure:
        return CastVote(seat=seat, vote=None, reason=explain(failure.reason))
    answer = reply.answer
    vote = Vote(
        voter=seat.id,
        choice=None if answer.vote == ABSTAIN else answer.vote,
        weight=seat.weight,
        confidence=answer.confidence,
        model=reply.model,
    )
    reason = masks.reveal(answer.reason) if masks else answer.reason
    return CastVote(seat=seat, vote=vote, reason=reason)


def _course(debate: Debate, masks: Anonymizer) -> str:
    ending = None
    if brief := debate.brief:
        ending = prompt("aside.concluded", verdict=brief.verdict, summary=masks.hide(brief.summary))
    return paragraphs(digest(debate, masks, debate.rounds), ending)
