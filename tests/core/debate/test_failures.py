"""Models fail, and processes die."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from council_core.debate.driver import drive
from council_core.domain.debate.summary import Status
from council_core.ports.clock import Clock
from council_core.presentation.messages import explain
from tests.refusals import refused
from tests.room import FastClock, transcript
from tests.scripts import SHIP, hold_views, in_round, turns_in, verdict
from tests.standins.models import Failure
from tests.storage.making import REOPENED, STOPPED, add


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Failure.BAD_KEY, "key"),
        (Failure.NO_CREDIT, "credit"),
        (Failure.RETIRED, "retired"),
        (Failure.RATE_LIMIT, "rate"),
    ],
)
async def test_a_failed_member_is_absent_with_the_real_cause(board, model, failure, cause):
    model.on(member="Carol", always=True).fail(failure)
    debate = await board.decide(rounds=0)

    assert verdict(debate) == SHIP
    assert cause in explain(debate.brief.absent["carol"])
    assert "**Carol** is absent" in transcript(debate)
    assert "but voted" not in transcript(debate)
    assert "A thin quorum: only 2 of 3" in transcript(debate)


async def test_a_member_that_missed_a_round_and_voted_is_not_just_called_absent(board, model):
    model.on("turn", member="Bob", when=in_round(2), always=True).say("No JSON from me.")
    debate = await board.decide(rounds=1)

    assert "bob" in debate.poll.ballots
    assert "\n**Bob**: Missed round 2, but voted. " in transcript(debate)


async def test_without_a_quorum_it_fails_with_the_cause_and_no_template(board, model):
    broken = model.on(always=True).fail(Failure.BAD_KEY)
    debate = await board.decide()

    assert debate.status is Status.FAILED
    assert explain(debate.ending).count("key") >= 1
    assert debate.latest_turns == {}
    with refused(match="key"):
        await board.run("vote", proposal="Ship")

    broken.remove()
    await board.run("reopen")
    assert len((await board.ended(debate.id)).rounds) == 3


async def test_a_passing_fault_is_retried_no_sooner_than_asked(board, model):
    model.on("turn", member="Bob").fail(Failure.RATE_LIMIT, retry_after=5)
    debate = await board.decide(rounds=0)

    first, second = turns_in(model, 1, "Bob")
    assert second.arrived_at - first.arrived_at >= 5 / board.engine.clock.speed
    assert debate.brief.absent == {}


async def test_a_malformed_answer_gets_one_repair(board, model):
    model.on("turn", member="Bob").say("I think we should ship.")
    model.on("turn", member="Carol", always=True).say("No JSON from me.")
    debate = await board.decide(rounds=0)

    assert "could not be used" in turns_in(model, 1, "Bob")[1].prompt
    assert len(turns_in(model, 1, "Carol")) == 2
    assert list(debate.brief.absent) == ["carol"]


async def test_the_fallback_stands_in_and_is_named(open_room, model):
    room = await open_room(COUNCIL_FALLBACK_MODEL="openai/spare")
    await room.seat()
    model.on("turn", member="Bob", when=lambda c: c.model != "spare", always=True).fail(
        Failure.OUTAGE
    )
    debate = await room.decide(rounds=0)

    assert debate.latest_round.turns["bob"].model == "openai/spare"
    assert transcript(debate).count("answered by the fallback, openai/spare") == 1


async def test_a_hung_model_cannot_hold_a_round(open_room, model):
    room = await open_room(COUNCIL_MODEL_TIMEOUT=20)
    await room.seat()
    hung = model.on("turn", member="Bob").hold()
    debate = await room.decide(rounds=0)

    assert hung.calls[0].cancelled
    assert debate.status is Status.COMPLETE
    assert "did not answer within 20 s" in explain(debate.brief.absent["bob"])


async def test_another_process_resumes_without_paying_twice(board, open_room, model):
    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    debate_id = await board.deliberate(rounds=1)
    await held.reached()
    await board.until(debate_id, lambda debate: len(debate.latest_round.turns) == 2)
    await board.installation.local.close()

    successor = await open_room()
    await drive(successor.engine, debate_id)

    assert (await successor.ended(debate_id)).status is Status.COMPLETE
    assert sorted(call.member for call in turns_in(model, 2)) == ["Alice", "Alice", "Bob", "Carol"]


async def test_a_second_process_cannot_run_the_same_debate(open_room, model):
    first, second = [await open_room(clock=Clock()) for _ in range(2)]
    await first.seat()
    hold_views(model)
    held = model.on("turn", member="Alice").hold()
    debate_id = await first.deliberate(rounds=0)
    await held.reached()
    await drive(second.engine, debate_id)
    held.release()
    await first.ended(debate_id)

    assert len(model.calls_for("turn")) == 3


async def test_other_processes_are_still_noticed_after_a_database_fault(
    board, open_room, model, sqlite_url, caplog, monkeypatch
):
    held = model.on("turn", always=True).hold()
    await board.until(await board.deliberate(), lambda debate: debate.context)
    await model.until(lambda: len(held.calls) == 3)
    call, complained = await held.reached(), asyncio.Event()
    monkeypatch.setattr(caplog.handler, "emit", lambda _: complained.set())
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"), timeout=30)) as database:
        database.execute("ALTER TABLE debates RENAME COLUMN shown TO mislaid")
        await complained.wait()
        database.execute("ALTER TABLE debates RENAME COLUMN mislaid TO shown")

    await (await open_room()).run("stop")
    await call.closed.wait()
    assert call.cancelled


async def test_a_reopening_just_after_a_stop_is_not_taken_for_another_process(
    open_room, model, monkeypatch, caplog
):
    # Too slow to poll, so the driver learns of the stop from a refused write.
    room = await open_room(clock=FastClock(speed=0.001))
    await room.seat()
    held = model.on("turn").hold()
    debate_id = await room.deliberate(rounds=0)
    await room.until(debate_id, lambda debate: debate.context and len(debate.latest_turns) == 2)
    storage = room.engine.storage

    async def claim_just_before_a_reopening(*args, **kwargs):
        monkeypatch.undo()
        claimed = await storage.log.claim(*args, **kwargs)
        await add(storage, debate_id, REOPENED, at=room.engine.clock.now())
        return claimed

    monkeypatch.setattr(storage.log, "claim", claim_just_before_a_reopening)
    await add(storage, debate_id, STOPPED, at=room.engine.clock.now())
    held.release()
    await room.installation.local.drain()

    assert "another process" not in caplog.text
    assert (await room.app.debates.load(debate_id)).status is Status.COMPLETE
