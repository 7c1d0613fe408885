"""All that goes wrong: kills, dropped lines, and platforms and models that fail at random."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field

from tests.faults.checks import Kill
from tests.faults.crowd import eventually
from tests.standins.models import Failure

PLATFORM_FAULTS = 0.05
MODEL_FAULTS = 0.05
RESUME_PATIENCE = 120
_MODEL_FAILURES = (Failure.RATE_LIMIT, Failure.OUTAGE, Failure.RESET, Failure.EARLY_END)


@dataclass
class Restart:
    drafts: int
    """Half-written messages that the kill left standing."""
    ready_after: float = 0
    moved_after: dict = field(default_factory=dict)
    """By case: seconds from the start of the process until its thread next changed."""


class Havoc:
    def __init__(self, site, seed):
        self._site, self._seed = site, seed
        self._server, self._chats, self._crowd = site.server, site.chats, site.crowd
        self.restarts = []
        self.disconnects = 0
        self.over = False

    async def wreak(self, kills, *, kills_only=False):
        """Until `over` is set. Calls go on failing even after that."""
        if kills_only:
            await self._kill(kills)
            return
        for chat in self._chats:
            chat.faults.at_random(self._seed, PLATFORM_FAULTS)
        dice, share = self._dice("model"), MODEL_FAULTS / len(_MODEL_FAILURES)
        for failure in _MODEL_FAILURES:
            rule = self._site.model.on(when=lambda _: dice.random() < share, always=True)
            self._site.failing.append(rule.fail(failure))
        await asyncio.gather(self._kill(kills), *map(self._drop_lines, self._chats))

    async def _kill(self, kills):
        dice = self._dice("kills")
        await eventually(lambda: self._open_cases, RESUME_PATIENCE)
        downtime = 0
        while len(self.restarts) < kills and not await self._rest(dice.uniform(2, 14) + downtime):
            if len(self.restarts) % 2 == 0:  # or few kills would catch a turn half written
                await eventually(lambda: any(case.drafts for case in self._open_cases), 5)
            await self._restart(dice)
            downtime = self.restarts[-1].ready_after  # or a busy machine would do little but start

    async def _restart(self, dice):
        crowd = self._crowd
        crowd.bot_is_up.clear()
        self._site.kills.append(Kill.now())
        await self._server.kill()
        await asyncio.sleep(0.1)  # for its last calls to land
        restart = Restart(sum(len(case.drafts) for case in crowd.cases))
        self.restarts.append(restart)
        before = {case: case.look() for case in self._open_cases}
        await crowd.talk_to_nobody(dice)

        began = time.monotonic()

        def all_have_moved():
            for case, look in before.items():
                if case not in restart.moved_after and case.look() != look:
                    restart.moved_after[case] = time.monotonic() - began
            return len(restart.moved_after) == len(before)

        watching = asyncio.create_task(eventually(all_have_moved, RESUME_PATIENCE))
        await self._server.start()
        restart.ready_after = time.monotonic() - began
        crowd.bot_is_up.set()
        await watching
        restart.moved_after = dict.fromkeys(before, float("inf")) | restart.moved_after

    async def _drop_lines(self, chat):
        dice = self._dice(type(chat).__name__)
        while not await self._rest(dice.uniform(3, 25)):
            if self._crowd.bot_is_up.is_set():
                self.disconnects += 1
                with suppress(ConnectionError):  # a kill got there first
                    await chat.disconnect(resumable=dice.random() < 0.5)

    async def _rest(self, seconds):
        return await eventually(lambda: self.over, seconds)

    @property
    def _open_cases(self):
        return [case for case in self._crowd.cases if case.is_open]

    def _dice(self, purpose):
        return random.Random(f"{self._seed}/{purpose}")
