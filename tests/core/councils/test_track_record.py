import json
import random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.minimiser import minimise
from council_core.domain.councils import track_record
from council_core.domain.councils.tally import Result, Vote, Voting, count, decide
from council_core.domain.councils.track_record import Case, TrackRecord
from council_core.services.track_records import fit_operators_record, load_record

SKILL = {"sage": 0.9, "fair": 0.45, "poor": 0.35}


def fit(cases, prior=None):
    return track_record.fit(cases, minimise, prior)


def answer(rng, truth, skill):
    return truth if rng.random() < skill else rng.choice([c for c in "ABCD" if c != truth])


def cases(number, skill=SKILL, seed=0, subject=None):
    rng = random.Random(seed)
    return [
        Case(
            votes=[Vote(voter=name, choice=answer(rng, truth, p)) for name, p in skill.items()],
            truth=truth,
            subject=subject,
        )
        for truth in rng.choices("ABCD", k=number)
    ]


def ballot(**choices):
    return [Vote(voter=name, choice=choice) for name, choice in choices.items()]


def tally(votes, record, **more):
    return count(votes, Voting.CONFIDENCE, record, **more)


SAGE_ALONE = ballot(sage="X", fair="Y", poor="Y")


@pytest.fixture(scope="module")
def record():
    return fit(cases(300))


def test_no_outcomes_is_exactly_the_confidence_rule():
    votes = [Vote(voter="a", choice="A", confidence=0.3, weight=2), *ballot(b="B")]
    assert tally(votes, fit([])) == tally(votes, None)


def test_one_outcome_is_nearly_the_confidence_rule():
    result = tally(SAGE_ALONE, fit([Case(votes=SAGE_ALONE, truth="X")]))
    assert result.winner == "Y"
    assert result.scores == pytest.approx({"Y": 2, "X": 1}, rel=0.25)


def test_a_proven_member_outvotes_two_weak_ones(record):
    result = tally(SAGE_ALONE, record)
    assert (result.winner, result.aligned, result.outcomes) == ("X", 1, 300)
    proposal = ballot(sage="reject", fair="approve", poor="approve")
    assert decide(proposal, Voting.CONFIDENCE, record).outcome == "rejected"


@pytest.mark.parametrize("voting", [Voting.MAJORITY, Voting.UNANIMOUS, Voting.WEIGHTED])
def test_the_other_methods_ignore_the_record(record, voting):
    assert count(SAGE_ALONE, voting, record) == count(SAGE_ALONE, voting)


def test_members_own_weights_still_multiply(record):
    def score(**more):
        return tally([Vote(voter="sage", choice="X", **more), *ballot(fair="Y")], record).scores[
            "X"
        ]

    assert score(weight=3) == pytest.approx(3 * score())
    assert score(names_error=True) == pytest.approx(1.5 * score())
    assert score(weight=0) == 0


def test_strangers_are_neutral_and_get_no_chance(record):
    result = tally(ballot(new="X"), record)
    assert (result.scores, result.chance, result.outcomes) == ({"X": 1}, None, 0)
    assert tally(ballot(new="X", newer="Y"), record).result is Result.TIED


def test_seats_that_share_a_model_share_its_record():
    votes = [Vote(voter=f"seat {c}", model="m", choice=c) for c in ("A", "B", None)]
    fitted = fit([Case(votes=votes, truth="A"), Case(votes=votes, truth=None)])
    assert {name: (s.right, s.total, s.outcomes) for name, s in fitted.models.items()} == {
        "m": (1, 4, 2)
    }


def test_chances_are_calibrated_on_unseen_cases(record):
    results = [(tally(case.votes, record), case.truth) for case in cases(2000, seed=1)]
    results.sort(key=lambda pair: pair[0].chance)
    for half in (results[:1000], results[1000:]):
        claimed = fmean(result.chance for result, _ in half)
        assert claimed == pytest.approx(fmean(r.winner == truth for r, truth in half), abs=0.06)


def test_a_short_lucky_run_does_not_claim_certainty():
    agreed = ballot(a="A", b="A", c="A", d="A", e="A")
    after = [tally(agreed, fit([Case(votes=agreed, truth="A")] * n)).chance for n in (1, 3, 100)]
    assert after[0] <= 0.6
    assert after[0] < after[1] < 0.75
    assert after[2] > 0.95


