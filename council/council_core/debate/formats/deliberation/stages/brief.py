"""The brief. Code has counted; the writer explains the result and cannot change it."""

from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.brief import facts
from council_core.debate.formats.deliberation.brief.answer import BriefAnswer
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, verdict_of
from council_core.debate.prompting.earlier_debates import reasons_in, title_of
from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.debate.prompting.task import Task
from council_core.debate.stage_context import StageContext
from council_core.domain.councils.tally import Tally
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.results.verdict import verdict
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, Camp, Disagreement
from council_core.domain.usage import Usage
from council_core.ports.ledger import Scope
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.services.model_calls.output_schema import Form
from council_core.services.signals import SYNTHESIZER
from council_core.text import bold, clip, paragraphs


async def write_brief(ctx: StageContext) -> None:
    debate, engine = ctx.debate, ctx.engine
    assert debate.poll.tally
    brief = _from_the_ballots(debate, debate.poll.tally)
    try:
        brief = await _written(ctx, brief)
    except ModelFailed as failure:
        told = failure.reason == debate.sitting.cut_short
        caveat = Reason.of("CAVEAT.no_writer", reason=None if told else failure.reason)
        brief = brief.model_copy(update={"caveats": (*brief.caveats, caveat)})
    spent = (await engine.meter.totals(debate.payer)).get(Scope.DEBATE, Usage())
    brief = brief.model_copy(update={"usage": spent})
    # First, so that a question asked the moment that the brief appears can follow it up.
    await _remember(ctx, brief)
    await ctx.append(ev.BriefWritten(brief=brief))


def _from_the_ballots(debate: Debate, tally: Tally) -> Brief:
    ballots = debate.poll.cast
    leading = [b for b in ballots if b.vote.choice in tally.leaders] or ballots
    shifts, all_compared = facts.shifts(debate)
    return Brief(
        verdict=verdict(debate.labelled(tally)),
        tally=tally,
        opening_answer=facts.opening_answer(debate),
        summary=" ".join(
            f"{bold(debate.seat(b.vote.voter).name)}: {b.reason}" for b in leading[:3]
        ),
        disagreements=facts.split(debate),
        ballots=ballots,
        evidence=facts.weighed(debate),
        shifts=shifts,
        all_compared=all_compared,
        sources=facts.sources(debate, ()),
        absent=facts.absences(debate),
        caveats=tuple(facts.caveats(debate, tally)),
    )


async def _written(ctx: StageContext, plain: Brief) -> Brief:
    """Returns the brief with the synthesizer's words in it. Raises ModelFailed."""
    debate, speakers = ctx.debate, await ctx.speakers()
    anonymizer, model = Anonymizer(debate, SYNTHESIZER), debate.opened.writer_model
    follows = speakers.sources.has_decision
    asked = [prompt("brief.write"), *([prompt("brief.departs")] if follows else [])]
    asked.append(bullets(prompt("shared.sources_field")))
    task = Task(
        Form(
            BriefAnswer, {"members": anonymizer.tags()}, omit=() if follows else ("departs_from",)
        ),
        paragraphs(_result(debate, plain, anonymizer), "\n".join(asked)),
        template=lambda: templates.brief(debate),
        history=Digest(debate, anonymizer, debate.rounds),
    )
    response = await speakers.on(model).answer(task, ctx.drafting(SYNTHESIZER, model, anonymizer))
    answer, selection = response.answer, response.shown

    def lines(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(anonymizer.reveal(text) for text in texts if text)[:3]

    caveats = plain.caveats
    if partial := list(dict.fromkeys(selection.partial)):
        caveats += (Reason.of("CAVEAT.read_in_part", titles=partial),)
    if selection.question_is_cut:
        caveats += (Reason.of("CAVEAT.question_cut"),)
    if unseen := selection.left_out:
        caveats += (Reason.of("CAVEAT.left_out", first=unseen[0], last=unseen[-1]),)
    return plain.model_copy(
        update={
            "summary": anonymizer.reveal(answer.summary),
            "disagreements": _disagreements(answer, anonymizer) or plain.disagreements,
            "risks": lines(answer.risks),
            "missing_facts": lines(answer.missing_facts),
            "next_steps": lines(answer.next_steps),
            "would_change": lines(answer.would_change),
            "departs_from": anonymizer.reveal(answer.departs_from),
            "sources": facts.sources(debate, selection.check(answer.sources)),
            "caveats": caveats,
        }
    )


def _result(debate: Debate, brief: Brief, anonymizer: Anonymizer) -> str:
    by_member = {ballot.vote.voter: ballot for ballot in brief.ballots}
    ballots = [
        fenced(
            "ballot",
            anonymizer.hide(f"{ballot.reason} {ballot.error}".strip()),
            by=anonymizer.tag(member),
            choice=debate.label(ballot.vote.choice or ABSTAIN),
            confidence=f"{ballot.vote.confidence:.2f}",
        )
        for member in anonymizer.alias
        if (ballot := by_member.get(member))
    ]
    return prompt("brief.result", verdict=verdict_of(debate, brief), ballots=paragraphs(*ballots))


def _disagreements(answer: BriefAnswer, anonymizer: Anonymizer) -> tuple[Disagreement, ...]:
    found = []
    for dispute in answer.disagreements[:2]:
        camps = tuple(
            Camp(position=anonymizer.reveal(camp.position), members=tuple(members))
            for camp in dispute.camps[:3]
            if (members := anonymizer.members(camp.members))
        )
        if len(camps) > 1:
            found.append(Disagreement(issue=anonymizer.reveal(dispute.issue), camps=camps))
    return tuple(found)


async def _remember(ctx: StageContext, brief: Brief) -> None:
    opened = ctx.debate.opened
    if ctx.debate.demonstration or not opened.remembers:
        return
    # This is what the debate is found by. Prompts get it from its log.
    text = prompt(
        "closing.remembered",
        question=clip(opened.question, 600),
        verdict=verdict_of(ctx.debate, brief),
        summary=reasons_in(brief),
    )
    title = title_of(ctx.debate)
    await ctx.engine.knowledge.remember(opened.place, opened.starter, ctx.debate.id, title, text)
