"""The moderator's review of a round. If its call fails or makes no sense, plain rules stand in."""

import contextlib
from collections.abc import Sequence

from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import NEW, NOTHING_NEW, ReviewAnswer
from council_core.debate.formats.deliberation.closing import why_no_more_rounds
from council_core.debate.formats.deliberation.estimate import estimate
from council_core.debate.formats.deliberation.positions import positions
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import LETTERS, Digest
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import Task
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Fault, Intervention, Review
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import Form

MOST_INTERVENTIONS = 3
_FAULTS = [Fault.PROBE, Fault.REPETITION, Fault.OFF_TOPIC]


async def review(run: StageContext) -> None:
    debate, speakers = run.debate, await run.speakers()
    last = debate.round.number >= debate.sitting.last_round
    if not (last or debate.sitting.cut_short) and (reason := await _near_cap(run, speakers.budget)):
        await run.append(ev.CutShort(reason=reason))
        return

    masks = Anonymizer(debate, "moderator")
    result = _reviewed(debate, ReviewAnswer(), masks)
    # After the last round only the options matter, and they may be plain already.
    if not (last and debate.review is not None and result.options == debate.review.options):
        with contextlib.suppress(ModelFailed):
            response = await speakers.on(debate.opened.moderator_model).answer(_task(debate, masks))
            result = _reviewed(debate, response.answer, masks)
    if why_no_more_rounds(debate, result):
        # Nobody could answer a question now.
        kept = tuple(each for each in result.interventions if each.kind is Fault.REPETITION)
        result = result.model_copy(update={"interventions": kept})
    await run.append(ev.Reviewed(review=result))


async def _near_cap(run: StageContext, budget: Budget) -> Reason | None:
    """Why one more round cannot be afforded along with the ballot and the brief."""
    debate, engine = run.debate, run.engine
    if (officer := debate.opened.moderator_model) is None:
        return None
    members = [debate.seat(member).model or officer for member in debate.present]
    characters = len(debate.opened.question) + sum(len(e.text) for e in debate.admitted)
    more = estimate(engine.models, members, officer, rounds=1, characters=characters)
    scope = await engine.meter.cap_reached(budget, more)
    return Reason.of("NEAR_CAP", cap=budget.describe(scope)) if scope else None


def _task(debate: Debate, masks: Anonymizer) -> Task[ReviewAnswer]:
    choices: dict[str, Sequence[str]] = {
        "members": masks.tags(),
        "options": [NEW, *LETTERS[: len(debate.options)]],
        "faults": _FAULTS,
        "progress": ["new arguments", NOTHING_NEW],
    }
    return Task(
        Form(ReviewAnswer, choices),
        prompt("moderator.review", number=debate.round.number),
        templates.review,
        history=Digest(debate, masks, debate.rounds),
        repeated=debate.opened.debate_rounds > 1,
        every_choice={"options": [NEW, *LETTERS]},
    )


def _reviewed(debate: Debate, answer: ReviewAnswer, masks: Anonymizer) -> Review:
    """Returns a review made of whatever in the answer is about real members and options."""
    spoke = debate.round.turns
    rulings = {
        member: Intervention(kind=Fault(each.kind), member=member, text=masks.reveal(each.text))
        for each in answer.interventions[:MOST_INTERVENTIONS]
        for member in masks.members([each.member])
        if member in spoke and each.kind in _FAULTS and each.text
        # Blind openings cannot repeat each other.
        if each.kind != Fault.REPETITION or debate.round.number > 1
    }
    furthest = [member for member in masks.members(answer.furthest) if member in spoke]
    options, held = positions(debate, answer.options, masks)
    crux_before = debate.review.disagreement if debate.review else ""
    return Review(
        options=options,
        positions=held,
        disagreement=masks.reveal(answer.disagreement) or crux_before,
        anything_new=answer.progress != NOTHING_NEW,
        interventions=tuple(rulings.values()),
        furthest=(furthest[0], furthest[1]) if len(furthest) == 2 else None,
    )
