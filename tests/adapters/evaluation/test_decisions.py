import json
import re

import pytest

from council_bot.cli.evaluation.command import evaluate
from council_bot.cli.evaluation.request import Request
from council_bot.settings import Settings
from tests.refusals import refused
from tests.standins.models import Failure, ModelStandin

SINGLE = "Wait a week, then ship."
CASES = """
[[case]]
id = "ship"
question = "Should we ship on Friday?"
checklist = ["Mentions the freeze.", "Gives a date."]
files = ["bugs.csv"]
late = [{ text = "A freeze starts at noon." }]

[[case]]
id = "hire"
question = "Should we hire a tester?"
checklist = ["Gives the cost."]
"""


def shown_first(call):
    return re.search(r'<reply id="A">\n(.*?)\n</reply>', call.prompt, re.DOTALL)[1]


def marks(score, *met):
    return {"assessment": "Fair.", "checklist_met": met, "score": score}


@pytest.fixture
async def judge():
    """It prefers the single reply on shipping, and otherwise whichever it is shown first."""
    async with ModelStandin() as server:
        single, brief = marks(8, "1"), marks(5)
        server.on("judgement", always=True).answer(
            reply_a=lambda call: single if shown_first(call) == SINGLE else brief,
            reply_b=lambda call: brief if shown_first(call) == SINGLE else single,
            better=lambda c: "B" if "Friday?" in c.prompt and shown_first(c) != SINGLE else "A",
        )
        yield server


@pytest.fixture
async def run(room, model, judge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await room.seat({"Alice": "analyst"})
    (tmp_path / "bugs.csv").write_text("area,open\nBilling,17\nSearch,4\n")
    (file := tmp_path / "ours.toml").write_text(CASES)
    model.on("single_reply", always=True).answer(reply=SINGLE)
    address = judge.env()["COUNCIL_API_BASE"]
    usual = {"council": "board", "rounds": 0, "judge": "openai/judge", "judge_api_base": address}

    async def run(**options):
        await evaluate(room.installation.settings, Request(file, **usual | options))
        return json.loads((tmp_path / "ours-eval/report.json").read_text())["cases"]

    return run


async def test_the_brief_and_one_reply_are_judged_blind_in_both_orders(
    run, model, judge, tmp_path, capsys
):
    ship, hire = await run(parallel=2)

    assert ship["winners"] == {"single-reply": "single-reply"}
    assert hire["winners"] == {"single-reply": None}
    brief, single = ship["scores"]["brief"], ship["scores"]["single-reply"]
    assert (brief["score"], brief["checklist"]) == (5, 0)
    assert (single["score"], single["checklist"], single["words"]) == (8, 0.5, 5)
    assert brief["usage"]["input_tokens"] > single["usage"]["input_tokens"] > 0
    assert "the brief won 0, lost 1 and drew 1" in capsys.readouterr().out

    assert [call.purpose for call in judge.calls] == ["judgement"] * 4
    assert not any(re.search("single.reply", call.prompt, re.IGNORECASE) for call in judge.calls)
    assert not any("Gives a date" in call.prompt for call in model.calls)
    turns = [call.prompt for call in model.calls_for("turn") if "Friday?" in call.prompt]
    [alone] = [call.prompt for call in model.calls_for("single_reply") if "Friday?" in call.prompt]
    assert "A freeze" not in turns[0]
    assert all("A freeze" in each and "Billing | 17" in each for each in (turns[-1], alone))

    saved = {file.name: file.read_text() for file in (tmp_path / "ours-eval/cases/ship").iterdir()}
    assert set(saved) == {"brief.md", "thread.md", "single-reply.md", "judge.md"}
    assert saved["brief.md"].strip() in map(shown_first, judge.calls)
    assert len(saved["thread.md"].split()) > brief["thread_words"] > 50


async def test_a_run_resumes_and_compares_checks_without_paying_twice(run, model, judge):
    judge.on("judgement").fail(Failure.BAD_KEY)
    with refused("EVAL_INCOMPLETE", match="1 of 1"):
        await run(cases="Hire")
    paid = len(model.calls)
    [hire] = await run(cases="hire", compare_checks=True)

    assert set(hire["winners"]) == {"single-reply", "brief-without-checks"}
    assert len(judge.calls) == 1 + 4
    assert len(model.calls_for("single_reply")) == 1
    assert any("checks" in call.schema["properties"] for call in model.calls[:paid])
    assert model.calls[paid:]
    assert not any("checks" in call.schema["properties"] for call in model.calls[paid:])


@pytest.mark.parametrize(
    ("name", "text", "options", "said"),
    [
        ("decisions", None, {"judge": None}, "need a judge"),
        ("decisions", None, {"cases": "rewrite, nope"}, "no case called nope. Choose from saas"),
        ("decisions", None, {"fit": True}, "--fit needs known answers"),
        ("a.toml", "[[case]\n", {}, "not valid TOML.*line 1"),
        ("a.toml", "question = 'Ship?'", {}, "no cases"),
        ("a.toml", CASES.replace("files", "file"), {}, "in case 1, file is at fault"),
        ("a.toml", CASES.replace('"hire"', '"../up"'), {}, "in case 2, id is at fault"),
        ("a.toml", CASES.replace('"hire"', '"Ship"'), {}, "two cases have the id"),
        ("a.toml", CASES, {}, "bugs.csv: No such file"),
        ("a.jsonl", '{"question": "Ship?", "checklist": []}', {}, "checklist is at fault"),
        ("a.jsonl", '{"question": "2 + 2?", "answer": "4"}', {}, "--judge is for open decisions"),
    ],
)
async def test_a_fault_is_named_before_anything_is_spent(
    tmp_path, monkeypatch, name, text, options, said
):
    monkeypatch.chdir(tmp_path)
    if text:
        (tmp_path / name).write_text(text)
    request = Request((tmp_path / name).relative_to(tmp_path), **{"judge": "openai/j"} | options)
    with refused(
        "BAD_EVAL_FILE" if "fault" in said or ".toml" in name else "INVALID_USAGE", match=said
    ):
        await evaluate(Settings(), request)
