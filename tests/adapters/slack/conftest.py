import json
from contextlib import AsyncExitStack

import pytest

from council_bot.services import slack as service
from council_bot.services import web
from tests.standins.slack import SlackStandin


class Office:
    """The bot in a workspace that has granted it exactly its manifest."""

    def __init__(self, slack, room):
        self.slack, self.room = slack, room
        self.space = slack.add_workspace("Acme")
        self.channel = self.space.add_channel("general")
        self.ann, self.bob = self.space.add_person("Ann"), self.space.add_person("Bob")
        self._running = AsyncExitStack()

    async def start(self):
        installation, enter = self.room.installation, self._running.enter_async_context
        await installation.models.ready()
        http = web.build(installation)
        await enter(service.running(installation, http))
        self.url = f"http://127.0.0.1:{await enter(web.running(installation, http))}"
        if self.slack.transport == "http":
            self.slack.deliver_to(f"{self.url}/slack/events")
        await self.slack.connected()

    async def stop(self):
        await self._running.aclose()
        await self.slack.until(lambda: not self.slack.delivery.sockets)

    async def type(self, line):
        return await self.ann.type(self.channel, line)

    async def deliberate(self, line="Should we ship on Friday?", channel=None):
        """Its thread, as soon as the card is there."""
        channel = channel or self.channel
        before = len(channel.messages)
        await self.ann.type(channel, f"deliberate {line}")
        [card] = await self.slack.until(lambda: channel.messages[before:])
        return card.thread

    async def shows(self, thread, text):
        """The first message of a thread that has this text, once there is one."""
        return (await self.slack.until(lambda: [m for m in thread.messages if text in m.text]))[0]

    async def ended(self, thread):
        """The brief, once the card has the verdict too."""
        await self.slack.until(lambda: "Details" in thread.starter.buttons)
        return await self.shows(thread, "Recommendation")

    async def debate(self, thread):
        debates = self.room.engine.storage.workspace(f"slack:{self.space.id}").debates
        summary = await debates.in_thread(thread.channel.id, thread.id)
        return await self.room.engine.journal.load(summary.id)

    def calls(self, method):
        return [call for call in self.slack.calls if call.method == method]


@pytest.fixture
async def open_office(open_room):
    """Members speak from templates, unless `templates=False`."""
    async with AsyncExitStack() as stack:

        async def open_(slack=None, *, oauth=False, start=True, templates=True, **given):
            slack = await stack.enter_async_context(slack or SlackStandin())
            values = {"COUNCIL_HTTP_PORT": 0, **slack.env(oauth=oauth), **given}
            office = Office(slack, await open_room(templates=templates, **values))
            if start:
                *_, manifest = await service.checks(office.room.installation)
                slack.use_manifest(json.loads(manifest.to_copy))
                stack.push_async_callback(office.stop)
                await office.start()
            return office

        yield open_


@pytest.fixture
async def office(open_office):
    return await open_office()
