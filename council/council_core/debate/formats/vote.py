"""The vote: every member approves or rejects a proposal, with a reason, and that is counted."""

from dataclasses import replace
from typing import Annotated

from council_core.background import together
from council_core.debate.absences import absence, too_few
from council_core.debate.formats.deliberation.answers import LanguageCode
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, conclusion, identity
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.task import Task
from council_core.debate.role_templates import CONFIDENCE, VOTES, role_says
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import Stage, StageContext
from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import APPROVE, REJECT, Vote, decide
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Ballot
from council_core.ports.log import DebateNotFound
from council_core.ports.models import ModelFailed
from council_core.ports.wording import Wording
from council_core.reasons import Reason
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
    language: LanguageCode = ""


def next_stage(debate: Debate) -> Stage:
    if debate.sitting.poll is None:
        return _open
    return _poll_members if debate.poll.thinking else _count


async def _open(ctx: StageContext) -> None:
    # Someone is waiting on the command, so a vote does not join the queue.
    await ctx.append(ev.Started(), ev.BallotOpened())


async def _poll_members(ctx: StageContext) -> None:
    vote, speakers = ctx.debate, await ctx.speakers()
    if vote.opened.draws_on:
        try:
            remembered = await ctx.engine.journal.load(vote.opened.draws_on)
        except DebateNotFound:  # It was erased just as this vote opened.
            await ctx.append(ev.Stopped(by=None, reason=Reason.of("ERASED")))
            return
        sources = await PromptSources.gather(ctx.engine, remembered)
        ctx.shown.append(sources)
        speakers = replace(speakers, sources=replace(sources, preface=prompt("vote.remembered")))

    async def cast(seat: Seat) -> None:
        try:
            await ctx.append(await _ask(vote, speakers, seat))
        except ModelFailed as failure:
            await ctx.append(absence(seat.id, failure))

    await together(cast(vote.seat(member)) for member in vote.poll.thinking)


async def _ask(vote: Debate, speakers: Speakers, seat: Seat) -> ev.BallotCast:
    """Returns a member's ballot. Its sources are the debate that it remembers, or else the vote."""
    shown = speakers.sources.debate
    anonymizer = Anonymizer(shown, seat.id)
    proposal = (
        prompt("vote.asked_above") if shown is vote else fenced("proposal", vote.opened.question)
    )
    instructions = paragraphs(
        conclusion(shown, anonymizer),
        identity(seat, anonymizer if shown.rounds and seat.id in anonymizer.alias else None),
        prompt("vote.ballot", proposal=proposal, topic=one_line(vote.opened.topic)),
    )
    task = Task(
        Form(VoteAnswer, {"votes": [APPROVE, REJECT, ABSTAIN]}),
        instructions,
        template=lambda: _template(speakers.engine.wording, seat),
        history=Digest(shown, anonymizer, shown.rounds),
        repeated=True,
    )
    response = await speakers.on(seat.model).answer(task)
    answer = response.answer
    cast = Vote(
        voter=seat.id,
        choice=None if answer.vote == ABSTAIN else answer.vote,
        weight=seat.weight,
        confidence=answer.confidence,
        model=response.model,
    )
    ballot = Ballot(vote=cast, reason=anonymizer.reveal(answer.reason))
    return ev.BallotCast(ballot=ballot, language=answer.language)


def _template(wording: Wording, seat: Seat) -> VoteAnswer:
    angle = wording.message("TEMPLATE.angle", perspective=inline(seat.perspective, 120))
    reason, vote = f"{role_says(wording, seat, 'vote')} {angle}", VOTES[seat.role.base] or ABSTAIN
    return VoteAnswer.model_construct(reason=reason, vote=vote, confidence=CONFIDENCE)


async def _count(ctx: StageContext) -> None:
    vote, poll = ctx.debate, ctx.debate.poll
    if len(poll.ballots) < vote.quorum:
        await ctx.append(too_few(vote, len(poll.ballots), poll.absent.values()))
        return
    decision = decide([each.vote for each in poll.cast], vote.opened.voting, await ctx.record())
    await ctx.append(ev.VoteDecided(outcome=decision.outcome, margin=decision.margin))
