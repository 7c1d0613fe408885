"""Has the synthesizer write a brief. It explains the count, and cannot change it."""

from collections.abc import Iterator, Sequence

from council_core.debate.formats.deliberation.brief import facts
from council_core.debate.formats.deliberation.brief.answer import (
    BLANK,
    EXTRAS,
    FOR_DECISIONS,
    BriefAnswer,
)
from council_core.debate.formats.deliberation.brief.tracing import traced
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, verdict_of
from council_core.debate.prompting.discussion import read_in_part
from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.debate.prompting.selection import Selection
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Response
from council_core.debate.stage_context import StageContext
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import (
    Brief,
    Camp,
    Comparison,
    Disagreement,
    DraftMessage,
    LonePoint,
)
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed
from council_core.ports.wording import Wording
from council_core.reasons import Reason
from council_core.services.model_calls.output_schema import Form
from council_core.services.signals import SYNTHESIZER
from council_core.text import inline, paragraphs

SMALL_WINDOW = 8000
"""Tokens below which a brief is written without its extras."""
SHORTEST_DRAFT = 20
"""Characters. Less is a model's way of saying that there is none."""


async def compose_brief(ctx: StageContext) -> Brief:
    """Returns the brief of `ctx.debate`, whose ballots have been counted. It stores nothing."""
    debate, speakers = ctx.debate, await ctx.speakers()
    assert debate.poll.tally
    plain = facts.plain_brief(debate, debate.poll.tally)
    anonymizer, model = Anonymizer(debate, SYNTHESIZER), debate.opened.writer_model
    applies_if = {"effects": _replies(plain), "departs_from": speakers.sources.has_decision}
    omit = {name for name, applies in applies_if.items() if not applies}
    omit |= FOR_DECISIONS if debate.factual else set()
    omit |= EXTRAS if model and await _has_small_window(ctx, model) else set()

    async def write(omit: set[str]) -> Response[BriefAnswer]:
        task = _task(ctx.engine.wording, debate, plain, anonymizer, omit)
        try:
            on_prose = ctx.drafting(SYNTHESIZER, model, anonymizer)
            return await speakers.on(model).answer(task, on_prose)
        except ModelFailed as failure:
            if failure.cause is not Cause.TOO_LONG or omit >= EXTRAS:
                raise
            return await write(omit | EXTRAS)  # The window is smaller than the server said.

    try:
        response = await write(omit)
    except ModelFailed as failure:
        told = failure.reason == debate.sitting.cut_short
        caveat = Reason.of("CAVEAT.no_writer", reason=None if told else failure.reason)
        return await traced(ctx, plain.model_copy(update={"caveats": (*plain.caveats, caveat)}))
    answer, shown = response.answer, response.shown
    checked = {
        "sources": facts.sources(debate, shown.check(answer.sources)),
        "caveats": (*plain.caveats, *_gaps_in(shown)),
    }
    written = _with_words(plain, answer, anonymizer).model_copy(update=checked)
    return await traced(ctx, written, shown.exhibits)


async def _has_small_window(ctx: StageContext, model: str) -> bool:
    await ctx.engine.models.ready(model)
    return ctx.engine.models.profile(model).window < SMALL_WINDOW


def _task(
    wording: Wording, debate: Debate, plain: Brief, anonymizer: Anonymizer, omit: set[str]
) -> Task[BriefAnswer]:
    """Returns the writer's task, which asks for every field but those in `omit`."""
    replies = list(_replies(plain))
    explained_by = {
        "summary": "brief.factual_summary" if debate.factual else "brief.summary",
        "rows": "brief.columns",
        "sources": "shared.sources_field",
    }
    asked = (name for name in BriefAnswer.model_fields if name not in omit)
    fragments = dict.fromkeys(explained_by.get(name, f"brief.{name}") for name in asked)
    fields = bullets(*(prompt(each, labels=", ".join(replies)) for each in fragments))
    return Task(
        Form(BriefAnswer, {"members": anonymizer.tags(), "evidence": replies}, omit),
        paragraphs(
            _result(debate, plain, anonymizer),
            prompt("brief.write"),
            None if omit >= EXTRAS else prompt("brief.craft"),
            prompt("brief.fields", fields=fields),
        ),
        template=lambda: _template(wording, debate),
        history=Digest(debate, anonymizer, debate.rounds).whole,
    )


def _template(wording: Wording, debate: Debate) -> BriefAnswer:
    """Returns the answer of a demonstration, which has no model."""
    summary = wording.message("TEMPLATE.summary", question=inline(debate.opened.question, 200))
    return BriefAnswer.model_construct(
        summary=summary, next_steps=(wording.message("TEMPLATE.next_step"),)
    )


def _replies(brief: Brief) -> dict[str, int]:
    """Returns the numbers of the weighed evidence by its labels, without the question's own."""
    return {f"E{number}": number for number in brief.evidence if number}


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


def _with_words(plain: Brief, answer: BriefAnswer, anonymizer: Anonymizer) -> Brief:
    """Returns the brief with the writer's words in it, and members' names put back in those."""
    reveal, replies = anonymizer.reveal, _replies(plain)

    def lines(texts: Sequence[str], most: int = 3) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(reveal, texts)))[:most]

    written = {
        "summary": reveal(answer.summary),
        "terms": lines(answer.terms, 4),
        "comparison": _comparison(answer),
        "reasons": lines(answer.reasons, 5),
        "working": lines(answer.working, 4),
        "next_steps": lines(answer.next_steps, 5),
        "risks": lines(answer.risks),
        "would_change": lines(answer.would_change),
        "lone_point": _lone_point(answer, anonymizer),
        "draft": _draft(answer, anonymizer),
        "disagreements": _disagreements(answer, anonymizer) or plain.disagreements,
        "missing_facts": lines(answer.missing_facts),
        "effects": {
            replies[each.evidence]: reveal(each.change)
            for each in answer.effects
            if each.change and each.evidence in replies
        },
        "departs_from": reveal(answer.departs_from),
    }
    return plain.model_copy(update=written)


def _comparison(answer: BriefAnswer) -> Comparison | None:
    """Returns the table, if two or more rows fit its columns and say something."""
    columns = answer.columns
    rows = [
        (row.heading, *row.cells)
        for row in answer.rows
        if len(row.cells) == len(columns) and set(row.cells) - {BLANK}
    ]
    return Comparison(columns=columns, rows=tuple(rows[:6])) if len(rows) > 1 else None


def _lone_point(answer: BriefAnswer, anonymizer: Anonymizer) -> LonePoint | None:
    point, members = answer.lone_point, anonymizer.members([answer.lone_point.member])
    if point.text and members and len(anonymizer.alias) > 1:
        return LonePoint(member=members[0], text=anonymizer.reveal(point.text))
    return None


def _draft(answer: BriefAnswer, anonymizer: Anonymizer) -> DraftMessage | None:
    draft = answer.draft
    if len(draft.text) < SHORTEST_DRAFT:
        return None
    title = anonymizer.reveal_plainly(draft.title)
    return DraftMessage(title=title, text=anonymizer.reveal(draft.text))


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


def _gaps_in(shown: Selection) -> Iterator[Reason]:
    """Yields a caveat for each part of the question and evidence that the writer did not see."""
    yield from read_in_part(shown)
    if shown.question_is_cut:
        yield Reason.of("CAVEAT.question_cut")
    if unseen := shown.left_out:
        yield Reason.of("CAVEAT.left_out", first=unseen[0], last=unseen[-1])
