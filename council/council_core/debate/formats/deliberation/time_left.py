"""How long a debate still has to run, judged by how its model calls have gone so far."""

from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate

SLOW = 15
"""Seconds between one finished turn and the next, on average, from which a model is called slow."""

# How long each kind of call takes, in turns.
_FRAME, _CONVENE, _REVIEW, _BALLOT, _BRIEF = 0.8, 1.8, 1.0, 0.6, 1.6


def turns_of_work(members: int, rounds: int) -> float:
    """Returns how many turns' time these rounds, the ballot and the brief take, one at a time."""
    return rounds * (members + _REVIEW) + members * _BALLOT + _BRIEF


def time_left_if_slow(debate: Debate) -> float | None:
    """Returns the seconds left if every round is held, or None unless the model is slow."""
    pace = seconds_a_turn(debate)
    return pace * _work_left(debate) if pace >= SLOW else None


def seconds_a_turn(debate: Debate) -> float:
    """Times the gaps between finished calls, which holds whether or not they run side by side."""
    waited, work, since = 0.0, 0.0, 0.0
    for entry in debate.entries[debate.sitting.since :]:
        match entry.event:
            case (
                ev.RoundOpened()
                | ev.Recalled()
                | ev.RoundHeld()
                | ev.RoundClosed()
                | ev.Continued()
                | ev.BallotOpened()
                | ev.Started()
            ):
                since = entry.at
                continue
            case ev.TurnTaken():
                work += 1
            case ev.Framed(convened=convened):
                work += _CONVENE if convened else _FRAME
            case ev.Reviewed():
                work += _REVIEW
            case ev.BallotCast():
                work += _BALLOT
            case _:
                continue
        waited, since = waited + entry.at - (since or entry.at), entry.at
    return waited / work if work else 0


def _work_left(debate: Debate) -> float:
    sitting = debate.sitting
    if sitting.poll:
        return len(sitting.poll.thinking) * _BALLOT + _BRIEF
    challenged = bool(debate.rounds) and debate.latest_round.challenge
    rounds = (
        0 if sitting.cut_short or challenged else max(sitting.final_round - len(debate.rounds), 0)
    )
    work = turns_of_work(len(debate.present), rounds)
    if debate.rounds and debate.latest_round.review is None:
        work += len(debate.latest_round.thinking) + _REVIEW
    return work
