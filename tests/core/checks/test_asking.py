"""Who asks for checks, and what becomes of them."""

import pytest

from council_core.conversation.uploads import Upload
from council_core.domain.checks import MAX_CHECKS
from council_core.presentation.export import as_markdown
from council_core.presentation.views.formats.quick import quick_view
from council_core.presentation.wire.stream import follow
from tests.room import transcript
from tests.scripts import asking, hold_views, turns_in

SUM = asking("compute", "1234 * 12", subject="A year of licences")
BROKEN = [{"kind": "compute", "request": "total + 1"}]


def kinds_offered(call):
    checks = call.schema["properties"].get("checks")
    return checks and checks["items"]["properties"]["kind"]["enum"]


async def test_a_debate_that_asks_for_none_makes_no_more_calls(open_room, model):
    hold_views(model)
    room = await open_room(COUNCIL_CHECKS=False)
    await room.seat()
    await room.decide(rounds=1)
    without = list(model.calls)

    await (await open_room()).decide(rounds=1)

    offered = model.calls[len(without) :]
    assert sorted(c.purpose for c in offered) == sorted(c.purpose for c in without)
    assert not any(kinds_offered(call) or "`checks`" in call.prompt for call in without)
    assert {c.purpose for c in offered if kinds_offered(c)} == {"frame", "turn", "review"}
    assert all(kinds_offered(call) in (None, ["compute"]) for call in offered)


async def test_members_that_ask_alike_share_one_check_and_speak_with_it(board, model):
    model.on("turn", always=True).answer(checks=SUM)

    debate = await board.decide(rounds=0)

    assert [check.value for check in debate.checks.values()] == ["14808"]
    for seat in debate.seats:
        last = model.calls_for("turn", member=seat.name)[-1]
        assert "Result: 14808" in last.prompt
        assert f"call {last.number}." in debate.latest_turns[seat.id].reasoning
    assert all("14808" in c.prompt for c in model.calls if c.purpose in ("ballot", "brief"))
    assert "**C1**: A year of licences = **14,808**\n\nComputed by code" in transcript(debate)
    assert [each.label for each in (await board.run("details")).buttons] == ["Show the work"]
    assert "```python\n1234 * 12\n```" in as_markdown(debate, []).content.replace("  \n", "\n")
    events = [each.to_json() async for each in follow(board.app.debates, debate.id, fresh=True)]
    [done] = [each for each in events if each["type"] == "check:done"]
    said = {"checkId": "C1", "kind": "compute", "request": "1234 * 12", "result": "14808"}
    assert said.items() <= done.items()
    assert "error" not in done


async def test_models_are_told_which_evidence_is_newer_than_a_check(board, model):
    model.on("frame").answer(checks=SUM)
    debate = await board.decide(rounds=0)
    assert not any("computed before" in call.prompt for call in model.calls)

    await board.run("evidence", text="Correction: a licence costs $1,500.")
    await board.ended(debate.id)

    for purpose in ("turn", "ballot", "brief"):
        assert "C1: computed before E1 came" in model.calls_for(purpose)[-1].prompt


async def test_the_framings_check_comes_before_the_openings(board, model):
    early = model.on("turn", times=3).hold()
    framing = model.on("frame").answer(checks=SUM).hold(before_headers=True)
    debate_id = await board.deliberate(rounds=0)
    await model.until(lambda: len(early.calls) == 3)

    framing.release()
    await board.ended(debate_id)

    assert len(model.calls_for("frame")) == 1
    assert ["14808" in call.prompt for call in turns_in(model, 1)] == [False] * 3 + [True] * 3


@pytest.mark.parametrize(("checks", "rounds"), [([], 2), (SUM, 3)])
async def test_the_moderators_finding_revives_a_stalled_debate(board, model, checks, rounds):
    model.on("review")
    model.on("review").answer(progress="nothing new", checks=checks)

    assert len((await board.decide(rounds=2)).rounds) == rounds


async def test_an_error_goes_back_once(board, model):
    model.on("turn", member="Alice", always=True).answer(checks=BROKEN)
    model.on("review").answer(checks=[{"kind": "compute", "request": "1 / 0"}])
    model.on("checks").answer(checks=[{"kind": "compute", "request": "1 / 8"}])

    debate = await board.decide(rounds=0)

    first, second, last = model.calls_for("turn", member="Alice")
    assert ("NameError" in first.prompt, "NameError" in second.prompt) == (False, True)
    assert kinds_offered(second)
    assert "No more checks" in last.prompt
    assert "ZeroDivisionError" in model.calls_for("checks")[0].prompt
    assert [check.value for check in debate.checks.values()] == ["", "", "0.125"]
    assert "**C1**: ⚠" in transcript(debate)
    assert "C2" not in transcript(debate)


async def test_a_member_that_asks_for_nothing_we_know_still_speaks(board, model):
    odd = [{"kind": "telephone", "request": "the vendor"}]
    model.on("turn", member="Bob").answer(checks=odd, reasoning="Checking…")

    debate = await board.decide(rounds=0)

    assert debate.checks_made == 0
    assert "Bob speaks" in transcript(debate)


async def test_a_debate_makes_twenty_checks_at_most(board, model):
    model.on("turn", always=True).answer(
        checks=lambda call: [{"kind": "compute", "request": f"{call.number}+{n}"} for n in range(4)]
    )

    debate = await board.decide(rounds=1)

    assert list(debate.checks) == list(range(1, MAX_CHECKS + 1))
    assert debate.brief
    assert "20 checks at most" in transcript(debate)


async def test_a_check_goes_with_its_evidence_and_no_other_does(board, model):
    code = 'sum(row["cost"] for row in tables["costs.csv"])'
    wanted = [{"kind": "compute", "request": each} for each in (code, "4150 * 3", "77 * 9")]
    model.on("turn", member="Alice", when=lambda call: "4,150" in call.prompt).answer(checks=wanted)
    model.on("ballot", always=True).hold()
    debate_id = await board.deliberate(rounds=0)
    file = Upload.of("costs.csv", b"item,cost\nRent,50001\nFood,20002\n")
    await board.run("evidence", text="Our costs.", file=file)
    await board.run("evidence", text="The quote is $4,150.")
    await board.until(debate_id, lambda debate: debate.checks_made == 3)

    await board.run("withdraw", debate=debate_id, number=1)
    debate = await board.until(debate_id, lambda debate: debate.sitting.poll)
    assert sorted(check.value for check in debate.checks.values()) == ["12450", "693"]
    await board.run("withdraw", debate=debate_id, number=2)
    before = len(model.calls)
    debate = await board.until(debate_id, lambda debate: debate.sitting.poll)

    assert [check.value for check in debate.checks.values()] == ["693"]
    assert not any(gone in model.calls[before:][-1].prompt for gone in ("70003", "12450"))
    assert "70,003" not in transcript(debate)


@pytest.mark.parametrize("command", ["quick", "ask"])
async def test_quick_answers_and_replies_may_check(board, model, command):
    if command == "ask":
        debate_id = (await board.decide(rounds=0)).id
        model.on("reply", always=True).answer(checks=SUM)
        await board.run("ask", debate=debate_id, member="Bob", question="And for a year?")
        shown = transcript(await board.ended(debate_id))
    else:
        model.on("turn", always=True).answer(checks=SUM)
        view = await board.run("quick", question="What does a year cost?")
        shown = quick_view(await board.ended(view.footer.rpartition(" ")[2])).text

    assert "Result: 14808" in model.calls[-1].prompt
    assert "14,808" in shown
