import asyncio

from council_core.presentation.wire.stream import follow
from tests.scripts import SHIP, hold_views, in_round

CONTRACT = {
    "session:state": "state",
    "agent:thinking": "agentId round reasoning",
    "agent:turn": "agent_id round reasoning answer confidence critique_of stance sources "
    "tokens_used latency_ms",
    "agent:debate": "agentId stance critique",
    "moderator:note": "kind text agentIds",
    "evidence:added": "evidenceId author text",
    "round:restarted": "round evidenceIds",
    "council:confidence": "score agentsAligned",
    "council:drafting": "text",
    "council:answer": "text confidence contributingAgents brief",
}


async def collect(stream):
    return [event.to_json() async for event in stream]


async def test_a_live_reader_gets_the_contracts_events_and_can_resume_anywhere(room, model):
    await room.seat()
    hold_views(model)
    held = model.on("turn", member="Bob", when=in_round(2)).hold()
    debate_id = await room.deliberate(rounds=1)
    reading = asyncio.create_task(collect(follow(room.app.debates, debate_id, fresh=True)))
    await held.reached()
    await room.run("evidence", text="The load test failed.")
    events = await reading

    def of(kind):
        return [event for event in events if event["type"] == kind]

    for kind, fields in CONTRACT.items():
        assert of(kind)
        assert all({"debateId", *fields.split()} <= event.keys() for event in of(kind))
    states = [event["state"] for event in of("session:state")]
    assert states == ["RECEIVED", "DISPATCHED", "DELIBERATING", "SYNTHESIZING", "COMPLETE"]
    assert [(e["round"], e["evidenceIds"]) for e in of("round:restarted")] == [(2, ["E1"])]
    assert {event["stance"] for event in of("agent:turn") if event["round"] == 1} == {None}

    [answer] = of("council:answer")
    assert "".join(event["text"] for event in of("council:drafting")) == answer["text"]
    assert SHIP in answer["text"]
    for turn in (event for event in of("agent:turn") if event["round"] == 1):
        own = [
            e for e in of("agent:thinking") if (e["agentId"], e["round"]) == (turn["agent_id"], 1)
        ]
        assert "".join(event["reasoning"] for event in own) == turn["reasoning"]

    stored = [event for event in events if "seq" in event]
    for after in range(0, len(stored) + 1, 7):
        assert await collect(follow(room.app.debates, debate_id, after)) == stored[after:]
