import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from council_core.domain.councils.tally import Result, Vote, Voting, count, decide


def vote(choice, weight=1, confidence=1, **more):
    return Vote(voter="someone", choice=choice, weight=weight, confidence=confidence, **more)


def yes(*args, **more):
    return vote("approve", *args, **more)


def no(*args, **more):
    return vote("reject", *args, **more)


ABSTAIN = vote(None)


@pytest.mark.parametrize(
    ("voting", "votes", "outcome", "margin"),
    [
        ("majority", [yes(), yes(), no(9)], "approved", 1),
        ("majority", [yes(), no(), no(), ABSTAIN], "rejected", -1),
        ("majority", [yes(), no()], "tied", 0),
        ("majority", [ABSTAIN], "no_decision", 0),
        ("majority", [], "no_decision", 0),
        ("unanimous", [yes(), yes(0), ABSTAIN], "approved", 2),
        ("unanimous", [yes(), yes(), no()], "rejected", 1),
        ("unanimous", [no(), no()], "rejected", 2),
        ("unanimous", [ABSTAIN], "no_decision", 0),
        ("weighted", [yes(2.5, 0.1), no(), no()], "approved", 0.5),
        ("weighted", [yes(0.1), yes(0.2), no(0.3)], "tied", 0.0),
        ("weighted", [yes(0), no(-0.0)], "no_decision", 0.0),
        ("weighted", [ABSTAIN], "no_decision", 0.0),
        ("weighted", [yes(1), no(1.001)], "rejected", 0.0),
        ("weighted", [yes(1.005)], "approved", 1.01),
        ("weighted", [yes(1e308), yes(1e308), yes(1), no(1e308), no(1e308)], "approved", 1.0),
        ("weighted", [yes(), no(names_error=True)], "tied", 0.0),
        ("confidence", [yes(1, 0.95), no(1, 0.5), no(1, 0.5), no(1, 0.5)], "approved", 0.15),
        ("confidence", [yes(), no(names_error=True)], "rejected", -0.5),
        ("confidence", [yes(1, 0.5), no(1, 0.3), no(1, 0.4)], "tied", 0.0),
        ("confidence", [yes(1, 0)], "no_decision", 0.0),
    ],
)
def test_proposals_follow_the_table(voting, votes, outcome, margin):
    decision = decide(votes, Voting(voting))
    # repr tells 1 from 1.0, and 0.0 from -0.0.
    assert (decision.outcome, repr(decision.margin)) == (outcome, repr(margin))


def test_a_proposal_takes_no_other_choice():
    with pytest.raises(ValueError, match="abstain"):
        decide([vote("abstain")], Voting.MAJORITY)


def test_headcount_and_support_are_shown_apart():
    tally = count([vote("B"), vote("B"), vote("A", 6), ABSTAIN], Voting.WEIGHTED)
    assert list(tally.scores.items()) == [("A", 6), ("B", 2)]
    assert (tally.winner, tally.aligned, tally.voters, tally.abstained) == ("A", 1, 3, 1)
    assert (tally.support, tally.chance, tally.outcomes) == (0.75, None, 0)


def test_equal_tops_are_tied():
    tally = count([vote("A", 2), vote("B"), vote("B"), vote("C")], Voting.WEIGHTED)
    assert (tally.result, tally.winner, tally.leaders) == (Result.TIED, None, ("A", "B"))
    assert tally.aligned == 2


def test_unanimous_without_agreement_decides_nothing():
    tally = count([vote("A"), vote("A"), vote("B")], Voting.UNANIMOUS)
    assert (tally.result, tally.winner, tally.aligned) == (Result.NO_DECISION, None, 2)
    assert count([vote("A"), ABSTAIN], Voting.UNANIMOUS).winner == "A"


@pytest.mark.parametrize("weight", [-1, math.inf, math.nan])
def test_a_weight_is_finite_and_not_negative(weight):
    with pytest.raises(ValidationError):
        vote("A", weight)


ballots = st.lists(
    st.builds(
        vote,
        st.sampled_from(["approve", "reject", None]),
        st.floats(min_value=0, allow_infinity=False),
        st.floats(0, 1),
    ),
    max_size=6,
)


@settings(derandomize=True, deadline=None)
@given(ballots, st.sampled_from(Voting))
def test_any_ballot_counts_the_same_in_any_order_and_fits_in_json(votes, voting):
    forwards, backwards = decide(votes, voting), decide(votes[::-1], voting)
    assert (forwards.outcome, forwards.margin) == (backwards.outcome, backwards.margin)
    assert 0 <= forwards.tally.support <= 1
    json.dumps(forwards.model_dump(), allow_nan=False)
