"""The quick answer: up to three members give their openings, blind, and one call sums them up."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator

from council_core.background import together
from council_core.debate.absences import absence, too_few
from council_core.debate.formats.deliberation.answers import NOBODY, LanguageCode, MemberTag
from council_core.debate.formats.deliberation.positions import takes_a_side
from council_core.debate.formats.deliberation.sides import SCEPTICS
from council_core.debate.formats.deliberation.stages.recall import recall
from council_core.debate.formats.deliberation.turns import take_turn
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest
from council_core.debate.prompting.discussion import read_in_part
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import Stage, StageContext
from council_core.domain.councils.council import Member, Seat
from council_core.domain.councils.library import fit_roles
from council_core.domain.councils.track_record import TrackRecord
from council_core.domain.debate import events as ev
from council_core.domain.debate.results.quick_answer import Dissent, PastDecision, QuickAnswer
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.usage import Usage
from council_core.language import speaking
from council_core.ports.ledger import Scope
from council_core.ports.models import ModelFailed
from council_core.ports.wording import Wording
from council_core.reasons import Reason
from council_core.services.model_calls.output_schema import (
    Answer,
    Form,
    Label,
    Line,
    Paragraph,
    Text,
    at_most,
    filled,
    offered,
)
from council_core.services.signals import SYNTHESIZER
from council_core.text import clip, escape, gist, paragraphs

MOST_MEMBERS = 3
ADVICE, HISTORY = "an answer", "an earlier decision"


class MemberDissent(Answer):
    member: MemberTag
    why: Line


class SummingUp(Answer):
    purpose, max_tokens = "quick", 600

    asks: Annotated[Text, offered("asks")] = ADVICE
    decision: Annotated[Text, offered("decisions")] = NOBODY
    headline: Annotated[Label, AfterValidator(filled)]
    why: Paragraph = ""
    dissents: tuple[MemberDissent, ...] = at_most(MOST_MEMBERS)
    language: LanguageCode = ""


def fitting_members(question: str) -> list[Member]:
    """Returns members for a question by its keywords, since convening would be a third step."""
    return [Member(name=r.title, role=r.key, perspective=r.focus) for r in fit_roles(question)]


def named_seats(wording: Wording, quick: Debate) -> tuple[Seat, ...]:
    """Returns its seats. Those from no council were picked before its language was known."""

    def named(seat: Seat) -> Seat:
        role = wording.role(seat.role)
        return seat.model_copy(update={"name": role.title, "perspective": role.focus})

    with speaking(quick.language):
        return quick.seats if quick.opened.council else tuple(map(named, quick.seats))


def choose_members(seats: Sequence[Seat], record: TrackRecord | None) -> tuple[Seat, ...]:
    """Returns the three with the best track record, then weight, in the council's order.

    Among equals, a sceptic gets a seat.
    """

    def standing(seat: Seat) -> tuple[float, float]:
        return record.standing(seat.model or seat.id).trust if record else 0, seat.weight

    ranked = sorted(seats, key=standing, reverse=True)
    chosen = ranked[:MOST_MEMBERS]
    sceptic = next((seat for seat in ranked if seat.role.base in SCEPTICS), None)
    if sceptic and sceptic not in chosen and standing(sceptic) == standing(chosen[-1]):
        chosen[-1] = sceptic
    return tuple(seat for seat in seats if seat in chosen)


def next_stage(debate: Debate) -> Stage:
    if debate.needs_recall:
        return recall
    if not debate.rounds:
        return _open
    return _hear_openings if debate.latest_round.thinking else _sum_up


async def _open(ctx: StageContext) -> None:
    # It is meant to be quick, so it does not join the queue.
    await ctx.append(ev.Started(), ev.RoundOpened(round=1))


async def _hear_openings(ctx: StageContext) -> None:
    speakers = await ctx.speakers()

    async def hear(seat: Seat) -> None:
        try:
            await ctx.append(ev.TurnTaken(turn=await take_turn(ctx, speakers, seat, None)))
        except ModelFailed as failure:
            await ctx.append(absence(seat.id, failure))

    # A template quotes its member's perspective, so that must be in its own language.
    quick = ctx.debate
    seats = named_seats(ctx.engine.wording, quick) if quick.demonstration else quick.seats
    await together(hear(seat) for seat in seats if seat.id in quick.latest_round.thinking)


async def _sum_up(ctx: StageContext) -> None:
    quick, heard, place = ctx.debate, ctx.debate.latest_round, ctx.debate.opened.place
    if len(heard.turns) < quick.quorum:
        await ctx.append(too_few(quick, len(heard.turns), heard.absent.values()))
        return
    answer, language = _by_headcount(quick), ""
    if quick.demonstration:
        debates = ctx.engine.storage.workspace(place.workspace).debates
        searches = quick.opened.mention and quick.opened.remembers
        found = await debates.closest(place, quick.opened.question) if searches else None
        answer = answer.model_copy(update={"decision": found and _decision(found)})
    else:
        try:
            answer, language = await _written(ctx)
        except ModelFailed as failure:
            caveat = Reason.of("CAVEAT.quick_no_writer", reason=failure.reason)
            answer = answer.model_copy(update={"caveats": (caveat,)})
    spent = (await ctx.engine.meter.totals(quick.payer)).get(Scope.DEBATE, Usage())
    answer = answer.model_copy(update={"usage": spent})
    await ctx.append(ev.QuickAnswered(answer=answer, language=language))


def _by_headcount(quick: Debate) -> QuickAnswer:
    """Returns the answer that most members gave in the same words, or else the surest one."""
    turns = [quick.latest_turns[seat.id] for seat in quick.seats if seat.id in quick.latest_turns]
    heads = Counter(gist(turn.answer) for turn in turns)
    lead = max(turns, key=lambda t: (takes_a_side(t.answer), heads[gist(t.answer)], t.confidence))
    others = (turn for turn in turns if gist(turn.answer) != gist(lead.answer))
    dissents = tuple(Dissent(member=turn.member, why=escape(turn.answer)) for turn in others)
    return QuickAnswer(headline=lead.answer, why=lead.point or lead.reasoning, dissents=dissents)


async def _written(ctx: StageContext) -> tuple[QuickAnswer, str]:
    """Returns the answer in the synthesizer's words, and its language. Raises ModelFailed."""
    quick, speakers = ctx.debate, await ctx.speakers()
    anonymizer, decisions = Anonymizer(quick, SYNTHESIZER), await _recalled(ctx, speakers)
    asked = prompt("quick.write", advice=ADVICE, history=HISTORY)
    if decisions:
        listed = paragraphs(*(_shown(label, each) for label, each in decisions.items()))
        asked += "\n" + prompt("quick.decisions", decisions=listed)
    choices = {
        "members": anonymizer.tags(),
        "asks": [ADVICE, HISTORY],
        "decisions": [NOBODY, *decisions],
    }
    task = Task(
        Form(SummingUp, choices, omit=() if decisions else ("decision",)),
        asked,
        template=lambda: SummingUp(headline=_by_headcount(quick).headline),
        history=Digest(quick, anonymizer, quick.rounds),
    )
    response = await speakers.on(quick.opened.writer_model).answer(task)
    written = response.answer
    dissents = {
        member: Dissent(member=member, why=anonymizer.reveal(each.why))
        for each in written.dissents
        for member in anonymizer.members([each.member])
        if member in quick.latest_turns
    }
    answer = QuickAnswer(
        headline=anonymizer.reveal_plainly(written.headline),
        why=anonymizer.reveal(written.why),
        dissents=tuple(dissents.values()),
        from_history=written.asks == HISTORY,
        decision=decisions.get(written.decision) if written.asks == HISTORY else None,
        caveats=read_in_part(response.shown),
    )
    return answer, written.language


async def _recalled(ctx: StageContext, speakers: Speakers) -> dict[str, PastDecision]:
    """Returns the recalled decisions that this place may see, by their labels in the prompt."""
    place = ctx.debate.opened.place
    debates = ctx.engine.storage.workspace(place.workspace).debates
    summaries = [await debates.get(each.id, place) for each in speakers.sources.earlier]
    found = [decision for each in summaries if each and (decision := _decision(each))]
    return {f"D{number}": each for number, each in enumerate(found, 1)}


def _decision(summary: DebateSummary) -> PastDecision | None:
    if summary.verdict is None:
        return None
    return PastDecision(
        debate=summary.id,
        question=clip(summary.question, 300),
        verdict=summary.verdict,
        day=datetime.fromtimestamp(summary.opened_at, UTC).date(),
        place=summary.place,
    )


def _shown(label: str, decision: PastDecision) -> str:
    verdict = " | ".join(decision.verdict.texts)
    text = prompt("quick.decision", question=decision.question, verdict=verdict)
    return fenced("source", text, id=label, decided=str(decision.day))
