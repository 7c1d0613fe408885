import tomllib
from importlib.resources import files

import pytest

from council_core.conversation.sorting.by_rules import likely_kind, sure_kind

SURE = {
    "evidence": [
        *(
            "40%",
            "runway is 14 months, not 19",
            "see https://example.com/bill",
            "家賃は８５万円です",
        ),
        *(
            "Critic, we pay $90, which is a lot",
            "Pagamos 90 €. ¿Es mucho?",
            "更正一下：装修报价是26万，不是20万。",
            "Churn is 4%. Does that matter?",
            "unos 140 km",
            "x " * 1001,
        ),
    ],
    "chatter": [
        *("hmm good point", "thanksss!!", "Vale, gracias", "merci a tous", "好的，谢谢", "ㅋㅋㅋ"),
        *("большое спасибо", "jajaja", "100% agree", "धन्यवाद", "https://giphy.com/gifs/123"),
    ],
    "pause": [
        "stop",
        "WAIT!!",
        "wait wait",
        "please stop ✋",
        "espera",
        "等一下",
        "ちょっと待って",
    ],
    None: [
        *("no", "yes", "The load test failed.", "wait, the test failed", "wait?", "please"),
        *(
            "where does the $650 come from?",
            "is 3 months enough",
            "E2 looks wrong",
            "I like option 2",
        ),
        *("give me 3 bullet points", "if we cut 20%, would it work?", "@ben42 can you check?"),
        "推迟2天够不够？",
        "We pay $90, is that a lot?",
        "Critic, if we pay $150 a weekend, what else could go wrong?",
        "Critic, if we pay $150 a weekend what else could go wrong",
        "People Partner: suppose we pay $150. What could go wrong?",
        "At $150 a weekend, is it worth it",
        "Con 150 € por semana, ¿qué puede fallar?",
        "谈判顾问，如果房东坚持2.4万，我们还能争取什么条件？",
        "谈判顾问，房东要是一口咬定2.4万不松口，我们还能争取什么？",
    ],
}
LIKELY = {
    "evidence": [
        *(
            "no",
            "The load test failed.",
            "Legal said no. Does that matter?",
            "What matters is cost",
        ),
        *("did you know that the lease ends in May?", "The van is leased, can we still sell it?"),
        *("We pay $90, is that a lot?", "Alice, it's $90, ok?", "Son 90€ ¿es mucho?"),
        "Sorry, when we tested it 40% failed, is that bad?",
    ],
    "question": [
        *("are you sure?", "why is that", "¿y si esperamos?", "你确定吗", "@Alice why?"),
        "Alice, if we pay $150 a weekend, what else could go wrong?",
    ],
    "request": [
        "put that in a table",
        "could you draft the email?",
        "hazme una tabla",
        "3行でまとめて",
    ],
    "chatter": ["@Ben can you check?"],
}


def pairs(table):
    return [pytest.param(t, kind, id=t[:40]) for kind, texts in table.items() for t in texts]


@pytest.mark.parametrize(("text", "kind"), pairs(SURE))
def test_rules_decide_only_the_sure_cases(text, kind):
    assert sure_kind(text) == kind


@pytest.mark.parametrize(("text", "kind"), pairs(LIKELY))
def test_with_no_model_rules_decide_everything_and_doubt_is_evidence(text, kind):
    assert likely_kind(text, ["Alice"]) == kind


def test_every_listed_phrase_of_chatter_or_pause_is_sorted_as_that():
    file = files("council_core.conversation") / "phrases.toml"
    for language in tomllib.loads(file.read_text("utf-8")).values():
        for kind in ("chatter", "pause"):
            assert [each for each in language[kind].split(",") if sure_kind(each) != kind] == []
        assert {sure_kind(each) for each in language["greeting"].split(",")} == {"chatter"}


@pytest.mark.parametrize("answer", ["yes", "no", "sí", "oui", "ja", "да", "是", "不", "はい", "네"])
def test_no_language_takes_yes_or_no_for_chatter(answer):
    assert likely_kind(answer) == "evidence"
