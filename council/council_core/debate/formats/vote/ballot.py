"""Asking each member for its vote."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, conclusion, identity
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.task import Task
from council_core.debate.role_templates import CONFIDENCE, VOTES, role_says
from council_core.debate.speakers import Speakers
from council_core.domain.councils.council import CastVote, Seat
from council_core.domain.councils.tally import APPROVE, REJECT, Vote
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.ports.ledger import Payer
from council_core.ports.models import Message, ModelFailed
from council_core.services.engine import Engine
from council_core.services.model_calls.caller import Call
from council_core.services.model_calls.output_schema import (
    Answer,
    Confidence,
    Form,
    Line,
    Text,
    offered,
    within,
)
from council_core.text import inline, one_line, paragraphs


class VoteAnswer(Answer):
    purpose, max_tokens = "vote", 300

    reason: Line = ""
    vote: Annotated[Text, offered("votes"), within("votes")]
    confidence: Confidence


async def poll_members(
    engine: Engine,
    payer: Payer,
    seats: Sequence[Seat],
    proposal: str,
    topic: str,
    remembered: Debate | None,
) -> list[CastVote | tuple[Seat, ModelFailed]]:
    budget = await engine.meter.budget(payer)
    sources = await PromptSources.gather(engine.knowledge, remembered) if remembered else None
    asked = prompt("aside.vote", proposal=fenced("proposal", proposal), topic=one_line(topic))
    form = Form(VoteAnswer, {"votes": [APPROVE, REJECT, ABSTAIN]})

    async def vote(seat: Seat) -> CastVote | tuple[Seat, ModelFailed]:
        masks = Anonymizer(remembered, seat.id) if remembered else None
        answer, model = _template(seat), None
        try:
            if sources and masks:
                debate = sources.debate
                sat = masks if seat.id in masks.alias else None
                text = paragraphs(conclusion(debate, masks), identity(seat, sat), asked)
                task = Task(form, text, lambda: answer, Digest(debate, masks, debate.rounds))
                speakers = Speakers(
                    engine, replace(sources, preface=prompt("aside.remembered")), budget
                )
                response = await speakers.on(seat.model).answer(task)
                answer, model = response.answer, response.model
            elif seat.model:
                text = paragraphs(identity(seat), asked)
                messages = [Message("system", prompt("shared.system")), Message("user", text)]
                got = await engine.caller.ask(Call(budget, seat.model, messages, form))
                answer, model = got.answer, got.model
        except ModelFailed as failure:
            return seat, failure
        choice = None if answer.vote == ABSTAIN else answer.vote
        cast = Vote(
            voter=seat.id,
            choice=choice,
            weight=seat.weight,
            confidence=answer.confidence,
            model=model,
        )
        return CastVote(
            seat=seat, vote=cast, reason=masks.reveal(answer.reason) if masks else answer.reason
        )

    return await asyncio.gather(*map(vote, seats))


def _template(seat: Seat) -> VoteAnswer:
    angle = prompt("templates.angle", perspective=inline(seat.perspective, 120))
    reason, vote = f"{role_says(seat, 'vote')} {angle}", VOTES[seat.role.base] or ABSTAIN
    return VoteAnswer.model_construct(reason=reason, vote=vote, confidence=CONFIDENCE)
