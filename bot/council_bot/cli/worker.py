"""`council worker`: a process that drives the debates that Temporal offers it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from council_adapters.diagnosis import Check, Health
from council_adapters.runners.local import LocalRunner
from council_adapters.terminal.interrupts import on_interrupt
from council_adapters.web.tokens import opens_metrics
from council_bot.cli.tuning import load_and_freeze, switch_threads_sooner
from council_bot.settings import Settings, reveal
from council_bot.telemetry import observed
from council_bot.wiring import Installation, open_installation
from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.messages import message

logger = logging.getLogger(__name__)


async def run_worker(settings: Settings, port: int) -> None:
    """Works until SIGTERM or SIGINT. `port` serves /metrics and /healthz: 0 takes a free one."""
    if not settings.council_temporal_address:
        raise CouncilError("INVALID_SETTING.worker")
    switch_threads_sooner()
    with observed(settings) as observer:
        async with (
            open_installation(settings, observer=observer) as installation,
            _reporting(installation, port),
        ):
            working = asyncio.create_task(_work(installation))
            with on_interrupt(working.cancel), suppress(asyncio.CancelledError):
                await working
        logger.info("worker has stopped")


async def checks(installation: Installation) -> list[Check]:
    """Returns `council doctor`'s line about workers, if Temporal is set."""
    if isinstance(runner := installation.runner, LocalRunner):
        return []
    if not (workers := len(await runner.workers())):
        advice = "Temporal knows of no worker on this database. Start one with `council worker`."
        return [Check("Workers", Health.BAD, advice)]
    return [Check("Workers", Health.GOOD, f"Temporal has heard from {workers} in five minutes.")]


async def _work(installation: Installation) -> None:
    from council_adapters.runners.temporal_worker import work

    runner = installation.runner
    assert not isinstance(runner, LocalRunner)
    if installation.storage.database.dialect == "sqlite":
        logger.warning(
            "on SQLite, workers must share one machine, turns do not stream and evidence is "
            "noticed late: set COUNCIL_DATABASE_URL to PostgreSQL"
        )
    await load_and_freeze(installation.models, installation.search)
    # Workers revive too, so that debates opened in a terminal need no gateway.
    reviving = asyncio.create_task(runner.revive())
    try:
        await work(installation.storage.log, installation.local, runner)
    finally:
        reviving.cancel()


@asynccontextmanager
async def _reporting(installation: Installation, port: int) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        try:
            await installation.storage.check()
        except StorageUnavailable:
            return web.json_response({"status": "storage is unavailable"}, status=503)
        return web.json_response({"status": "ok"})

    async def metrics(request: web.Request) -> web.Response:
        token = reveal(installation.settings.council_metrics_token)
        if not opens_metrics(request.headers.get("authorization", ""), token):
            return web.Response(status=401, text=message("UNAUTHORIZED.metrics"))
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    server, host = web.AppRunner(app, access_log=None), installation.settings.council_http_host
    await server.setup()
    try:
        try:
            await web.TCPSite(server, host, port).start()
        except OSError as error:
            raise CouncilError(
                "CANNOT_LISTEN.worker", host=host, port=port, cause=error.strerror
            ) from None
        logger.info("worker serves /metrics and /healthz", extra={"port": server.addresses[0][1]})
        yield
    finally:
        await server.cleanup()
