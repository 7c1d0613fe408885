"""A deliberation's answers when no model is configured. The same input gives the same words."""

import re

from council_core.debate.formats.deliberation.answers import (
    NOTHING_NEW,
    UNDECIDED,
    BallotAnswer,
    ConveneAnswer,
    FrameAnswer,
    Recruit,
    ReviewAnswer,
    TurnAnswer,
)
from council_core.debate.formats.deliberation.positions import ballot_choices
from council_core.debate.formats.deliberation.recruiting import MOST, recruit
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.prompts import prompt
from council_core.debate.role_templates import CONFIDENCE, VOTES, role_says
from council_core.domain.councils.council import Seat
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.councils.tally import APPROVE, REJECT
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.values import Side, Stance
from council_core.text import clip, gist, inline, listed

EVIDENCE_NAMED = 5


def sides_of(question: str) -> tuple[str, str]:
    """Returns the two sides of an "A or B?", or else whether to go ahead."""
    pattern = re.compile(prompt("templates.either_or"), re.IGNORECASE)
    if len(question) < 300 and (found := pattern.fullmatch(question.strip(" ?."))):
        first, second = (clip(side[0].upper() + side[1:], 80) for side in found.groups())
        if len({gist(first), gist(second), ()}) == 3:
            return first, second
    return prompt("templates.go_ahead"), prompt("templates.hold_back")


def frame(debate: Debate) -> FrameAnswer:
    return FrameAnswer.model_construct(options=sides_of(debate.opened.question))


def convene(debate: Debate) -> ConveneAnswer:
    """Returns the roles that fit the question, with one more if they would end in a tie."""
    members, _ = recruit(debate.opened.question, (), ())
    keys = [member.role for member in members]
    votes = [VOTES[roles()[key].base] for key in keys]
    if len(keys) < MOST and votes.count(APPROVE) == votes.count(REJECT):
        keys.append(next(base for base in reversed(BaseRole) if base not in keys))
    recruits = tuple(Recruit(role=key) for key in keys)
    return ConveneAnswer.model_construct(options=sides_of(debate.opened.question), members=recruits)


def turn(debate: Debate, seat: Seat, anonymizer: Anonymizer) -> TurnAnswer:
    current = debate.latest_round
    answer = _option(debate, seat) or UNDECIDED
    fresh = debate.admitted if current.number == 1 else debate.new_evidence
    evidence = [_weighing(piece) for piece in fresh[-EVIDENCE_NAMED:]]
    if earlier := [piece.label for piece in debate.admitted if piece not in fresh]:
        evidence.append(prompt("templates.earlier_evidence", labels=listed(earlier)))
    if (side := current.assignments.get(seat.id)) is None:
        opening = role_says(seat, "opening", question=inline(debate.opened.question, 200))
        speech = " ".join([opening, *evidence])
        return TurnAnswer.model_construct(reasoning=speech, answer=answer, confidence=CONFIDENCE)

    others = [other for other in debate.seats if other != seat]
    rivals = [other for other in others if VOTES[other.role.base] != VOTES[seat.role.base]]
    peer = debate.seat(side.examines) if side.examines else next(iter(rivals or others), None)
    named = anonymizer.tag(peer.id) if peer else prompt("templates.own_opening")
    said = [role_says(seat, "debate", peer=named), *evidence]
    if examiner := current.examiner_of(seat.id):
        said.insert(0, prompt("templates.answer", peer=anonymizer.tag(examiner)))
    attacks = peer is not None and (bool(rivals) or side.side is Side.OPPOSE)
    return TurnAnswer.model_construct(
        reasoning=" ".join(said),
        answer=answer,
        confidence=CONFIDENCE,
        stance=Stance.CRITIQUE if attacks else Stance.AFFIRM,
        critique_of=(named,) if attacks else (),
        question=prompt("templates.question") if side.examines else "",
    )


def review() -> ReviewAnswer:
    return ReviewAnswer(progress=NOTHING_NEW)


def ballot(debate: Debate, seat: Seat) -> BallotAnswer:
    held = (
        each for each in ballot_choices(debate).items() if each[1].label == _option(debate, seat)
    )
    choice, reason = next(held, (ABSTAIN,))[0], role_says(seat, "vote")
    return BallotAnswer.model_construct(choice=choice, reason=reason, confidence=CONFIDENCE)


def _option(debate: Debate, seat: Seat) -> str | None:
    first, second = sides_of(debate.opened.question)
    return {APPROVE: first, REJECT: second, None: None}[VOTES[seat.role.base]]


def _weighing(piece: Evidence) -> str:
    text = piece.text or ", ".join(attachment.name for attachment in piece.attachments)
    author = inline(piece.author.name, 40)
    return prompt("templates.evidence", label=piece.label, author=author, text=inline(text, 160))
