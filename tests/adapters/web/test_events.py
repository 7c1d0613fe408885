import asyncio
import json
import socket

import pytest
from websockets.exceptions import ConnectionClosedError

from tests.adapters.web.site import bearer, eventually
from tests.room import caller


def stored(events):
    return [event for event in events if "seq" in event]


async def until(events, kind, **fields):
    seen = []
    async for event in events:
        seen.append(event)
        if event["type"] == kind and fields.items() <= event.items():
            return seen
    pytest.fail(f"The stream ended before {kind}")


async def decoded(connection):
    async for message in connection:
        yield json.loads(message)


async def close_code(connection):
    with pytest.raises(ConnectionClosedError):
        await until(decoded(connection), "never")
    return connection.close_code


async def test_a_reader_resumes_from_every_cursor_with_no_gap_or_repeat(site):
    debate = await site.decide(rounds=1)
    whole = await site.events(debate)
    assert [event["seq"] for event in whole] == list(range(1, len(whole) + 1))
    assert whole[-1]["state"] == "COMPLETE"

    for cursor in range(len(whole) + 2):
        assert await site.events(debate, after=cursor) == whole[cursor:]
        assert await site.events(debate, {"Last-Event-ID": str(cursor)}, after=0) == whole[cursor:]
        async with site.socket(debate, f"after={cursor}") as connection:
            assert [event async for event in decoded(connection)] == whole[cursor:]
        assert (connection.subprotocol, connection.close_code) == ("bearer", 1000)


async def test_words_stream_and_a_reader_who_reconnects_sees_the_rollback(open_site, model):
    site = await open_site(templates=False)
    assert (await site.get("/api/me")).json()["demonstration"] is None
    await site.room.seat(by=caller(channel="web"))
    model.on("turn", member="Carol").hold()
    debate = await site.start()

    by_header = {"subprotocols": None, "additional_headers": bearer(site.token)}
    async with site.socket(debate, **by_header) as connection:
        before = stored(await until(decoded(connection), "agent:thinking"))
    await site.post(f"/api/debates/{debate}/evidence", json={"text": "The load test failed."})
    after = stored(await site.events(debate, after=before[-1]["seq"]))

    assert before + after == await site.events(debate)
    [restart] = [event for event in after if event["type"] == "round:restarted"]
    assert restart["evidenceIds"] == ["E1"]
    assert after[-1]["state"] == "COMPLETE"


async def test_with_follow_a_stream_outlasts_the_end(site):
    debate = await site.decide(rounds=0)

    async with site.stream(debate, follow="true") as events:
        await until(events, "session:state", state="COMPLETE")
        await site.command("evidence", text="The load test failed.", debate=debate)
        revised = await until(events, "council:answer")

    assert "evidence:added" in {event["type"] for event in revised}


async def test_a_reader_who_leaves_frees_their_watch(site):
    debate, signals = await site.decide(rounds=0), site.room.engine.signals

    async with site.stream(debate, follow="true") as events:
        await until(events, "session:state", state="COMPLETE")
        assert signals.watched == [debate]
    await eventually(lambda: not signals.watched)

    connection = await site.socket(debate, "follow=true")
    await until(decoded(connection), "session:state", state="COMPLETE")
    assert signals.watched == [debate]
    connection.transport.abort()
    await eventually(lambda: not signals.watched)


async def test_a_reader_who_reads_nothing_holds_up_no_debate(site):
    debate, loop = await site.decide(rounds=0), asyncio.get_running_loop()
    request = (
        f"GET /api/debates/{debate}/events?follow=true HTTP/1.1\r\n"
        f"Host: here\r\nAuthorization: Bearer {site.token}\r\n\r\n"
    )
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        reader.setblocking(False)
        await loop.sock_connect(reader, ("127.0.0.1", site.port))
        await loop.sock_sendall(reader, request.encode())
        await eventually(lambda: site.room.engine.signals.watched)

        # As JSON each is about 0.5 MB, so together they fill every buffer on the way.
        for _ in range(8):
            await site.room.app.intake.add(debate, caller().person, "🙂" * 39_000, reopen=False)
        await site.command("reopen", debate=debate)

        assert (await site.events(debate))[-1]["state"] == "COMPLETE"
        assert site.room.engine.signals.watched == [debate]
        [stream] = site.http.state.streams._open
        assert not stream._wait, "The reader was meant to be stuck, mid-send"
    await eventually(lambda: not site.room.engine.signals.watched)


async def test_streams_end_when_their_token_expires(site):
    debate = await site.decide(rounds=0)
    token = site.tokens.for_workspace(days=1.5 / 86_400)

    async with site.socket(debate, "follow=true", token=token) as connection:
        events = await site.events(debate, bearer(token), follow="true")
        assert await close_code(connection) == 4401

    assert events[-1]["state"] == "COMPLETE"
    assert (await site.get("/api/me", headers=bearer(token))).status_code == 401


@pytest.mark.parametrize(("ending", "code"), [("erased", 4404), ("server stopped", 1012)])
async def test_streams_end_cleanly_and_say_why(site, caplog, ending, code):
    debate = await site.decide(rounds=0)

    async with (
        site.socket(debate, "follow=true") as connection,
        site.stream(debate, follow="true") as events,
    ):
        await until(events, "session:state", state="COMPLETE")
        await (site.command("forget", debate=debate) if ending == "erased" else site.stop())

        assert [event async for event in events] == []
        assert await close_code(connection) == code
    assert not caplog.records
