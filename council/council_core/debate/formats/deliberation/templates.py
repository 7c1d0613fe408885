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
from council_core.debate.role_templates import CONFIDENCE, VOTES, role_says
from council_core.domain.councils.council import Seat
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.councils.tally import APPROVE, REJECT
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Side, Stance
from council_core.ports.wording import Wording
from council_core.text import clip, gist, inline

EVIDENCE_NAMED = 5
_EITHER_OR = (
    r"(?:.*[:,] *|(?:should|shall|do) (?:i|we) )?([^,:?]{1,60}?),? "
    r"(?:%s|or|vs\.?|versus) (?!not\Z)([^,:?]{1,60})"
)


def sides_of(wording: Wording, question: str) -> tuple[str, str]:
    """Returns the two sides of an "A or B?", or else whether to go ahead."""
    pattern = re.compile(_EITHER_OR % re.escape(wording.message("TEMPLATE.or")), re.IGNORECASE)
    if len(question) < 300 and (found := pattern.fullmatch(question.strip(" ¿?."))):
        first, second = (clip(side[0].upper() + side[1:], 80) for side in found.groups())
        if len({gist(first), gist(second), ()}) == 3:
            return first, second
    return wording.message("TEMPLATE.go_ahead"), wording.message("TEMPLATE.hold_back")


def frame(wording: Wording, debate: Debate) -> FrameAnswer:
    return FrameAnswer.model_construct(options=sides_of(wording, debate.opened.question))


def convene(wording: Wording, debate: Debate) -> ConveneAnswer:
    """Returns the roles that fit the question, with one more if they would end in a tie."""
    members, _ = recruit(wording, debate.opened.question, (), ())
    keys = [member.role for member in members]
    votes = [VOTES[roles()[key].base] for key in keys]
    if len(keys) < MOST and votes.count(APPROVE) == votes.count(REJECT):
        keys.append(next(base for base in reversed(BaseRole) if base not in keys))
    recruits = tuple(Recruit(role=key) for key in keys)
    return ConveneAnswer.model_construct(
        options=sides_of(wording, debate.opened.question), members=recruits
    )


def turn(wording: Wording, debate: Debate, seat: Seat, anonymizer: Anonymizer) -> TurnAnswer:
    current = debate.latest_round
    answer = _option(wording, debate, seat) or UNDECIDED
    fresh = debate.admitted if current.number == 1 else debate.new_evidence
    evidence = [_weighing(wording, piece) for piece in fresh[-EVIDENCE_NAMED:]]
    if earlier := [piece.label for piece in debate.admitted if piece not in fresh]:
        evidence.append(wording.message("TEMPLATE.earlier_evidence", labels=earlier))
    if (side := current.assignments.get(seat.id)) is None:
        opening = role_says(wording, seat, "opening", question=inline(debate.opened.question, 200))
        speech = " ".join([opening, *evidence])
        return TurnAnswer.model_construct(reasoning=speech, answer=answer, confidence=CONFIDENCE)

    others = [other for other in debate.seats if other != seat]
    rivals = [other for other in others if VOTES[other.role.base] != VOTES[seat.role.base]]
    peer = debate.seat(side.examines) if side.examines else next(iter(rivals or others), None)
    named = anonymizer.tag(peer.id) if peer else wording.message("TEMPLATE.own_opening")
    said = [role_says(wording, seat, "debate", peer=named), *evidence]
    if examiner := current.examiner_of(seat.id):
        said.insert(0, wording.message("TEMPLATE.answer", peer=anonymizer.tag(examiner)))
    attacks = peer is not None and (bool(rivals) or side.side is Side.OPPOSE)
    return TurnAnswer.model_construct(
        reasoning=" ".join(said),
        answer=answer,
        confidence=CONFIDENCE,
        stance=Stance.CRITIQUE if attacks else Stance.AFFIRM,
        critique_of=(named,) if attacks else (),
        question=wording.message("TEMPLATE.question") if side.examines else "",
    )


def review() -> ReviewAnswer:
    return ReviewAnswer(progress=NOTHING_NEW)


def ballot(wording: Wording, debate: Debate, seat: Seat) -> BallotAnswer:
    own = _option(wording, debate, seat)
    held = (each for each in ballot_choices(debate).items() if each[1].label == own)
    choice, reason = next(held, (ABSTAIN,))[0], role_says(wording, seat, "vote")
    return BallotAnswer.model_construct(choice=choice, reason=reason, confidence=CONFIDENCE)


def _option(wording: Wording, debate: Debate, seat: Seat) -> str | None:
    first, second = sides_of(wording, debate.opened.question)
    return {APPROVE: first, REJECT: second, None: None}[VOTES[seat.role.base]]


def _weighing(wording: Wording, piece: Evidence) -> str:
    text = piece.text or ", ".join(attachment.name for attachment in piece.attachments)
    author = inline(piece.author.name, 40)
    return wording.message(
        "TEMPLATE.evidence", label=piece.label, author=author, text=inline(text, 160)
    )
