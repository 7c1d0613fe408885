from hypothesis import given, settings
from hypothesis import strategies as st

from council_core.debate.formats.deliberation.sides import assign_sides, leading_option
from council_core.domain.councils.council import Seat
from council_core.domain.councils.library import roles
from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate.values import Review, Side

OPTIONS = ("A", "B", "C")


@st.composite
def openings(draw):
    ids = [f"m{n}" for n in range(draw(st.integers(1, 12)))]
    seats = [
        Seat(
            id=member,
            name=member,
            role=roles()[draw(st.sampled_from(BaseRole))],
            perspective=draw(st.sampled_from(["cost", "Cost!", "safety", member])),
            model=None,
            colour="#000000",
        )
        for member in ids
    ]
    anyone = st.sampled_from([*ids, "absent"])
    review = Review(
        options=OPTIONS,
        positions=draw(st.dictionaries(anyone, st.sampled_from(OPTIONS))),
        furthest=draw(st.none() | st.tuples(anyone, anyone)),
    )
    return seats, review, {member: draw(st.floats(0, 1)) for member in ids}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(openings())
def test_sides_follow_the_rules(case):
    seats, review, confidence = case
    sides = assign_sides(seats, review, confidence)
    leading = leading_option(review, confidence)
    taken = {(side.side, side.option) for side in sides}
    examinations = [(side.member, side.examines) for side in sides if side.examines]

    assert [side.member for side in sides] == [seat.id for seat in seats]
    assert len({side.focus.lower().strip("!") for side in sides}) == len(sides)
    assert (Side.OPPOSE, leading) in taken
    if len(seats) > 1:
        assert (Side.SUPPORT, leading) in taken
        [(examiner, examined)] = examinations
        assert examiner != examined
        if len(set(review.furthest or ()) & confidence.keys()) == 2:
            assert {examiner, examined} == set(review.furthest)
    else:
        assert examinations == []
