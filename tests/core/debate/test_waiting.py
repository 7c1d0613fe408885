"""The moderator asks first, and the debate is parked until it is answered."""

import pytest

from council_core.background import Background
from council_core.domain.debate import events as ev
from council_core.domain.debate.summary import Status
from council_core.presentation.wire.stream import follow
from tests.room import FastClock, caller, transcript
from tests.scripts import ASKED, ASSUMED, VAGUE, ask_first, hold_views

ANN = caller(paced=True)
ANSWER = "It pays $118k, against $95k now."


@pytest.fixture
async def room(open_room, model):
    hold_views(model)
    ask_first(model)
    return await open_room(COUNCIL_PACE=0.1, COUNCIL_MAX_DEBATES=1)


@pytest.fixture
async def sweeping():
    """Has a room look for due debates, as `council serve` does."""
    tasks = Background()
    yield lambda room: tasks.spawn(room.installation.runner.revive())
    await tasks.cancel()


async def parked(room):
    debate_id = await room.deliberate(VAGUE, ANN, rounds=0)
    await room.until(debate_id, lambda debate: debate.parked_until)
    await room.installation.local.drain()
    return debate_id


async def test_a_parked_debate_has_no_driver_no_lease_and_no_place_in_the_queue(room, model):
    debate_id = await parked(room)
    log, now = room.engine.storage.log, room.app.clock.now()

    assert [call.purpose for call in model.calls] == ["convene"]
    assert (await log.heads([debate_id]))[debate_id].owner is None
    assert await log.abandoned(now + 500) == []
    assert await log.abandoned(now + 601) == [debate_id]
    other = await room.deliberate(rounds=0)
    assert await log.ahead_of(other, -1) == 0
    assert (await room.ended(other)).status is Status.COMPLETE


async def test_a_debate_that_wakes_joins_the_back_of_the_queue(room, model):
    debate_id = await parked(room)
    held = model.on("turn").hold()
    await room.deliberate(rounds=0)
    await held.reached()

    await room.run("continue", debate=debate_id)
    await room.until(debate_id, lambda debate: debate.sitting.queued_behind)
    held.release()
    assert (await room.ended(debate_id)).status is Status.COMPLETE


async def test_openings_that_had_begun_are_never_shown_and_answers_use_no_restart(room, model):
    await room.seat()
    framing, carol = model.on("frame").hold(), model.on("turn", member="Carol").hold()
    debate_id = await room.deliberate(VAGUE, ANN, rounds=0)
    with room.app.debates.watch(debate_id, drafts=True):
        await carol.reached()
        await model.until(lambda: sum(c.closed.is_set() for c in model.calls_for("turn")) == 2)
        assert room.app.debates.drafts(await room.app.debates.load(debate_id)) == {}
    framing.release()
    debate = await room.until(debate_id, lambda debate: debate.parked_until)
    await carol.calls[0].closed.wait()
    assert not any(isinstance(entry.event, ev.TurnTaken) for entry in debate.entries)

    before = len(model.calls)
    for text in (ANSWER, "I must answer by the 28th."):
        await room.run("evidence", text=text)
    debate = await room.ended(debate_id)

    later = model.calls[before:]
    assert [call.purpose for call in later[:2]] == ["frame", "turn"]
    assert all(ANSWER in call.prompt and "by the 28th" in call.prompt for call in later)
    assert (len(debate.attempts), debate.sitting.restarts.total()) == (1, 0)
    assert debate.brief.evidence == (1, 2)
    assert transcript(debate).count(ASKED[0]) == 1
    types = [event.type async for event in follow(room.app.debates, debate_id)]
    assert types.index("moderator:asked") < types.index("session:resumed")
    assert types.index("session:resumed") < types.index("agent:turn")


