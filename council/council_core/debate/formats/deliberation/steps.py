"""What a deliberation does next. The same log always gives the same stage."""

from council_core.debate.formats.deliberation.closing import why_no_more_rounds
from council_core.debate.formats.deliberation.stages import (
    ballot,
    brief,
    framing,
    holding,
    recall,
    review,
    rounds,
    speaking,
    waiting,
)
from council_core.debate.queue import wait_in_queue
from council_core.debate.stage_context import Stage
from council_core.domain.debate.rounds import Poll
from council_core.domain.debate.state import Debate


def next_stage(debate: Debate) -> Stage:
    if debate.awaits_answers:
        return waiting.wait
    if not debate.sitting.started:
        return wait_in_queue
    if debate.restarting:
        return rounds.restart
    if debate.needs_recall:
        return recall.recall
    if not debate.seats:
        return framing.convene
    if debate.wait and debate.context is None:
        return framing.frame_again
    if not debate.rounds:
        return rounds.open_round
    if not (latest := debate.latest_round).closed:
        return holding.hold if latest.held_at else speaking.speak
    if poll := debate.sitting.poll:
        return _stage_in_ballot(debate, poll)
    if latest.review is None:
        return review.open_review if debate.pending and not latest.review_opened else review.review
    return ballot.open_ballot if why_no_more_rounds(debate, latest.review) else rounds.open_round


def _stage_in_ballot(debate: Debate, poll: Poll) -> Stage:
    if poll.tally:
        return brief.write_brief
    if poll.early and debate.pending:
        # The round was still open for evidence when these ballots were cast.
        return ballot.open_ballot
    return ballot.vote if poll.thinking else ballot.count_votes
