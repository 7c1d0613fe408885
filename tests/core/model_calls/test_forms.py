import json

import pytest

from council_core.debate.formats.deliberation import answers
from council_core.debate.formats.deliberation.answers import BallotAnswer, TurnAnswer
from council_core.services.model_calls.output_schema import Form, Malformed

TURN = '{"reasoning": "It is {fine}.", "answer": "Ship", "confidence": 0.8}'


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{TURN}\n```",
        f'<think>Perhaps {{"answer": "Wait"}}?</think>\n{TURN}',
        f"Here it is: {TURN} Hope that helps!",
        TURN.replace("0.8", '"80%"'),
        TURN.replace("0.8", '0.8, "stance": "support", "sources": ["E1"], "critique_of": ""'),
        TURN.replace("0.8", '80, "sources": null, "extra": 1'),
    ],
)
def test_an_answer_is_found_in_its_wrapping(text):
    answer = Form(TurnAnswer).read(text)

    assert (answer.reasoning, answer.answer, answer.confidence) == ("It is {fine}.", "Ship", 0.8)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Ship it.",
        TURN[:-5],
        TURN.replace("0.8", "NaN"),
        TURN.replace("0.8", "8"),
        TURN.replace("Ship", " "),
        "{" * 9999,
    ],
)
def test_what_is_not_an_answer_is_malformed(text):
    with pytest.raises(Malformed):
        Form(TurnAnswer).read(text)


def test_prose_grows_as_the_answer_streams():
    text = (
        f"<think>{{hm}}</think>{json.dumps({'reasoning': 'A “café” 😀, at last.', 'answer': 'x'})}"
    )
    seen = [Form(TurnAnswer).prose_so_far(text[:end]) for end in range(len(text) + 1)]

    assert seen[-1] == "A “café” 😀, at last."
    assert all(seen[-1].startswith(prose) for prose in seen)
    assert len(set(seen)) > 10


def test_a_ballot_must_name_one_of_the_options():
    form = Form(BallotAnswer, {"options": ["Ship", "abstain"], "members": ["none"]})

    assert form.schema()["properties"]["choice"]["enum"] == ["Ship", "abstain"]
    assert form.read('{"choice": "ship.", "confidence": 1}').choice == "Ship"
    with pytest.raises(Malformed, match="must be one of"):
        form.read('{"choice": "Sell up", "confidence": 1}')


def test_only_a_turn_has_reasoning_answer_and_confidence():
    forms = [each for each in vars(answers).values() if hasattr(each, "purpose")]
    turn = {"reasoning", "answer", "confidence"}

    assert [form for form in forms if turn <= form.model_fields.keys()] == [TurnAnswer]