def test_a_council_that_is_always_wrong_learns_to_say_so():
    agreed = ballot(a="A", b="A", c="A")
    assert tally(agreed, fit([Case(votes=agreed, truth=None)] * 30)).chance < 0.15


def test_copies_of_one_opinion_count_for_less_than_their_number():
    history = []
    for case in cases(400, {"solo": 0.7, "echo": 0.6}):
        solo, echo = (vote.choice for vote in case.votes)
        history.append(Case(votes=ballot(solo=solo, a=echo, b=echo, c=echo), truth=case.truth))
    assert tally(ballot(solo="X", a="Y", b="Y", c="Y"), fit(history)).winner == "X"


def test_trust_follows_the_subject():
    law = cases(150, {"lawyer": 0.9, "doctor": 0.4}, subject="law")
    fitted = fit(law + cases(150, {"lawyer": 0.4, "doctor": 0.9}, seed=1, subject="health"))
    split = ballot(lawyer="X", doctor="Y")
    assert [tally(split, fitted, subject=s).winner for s in ("law", "health")] == ["X", "Y"]


def test_a_habitual_choice_says_less_than_a_rare_one():
    history = [
        Case(votes=ballot(grump="reject" if at % 4 else truth), truth=truth)
        for at, truth in enumerate(random.Random(0).choices(["approve", "reject"], k=100))
    ]
    fitted = fit(history)
    assert tally(ballot(grump="reject", new="approve"), fitted).winner == "approve"
    assert tally(ballot(grump="approve", new="reject"), fitted).winner == "approve"


def test_empty_boasts_lose_their_force():
    rng = random.Random(0)
    history = [
        Case(
            votes=[v.model_copy(update={"confidence": rng.uniform(0.3, 1)}) for v in case.votes],
            truth=case.truth,
        )
        for case in cases(300, dict.fromkeys("abc", 0.7))
    ]
    votes = [Vote(voter=name, choice="Y", confidence=0.6) for name in "ab"] + ballot(c="X")
    assert (tally(votes, None).winner, tally(votes, fit(history)).winner) == ("X", "Y")


def test_a_servers_outcomes_refine_the_operators_record(record):
    reversed_skill = {"sage": 0.3, "fair": 0.9, "poor": 0.5}
    assert fit([], record) == record
    assert tally(SAGE_ALONE, fit(cases(3, reversed_skill), record)).winner == "X"
    refined = fit(cases(150, reversed_skill), record)
    assert tally(SAGE_ALONE, refined).winner == "Y"
    assert (refined.outcomes, refined.models["sage"].total) == (450, 450)
    assert fit(cases(5, {"other": 0.5}), record).models["sage"] == record.models["sage"]


def test_a_record_survives_json(record):
    assert TrackRecord.model_validate_json(record.model_dump_json()) == record


votes = st.lists(
    st.builds(
        Vote,
        voter=st.sampled_from([*SKILL, "new"]),
        choice=st.sampled_from(["A", "B", None]),
        weight=st.floats(min_value=0, allow_infinity=False),
        confidence=st.floats(0, 1),
    ),
    max_size=5,
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(st.builds(Case, votes=votes, truth=st.sampled_from(["A", None])), max_size=12), votes
)
def test_any_history_gives_finite_numbers(history, ballot):
    fitted = fit(history)
    result = tally(ballot, fitted)
    json.dumps([fitted.model_dump(), result.model_dump()], allow_nan=False)
    assert result.chance is None or 0 < result.chance < 1


@settings(derandomize=True, deadline=None)
@given(votes, st.floats(0, 5))
def test_another_supporter_never_hurts(record, ballot, weight):
    before = tally(ballot, record).scores.get("A", 0)
    after = tally([*ballot, Vote(voter="poor", choice="A", weight=weight)], record).scores["A"]
    assert after >= before * (1 - 1e-9) - 1e-300


async def test_the_record_for_live_debates_credits_no_trust_to_a_subject(sqlite_storage):
    await fit_operators_record(sqlite_storage, cases(60, subject="law"), minimise)

    assert await load_record(sqlite_storage, "w") == fit(cases(60))
