"""One member's turn: asking for it, sending it back if it dodges, and checking its sources."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from council_core.debate.checking import CheckingSpeaker
from council_core.debate.formats.deliberation import templates
from council_core.debate.formats.deliberation.answers import (
    NEW_POINT,
    NOTHING_NEW,
    OTHER,
    TurnAnswer,
)
from council_core.debate.formats.deliberation.positions import chosen_option, spelt_out
from council_core.debate.formats.deliberation.sides import SCEPTICS
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import LETTERS, Digest, identity, option_list, shown_turn
from council_core.debate.prompting.prompts import bullets, prompt
from council_core.debate.prompting.selection import Selection
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.councils.council import Seat
from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import (
    Intervention,
    InterventionKind,
    QuoteStatus,
    Stance,
    Turn,
)
from council_core.ports.models import ModelFailed
from council_core.ports.wording import Wording
from council_core.services.model_calls.output_schema import Form
from council_core.text import gist, paragraphs

_DEBATE_ONLY = ("stance", "critique_of", "adds", "changed_by")


async def take_turn(
    ctx: StageContext, speakers: Speakers, seat: Seat, examination: Turn | None
) -> Turn:
    """Returns a member's turn. `examination` is that of whoever has just cross-examined it.

    Raises:
        ModelFailed: The member is absent from this round.
    """
    clock = ctx.engine.clock
    speaker = CheckingSpeaker(speakers, seat.model, seat.id, ctx.until_sorted)
    duty = _Duty(ctx.debate, seat, examination, ctx.engine.wording)
    task, started = duty.task(), clock.monotonic()
    response = await speaker.answer(task, ctx.drafting(seat.id, seat.model, duty.anonymizer))
    usage = response.usage
    if faults := " ".join(duty.faults(response.answer)):
        with suppress(ModelFailed):  # A flawed turn is better than none.
            complaint = prompt("turn.sent_back", faults=faults)
            response = await speaker.answer(task.sent_back(response.text, complaint))
            usage += response.usage
    latency = round(1000 * (clock.monotonic() - started))
    turn = duty.turn(response.answer, response.shown)
    return turn.model_copy(update={"model": response.model, "usage": usage, "latency_ms": latency})


@dataclass
class _Duty:
    """What one member is asked to do in the current round."""

    debate: Debate
    seat: Seat
    examination: Turn | None
    wording: Wording

    @cached_property
    def anonymizer(self) -> Anonymizer:
        return Anonymizer(self.debate, self.seat.id)

    @property
    def opening(self) -> bool:
        return self.debate.latest_round.number == 1

    @cached_property
    def interventions(self) -> list[Intervention]:
        """The moderator's interventions for this member, and the points ruled out for everyone."""
        made = self.debate.review.interventions if self.debate.review else ()
        return [
            i for i in made if i.member == self.seat.id or i.kind is InterventionKind.REPETITION
        ]

    @property
    def probed(self) -> bool:
        return any(each.kind is InterventionKind.PROBE for each in self.interventions)

    @property
    def examines(self) -> str | None:
        side = self.debate.latest_round.assignments.get(self.seat.id)
        return side.examines if side else None

    def task(self) -> Task[TurnAnswer]:
        debate = self.debate
        listed = option_list(debate.options)
        options = listed and f" {prompt('turn.options', options=listed)}"
        if self.opening:
            task = prompt("turn.opening", options=options)
        else:
            duties = paragraphs(*self._duties())
            task = prompt(
                "turn.debate", number=debate.latest_round.number, duties=duties, options=options
            )
        instructions = paragraphs(
            identity(self.seat, None if self.opening else self.anonymizer),
            f"{task}\n{bullets(prompt('shared.sources_field'))}",
        )
        return Task(
            self._form(),
            instructions,
            template=lambda: templates.turn(self.wording, debate, self.seat, self.anonymizer),
            history=Digest(debate, self.anonymizer, debate.rounds[:-1]),
            repeated=True,
            every_choice={"members": self.anonymizer.tags(), "options": [OTHER, *LETTERS]},
            researches=self.seat.role.key == "researcher",
        )

    def _duties(self) -> Iterator[str]:
        debate, anonymizer = self.debate, self.anonymizer
        if side := debate.latest_round.assignments.get(self.seat.id):
            yield prompt(f"turn.{side.side}", option=debate.label(side.option), focus=side.focus)
        if news := [piece.label for piece in debate.new_evidence]:
            yield prompt("turn.new_evidence", labels=", ".join(news))
        for each in self.interventions:
            yield prompt(f"turn.{each.kind}", text=anonymizer.hide(each.text))
        if self.seat == _checker(debate):
            for turn in debate.rounds[-2].turns.values():
                for source in turn.sources:
                    if source.standing is QuoteStatus.UNVERIFIED:
                        member = anonymizer.tag(turn.member)
                        yield prompt("turn.unverified", member=member, **source.model_dump())
        if self.examines:
            yield prompt("turn.examine", member=anonymizer.tag(self.examines))
        if asked := self.examination:
            examiner = anonymizer.tag(asked.member)
            yield prompt("turn.examined", member=examiner, turn=shown_turn(asked, anonymizer))

    def _form(self) -> Form[TurnAnswer]:
        omit = [*(_DEBATE_ONLY if self.opening else ())]
        omit += [] if self.probed else ["probe_answer"]
        omit += [] if self.examines else ["question"]
        peers = self.anonymizer.tags(but=self.seat.id)
        omit += [] if peers else ["critique_of"]
        omit += [] if self.debate.options else ["option"]
        options = [OTHER, *LETTERS[: len(self.debate.options)]]
        choices = {"members": peers, "options": options, "adds": [NEW_POINT, NOTHING_NEW]}
        return Form(TurnAnswer, choices, omit)

    def faults(self, answer: TurnAnswer) -> Iterator[str]:
        if self._repeats(answer) and answer.adds != NOTHING_NEW:
            yield prompt("turn.repeats")
        if self._changed(answer) and not answer.changed_by:
            yield prompt("turn.unexplained")
        if self.probed and not answer.probe_answer:
            yield prompt("turn.unanswered")
        if self.examines and not answer.question:
            yield prompt("turn.unasked")

    def turn(self, answer: TurnAnswer, selection: Selection) -> Turn:
        reveal, changed = self.anonymizer.reveal, self._changed(answer)
        attacked = [m for m in self.anonymizer.members(answer.critique_of) if m != self.seat.id]
        # Why some evidence changes nothing is worth hearing, though it adds no point.
        declined = answer.adds == NOTHING_NEW and not self.debate.new_evidence
        empty = declined or self._repeats(answer)
        passed = empty and not changed and self.examination is None
        stance = Stance.REVISE if changed else answer.stance
        return Turn(
            member=self.seat.id,
            reasoning=reveal(answer.reasoning),
            answer=self._answer(answer),
            option=self._option(answer),
            confidence=answer.confidence,
            stance=None if self.opening else stance,
            critique_of=() if passed else tuple(attacked),
            point=reveal(answer.point),
            changed_by=reveal(answer.changed_by) if stance is Stance.REVISE else "",
            probe_answer=reveal(answer.probe_answer),
            question=reveal(answer.question),
            passed=passed,
            sources=selection.check(answer.sources),
        )

    def _repeats(self, answer: TurnAnswer) -> bool:
        """Whether it repeats the very same words. Mere likeness is highest in contradictions."""
        ruled_out = [
            each.text for each in self.interventions if each.kind is InterventionKind.REPETITION
        ]
        said = gist(self.anonymizer.reveal(answer.reasoning))
        point = gist(self.anonymizer.reveal(answer.point))
        return said in self._said_before or any(gist(text) in {said, point} for text in ruled_out)

    @cached_property
    def _said_before(self) -> set[tuple[str, ...]]:
        earlier = self.debate.rounds[:-1]
        return {gist(turn.reasoning) for each in earlier for turn in each.turns.values()}

    def _answer(self, answer: TurnAnswer) -> str:
        return spelt_out(self.debate, self.anonymizer.reveal_plainly(answer.answer), answer.option)

    def _option(self, answer: TurnAnswer) -> str | None:
        return chosen_option(self.debate, self._answer(answer), answer.option)

    def _changed(self, answer: TurnAnswer) -> bool:
        if (review := self.debate.review) is None:
            return False
        before = review.positions.get(self.seat.id)
        after = self._option(answer)
        return None not in {before, after} and before != after


def _checker(debate: Debate) -> Seat:
    """Returns who is handed failed quotes: the critic, or the nearest to one."""
    seats = [debate.seat(member) for member in debate.latest_round.speakers]
    return max(seats, key=lambda s: (s.role.base is BaseRole.CRITIC, s.role.base in SCEPTICS))
