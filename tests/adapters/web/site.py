"""A running gateway, and the ways that tests talk to it."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx
from websockets.asyncio.client import connect

from council_bot.services import web

QUESTION = "Should we ship on Friday?"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def refusal(response):
    assert response.json()["message"]
    return response.status_code, response.json()["error"]


async def eventually(condition):
    """For the server's side of a disconnection, which sends no signal."""
    async with asyncio.timeout(10):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class Site:
    def __init__(self, room, http, port, stop):
        self.room, self.http, self.port, self.stop = room, http, port, stop
        self.settings = room.installation.settings
        self.tokens = web.tokens(self.settings)
        self.token = self.tokens.for_workspace()
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx.AsyncClient(
            base_url=self.url, headers=bearer(self.token), trust_env=False, verify=False, timeout=60
        )
        self.get, self.post = self.client.get, self.client.post

    async def start(self, **body):
        response = await self.post("/api/debates", json={"question": QUESTION, **body})
        return response.raise_for_status().json()["debateId"]

    async def decide(self, **body):
        return (await self.room.ended(await self.start(**body))).id

    async def command(self, command, /, headers=None, **options):
        return await self.post(f"/api/commands/{command}", json=options, headers=headers)

    @asynccontextmanager
    async def stream(self, debate, headers=None, **query):
        path = f"/api/debates/{debate}/events"
        async with self.client.stream("GET", path, params=query, headers=headers) as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            yield _server_sent(response)

    async def events(self, debate, headers=None, **query):
        async with self.stream(debate, headers, **query) as events:
            return [event async for event in events]

    def socket(self, debate, query="", *, token=None, **options):
        options.setdefault("subprotocols", ["bearer", token or self.token])
        url = f"ws://127.0.0.1:{self.port}/api/debates/{debate}/events?{query}"
        return connect(url, proxy=None, **options)


async def _server_sent(response):
    cursor = None
    async for line in response.aiter_lines():
        name, _, value = line.partition(": ")
        if name == "id":
            cursor = int(value)
        elif name == "data":
            event = json.loads(value)
            assert event.get("seq") == cursor
            cursor = None
            yield event
