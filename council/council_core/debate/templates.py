"""The speaker that stands in when no model is configured. The same input gives the same words."""

from collections.abc import Sequence

from council_core.debate.prompting.prompts import prompt
from council_core.domain.councils.council import Member, Seat
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.councils.tally import APPROVE, REJECT, Vote
from council_core.domain.debate.options import UNDECIDED, options_in
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.values import Ballot, Side, Stance, Turn
from council_core.text import bold, escape, inline, listed

# Every template is equally sure, so that heads and weights decide.
_VOTES = {
    BaseRole.ANALYST: None,
    BaseRole.CRITIC: REJECT,
    BaseRole.OPTIMIST: APPROVE,
    BaseRole.PESSIMIST: REJECT,
    BaseRole.DOMAIN_EXPERT: APPROVE,
    BaseRole.DEVIL_ADVOCATE: REJECT,
}
CONFIDENCE = 0.5
EVIDENCE_NAMED = 5


def tie_breaker(seats: Sequence[Seat]) -> tuple[Member, ...]:
    """One more member, where the roles alone would make a demonstration end in a tie."""
    votes = [_VOTES[seat.role.base] for seat in seats]
    if votes.count(APPROVE) != votes.count(REJECT):
        return ()
    seated = {seat.role.key for seat in seats}
    role = next(roles()[base] for base in reversed(BaseRole) if base not in seated)
    return (Member(name=role.title, role=role.key, perspective=role.focus),)


def label() -> str:
    return prompt("templates.label")


def notice() -> str:
    """The label, as Markdown."""
    return f"*{escape(label())}*"


def turn(debate: Debate, seat: Seat) -> Turn:
    current = debate.round
    answer = _option(debate, seat) or UNDECIDED
    fresh = debate.admitted if current.number == 1 else debate.new_evidence
    evidence = [_weighing(piece) for piece in fresh[-EVIDENCE_NAMED:]]
    if earlier := [piece.label for piece in debate.admitted if piece not in fresh]:
        evidence.append(prompt("templates.earlier_evidence", labels=listed(earlier)))
    if (side := current.assignments.get(seat.id)) is None:
        said = [_say(seat, "opening", question=inline(debate.opened.question, 200)), *evidence]
        return Turn(member=seat.id, reasoning=" ".join(said), answer=answer, confidence=CONFIDENCE)

    others = [other for other in debate.seats if other != seat]
    rivals = [other for other in others if _VOTES[other.role.base] != _VOTES[seat.role.base]]
    peer = debate.seat(side.examines) if side.examines else next(iter(rivals or others), None)
    said = [_say(seat, "debate", peer=bold(peer.name) if peer else "My opening"), *evidence]
    if examiner := current.examiner_of(seat.id):
        said.insert(0, prompt("templates.answer", peer=bold(debate.seat(examiner).name)))
    attacks = peer is not None and (bool(rivals) or side.side is Side.OPPOSE)
    return Turn(
        member=seat.id,
        reasoning=" ".join(said),
        answer=answer,
        confidence=CONFIDENCE,
        stance=Stance.CRITIQUE if attacks else Stance.AFFIRM,
        critique_of=(peer.id,) if peer and attacks else (),
        question=prompt("templates.question") if side.examines else "",
    )


def ballot(debate: Debate, seat: Seat) -> Ballot:
    cast = vote(seat).model_copy(update={"choice": _option(debate, seat)})
    return Ballot(vote=cast, reason=_say(seat, "vote"))


def vote(seat: Seat) -> Vote:
    choice = _VOTES[seat.role.base]
    return Vote(voter=seat.id, choice=choice, weight=seat.weight, confidence=CONFIDENCE)


def vote_reason(seat: Seat) -> str:
    return f"{_say(seat, 'vote')} My angle: {inline(seat.perspective, 120)}."


def reply(seat: Seat, question: str) -> str:
    perspective = inline(seat.perspective, 120)
    return prompt("templates.reply", question=inline(question, 200), perspective=perspective)


def _say(seat: Seat, occasion: str, **values: str) -> str:
    perspective = inline(seat.perspective.rstrip("."), 200)
    return prompt(f"templates.{seat.role.base}_{occasion}", perspective=perspective, **values)


def _option(debate: Debate, seat: Seat) -> str | None:
    first, second = options_in(debate.opened.question)
    return {APPROVE: first, REJECT: second, None: None}[_VOTES[seat.role.base]]


def _weighing(piece: Evidence) -> str:
    text = piece.text or ", ".join(attachment.name for attachment in piece.attachments)
    author = inline(piece.author.name, 40)
    return prompt("templates.evidence", label=piece.label, author=author, text=inline(text, 160))
