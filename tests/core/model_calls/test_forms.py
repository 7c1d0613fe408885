import json

import pytest

from council_core.debate.formats.deliberation import answers
from council_core.debate.formats.deliberation.answers import BallotAnswer, TurnAnswer
from council_core.services.model_calls.output_schema import Form, Malformed

TURN = '{"reasoning": "It is {fine}.", "answer": "Ship", "confidence": 0.8}'


@pytest.mark.parametrize(
    "text",
    [
        TURN.replace("0.8", '"80%"'),
        TURN.replace("0.8", '0.8, "stance": "support", "sources": ["E1"], "critique_of": ""'),
        TURN.replace("0.8", '80, "sources": null, "extra": 1'),
    ],
)
def test_a_slip_does_not_cost_the_answer(text):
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
        f"[{TURN}]",
        TURN.replace("0.8", "1e999"),
        TURN.replace("0.8", "9" * 400),
        TURN.replace("0.8", "9" * 5000),
        TURN.replace("0.8", '"inf%"'),
        TURN.replace('"Ship"', "NaN"),
        TURN.replace('"Ship"', '{"a": 1}'),
        TURN.replace('"Ship"', "[" * 9999 + "]" * 9999),
    ],
    ids=lambda text: text[-40:],
)
def test_what_is_not_an_answer_is_malformed(text):
    with pytest.raises(Malformed):
        Form(TurnAnswer).read(text)


def test_prose_grows_as_the_answer_streams():
    text = f"```json\n{json.dumps({'reasoning': 'A “café” 😀, at last.', 'answer': 'x'})}"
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


def read_turn(**fields):
    return Form(TurnAnswer).read(json.dumps(json.loads(TURN) | fields))


def bound_of(name):
    form = Form(TurnAnswer, omit=("sources", "critique_of", "adds", "option"))
    return form.schema()["properties"][name]["maxLength"]


@pytest.mark.parametrize(
    ("sentence", "unfinished"),
    [
        ("It costs 3.5 million. ", "Ask Dr. Lee, e.g. about the U.S. Navy and its 3."),
        ('She said "wait!" ', "Then the"),
        ("还没有准备好。", "所以我们"),
        ("यह तैयार नहीं है। ", "इसलिए हम"),
        ("هل هو جاهز؟ ", "لذلك"),
    ],
)
def test_a_string_that_stopped_at_its_bound_keeps_its_whole_sentences(sentence, unfinished):
    bound = bound_of("point")
    whole = (sentence * 3).rjust(bound - len(unfinished), "x")

    assert read_turn(point=whole + unfinished).point == whole.strip()
    assert read_turn(point=whole + unfinished[:-1]).point == (whole + unfinished[:-1]).strip()


def test_a_label_or_a_lone_sentence_that_stopped_at_its_bound_is_marked_as_cut():
    cut = {
        name: ("unready " * 999)[: bound_of(name) - 3] + "unf" for name in ("answer", "reasoning")
    }
    answer = read_turn(**cut)

    assert answer.answer.endswith("unready…")
    assert answer.reasoning.endswith("unready…")


def test_a_lone_surrogate_is_replaced():
    assert read_turn(answer="Ship \ud83d").answer == "Ship \ufffd"
