"""Evidence, stops and model failures, thrown at a debate at seeded random moments."""

import asyncio
import json
import random
from contextlib import suppress

import pytest

from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.presentation.messages import explain
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from council_core.presentation.wire.stream import follow
from council_core.services.snapshots import advanced
from tests.room import FastClock, caller
from tests.scripts import hold_views
from tests.standins.models import Failure

FAILURES = [Failure.OUTAGE, Failure.RESET, Failure.RATE_LIMIT, Failure.EARLY_END, Failure.BAD_KEY]
DEBATES_A_SEED = 6


async def harass(room, model, chance, channel):
    """Each blow falls once the log has grown by a random amount. Returns the facts taken too."""
    by = caller(channel=channel, paced=chance.random() < 0.5)
    await room.run("use", by, council="Board")
    debate_id, taken = await room.deliberate(f"Should {channel} ship?", by), []
    for _ in range(chance.randint(2, 9)):
        seq = (await room.engine.journal.load(debate_id)).seq + chance.choice([0, 0, 1, 2, 5, 9])
        await room.until(debate_id, lambda now, seq=seq: now.seq >= seq or not now.running)
        await asyncio.sleep(chance.choice([0, 0, 0.002, 0.02]))
        match chance.choice(["evidence"] * 4 + ["failure"] * 2 + ["stop", "reopen"]):
            case "evidence":
                taken.append(f"Fact {len(taken)} of {channel}.")
                await room.run("evidence", by, text=taken[-1])
            case "failure":
                ours = model.on(when=lambda c: channel in c.prompt, times=chance.randint(1, 4))
                ours.fail(chance.choice(FAILURES))
            case command:
                with suppress(CouncilError):
                    await room.run(command, by)
    return await room.ended(debate_id), taken


@pytest.mark.parametrize("seed", range(5))
async def test_no_stale_turn_is_stored_no_evidence_is_lost_and_it_ends(open_room, model, seed):
    room = await open_room(clock=FastClock(30), COUNCIL_MODEL_TIMEOUT=3000)
    await room.seat()
    hold_views(model)
    runs = await asyncio.gather(
        *(
            harass(room, model, random.Random(f"{seed} {n}"), f"team-{n}")
            for n in range(DEBATES_A_SEED)
        )
    )
    said = {}
    for call in model.calls_for("turn"):
        if call.answer:
            said[json.loads(call.answer)["reasoning"]] = call

    for debate, taken in runs:
        assert "fault of its own" not in explain(debate.ending)
        assert [piece.text for piece in debate.evidence.values()] == taken
        if debate.status is Status.COMPLETE:
            listed = {*debate.brief.evidence, *(piece.number for piece in debate.pending)}
            assert listed == set(debate.evidence)
        assert debate == fold(debate.id, debate.entries)
        check_every_state(debate, said)
        seqs = [event.seq async for event in follow(room.app.debates, debate.id)]
        assert seqs == list(range(1, len(seqs) + 1))


def check_every_state(final, said):
    debate, withdrawn = fold(final.id, final.entries[:1]), set()
    for entry in final.entries[1:]:
        match entry.event:
            case ev.TurnTaken(turn=turn):
                prompt = said[turn.reasoning].prompt
                assert debate.running
                assert not debate.restarting
                assert turn.member in debate.latest_round.thinking
                assert all(piece.text in prompt for piece in debate.admitted)
                assert not any(text in prompt for text in withdrawn)
            case ev.RoundWithdrawn(round=number):
                assert debate.sitting.restarts[number] < 3
                withdrawn |= {turn.reasoning for turn in debate.latest_round.turns.values()}
        before, debate = debate, advanced(debate, [entry])
        assert before == fold(final.id, final.entries[: before.seq]), "an earlier state was changed"
        posts = thread(debate)
        assert card(debate).text
        assert len({post.key for post in posts}) == len(posts)
        assert not any(text in post.view.text for text in withdrawn for post in posts)
