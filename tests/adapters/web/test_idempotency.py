"""A request that is sent again under its key stores nothing twice."""

import asyncio

from tests.adapters.web.site import QUESTION, refusal


async def test_each_route_that_stores_words_stores_them_once(site):
    async def twice(path, key, **request):
        headers = {"Idempotency-Key": key}
        together = [site.post(path, headers=headers, **request) for _ in range(2)]
        answers = [
            *await asyncio.gather(*together),
            await site.post(path, headers=headers, **request),
        ]
        assert [each.status_code for each in answers] == [200] * 3
        return answers

    [debate_id] = {
        a.json()["debateId"] for a in await twice("/api/debates", "a", json={"question": QUESTION})
    }
    path = f"/api/debates/{debate_id}"
    taken = await twice(f"{path}/evidence", "b", files={"file": ("bill.txt", b"It came to $60.")})
    await twice(f"{path}/replies", "c", json={"text": "We sold 12 units."})
    await twice("/api/commands/evidence", "d", json={"text": "It rained.", "debate": debate_id})
    await site.post(f"{path}/evidence", json={"text": "It rained."})
    reused = await site.post(
        f"{path}/evidence", json={"text": "No."}, headers={"Idempotency-Key": "d"}
    )
    debate = await site.room.ended(debate_id)

    assert {each.json()["evidenceId"] for each in taken} == {"E1"}
    assert [piece.text for piece in debate.evidence.values()] == [
        "",
        "We sold 12 units.",
        "It rained.",
        "It rained.",
    ]
    assert refusal(reused) == (422, "IDEMPOTENCY_KEY_REUSED")
