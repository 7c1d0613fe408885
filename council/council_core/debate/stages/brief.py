"""The brief. Code has counted; the writer explains the result and cannot change it."""

from council_core.calls.caller import Call
from council_core.calls.forms import Form
from council_core.councils.tally import Tally
from council_core.debate import events as ev
from council_core.debate import findings
from council_core.debate.answers import BriefAnswer
from council_core.debate.digest import digest
from council_core.debate.dossier import Dossier
from council_core.debate.masks import Masks
from council_core.debate.options import ABSTAIN
from council_core.debate.parts import Brief, Camp, Disagreement
from council_core.debate.prompts import bullets, fenced, prompt
from council_core.debate.run import Run
from council_core.debate.signals import SYNTHESIZER
from council_core.debate.state import Debate
from council_core.ports.ledger import Scope
from council_core.ports.models import ModelFailed
from council_core.text import bold, clip, inline, listed, paragraphs
from council_core.usage import Usage


async def write_brief(run: Run) -> None:
    debate, engine = run.debate, run.engine
    assert debate.poll.tally
    brief = _from_the_ballots(debate, debate.poll.tally)
    if debate.opened.writer_model is None:
        summary = prompt("templates.summary", question=inline(debate.opened.question, 200))
        steps = (prompt("templates.next_step"),)
        brief = brief.model_copy(update={"summary": summary, "next_steps": steps})
    else:
        try:
            brief = await _written(run, debate.opened.writer_model, brief)
        except ModelFailed as failure:
            why = "" if failure.reason in " ".join(brief.caveats) else f" {failure.reason}"
            caveat = f"The synthesizer was absent, so the ballots speak here.{why}"
            brief = brief.model_copy(update={"caveats": (*brief.caveats, caveat)})
        spent = (await engine.meter.totals(debate.payer)).get(Scope.DEBATE, Usage())
        brief = brief.model_copy(update={"usage": spent})
        # First, so that a question asked the moment that the brief appears can follow it up.
        await _remember(run, brief)
    await run.append(ev.BriefWritten(brief=brief))


def _from_the_ballots(debate: Debate, tally: Tally) -> Brief:
    poll = debate.poll
    ballots = tuple(poll.ballots[member] for member in poll.voters if member in poll.ballots)
    leading = [b for b in ballots if b.vote.choice in tally.leaders] or ballots
    return Brief(
        verdict=findings.verdict(tally),
        tally=tally,
        opening_answer=findings.opening_answer(debate),
        summary=" ".join(
            f"{bold(debate.seat(b.vote.voter).name)}: {b.reason}" for b in leading[:3]
        ),
        disagreements=findings.split(debate),
        ballots=ballots,
        evidence=findings.weighed(debate),
        shifts=findings.shifts(debate),
        sources=findings.sources(debate, ()),
        absent=findings.absences(debate),
        caveats=tuple(findings.caveats(debate, tally)),
    )


async def _written(run: Run, model: str, plain: Brief) -> Brief:
    debate, engine = run.debate, run.engine
    masks = Masks(debate, SYNTHESIZER)
    task = paragraphs(
        digest(debate, masks, debate.rounds), _result(plain, masks), prompt("closing.brief")
    )
    dossier = await Dossier.gather(engine.knowledge, debate)
    selection = dossier.select(engine.models.profile(model), task)
    task += f"\n{prompt('closing.departs')}" if selection.has_decision else ""
    task += f"\n{bullets(prompt('shared.sources_field'))}"
    choices = {"members": masks.tags(), "sources": selection.refs}
    form = Form(BriefAnswer, choices, omit=() if selection.has_decision else ("departs_from",))
    drafting = run.drafting(SYNTHESIZER, masks)
    call = Call(await run.budget(), model, selection.messages(task), form, drafting)
    answer = (await engine.caller.ask(call)).answer

    def lines(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(masks.reveal(text) for text in texts if text)[:3]

    caveats = plain.caveats
    if partial := list(dict.fromkeys(selection.partial)):
        caveats += (f"Read by passage, not whole: {listed(partial)}.",)
    return plain.model_copy(
        update={
            "summary": masks.reveal(answer.summary),
            "disagreements": _disagreements(answer, masks) or plain.disagreements,
            "risks": lines(answer.risks),
            "next_steps": lines(answer.next_steps),
            "would_change": lines(answer.would_change),
            "departs_from": masks.reveal(answer.departs_from),
            "sources": findings.sources(debate, selection.check(answer.sources)),
            "caveats": caveats,
        }
    )


def _result(brief: Brief, masks: Masks) -> str:
    by_member = {ballot.vote.voter: ballot for ballot in brief.ballots}
    ballots = [
        fenced(
            "ballot",
            masks.hide(f"{ballot.reason} {ballot.error}".strip()),
            by=masks.tag(member),
            choice=ballot.vote.choice or ABSTAIN,
            confidence=f"{ballot.vote.confidence:.2f}",
        )
        for member in masks.alias
        if (ballot := by_member.get(member))
    ]
    verdict = f"The council's verdict: {brief.verdict}"
    return prompt("closing.result", verdict=verdict, ballots=paragraphs(*ballots))


def _disagreements(answer: BriefAnswer, masks: Masks) -> tuple[Disagreement, ...]:
    found = []
    for dispute in answer.disagreements[:2]:
        camps = tuple(
            Camp(position=masks.reveal(camp.position), members=tuple(members))
            for camp in dispute.camps[:3]
            if (members := masks.members(camp.members))
        )
        if len(camps) > 1:
            found.append(Disagreement(issue=masks.reveal(dispute.issue), camps=camps))
    return tuple(found)


async def _remember(run: Run, brief: Brief) -> None:
    opened = run.debate.opened
    if not opened.remembers:
        return
    text = paragraphs(
        f"Question: {clip(opened.question, 600)}\nDecision: {brief.verdict}\n{brief.summary}",
        bullets(*(f"Next step: {step}" for step in brief.next_steps)),
        bullets(*(f"Would change the answer: {each}" for each in brief.would_change)),
    )
    title = f"Earlier decision: {clip(opened.question, 60)}"
    await run.engine.knowledge.remember(opened.place, opened.starter, run.debate.id, title, text)
