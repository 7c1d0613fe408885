"""Councils, debates and briefs as JSON."""

from datetime import UTC, datetime
from typing import Any

from council_core.debate import templates
from council_core.domain.councils.council import Council, Member, Seat
from council_core.domain.debate.state import LONG_TEXT, Debate, Evidence
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.debate.values import Ballot, Brief, Source, Turn
from council_core.presentation.messages import explain

Json = dict[str, Any]


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def number(value: float) -> int | float:
    """A weight of 1 reads as 1, and not 1.0."""
    return int(value) if abs(value) < 2**53 and value == int(value) else value


def member_json(member: Member) -> Json:
    chosen = {"model": member.model, "avatar": member.avatar}
    return {
        "name": member.name,
        "role": member.role,
        "perspective": member.perspective,
        "weight": number(member.weight),
        **{key: value for key, value in chosen.items() if value},
    }


def council_json(council: Council) -> Json:
    return {
        "id": council.id,
        "name": council.name,
        "topic": council.topic,
        "votingMethod": council.voting.value,
        "members": [member_json(member) for member in council.members],
        "createdAt": timestamp(council.created_at),
    }


def agent_json(seat: Seat) -> Json:
    return {
        "id": seat.id,
        "name": seat.name,
        "role": seat.role.key,
        "perspective": seat.perspective,
        "weight": number(seat.weight),
        "model": seat.model,
        "emoji": seat.emoji,
        "colour": seat.colour,
        "styleAfter": seat.role.after,
    }


def source_json(source: Source) -> Json:
    return {"title": source.title, "quote": source.quote, "standing": source.standing.value}


def turn_json(turn: Turn, round_number: int) -> Json:
    return {
        "agent_id": turn.member,
        "round": round_number,
        "reasoning": turn.reasoning,
        "answer": turn.answer,
        "confidence": turn.confidence,
        "critique_of": list(turn.critique_of),
        "stance": turn.stance and turn.stance.value,
        "sources": [source_json(source) for source in turn.sources],
        "tokens_used": turn.usage.tokens,
        "latency_ms": turn.latency_ms,
        "model": turn.model,
        "passed": turn.passed,
        "changed_by": turn.changed_by,
        "probe_answer": turn.probe_answer,
        "question": turn.question,
    }


def ballot_json(ballot: Ballot) -> Json:
    return {
        "agentId": ballot.vote.voter,
        "choice": ballot.vote.choice,
        "confidence": ballot.vote.confidence,
        "weight": number(ballot.vote.weight),
        "reason": ballot.reason,
        "error": ballot.error_by and {"agentId": ballot.error_by, "text": ballot.error},
    }


def evidence_json(piece: Evidence) -> Json:
    files = [
        {"name": a.name, "read": True, "problem": explain(a.problem) or None}
        for a in piece.attachments
    ]
    files += [{"name": name, "read": False, "problem": None} for name in piece.unread]
    return {
        "evidenceId": piece.label,
        "author": piece.author.name,
        "text": piece.text,
        "attachments": [each for each in files if each["name"] != LONG_TEXT],
        "withdrawn": piece.withdrawn,
    }


def brief_json(debate: Debate, brief: Brief) -> Json:
    tally = brief.tally
    return {
        "recommendation": brief.verdict,
        "summary": brief.summary,
        "demonstration": templates.label() if debate.demonstration else None,
        "tally": {
            "votingMethod": tally.voting.value,
            "outcome": tally.result.value,
            "winner": tally.winner,
            "votes": tally.heads,
            "scores": tally.scores,
            "voters": tally.voters,
            "abstained": tally.abstained,
            "aligned": tally.aligned,
            "support": tally.support,
            "chance": tally.chance,
            "knownOutcomes": tally.outcomes,
        },
        "openingAnswer": brief.opening_answer,
        "ballots": [ballot_json(ballot) for ballot in brief.ballots],
        "disagreements": [
            {
                "issue": each.issue,
                "sides": [
                    {"position": c.position, "agentIds": list(c.members)} for c in each.camps
                ],
            }
            for each in brief.disagreements
        ],
        "risks": list(brief.risks),
        "nextSteps": list(brief.next_steps),
        "wouldChange": list(brief.would_change),
        "departsFrom": brief.departs_from or None,
        "evidenceWeighed": [f"E{n}" for n in brief.evidence],
        "notWeighed": [piece.label for piece in debate.unweighed if not piece.withdrawn],
        "changes": [
            {
                "evidenceIds": [f"E{n}" for n in shift.evidence],
                "agentId": shift.member,
                "before": shift.before,
                "after": shift.after,
            }
            for shift in brief.shifts
        ],
        "sources": [source_json(source) for source in brief.sources],
        "absent": [
            {"agentId": member, "reason": explain(why)} for member, why in brief.absent.items()
        ],
        "caveats": list(map(explain, brief.caveats)),
        "cost": {
            "dollars": round(brief.usage.cost, 6),
            "tokens": brief.usage.tokens,
            "unpricedTokens": brief.usage.unpriced_tokens,
        },
    }


def debate_json(debate: Debate) -> Json:
    shape = {
        "debateId": debate.id,
        "state": debate.phase.value,
        "reason": explain(debate.ending) or None,
        "question": debate.opened.question,
        "starter": debate.opened.starter.name,
        "council": debate.opened.council,
        "createdAt": timestamp(debate.entries[0].at),
        "agents": [agent_json(seat) for seat in debate.seats],
        "options": list(debate.options),
        "evidence": [evidence_json(piece) for piece in debate.evidence.values()],
        "outcome": debate.outcome,
    }
    return shape | ({"brief": brief_json(debate, debate.brief)} if debate.brief else {})


def transcript_json(debate: Debate) -> list[Json]:
    """The turns that stand."""
    return [turn_json(turn, each.number) for each in debate.rounds for turn in each.turns.values()]


def summary_json(summary: DebateSummary) -> Json:
    return {
        "debateId": summary.id,
        "question": summary.question,
        "status": summary.status.value,
        "council": summary.council,
        "recommendation": summary.verdict,
        "outcome": summary.outcome,
        "createdAt": timestamp(summary.opened_at),
    }
