import pytest

from council_core.domain.debate.options import group_answers, options_in


@pytest.mark.parametrize(
    "answers",
    [
        ("3", "−3"),
        ("2", "√2"),
        ("x > 5", "x < 5"),
        ("$500", "€500"),
        ("1", "1/2", "1 million", "1,000", "1.5", "1 - 2"),
        ("Ship", "Ship nothing", "Do not ship"),
        ("C", "C++", "C#"),
    ],
)
def test_different_answers_stay_apart(answers):
    options, positions = group_answers(dict(enumerate(answers)), ())

    assert set(options) == set(positions.values()) == set(answers)


@pytest.mark.parametrize("answer", ["SHIP.", " ship ", "Ship, but slowly", "Ship (with a flag)"])
def test_the_same_answer_is_one_option(answer):
    assert group_answers({"bob": answer}, ["Ship", "Wait"]) == (("Ship", "Wait"), {"bob": "Ship"})


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Postgres or MySQL?", ("Postgres", "MySQL")),
        ("Should we rent or buy?", ("Rent", "Buy")),
        ("Should we ship or not?", ("Go ahead", "Do not go ahead")),
    ],
)
def test_templates_find_the_two_sides_of_a_question(question, options):
    assert options_in(question) == options
