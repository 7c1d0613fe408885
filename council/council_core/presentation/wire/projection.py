"""The public events, projected from the log. The same log always gives the same `seq`s, so a
reader can resume from any of them."""

from collections.abc import Iterator

from council_core.debate import templates
from council_core.domain.councils.tally import Tally
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import apply, fold
from council_core.domain.debate.options import most_held
from council_core.domain.debate.state import Debate, Phase
from council_core.domain.debate.values import Review
from council_core.presentation.messages import explain
from council_core.presentation.views import moderator
from council_core.presentation.views.brief import brief_title
from council_core.presentation.views.view import lines
from council_core.presentation.wire import shapes
from council_core.presentation.wire.shapes import Json
from council_core.text import bold, escape

Projected = Iterator[tuple[str, Json]]


class Projection:
    def __init__(self, debate_id: str, first: ev.Entry) -> None:
        self.debate = fold(debate_id, [first])
        self._seq = 0
        self._phase: Phase | None = None

    def events(self, entry: ev.Entry) -> list[Json]:
        """Give it every entry in turn, the first included."""
        debate = self.debate
        if entry.seq > debate.seq:
            apply(debate, entry)
        found = [
            each
            for part in (_of_members, _of_rounds, _of_evidence, _of_the_close)
            for each in part(debate, entry.event)
        ]
        if debate.phase is not self._phase:
            self._phase = debate.phase
            state: Json = {"state": debate.phase.value}
            state |= {"reason": explain(debate.ending)} if debate.ending else {}
            # A state is announced before what happens in it, but an end comes last.
            found.insert(0 if debate.running else len(found), ("session:state", state))
        numbered = enumerate(found, self._seq + 1)
        self._seq += len(found)
        return [
            {"type": kind, "debateId": debate.id, "seq": seq, **fields}
            for seq, (kind, fields) in numbered
        ]


def answer_text(debate: Debate, tally: Tally, summary: str) -> str:
    label = f"{escape(templates.label())}\n\n" if debate.demonstration else ""
    return f"{label}{bold(brief_title(tally))}\n\n{summary}"


def _note(kind: str, text: str, *members: str) -> tuple[str, Json]:
    return "moderator:note", {"kind": kind, "text": text, "agentIds": list(members)}


def _of_members(debate: Debate, event: ev.Event) -> Projected:
    agents = debate.seats
    match event:
        case ev.DebateOpened(seats=seats) | ev.Framed(convened=seats) if seats:
            yield "council:seated", {"agents": [shapes.agent_json(seat) for seat in agents]}
        case ev.TurnTaken(turn=turn):
            yield "agent:turn", shapes.turn_json(turn, debate.round.number)
            if turn.stance:
                said = {"stance": turn.stance.value, "critique": turn.point or turn.reasoning}
                yield "agent:debate", {"agentId": turn.member, **said}
        case ev.MemberAbsent(member=member, reason=reason):
            where = {"round": debate.round.number, "ballot": debate.sitting.poll is not None}
            yield "agent:absent", {"agentId": member, **where, "reason": explain(reason)}
        case ev.MemberQuestioned(member=member, asker=asker, question=question, answer=answer):
            asked = {"author": asker.name, "question": question, "text": answer}
            yield "agent:reply", {"agentId": member, **asked}
    if isinstance(event, ev.Framed):
        convened = None if debate.opened.council else "I convened this council to fit the question."
        label = escape(templates.label()) if debate.demonstration else None
        text = lines(label, moderator.framing(debate), convened, *map(moderator.seat_line, agents))
        yield _note("frame", text, *(seat.id for seat in agents))


def _of_rounds(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.Queued(limit=limit):
            yield "session:queued", {"limit": limit}
        case ev.RoundOpened(round=number, assignments=sides):
            labels = [f"E{n}" for n in debate.round.evidence]
            kind = "round:restarted" if debate.round.rerun else "round:opened"
            yield kind, {"round": number, "evidenceIds": labels}
            if sides:
                text = lines(*(moderator.side_line(debate, side) for side in sides))
                yield _note("assignment", text, *(side.member for side in sides))
            for side in sides:
                if side.examines:
                    pair = (side.member, side.examines)
                    text = " cross-examines ".join(bold(debate.seat(m).name) for m in pair)
                    yield _note("cross_examine", f"{text}.", *pair)
        case ev.RoundWithdrawn(round=number):
            yield "round:withdrawn", {"round": number}
        case ev.RoundHeld() | ev.Paused():
            yield "round:held", {"round": debate.round.number, "paused": event.kind == "paused"}
        case ev.RoundClosed() | ev.Continued():
            yield "round:closed", {"round": debate.round.number}
        case ev.Reviewed(review=review):
            yield from _of_review(debate, review)


def _of_review(debate: Debate, review: Review) -> Projected:
    found = {"options": list(review.options), "positions": review.positions}
    yield "round:reviewed", {"round": debate.round.number, **found, "crux": review.disagreement}
    for each in review.interventions:
        yield _note(each.kind.value, moderator.intervention_line(debate, each), each.member)
    _, heads = most_held(review.positions)
    yield (
        "council:confidence",
        {"score": heads / (len(debate.latest_turns) or 1), "agentsAligned": heads},
    )


def _of_evidence(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.EvidenceAdded():
            yield "evidence:added", shapes.evidence_json(debate.evidence[event.number])
        case ev.EvidenceRead() | ev.EvidenceCorrected() | ev.EvidenceWithdrawn():
            yield "evidence:changed", shapes.evidence_json(debate.evidence[event.number])


def _of_the_close(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.BallotOpened():
            yield "ballot:opened", {"evidenceIds": [f"E{n}" for n in debate.poll.evidence]}
        case ev.Tallied(tally=tally):
            yield "council:confidence", {"score": tally.support, "agentsAligned": tally.aligned}
        case ev.BriefWritten(brief=brief):
            answer = {
                "text": answer_text(debate, brief.tally, brief.summary),
                "confidence": brief.tally.support,
                "contributingAgents": [ballot.vote.voter for ballot in brief.ballots],
                "brief": shapes.brief_json(debate, brief),
            }
            yield "council:answer", answer
