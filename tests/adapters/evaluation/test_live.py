import asyncio
import csv
import json
import re
import signal

import pytest

from council_adapters.evaluation.live.marking import meaning
from council_adapters.evaluation.live.questions import Question
from council_bot.cli import main
from council_bot.cli.evaluation.command import evaluate
from council_bot.cli.evaluation.request import Request
from council_core.errors import CouncilError
from council_core.services.track_records import load_record
from tests.refusals import refused
from tests.standins.models import Failure

DEBATE, MAJORITY = "Full debate", "Majority of the openings"
SAMPLED = "Alice sampled at equal cost"
GOLD = {1: "10", 2: "20", 3: "30"}
OPENINGS = {
    "Alice": {1: "$10.00", 2: "7", 3: "30"},
    "Bob": {1: "10 eggs", 2: "7", 3: "30"},
    "Carol": {1: "7", 2: "20", 3: "7"},
}
BALLOTS = {1: "10", 2: "20", 3: "7"}


def number(call):
    return int(re.search(r"Riddle (\d)", call.prompt)[1])


def about(riddle):
    return lambda call: number(call) == riddle


@pytest.fixture
async def run(room, model, tmp_path, monkeypatch):
    """The debate turns the second riddle right, and the third wrong."""
    monkeypatch.chdir(tmp_path)
    await room.seat(voting="confidence")
    file = tmp_path / "riddles.jsonl"
    rows = [{"question": f"Riddle {n}?", "answer": gold} for n, gold in GOLD.items()]
    file.write_text("\n".join(map(json.dumps, rows)))
    model.on("turn", always=True).answer(answer=lambda c: OPENINGS.get(c.member, GOLD)[number(c)])
    model.on("review", always=True).answer(
        options=lambda call: [GOLD[number(call)], "7"],
        positions=[{"member": f"[M{n}]", "option": "7"} for n in (1, 2, 3)],
    )
    model.on("ballot", always=True).answer(choice=lambda call: BALLOTS[number(call)])

    async def run(settings=None, **options):
        changed = room.installation.settings.model_copy(update=settings or {})
        await evaluate(changed, Request(file, **{"council": "board", "rounds": 0, **options}))

    return run


def report(tmp_path):
    return json.loads((tmp_path / "riddles-eval/report.json").read_text())


def scores(tmp_path):
    return {score["name"].split(" (")[0]: score for score in report(tmp_path)["scores"]}


async def test_a_live_run_scores_every_contender(run, room, model, tmp_path, capsys):
    await run({"council_model": "openai/gpt-4o-mini"}, fit=True)

    scored = scores(tmp_path)
    right = {name: round(3 * score["accuracy"]["value"], 6) for name, score in scored.items()}
    assert right == {DEBATE: 2, MAJORITY: 2, SAMPLED: 2, "Alice": 2, "Bob": 2, "Carol": 1}
    against = report(tmp_path)["comparisons"][0]
    assert (against["against"], against["turned_right"], against["turned_wrong"]) == (
        MAJORITY,
        1,
        1,
    )
    assert scored[SAMPLED]["cost"] == pytest.approx(scored[DEBATE]["cost"], rel=0.1)
    assert 0 < scored["Alice"]["cost"] < scored[MAJORITY]["cost"] < scored[DEBATE]["cost"]
    # A sample is the opening itself, asked again.
    asked = {call.prompt for call in model.calls_for("turn", member="Alice") if number(call) == 1}
    assert len(asked) == 1
    assert (tmp_path / "riddles-eval/calibration.png").exists()
    answers = (tmp_path / "riddles-eval/answers.jsonl").read_text().splitlines()
    assert json.loads(answers[0])["openings"]["Bob"] == "10 eggs"
    out, err = capsys.readouterr()
    assert out.startswith("# A live council")
    assert "2 of 3 done" in err

    standing = (await load_record(room.engine.storage, "local")).standing("openai/gpt-4o-mini")
    assert (standing.right, standing.total) == (6, 9)
    assert "No debates yet" in (await room.run("history")).markdown()
    assert await room.engine.storage.ledger.breakdown("local", "model", since=0) == []


async def test_an_interrupted_run_resumes_without_paying_twice(run, model, tmp_path):
    held = model.on("brief", when=about(2)).hold()
    running = asyncio.create_task(run(limit=2))
    await held.reached(timeout=100)
    signal.raise_signal(signal.SIGTERM)
    with refused(match="same command resumes"):
        await running
    before = len(model.calls)

    await run(limit=2)

    later = model.calls[before:]
    assert {(number(c), c.purpose, c.member) for c in later} == {
        (2, "brief", None),
        (2, "turn", "Alice"),
    }
    assert report(tmp_path)["questions"] == 2


async def test_another_set_up_starts_afresh(run, model):
    await run(limit=1)
    await run(limit=1)
    assert len(model.calls_for("brief")) == 1
    await run(limit=1, rounds=1)
    assert len(model.calls_for("brief")) == 2


