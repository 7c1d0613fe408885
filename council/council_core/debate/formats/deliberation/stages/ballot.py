"""The sealed ballot, and its count."""

from council_core.background import together
from council_core.debate.absences import absence, too_few
from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import NOBODY, BallotAnswer
from council_core.debate.formats.deliberation.positions import ballot_choices
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, identity, option_list, point_of
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.councils.council import Seat
from council_core.domain.councils.roles import BaseRole
from council_core.domain.councils.tally import Vote, count
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Ballot
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed
from council_core.services.model_calls.output_schema import Form
from council_core.text import paragraphs


async def open_ballot(ctx: StageContext) -> None:
    await ctx.append(ev.BallotOpened())


async def vote(ctx: StageContext) -> None:
    debate, speakers = ctx.debate, await ctx.speakers()

    async def cast(member: str) -> None:
        try:
            ballot = await _ask(debate, speakers, debate.seat(member))
        except ModelFailed as failure:
            if failure.cause is not Cause.OVER_BUDGET or member not in debate.latest_turns:
                await ctx.append(absence(member, failure))
                return
            ballot = _carried(debate, debate.seat(member))
        await ctx.append(ev.BallotCast(ballot=ballot))

    await together(cast(member) for member in debate.poll.thinking)


async def count_votes(ctx: StageContext) -> None:
    debate, poll = ctx.debate, ctx.debate.poll
    if len(poll.ballots) < debate.quorum:
        await ctx.append(too_few(debate, len(poll.ballots), poll.absent.values()))
        return
    votes = [ballot.vote for ballot in poll.cast]
    await ctx.append(ev.Tallied(tally=count(votes, debate.opened.voting, await ctx.record())))


async def _ask(debate: Debate, speakers: Speakers, seat: Seat) -> Ballot:
    anonymizer = Anonymizer(debate, seat.id)
    critic = seat.role.base is BaseRole.CRITIC
    asked = prompt("closing.ballot", options=option_list(debate.options))
    asked += f"\n{prompt('closing.named_error')}" if critic else ""
    options = ballot_choices(debate)
    choices = {"options": [*options, ABSTAIN], "members": [NOBODY, *anonymizer.tags(but=seat.id)]}
    task = Task(
        Form(BallotAnswer, choices, omit=() if critic else ("error_in", "error")),
        paragraphs(identity(seat, anonymizer), asked),
        template=lambda: templates.ballot(speakers.engine.wording, debate, seat),
        history=Digest(debate, anonymizer, debate.rounds),
        repeated=True,
        every_choice={"members": [NOBODY, *anonymizer.tags()]},
    )
    reply = await speakers.on(seat.model).answer(task)

    answer = reply.answer
    blamed = next(iter(anonymizer.members([answer.error_in])), None)
    names_error = bool(answer.error) and blamed != seat.id and blamed in debate.latest_turns
    return Ballot(
        vote=Vote(
            voter=seat.id,
            choice=None if answer.choice == ABSTAIN else options[answer.choice].id,
            weight=seat.weight,
            confidence=answer.confidence,
            names_error=names_error,
            model=reply.model,
        ),
        reason=anonymizer.reveal(answer.reason),
        error=anonymizer.reveal(answer.error) if names_error else "",
        error_by=blamed if names_error else None,
    )


def _carried(debate: Debate, seat: Seat) -> Ballot:
    turn = debate.latest_turns[seat.id]
    vote = Vote(
        voter=seat.id,
        choice=debate.review.positions.get(seat.id) if debate.review else None,
        weight=seat.weight,
        confidence=turn.confidence,
        model=turn.model,
    )
    return Ballot(vote=vote, reason=point_of(turn), carried=True)
