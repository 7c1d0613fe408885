"""Nobody is charged for another's act, and nobody's empty purse ends another's debate."""

import random
from collections import Counter

import pytest

from council_core.domain.people import Payer
from council_core.domain.usage import Usage
from council_core.ports.ledger import Charge, Scope
from tests.refusals import refused
from tests.room import caller, transcript
from tests.scripts import hold_views, sort_as

ANN, BEN, OTHERS = caller(), caller("Ben"), ("Ben", "Cleo", "Dan")
STEPS = {"turn", "review", "ballot", "brief"}


async def charged(room):
    """How many calls each person has paid for, by their purpose."""
    await room.engine.meter.drain()
    return Counter((each.payer.person.name, each.purpose) for each in room.charges)


@pytest.fixture
async def open_books(open_room, model, tmp_path):
    async def open_(**settings):
        room = await open_room(COUNCIL_DATA_DIR=tmp_path, **settings)
        room.charges = []
        room.engine.observer.charged = lambda charge, *_: room.charges.append(charge)
        await room.seat()
        hold_views(model)
        sort_as(model, {"Why": "question", "lunch": "chatter"})
        return room

    return open_


async def use_up(room, person, dollars):
    charge = Charge(person.id, Payer("local", person), "m", "turn", room.app.clock.now())
    await room.engine.storage.ledger.reserve(charge, Usage(cost=dollars), {})


@pytest.mark.parametrize("seed", range(3))
async def test_nobody_is_charged_for_anothers_act(database_url, open_books, model, seed):
    room, chance = await open_books(COUNCIL_DATABASE_URL=database_url), random.Random(seed)
    await room.decide(rounds=0)
    alone = await charged(room)
    room.charges.clear()

    step = chance.choice(["turn", "ballot", "brief"])
    held = model.on(step, always=True).hold()
    debate_id = await room.deliberate(rounds=0)
    await held.reached()
    restarts, replies = Counter(), Counter()
    for number in range(chance.randint(3, 6)):
        name, act = (
            chance.choice(OTHERS),
            chance.choice(["fact", "fact", "Why so?", "lunch soon then"]),
        )
        ctx = room.context(caller(name))
        if act == "fact" and restarts.total() < 3:
            restarts[name] += 1
            await room.run("evidence", ctx.caller, text=f"Fact {number}.")
            await room.until(debate_id, lambda now: len(now.attempts) > restarts.total())
        elif act != "fact":
            replies[name] += 1
            typed = await ctx.reply(await ctx.find.summary(debate_id), act, reopens=False)
            await typed.kind()
    held.release()
    await room.ended(debate_id)
    await room.app.answers.drain()
    await room.run("reopen", caller("Eve"), debate=debate_id)
    await room.ended(debate_id)

    paid = await charged(room)
    for (name, purpose), calls in paid.items():
        if name == "Ann":
            assert calls <= alone[name, purpose], purpose
        elif name == "Eve":
            assert purpose in STEPS
        elif purpose in {*STEPS, "frame"}:
            assert calls <= restarts[name] * alone["Ann", purpose], (name, purpose)
        else:
            assert calls <= replies[name], (name, purpose)
    assert paid["Eve", "turn"] == 3
    assert sum(paid[name, "turn"] for name in OTHERS) >= 3 * bool(restarts)


async def test_someone_who_has_run_out_restarts_nothing_and_is_still_heard(open_books, model):
    room = await open_books()
    await use_up(room, BEN.person, 10)
    held = model.on("turn", member="Bob").hold()
    debate_id = await room.deliberate(rounds=0)
    await held.reached()
    await room.run("evidence", BEN, text="The load test failed.")
    assert "Kept for the next round" in transcript(await room.app.debates.load(debate_id))
    with refused("OVER_BUDGET"):
        await room.run("pause", BEN, debate=debate_id)
    held.release()
    debate = await room.ended(debate_id)

    assert (len(debate.attempts), debate.brief.evidence, debate.sitting.cut_short) == (
        1,
        (1,),
        None,
    )
    assert {name for name, _ in await charged(room)} == {"Ann"}


async def test_all_room_links_share_one_cap(open_books):
    room = await open_books()
    debate = await room.decide(rounds=0)
    await use_up(room, caller("guest:another").person, 1)

    with refused("OVER_BUDGET", match="all room links share"):
        await room.run("evidence", caller(f"guest:{debate.id}"), text="A fact.")
    await room.run("reopen", debate=debate.id)


async def test_hosted_embeddings_are_charged_to_their_author_and_stop_at_the_cap(open_books):
    room = await open_books(COUNCIL_EMBEDDING_MODEL="openai/text-embedding-3-small")
    await use_up(room, ANN.person, 10)
    await room.run("learn", ANN, text="Ann's notes on the release.")
    await room.run("learn", BEN, text="Ben's notes on the outage.")

    stores = room.app.workspace("local")
    assert dict(await stores.spent_by("purpose", since=0, person="ben"))["embedding"].cost > 0
    assert await room.engine.knowledge.embed_missing() == 0
    room.app.clock.skip(86_400)
    assert await room.engine.knowledge.embed_missing() == 1


async def test_a_crowd_neither_passes_a_debates_cap_nor_leaves_its_starter_nothing(open_books):
    room = await open_books(COUNCIL_MODEL="openai/gpt-4o", COUNCIL_RATE_LIMIT=0)
    debate = await room.decide(rounds=0)
    cap = 10 * debate.brief.usage.cost
    await room.run("config", caller(admin=True), debate_cap=cap)

    async def spent_until_refused(people):
        with refused("OVER_BUDGET", match="this debate's cap"):
            for person in people:
                await room.run("reopen", person, debate=debate.id)
                await room.ended(debate.id)
        return (await room.engine.meter.totals(debate.payer))[Scope.DEBATE].cost

    after_the_crowd = await spent_until_refused(caller(f"P{n}") for n in range(12))
    assert cap / 5 < after_the_crowd < cap * 0.65
    assert after_the_crowd + cap / 4 < await spent_until_refused([ANN] * 12) < cap * 1.05
    with refused("OVER_BUDGET", match="this debate's cap"):
        await room.run("ask", BEN, debate=debate.id, member="Alice", question="Why?")
