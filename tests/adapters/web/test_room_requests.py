"""What the gateway does differently for the room, and the files that the room sends."""

import asyncio
import re

from council_core.presentation.messages import catalogue, message
from council_core.presentation.messages.room import PREFIX, wording_for_the_room
from tests.adapters.web.site import QUESTION, refusal
from tests.core.test_messages import parameters

ROOM = {"Council-Client": "room"}


def test_each_variant_stands_in_for_a_message_and_names_no_command():
    variants = {key: text for key, text in catalogue().items() if key.startswith(PREFIX)}

    assert len(variants) > 30
    for key, text in variants.items():
        assert parameters(text) <= parameters(catalogue()[key.removeprefix(PREFIX)]), key
        assert "`" not in str(text), key


async def test_the_room_gets_the_same_code_in_its_own_words(site):
    debate = await site.decide()
    await site.command("create", name="Empty", topic="Anything")
    member = {"name": "Ann", "role": "critic", "perspective": "Cost"}
    for command, options in [
        ("stop", {"debate": "nothing"}),
        ("stop", {"debate": debate}),
        ("evidence", {"debate": debate, "text": " "}),
        ("outcome", {"debate": debate, "result": "Zebras"}),
        ("use", {"council": "Nothing"}),
        ("vote", {"council": "Empty", "proposal": "Ship"}),
        ("add", {**member, "role": "zebra"}),
        ("add", {**member, "weight": -1}),
        ("add", {**member, "name": "A" * 500}),
        ("cast", {"proposal": "nothing", "choice": "approve"}),
        ("forget", {"document": "nothing"}),
        ("learn", {}),
    ]:
        usual, ours = [await site.command(command, by, **options) for by in (None, ROOM)]

        assert refusal(ours) == refusal(usual)
        assert ["`" in each.json()["message"] for each in (usual, ours)] == [True, False]


async def test_a_task_that_the_room_starts_keeps_the_usual_words():
    async def worded():
        return message("DEBATE_NOT_FOUND")

    with wording_for_the_room():
        assert "`history`" not in await worded()
        assert "`history`" in await asyncio.create_task(worded())


async def test_browsing_is_counted_apart_up_to_ten_times_the_limit(open_site):
    site = await open_site(COUNCIL_RATE_LIMIT=2)

    reads = [(await site.get("/api/me", headers=ROOM)).status_code for _ in range(21)]
    commands = [(await site.command("list", ROOM)).status_code for _ in range(3)]

    assert reads == [200] * 20 + [429]
    assert commands == [200, 200, 429]


async def test_a_question_and_evidence_take_up_to_ten_files(site):
    def files(count):
        return [("file", (f"{number}.txt", b"A fact.")) for number in range(count)]

    started = await site.post("/api/debates", data={"question": QUESTION}, files=files(2))
    path = f"/api/debates/{started.json()['debateId']}"
    (await site.post(f"{path}/evidence", files=files(10))).raise_for_status()
    too_many = await site.post(f"{path}/evidence", files=files(11))

    held = (await site.get(path)).json()["evidence"]
    assert [len(piece["attachments"]) for piece in held] == [2, 10]
    assert re.search(r"Too many files.*10", too_many.json()["message"])
    assert refusal(await site.post("/api/commands/learn", files=files(2))) == (400, "BAD_REQUEST")
