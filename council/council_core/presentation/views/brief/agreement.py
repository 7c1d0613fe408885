"""Words how far the members agree, since when, and how much that is worth."""

from council_core.domain.councils.tally import Tally, Voting
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief
from council_core.presentation.messages import message
from council_core.presentation.views.phrasing import series
from council_core.presentation.views.view import dotted


def headcount(tally: Tally) -> str:
    """Returns "3 of 4", or each option's count if none won."""
    if tally.winner is None:
        counts = tally.heads.items()
        return series(message("AGREEMENT.for_option", heads=n, option=each) for each, n in counts)
    return message("AGREEMENT.headcount", heads=tally.aligned, voters=tally.voters)


def support(debate: Debate, brief: Brief) -> str:
    """Returns the headcount and the weighted support. Neither is called a chance of being right."""
    tally = debate.labelled(brief.tally)
    weighs = tally.voting in {Voting.WEIGHTED, Voting.CONFIDENCE}
    is_contested = tally.winner and tally.aligned < tally.voters
    chance = None
    if tally.chance is not None:
        chance = message("AGREEMENT.chance", chance=tally.chance, outcomes=tally.outcomes)
    return dotted(
        _agreeing(debate, brief) if tally.winner else headcount(tally),
        message("AGREEMENT.abstained", count=tally.abstained) if tally.abstained else None,
        message("AGREEMENT.weighted", share=tally.support) if weighs and is_contested else None,
        chance,
    )


def same_model_note(debate: Debate) -> str:
    """Returns the warning that every seat is the same model, or nothing."""
    return message("AGREEMENT.same_model") if is_one_model(debate) else ""


def is_one_model(debate: Debate) -> bool:
    """Whether several members spoke, and one model answered for them all."""
    models = [turn.model for turn in debate.latest_turns.values()]
    return len(models) > 1 and len(set(models)) == 1 and models[0] is not None


def opened_with_winner(debate: Debate, brief: Brief) -> int | None:
    """Returns how many of the winner's voters held it in their blind openings, if that is known."""
    openings, winner = debate.rounds[0], brief.tally.winner
    voters = [ballot.vote.voter for ballot in brief.ballots if ballot.vote.choice == winner]
    if not (winner and openings.review and openings.turns.keys() >= set(voters)):
        return None
    return sum(openings.review.positions.get(voter) == winner for voter in voters)


def _agreeing(debate: Debate, brief: Brief) -> str:
    heads, voters = brief.tally.aligned, brief.tally.voters
    opened = opened_with_winner(debate, brief)
    if opened is None or heads == 1:
        return message("AGREEMENT.count", heads=heads, voters=voters)
    if opened == heads and brief.shifts:
        return message("AGREEMENT.with_the_evidence", heads=heads, voters=voters)
    if opened == heads:
        return message("AGREEMENT.from_the_start", heads=heads, voters=voters)
    return message("AGREEMENT.after_debate", heads=heads, voters=voters, opened=opened)
