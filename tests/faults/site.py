"""The real `council serve`, on both platforms' stand-ins at once, with their real rate limits."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import select

from council_adapters.slack.manifest import INSTALL_PATH
from council_core.domain.debate.fold import fold
from council_storage import tables
from council_storage.connect import connect
from council_storage.storage import SqlStorage
from tests.faults.cases import QUESTION, subject
from tests.faults.checks import Record, complaints, paid_twice
from tests.faults.crowd import Crowd, furnish
from tests.scenarios.slack import OpenToInstalls
from tests.scripts import hold_views
from tests.serving import Server
from tests.standins.discord import DiscordStandin
from tests.standins.models import ModelStandin

SETTLE_PATIENCE = 90
"""Seconds without a call to the model, after which whatever is unfinished is stuck."""
SETTINGS = {"COUNCIL_PACE": 0.2, "COUNCIL_RATE_LIMIT": 0, "COUNCIL_MAX_QUEUED": 1000}


@dataclass
class Site:
    server: Server
    chats: tuple
    model: ModelStandin
    database_url: str
    seats: list
    """One for each debate, on each platform in turn."""
    crowd: Crowd = field(default_factory=Crowd)
    kills: list = field(default_factory=list)
    failing: list = field(default_factory=list)
    """The model stand-in's rules that break calls."""

    @property
    def failed_calls(self):
        return {call for rule in self.failing for call in rule.calls}

    async def settle(self):
        """Lets the bot finish, stops it, and returns each debate's record."""
        began = time.monotonic()
        while not await self._all_is_well():
            stirred = max([began, *(call.arrived_at for call in self.model.calls[-1:])])
            if time.monotonic() > min(stirred + SETTLE_PATIENCE, began + 4 * SETTLE_PATIENCE):
                break
            await asyncio.sleep(1 + len(self.seats) / 20)  # checking them all is costly
        assert await self.server.terminate() == 0, self.server.output
        return await self._records()

    @asynccontextmanager
    async def storage(self):
        """Opened for a moment, as a restart is slower while another process has the file open."""
        database = await connect(self.database_url)
        try:
            yield SqlStorage(database)
        finally:
            await database.close()

    async def logged(self):
        async with self.storage() as storage:
            rows = await storage.database.rows(select(tables.debates.c.id))
            return [fold(row.id, await storage.log.read(row.id)) for row in rows]

    async def _all_is_well(self):
        over = all(case.is_over for case in self.crowd.cases if case.card)
        # No waiting mends a payment.
        return over and complaints(await self._records()).keys() <= {paid_twice.__name__}

    async def _records(self):
        logged = {debate.opened.question: debate for debate in await self.logged()}
        async with self.storage() as storage:
            stored = await storage.database.rows(select(tables.unsorted_replies.c.body))
            sent = {each.id: await storage.deliveries.all(each.id) for each in logged.values()}
        calls, failed = defaultdict(list), self.failed_calls
        for call in self.model.calls:
            calls[int(QUESTION.search(call.prompt)[1])].append(call)

        def record(case):
            own = calls[case.number]
            answered = [c for c in own if c.closed_at and not (c.cancelled or c in failed)]
            debate, broken = logged.get(case.question), [c for c in own if c in failed]
            waiting = [row.body for row in stored if debate and debate.id in row.body]
            posted = [each.key for each in (sent[debate.id] if debate else ()) if each.message]
            return Record(case, own, answered, self.kills, debate, broken, waiting, posted)

        return [each for each in map(record, self.crowd.cases) if each.debate or each.case.cards]


def _as_tagged(call):
    kinds = {"Fact": "evidence", "query": "question", "banter": "chatter"}
    return kinds[subject(call).partition("-")[0]]


@asynccontextmanager
async def open_site(folder, debates):
    url = f"sqlite:///{folder}/council.db"
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        discord = await enter(DiscordStandin(time_scale=1))
        slack = await enter(OpenToInstalls(rate_limits=True))
        model = await enter(ModelStandin(first_token_delay=0.2, token_delay=0.03, tokens_a_piece=6))
        hold_views(model)
        model.on("triage", always=True).answer(kind=_as_tagged)
        model.on("reply", always=True).answer(reply=lambda call: f"On {subject(call)}: it does.")
        discord.acknowledge_within = slack.ack_seconds = 20  # a busy machine is not on trial
        env = SETTINGS | discord.env() | slack.env() | model.env() | {"COUNCIL_DATABASE_URL": url}
        server = await enter(Server(folder, env))

        await asyncio.gather(discord.connected(), slack.connected())
        install_page, each = server.url + INSTALL_PATH, debates // 2
        seats = await asyncio.gather(
            furnish("Discord", discord, each, lambda admin: asyncio.sleep(0)),
            furnish("Slack", slack, each, lambda admin: slack.install(admin, install_page)),
        )
        in_turn = list(chain.from_iterable(zip(*seats, strict=True)))
        yield Site(server, (discord, slack), model, url, in_turn)
