"""The moderator's review of a round. If its call fails or makes no sense, plain rules stand in."""

import contextlib
from collections.abc import Sequence

from council_core.debate.checking import checks_asked, offering_checks
from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import (
    A_COURSE,
    NEW,
    NOTHING_NEW,
    WANTS_FACTS,
    ReviewAnswer,
)
from council_core.debate.formats.deliberation.closing import is_last_round, why_no_more_rounds
from council_core.debate.formats.deliberation.estimate import still_to_spend
from council_core.debate.formats.deliberation.lineup import next_round
from council_core.debate.formats.deliberation.positions import positions, wanting_facts
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import LETTERS, Digest
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import (
    DecisionContext,
    Intervention,
    InterventionKind,
    Review,
)
from council_core.ports.models import ModelFailed
from council_core.ports.wording import Wording
from council_core.reasons import Reason
from council_core.services.model_calls.output_schema import Form
from council_core.text import figures

MOST_INTERVENTIONS = 3
_FAULTS = [InterventionKind.PROBE, InterventionKind.REPETITION, InterventionKind.OFF_TOPIC]


async def open_review(ctx: StageContext) -> None:
    await ctx.append(ev.ReviewOpened())


async def review(ctx: StageContext) -> None:
    debate, speakers = ctx.debate, await ctx.speakers()
    last = is_last_round(debate)
    if not (last or debate.sitting.cut_short) and (reason := await _near_cap(debate, speakers)):
        await ctx.append(ev.CutShort(reason=reason))
        return

    anonymizer = Anonymizer(debate, "moderator")
    answer = ReviewAnswer()
    result = _reviewed(ctx.engine.wording, debate, answer, anonymizer)
    # After the last round only the options matter, and they may be plain already.
    plain = last and debate.review is not None and result.options == debate.review.options
    if not plain or _may_state_old_facts(debate):
        with contextlib.suppress(ModelFailed):
            moderator = speakers.on(debate.opened.moderator_model)
            task = await offering_checks(
                speakers, _task(debate, anonymizer), prompt("checks.review")
            )
            answer = (await moderator.answer(task)).answer
            result = _reviewed(ctx.engine.wording, debate, answer, anonymizer)
    result = result.model_copy(update={"interventions": _answerable(debate, result)})
    await ctx.append(
        ev.Reviewed(review=result), *_reframed(debate, answer, result), *checks_asked(answer)
    )


def _answerable(debate: Debate, result: Review) -> tuple[Intervention, ...]:
    """Returns the points ruled out, and the interventions for members who will speak again."""
    closing = why_no_more_rounds(debate, result)
    called = set() if closing else {s.member for s in next_round(debate, result).assignments}
    made = result.interventions
    return tuple(i for i in made if i.member in called or i.kind is InterventionKind.REPETITION)


def _may_state_old_facts(debate: Debate) -> bool:
    """Whether the framing has a figure or an assumption that is older than some evidence."""
    if not (debate.framing_outdated and (context := debate.context)):
        return False
    stated = " ".join([context.framing, *(option.label for option in debate.options)])
    return bool(context.assumptions or figures(stated))


def _reframed(debate: Debate, answer: ReviewAnswer, result: Review) -> list[ev.Reframed]:
    if not (answer.framing and (before := debate.context)):
        return []
    context = DecisionContext(
        factual=before.factual,
        framing=answer.framing,
        options=() if before.factual else result.options,
        criteria=tuple(dict.fromkeys(answer.criteria))[:4],
        assumptions=answer.assumptions[:3],
        language=before.language,
    )
    return [ev.Reframed(context=context)]


async def _near_cap(debate: Debate, speakers: Speakers) -> Reason | None:
    """Returns why one more round cannot be afforded along with the ballot and the brief."""
    if debate.demonstration:
        return None
    meter, more = speakers.engine.meter, still_to_spend(debate, speakers, rounds=1)
    budget = await meter.budget(debate.payer)
    scope = await meter.cap_reached(budget, more)
    return Reason.of("NEAR_CAP", cap=budget.describe(scope)) if scope else None


def _task(debate: Debate, anonymizer: Anonymizer) -> Task[ReviewAnswer]:
    choices: dict[str, Sequence[str]] = {
        "members": anonymizer.tags(),
        "options": [NEW, *LETTERS[: len(debate.options)]],
        "natures": [A_COURSE, WANTS_FACTS],
        "faults": _FAULTS,
        "progress": ["new arguments", NOTHING_NEW],
    }
    asked = [prompt("moderator.review", number=debate.latest_round.number)]
    omit = ["framing", "criteria", "assumptions"]
    if debate.framing_outdated:
        asked.append(prompt("moderator.restate"))
        omit = ["assumptions"]
        if debate.context and debate.context.assumptions:
            asked.append(prompt("moderator.still_assumed"))
            omit = []
    return Task(
        Form(ReviewAnswer, choices, omit),
        "\n".join(asked),
        templates.review,
        history=Digest(debate, anonymizer, debate.rounds, with_confidence=True),
        repeated=debate.opened.debate_rounds > 1,
        every_choice={"options": [NEW, *LETTERS]},
    )


def _reviewed(
    wording: Wording, debate: Debate, answer: ReviewAnswer, anonymizer: Anonymizer
) -> Review:
    """Returns a review made of whatever in the answer is about real members and options."""
    spoke = debate.latest_round.turns
    rulings = {
        member: Intervention(
            kind=InterventionKind(each.kind), member=member, text=anonymizer.reveal(each.text)
        )
        for each in answer.interventions[:MOST_INTERVENTIONS]
        for member in anonymizer.members([each.member])
        if member in spoke and each.kind in _FAULTS and each.text
        # Blind openings cannot repeat each other.
        if each.kind != InterventionKind.REPETITION or debate.latest_round.number > 1
    }
    furthest = [member for member in anonymizer.members(answer.furthest) if member in spoke]
    options, held = positions(wording, debate, answer.options, anonymizer)
    crux_before = debate.review.disagreement if debate.review else ""
    return Review(
        options=options,
        positions=held,
        wanting_facts=wanting_facts(debate, answer.options, options),
        disagreement=anonymizer.reveal(answer.disagreement) or crux_before,
        anything_new=answer.progress != NOTHING_NEW,
        interventions=tuple(rulings.values()),
        furthest=(furthest[0], furthest[1]) if len(furthest) == 2 else None,
    )