async def test_after_ten_minutes_another_process_goes_on_with_stated_assumptions(
    open_room, model, sweeping
):
    hold_views(model)
    ask_first(model)
    clock = FastClock()
    first = await open_room(clock=clock, COUNCIL_PACE=0.1)
    await first.seat()
    debate_id = await parked(first)
    await first.installation.local.close()
    before = len(model.calls)

    second = await open_room(clock=clock, COUNCIL_PACE=0.1)
    clock.skip(600)
    sweeping(second)
    debate = await second.ended(debate_id)

    assert all(ASSUMED in call.prompt for call in model.calls[before:] if call.purpose != "frame")
    assert transcript(debate).count(ASSUMED) == 2


async def test_without_assumptions_from_the_model_the_brief_says_what_was_never_answered(
    room, model
):
    debate_id = await parked(room)
    model.on("convene").answer(assumptions=[])
    await room.run("continue")

    shown = transcript(await room.ended(debate_id))
    assert "Nobody answered, so" in shown
    assert f"nobody answered: {ASKED[0]}" in shown


async def test_evidence_that_settles_an_assumption_takes_it_out_of_the_brief(room, model):
    debate_id = await parked(room)
    await room.run("continue")
    await room.ended(debate_id)
    await room.run("evidence", text=ANSWER)

    assert (await room.ended(debate_id)).brief.caveats == ()
    assert ASSUMED not in model.calls[-1].prompt


async def test_it_parks_again_if_the_only_answer_is_withdrawn(open_room, model):
    ask_first(model)
    room = await open_room(COUNCIL_PACE=2)
    debate_id = await parked(room)
    due = (await room.app.debates.load(debate_id)).parked_until
    await room.run("evidence", text=ANSWER)
    await room.run("withdraw", number=1)
    await room.installation.local.drain()

    assert (await room.app.debates.load(debate_id)).parked_until == due
    assert await room.engine.storage.log.abandoned(due - 1) == []


async def test_going_on_without_also_ends_a_pause(room):
    debate_id = await parked(room)
    await room.run("pause")
    await room.run("continue")

    assert (await room.ended(debate_id)).status is Status.COMPLETE


async def test_a_parked_debate_can_be_stopped_reopened_and_erased(room):
    stopped = await parked(room)
    await room.run("stop")
    await room.run("reopen", debate=stopped)
    assert (await room.ended(stopped)).status is Status.COMPLETE

    erased = await parked(room)
    await room.app.debates.erase(erased)
    assert await room.engine.storage.log.abandoned(room.app.clock.now() + 601) == []


@pytest.mark.parametrize(
    ("by", "pace", "question"),
    [
        (caller(), 0.1, VAGUE),
        (ANN, 0, VAGUE),
        (ANN, 0.1, "It pays $118k, not $95k, and is 70 minutes away. Should I take the job?"),
    ],
    ids=["a program", "no pace", "a question with figures"],
)
async def test_nobody_is_waited_for(open_room, model, by, pace, question):
    ask_first(model)
    room = await open_room(COUNCIL_PACE=pace)
    debate = await room.decide(question, by, rounds=0)

    assert (debate.status, debate.wait) == (Status.COMPLETE, None)
    assert "too_vague" not in model.calls[0].schema["properties"]


async def test_openings_wait_only_so_long_for_a_slow_framing_which_then_cannot_ask(room, model):
    await room.seat()
    framing = model.on("frame").hold()
    debate_id = await room.deliberate(VAGUE, ANN, rounds=0)
    await room.until(debate_id, lambda debate: debate.latest_turns)
    framing.release()

    assert (await room.ended(debate_id)).wait is None


@pytest.mark.parametrize(("given", "stored"), [("ES", "es"), ("pt-BR", "pt-br"), ("Spanish", "")])
async def test_the_framing_stores_the_language(room, model, given, stored):
    model.on("convene").answer(language=given)

    assert (await room.decide(rounds=0)).context.language == stored
    assert model.calls[0].schema["properties"]["language"] == {"type": "string", "maxLength": 12}
