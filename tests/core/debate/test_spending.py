"""Caps, the queue, and what a debate cost."""

import asyncio

import pytest

from council_core.domain.debate.evidence_status import evidence_statuses
from council_core.domain.debate.summary import Status
from council_core.domain.people import Payer
from council_core.ports.clock import Clock
from council_core.ports.ledger import Scope
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from tests.refusals import refused
from tests.room import caller, transcript
from tests.scripts import SHIP, hold_views, in_round, verdict

PRICED = "openai/gpt-4o"


async def test_the_card_estimates_and_the_brief_counts_cancelled_calls_too(open_room, model):
    room = await open_room(COUNCIL_MODEL=PRICED)
    await room.seat()
    held = model.on("turn", member="Bob").hold()
    debate_id = await room.deliberate(rounds=0)
    await held.reached()
    assert "estimate $0." in card(await room.engine.journal.load(debate_id)).footer
    await room.run("evidence", text="A fact.")
    debate = await room.ended(debate_id)

    by_step = dict(await room.engine.storage.ledger.breakdown("local", "purpose", since=0))
    finished = sum(turn.usage.cost for each in debate.attempts for turn in each.turns.values())
    assert by_step["turn"].cost > finished * 1.01
    assert debate.brief.usage.cost == pytest.approx(sum(used.cost for used in by_step.values()))
    assert PRICED in (await room.run("usage")).markdown()


async def test_near_its_cap_a_debate_goes_straight_to_the_brief(open_room, model):
    room = await open_room(COUNCIL_DEBATE_CAP=0.012)
    await room.seat()
    hold_views(model)
    debate = await room.decide()

    assert len(debate.rounds) == 1
    assert verdict(debate) == SHIP
    assert "cut short" in transcript(debate)


async def test_money_that_is_only_reserved_refuses_nobody(open_room, model):
    room = await open_room(COUNCIL_MODEL=PRICED, COUNCIL_SERVER_CAP=0.25)
    await room.seat()
    ids = await asyncio.gather(*(room.deliberate(rounds=0) for _ in range(6)))

    for each in ids:
        brief = (await room.ended(each)).brief
        assert (brief.absent, brief.caveats) == ({}, ())


async def test_evidence_that_the_cap_kept_from_every_member_is_not_called_weighed(board, model):
    held = model.on("turn", when=in_round(2)).hold()
    debate_id = await board.deliberate()
    await held.reached()
    await board.run("config", caller(admin=True), debate_cap=0.001)
    await board.run("evidence", text="The load test failed.")
    debate = await board.ended(debate_id)

    assert verdict(debate) == SHIP
    assert evidence_statuses(debate) == {1: "too_late"}
    assert debate.sitting.cut_short.key == "OVER_BUDGET.debate"
    assert thread(debate)[-1].view.markdown().count("Spending has reached") == 1


async def test_twenty_debates_at_once_pass_a_cap_by_less_than_one_call(open_room, model):
    room = await open_room(COUNCIL_MODEL=PRICED, COUNCIL_SERVER_CAP=0.5, COUNCIL_MAX_DEBATES=20)
    await room.seat()
    ids = await asyncio.gather(*(room.deliberate(by=caller(f"P{n}")) for n in range(20)))
    debates = [await room.ended(each) for each in ids]

    spent = (await room.engine.meter.totals(Payer("local", caller().person)))[Scope.WORKSPACE]
    dearest = max(t.usage.cost for d in debates for r in d.attempts for t in r.turns.values())
    assert 0.4 < spent.cost <= 0.5 + 3 * dearest
    assert any("daily cap" in transcript(debate) for debate in debates)


async def test_a_spent_cap_refuses_at_once_and_keeps_evidence(board, model):
    debate = await board.decide(rounds=0)
    await board.run("config", caller(admin=True), person_cap="0,01")
    await board.decide(rounds=0)
    await board.run("config", caller(admin=True), person_cap=0.001)
    calls = len(model.calls)

    with refused(match="daily cap for one person"):
        await board.deliberate()
    with refused(match="Kept as E1"):
        await board.run("evidence", text="A fact.", debate=debate.id)
    assert len(model.calls) == calls
    with refused(match=r"at most \$10.00"):
        await board.run("config", caller(admin=True), person_cap=11)


async def test_debates_past_the_limit_queue_and_are_told_so(open_room, model):
    room = await open_room(COUNCIL_MAX_DEBATES=1, clock=Clock())
    await room.seat()
    held = model.on("turn").hold()
    first, second = [await room.deliberate(f"Ship {n}?", rounds=0) for n in ("one", "two")]
    waiting = await room.until(second, lambda debate: debate.sitting.queued_behind)

    assert "Queued" in card(waiting).text
    assert not any("Ship two" in call.prompt for call in model.calls)
    await held.reached()
    held.release()
    assert {(await room.ended(each)).status for each in (first, second)} == {Status.COMPLETE}


async def test_usage_says_once_that_a_price_is_unknown_and_names_steps_plainly(room, model):
    hold_views(model)
    await room.seat()
    await room.decide(rounds=0)

    shown = (await room.run("usage")).markdown()

    assert shown.count("unknown") == 1
    assert "- members speaking: " in shown
