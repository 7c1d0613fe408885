import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.models.answer_text import answer_text

WAIT = {"reasoning": "It is {not} ready.", "answer": "Wait", "sources": [{"ref": "E1"}]}
GOOD = json.dumps(WAIT)
DRAFT = '{"reasoning": "It looks fine.", "answer": "Ship"}'


def found_in(text):
    try:
        return json.loads(answer_text(text))
    except (ValueError, RecursionError):
        return None


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f"Of the set {{A, B}}, here it is: {GOOD} Hope that helps!",
        f"<think>Perhaps {DRAFT}?</think>\n{GOOD}",
        f"Perhaps {DRAFT}? No.\n</think>\n{GOOD}",
        f"[THINK]{DRAFT}[/THINK]{GOOD}",
        f"{DRAFT}</think>{DRAFT}</think>{GOOD}",
        f'{{"reasoning": "It looks</think>{GOOD}',
        f"{DRAFT}\nOn second thoughts:\n{GOOD}",
        f'{GOOD}\nI left out {{"extras": []}}.',
        f'The file says {{"port": 80}}. {GOOD}',
        GOOD[:-1] + ",}",
        GOOD.replace('"', "'"),
        GOOD.replace('"answer"', "answer"),
        GOOD.replace('"Wait"', "Wait"),
        GOOD.replace('ready.",', 'ready."'),
        GOOD.replace('"Wait",', '"Wait", // for now\n'),
    ],
)
def test_the_answer_is_found_and_mended(text):
    assert found_in(text) == WAIT


@pytest.mark.parametrize("written", ['"{}",', '{}",', "{}", '{}\n",'])
def test_mending_loses_no_words_around_a_quotation(written):
    speech = 'Ann said "not yet", and the log says "2 failed." So wait'
    found = found_in(f'{{\n"reasoning": {written.format(speech)}\n"answer": "Wait"\n}}')

    assert (found["reasoning"].strip(), found["answer"]) == (speech, "Wait")


@pytest.mark.parametrize("before", ["", "Here: ", f"{DRAFT}</think>"])
def test_a_quoted_tag_is_only_text(before):
    answer = {"reasoning": f"It prints </think>{DRAFT} and <think>.", "answer": "Wait"}

    assert found_in(before + json.dumps(answer)) == answer


@pytest.mark.parametrize(
    "text",
    [f"<think>{DRAFT}", f"{DRAFT}</think>", f"{DRAFT}</think>Wait a week.", f"{DRAFT} {GOOD[:-9]}"],
)
def test_a_rejected_draft_is_never_the_answer(text):
    assert found_in(text) is None


def test_an_object_that_never_closes_is_never_an_answer():
    assert [end for end in range(len(GOOD)) if found_in(GOOD[:end])] == []


@pytest.mark.parametrize("unit", ['{"a":', '[{"', '["a" ', '{"a</think>', "9"])
@pytest.mark.parametrize("times", [5_000, 1_000_000])
def test_a_huge_or_deep_text_has_no_answer(unit, times):
    assert found_in(f'{{"a": {unit * times}') is None


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"{}[]\"':,\\ \n(#1a\ud800", '"a":', "</think>", "NaN"])))
def test_no_text_raises(pieces):
    assert isinstance(answer_text('{"a":' + "".join(pieces) + "}"), str)
