"""Staying connected, for as long as the service runs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import discord

from council_adapters.discord import portal, private_api
from council_adapters.discord.bot import Bot
from council_adapters.discord.commands.registration import application_commands
from council_adapters.discord.config import Config
from council_core.background import Background
from council_core.errors import CouncilError
from council_core.presentation.messages import explain
from council_core.text import clip

logger = logging.getLogger(__name__)

FIRST_TRY = 15.0
"""Seconds that start-up waits to hear whether the token and intents are good."""
LONGEST_BACKOFF = 300.0
STEADY = 60.0
DRAIN = 5.0
SPARE_SESSIONS = 10
BAD_AUTHENTICATION = 4004


@asynccontextmanager
async def connected(config: Config, make_bot: Callable[[], Bot]) -> AsyncIterator[None]:
    """Keeps the bot connected, retrying outages. Raises for what the operator must mend."""
    connection = _Connection(config, make_bot)
    keeping = asyncio.create_task(connection.keep())
    try:
        await asyncio.wait([connection.first_try], timeout=FIRST_TRY)
        if connection.first_try.done() and (fault := connection.first_try.result()):
            raise fault
        yield
    finally:
        connection.stopping.set()
        await asyncio.shield(keeping)


class _Connection:
    def __init__(self, config: Config, make_bot: Callable[[], Bot]) -> None:
        self._config = config
        self._make_bot = make_bot
        self.stopping = asyncio.Event()
        self.first_try: asyncio.Future[CouncilError | None] = asyncio.Future()

    async def keep(self) -> None:
        """Starts a new client each time discord.py gives up on the gateway, until stopped."""
        loop, wait = asyncio.get_running_loop(), 1.0
        while not self.stopping.is_set():
            began = loop.time()
            try:
                await self._serve(self._make_bot())
            except Exception as error:
                fault = _operators_fault(error)
                if self.first_try.done() or not fault:
                    logger.error(
                        "Discord is not connected: %s", explain(fault) or type(error).__name__
                    )
                self._report(fault)
            wait = 2.0 if loop.time() - began > STEADY else min(wait * 2, LONGEST_BACKOFF)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), wait)

    async def _serve(self, bot: Bot) -> None:
        tasks = Background()
        # Closed in reverse: answers and posts finish while the client can still make calls.
        async with bot, AsyncExitStack() as stack:
            stack.push_async_callback(bot.webhooks.close)
            stack.push_async_callback(tasks.cancel)
            gateway = asyncio.create_task(self._listen(bot))
            stack.callback(gateway.cancel)
            ends = [gateway, tasks.spawn(self.stopping.wait())]
            ready = tasks.spawn(bot.listening.wait())
            await asyncio.wait([*ends, ready], return_when=asyncio.FIRST_COMPLETED)
            if ready.done():
                await stack.enter_async_context(bot.chat.delivering())
                stack.push_async_callback(bot.answering.finish, DRAIN)
                logger.info("Discord is connected")
                self._report(None)
                await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if gateway.done():
                gateway.result()

    async def _listen(self, bot: Bot) -> None:
        await bot.login(self._config.token)
        await _register(bot, self._config)
        bot.shard_count = await _shards(bot)
        await bot.connect()

    def _report(self, fault: CouncilError | None) -> None:
        if not self.first_try.done():
            self.first_try.set_result(fault)


async def _register(bot: Bot, config: Config) -> None:
    assert bot.application
    if faults := portal.faults(bot.application):
        raise CouncilError("INVALID_SETTING.discord_portal", faults=faults)
    # In a thread, since this reads every language's catalogue.
    commands = await asyncio.to_thread(application_commands, direct_messages=config.direct_messages)
    try:
        await private_api.replace_commands(bot, commands)
    except discord.HTTPException as error:
        if error.status == 400:
            raise CouncilError(
                "INVALID_SETTING.discord_commands", error=clip(error.text, 300)
            ) from None
        raise


async def _shards(bot: Bot) -> int:
    """Returns how many shards to run, once Discord has enough session starts left for them."""
    try:
        shards, starts_left, wait = await private_api.gateway_allowance(bot)
    except discord.GatewayNotFound as error:
        if isinstance(error.__cause__, discord.NotFound):
            return 1  # behind a proxy that does not offer the route
        raise
    if wait and starts_left < shards + SPARE_SESSIONS:
        # Discord resets the token of a bot that uses them all, as one in a crash loop would.
        logger.error("Discord allows few more connections today, so the next is in %d s", wait)
        await asyncio.sleep(wait)
    return shards


def _operators_fault(error: Exception) -> CouncilError | None:
    if isinstance(error, CouncilError) and error.code == "INVALID_SETTING":
        return error
    if isinstance(error, discord.PrivilegedIntentsRequired):
        return CouncilError("MISSING_INTENT")
    refused = isinstance(error, discord.ConnectionClosed) and error.code == BAD_AUTHENTICATION
    if refused or isinstance(error, discord.LoginFailure):
        return CouncilError("BAD_TOKEN.discord")
    return None