async def test_the_budget_stops_a_run_and_marks_nothing_wrong(run, model, tmp_path):
    await run(limit=1)
    one = sum(scores(tmp_path)[name]["tokens"] for name in (DEBATE, SAMPLED)) / 1_000_000

    with refused(match="2 of 3 questions went unscored") as stopped:
        await run(budget=1.25 * one)
    assert stopped.value.code == "OVER_BUDGET"
    assert scores(tmp_path)[DEBATE]["accuracy"]["value"] == 1
    assert not any(map(about(3), model.calls))

    # The caps that protect a chat server do not apply within a budget.
    await run({"council_person_cap": 0.001, "council_debate_cap": 0.001}, budget=5, limit=2)
    assert (report(tmp_path)["questions"], scores(tmp_path)[DEBATE]["accuracy"]["value"]) == (2, 1)


async def test_a_providers_failure_is_not_a_wrong_answer_but_nonsense_is(run, model, tmp_path):
    model.on("turn", member="Bob", when=about(1)).fail(Failure.OUTAGE, retry_after=3600)
    model.on("turn", when=about(2), always=True).say("I would rather not.")
    with refused(match="1 of 2 questions went unscored"):
        await run(limit=2)
    assert {score["accuracy"]["value"] for score in scores(tmp_path).values()} == {0}
    assert any("too few members" in note for note in report(tmp_path)["notes"])

    await run(limit=2)
    assert scores(tmp_path)["Bob"]["accuracy"]["value"] == 0.5


async def test_a_bad_key_ends_a_run_of_the_panel_at_once(run, model, tmp_path):
    model.on(always=True).fail(Failure.BAD_KEY)
    with refused(match=r"3 of 3 questions went unscored.*COUNCIL_API_KEY"):
        await run(council=None)

    assert {number(call) for call in model.calls} == {1}
    assert {call.member for call in model.calls} & {"Analyst", "Researcher", "Reasoner", "Critic"}
    assert not (tmp_path / "riddles-eval/report.md").exists()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"settings": {"council_model": None, "council_api_base": None}}, "NO_MODEL"),
        ({"council": "Nobody"}, "COUNCIL_NOT_FOUND"),
        ({"budget": float("nan")}, "INVALID_USAGE"),
        ({"decide": True}, "INVALID_USAGE"),
    ],
)
async def test_a_run_that_cannot_start_leaves_nothing(run, tmp_path, options, code):
    with pytest.raises(CouncilError) as raised:
        await run(**options)
    assert raised.value.code == code
    assert not (tmp_path / "riddles-eval").exists()


@pytest.mark.parametrize(
    ("gold", "answer", "right"),
    [
        ("18", "She makes $18 a day.", True),
        ("18", "9 × 2 = 18", True),
        ("70000", "$70,000 profit", True),
        ("-3", "It is −3 degrees", True),
        ("18", "18 or 20", False),
        ("18", "180", False),
        ("18", "1.18", False),
        ("3", "-3", False),
        ("1", "[M1]", False),
        ("B", "B) Paris", True),
        ("B", "The answer is (b).", True),
        ("A", "A city in France", False),
        ("Paris", "paris.", True),
        ("Paris", "Not Paris", False),
    ],
)
def test_an_answer_is_read_without_the_words_around_it(gold, answer, right):
    question = Question(line=1, text="?", answer=gold)
    assert question.accepts(meaning(answer, question)) is right


def test_the_command_scores_fits_and_decides_recorded_answers(
    tmp_path, monkeypatch, capsys, sqlite_url
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUNCIL_DATABASE_URL", sqlite_url)
    rows = [f"{n},é{n % 7},é{n % 7},é{n % 5},é{n % 5}" for n in range(60)]
    table = "\n".join(["question_id,gold,sage,fool,echo", *rows, "last,,é0,é1,é1"])
    (tmp_path / "past.csv").write_text(table, "utf-8")

    assert main.run(["eval", "past.csv", "--fit"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("# Voting rules on recorded answers")
    assert "3 models over 60 outcomes" in err
    assert (tmp_path / "past-eval/report.md").exists()

    assert main.run(["eval", "past.csv", "--decide"]) == 0
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["question_id"], row["answer"]) == ("last", "é0")

    assert main.run(["eval", "past.csv", "--limit", "5"]) == 1
    assert "`--limit` is for questions" in capsys.readouterr().err


async def test_a_debate_is_compared_with_one_that_may_not_check(run, model, tmp_path):
    def ballot(call):
        return "10" if "5 + 5" in call.prompt else "7"

    model.on("frame", always=True).answer(checks=[{"kind": "compute", "request": "5 + 5"}])
    model.on("ballot", always=True).answer(choice=ballot)
    await run(limit=1, compare_checks=True)

    right = {name: score["accuracy"]["value"] for name, score in scores(tmp_path).items()}
    assert (right[DEBATE], right["Debate without checks"]) == (1, 0)
