"""The moderator's review of a round. If its call fails or makes no sense, plain rules stand in."""

import contextlib
from collections.abc import Sequence

from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import NOTHING_NEW, ReviewAnswer
from council_core.debate.formats.deliberation.closing import why_no_more_rounds
from council_core.debate.formats.deliberation.estimate import estimate
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import Task
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import (
    GO_OR_NOT,
    UNDECIDED,
    closest_option,
    distinct,
    group_answers,
    match_option,
    negated,
)
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Fault, Intervention, Review
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import Form
from council_core.text import gist, words

MOST_INTERVENTIONS = 3
LONGEST_OPTION = 11
"""Words. Members are asked for eight at most."""
_FAULTS = [Fault.PROBE, Fault.REPETITION, Fault.OFF_TOPIC]


async def review(run: StageContext) -> None:
    debate, speakers = run.debate, await run.speakers()
    last = debate.round.number >= debate.sitting.last_round
    if not (last or debate.sitting.cut_short) and (reason := await _near_cap(run, speakers.budget)):
        await run.append(ev.CutShort(reason=reason))
        return

    result = _by_plain_rules(debate)
    # After the last round only the options matter, and they may be plain already.
    settled = last and debate.review is not None and result.options == debate.review.options
    if not settled:
        masks = Anonymizer(debate, "moderator")
        with contextlib.suppress(ModelFailed):
            response = await speakers.on(debate.opened.moderator_model).answer(_task(debate, masks))
            result = _amended(result, response.answer, debate, masks)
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
        "faults": _FAULTS,
        "progress": ["new arguments", NOTHING_NEW],
    }
    return Task(
        Form(ReviewAnswer, choices),
        prompt("moderator.review", number=debate.round.number),
        templates.review,
        history=Digest(debate, masks, debate.rounds),
        repeated=debate.opened.debate_rounds > 1,
    )


def _by_plain_rules(debate: Debate) -> Review:
    known = debate.options
    answers = {m: _as_option(turn.answer, known, debate) for m, turn in debate.latest_turns.items()}
    # The framing ran beside the openings, so its options may be theirs in other words.
    own_words = distinct(answers.values()) and not any(
        match_option(a, known) for a in answers.values()
    )
    if own_words and debate.review is None and not debate.demonstration:
        known = ()
    options, positions = group_answers(answers, known)
    return Review(
        options=_with_an_alternative(options, debate),
        positions=positions,
        disagreement=debate.review.disagreement if debate.review else "",
        anything_new=not debate.demonstration,
    )


def _as_option(answer: str, known: Sequence[str], debate: Debate) -> str:
    """Weak models answer a decision with a speech, which cannot go on a ballot."""
    if len(words(answer)) <= LONGEST_OPTION or (debate.context and debate.context.factual):
        return answer
    return closest_option(answer, known) or UNDECIDED


def _amended(plain: Review, answer: ReviewAnswer, debate: Debate, masks: Anonymizer) -> Review:
    """Takes whatever part of the moderator's answer is about real members and options."""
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
    options, positions = _grouping(answer, debate, masks) or (plain.options, plain.positions)
    return Review(
        options=_with_an_alternative(options, debate),
        positions=positions,
        disagreement=masks.reveal(answer.disagreement),
        anything_new=answer.progress != NOTHING_NEW,
        interventions=tuple(rulings.values()),
        furthest=(furthest[0], furthest[1]) if len(furthest) == 2 else None,
    )


def _grouping(
    answer: ReviewAnswer, debate: Debate, masks: Anonymizer
) -> tuple[tuple[str, ...], dict[str, str]] | None:
    """None if the moderator's options are nobody's."""
    options = distinct(map(masks.reveal_plainly, answer.options))
    placed = {m: each.option for each in answer.positions for m in masks.members([each.member])}
    positions, unplaced = {}, {}
    for member, turn in debate.latest_turns.items():
        said = masks.reveal_plainly(placed.get(member, turn.answer))
        # A member that names an option outright is not open to interpretation.
        exact = next((option for option in options if gist(option) == gist(turn.answer)), None)
        find = closest_option if member in placed else match_option
        if option := exact or find(said, options):
            positions[member] = option
        elif distinct([said]):
            unplaced[member] = _as_option(turn.answer, options, debate)
    if not options or (unplaced and not positions):
        return None
    options, own = group_answers(unplaced, options)
    return tuple(dict.fromkeys([*options, *positions.values()])), positions | own


def _with_an_alternative(options: tuple[str, ...], debate: Debate) -> tuple[str, ...]:
    """A decision's ballot must offer more than one course."""
    if len(options) > 1 or (debate.context and debate.context.factual):
        return options
    framed = debate.context.options if debate.context else ()
    others = [each for each in framed if each != closest_option(options[0], framed)]
    fallback = [each for each in reversed(GO_OR_NOT) if negated(each) != negated(options[0])]
    return distinct([*options, *others, *fallback])[:2]
